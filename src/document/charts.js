// Draws the sweep's charts from #chart-data. Users' text reaches the page only as textContent.
(() => {
  'use strict';

  const experiments = JSON.parse(document.getElementById('chart-data').textContent);
  const mostPanels = 48;
  const picker = document.createElement('select');
  const view = document.createElement('div');
  let charts = [];

  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  const percent = (fraction) => `${fraction > 0 ? '+' : ''}${(100 * fraction).toFixed(1)}%`;

  function add(parent, tag, text = '', className = '') {
    return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
  }

  function formatFigure(value, isTime) {
    const units = isTime ? [[1e9, ' s'], [1e6, ' ms'], [1e3, ' µs'], [0, ' ns']] : [[0, '']];
    const [scale, unit] = units.find(([least]) => Math.abs(value) >= least);
    return Number((value / (scale || 1)).toPrecision(3)) + unit;
  }

  function plot(parent, className, config) {
    charts.push(new Chart(add(add(parent, 'div', '', className), 'canvas'), config));
  }

  function drawFigureAgainstCap(parent, experiment, size) {
    const points = size.points;
    const series = (key) => points.map((point) => point[key]);
    const band = { borderWidth: 0, pointRadius: 0, backgroundColor: `${colour('--faster')}40` };
    const format = (value) => formatFigure(value, experiment.isTime);
    plot(parent, 'plot', {
      type: 'line',
      data: {
        labels: series('policy'),
        datasets: [
          {
            label: 'median',
            data: series('median'),
            borderColor: colour('--faster'),
            backgroundColor: colour('--faster'),
            borderWidth: 2,
          },
          { label: 'lower quartile', data: series('low'), ...band },
          { label: 'upper quartile', data: series('high'), fill: '-1', ...band },
        ],
      },
      options: {
        interaction: { mode: 'index', intersect: false },
        plugins: {
          title: { display: true, text: size.label },
          tooltip: { callbacks: { label: (item) => `${item.dataset.label}: ${format(item.raw)}` } },
        },
        scales: { y: { beginAtZero: true, ticks: { callback: format, maxTicksLimit: 5 } } },
      },
    });
  }

  /// The slowdown of each point against the best point of its size.
  function slowdowns(size) {
    const best = size.points.reduce((least, point) => Math.min(least, point.cost), Infinity);
    return size.points.map((point) => ({ ...point, size: size.label, slowdown: point.cost / best - 1 }));
  }

  function drawHeatMap(parent, experiment) {
    add(parent, 'h2', 'Slowdown against the best cap of each size');
    const table = add(add(parent, 'div', '', 'scroll'), 'table', '', 'heat');
    const policies = [...new Set(experiment.sizes.flatMap((size) => size.points.map((p) => p.policy)))];
    const header = add(table, 'tr');
    add(header, 'th', 'size', 'text');
    for (const policy of policies) add(header, 'th', policy);
    for (const size of experiment.sizes) {
      const row = add(table, 'tr');
      const points = slowdowns(size);
      add(row, 'th', size.label, 'text');
      for (const policy of policies) {
        const point = points.find((each) => each.policy === policy);
        const cell = add(row, 'td', point ? (point.slowdown === 0 ? 'best' : percent(point.slowdown)) : '');
        if (!point) continue;
        const strength = Math.round(190 * (1 - 1 / (1 + point.slowdown)));
        cell.style.backgroundColor = colour('--slower') + strength.toString(16).padStart(2, '0');
      }
    }
  }

  function drawIdleShare(parent, experiment) {
    const points = experiment.sizes.flatMap(slowdowns).filter((point) => point.idleShare !== undefined);
    if (points.length === 0) return;
    add(parent, 'h2', 'Idle share against slowdown');
    const data = points.map((point) => ({ ...point, x: 100 * point.idleShare, y: 1 + point.slowdown }));
    const title = (text) => ({ display: true, text });
    const describe = ({ raw }) => `${raw.size}, ${raw.policy}: ${raw.x.toFixed(1)}% idle, ${percent(raw.slowdown)}`;
    plot(parent, 'plot tall', {
      type: 'scatter',
      data: { datasets: [{ data, backgroundColor: `${colour('--slower')}b0`, pointRadius: 4, clip: false }] },
      options: {
        plugins: { tooltip: { callbacks: { label: describe } } },
        scales: {
          x: { min: 0, max: 100, title: title('idle blocks, % of the grid') },
          y: {
            type: data.some((point) => point.y > 10) ? 'logarithmic' : 'linear',
            min: 1,
            title: title('times the best'),
            ticks: { maxTicksLimit: 6, callback: (value) => `${Number(value.toPrecision(3))}×` },
          },
        },
      },
    });
  }

  function draw() {
    for (const chart of charts) chart.destroy();
    charts = [];
    view.replaceChildren();
    Object.assign(Chart.defaults, {
      color: colour('--muted'),
      borderColor: colour('--rule'),
      animation: false,
      maintainAspectRatio: false,
    });
    Chart.defaults.plugins.legend.display = false;

    const experiment = experiments[picker.selectedIndex];
    add(view, 'h2', `${experiment.isTime ? 'Time' : 'Metric'} against cap, with the middle half of the samples shaded`);
    const panels = add(view, 'div', '', 'panels');
    for (const size of experiment.sizes.slice(0, mostPanels)) drawFigureAgainstCap(panels, experiment, size);
    if (experiment.sizes.length > mostPanels) {
      add(view, 'p', `The first ${mostPanels} of ${experiment.sizes.length} sizes are drawn.`, 'context');
    }
    const halves = add(view, 'div', '', 'halves');
    drawHeatMap(add(halves, 'div'), experiment);
    drawIdleShare(add(halves, 'div'), experiment);
  }

  const root = document.getElementById('charts');
  for (const experiment of experiments) add(picker, 'option', experiment.title);
  add(root, 'label', 'Charts of').append(picker);
  root.append(view);
  picker.addEventListener('change', draw);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', draw);
  draw();
})();
