// Draws the sweep's charts from #chart-data. Users' text reaches the page only as textContent.
/**
 * @typedef {{policy: string, median: number, low: number, high: number, cost: number, hasBestGrids?: boolean, idleShare?: number}} Point
 * @typedef {{label: string, points: Point[]}} Size
 * @typedef {{title: string, isTime: boolean, sizes: Size[]}} Experiment
 */
(() => {
  'use strict';

  /** @type {typeof import('chart.js').Chart} */
  const Chart = Reflect.get(window, 'Chart');
  /** @param {string} id */
  const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  if (!Chart) {
    element('charts').textContent = 'There are no charts: gridfit was built without Chart.js.';
    return;
  }

  /** @type {{experiments: Experiment[]}} */
  const { experiments } = JSON.parse(element('chart-data').textContent);
  const mostPanels = 48;
  const picker = document.createElement('select');
  const view = document.createElement('div');
  /** @type {import('chart.js').Chart[]} */
  let charts = [];

  /** @param {string} name */
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  /** @param {number} fraction */
  const percent = (fraction) =>
    fraction >= 2
      ? `${Number((1 + fraction).toPrecision(3))}×`
      : `+${(100 * fraction).toFixed(1)}%`;

  /** @type {(parent: Element, tag: string, text?: string, className?: string) => HTMLElement} */
  function add(parent, tag, text = '', className = '') {
    return parent.appendChild(
      Object.assign(document.createElement(tag), { textContent: text, className }),
    );
  }

  /** @type {(value: number, isTime: boolean) => string} */
  function formatFigure(value, isTime) {
    /** @type {[number, string][]} */
    const units = isTime
      ? [
          [1e9, ' s'],
          [1e6, ' ms'],
          [1e3, ' µs'],
          [0, ' ns'],
        ]
      : [[0, '']];
    const [scale, unit] = units.find(([least]) => Math.abs(value) >= least) ?? units[0];
    return Number((value / (scale || 1)).toPrecision(3)) + unit;
  }

  /** @type {(parent: Element, className: string, config: import('chart.js').ChartConfiguration) => void} */
  function plot(parent, className, config) {
    charts.push(
      new Chart(
        add(parent, 'div', '', className).appendChild(document.createElement('canvas')),
        config,
      ),
    );
  }

  /** @type {(parent: Element, experiment: Experiment, size: Size) => void} */
  function drawFigureAgainstCap(parent, experiment, size) {
    const points = size.points;
    /** @param {'median' | 'low' | 'high'} key */
    const series = (key) => points.map((point) => point[key]);
    const band = { borderWidth: 0, pointRadius: 0, backgroundColor: `${colour('--faster')}40` };
    /** @param {unknown} value */
    const format = (value) => formatFigure(Number(value), experiment.isTime);
    plot(parent, 'plot', {
      type: 'line',
      data: {
        labels: points.map((point) => point.policy),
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

  /**
   * Each point, with its slowdown against the best point of its size.
   * @param {Size} size
   */
  function slowdowns(size) {
    const best = size.points.reduce((least, point) => Math.min(least, point.cost), Infinity);
    return size.points.map((point) => ({
      ...point,
      size: size.label,
      slowdown: point.hasBestGrids ? 0 : point.cost / best - 1,
    }));
  }

  /** @type {(parent: Element, experiment: Experiment) => void} */
  function drawHeatMap(parent, experiment) {
    add(parent, 'h2', 'Slowdown against the best cap of each size');
    const table = add(add(parent, 'div', '', 'scroll'), 'table', '', 'heat');
    const policies = [
      ...new Set(experiment.sizes.flatMap((size) => size.points.map((p) => p.policy))),
    ];
    const header = add(table, 'tr');
    add(header, 'th', 'size', 'text');
    for (const policy of policies) add(header, 'th', policy);
    for (const size of experiment.sizes) {
      const row = add(table, 'tr');
      const points = slowdowns(size);
      add(row, 'th', size.label, 'text');
      for (const policy of policies) {
        const point = points.find((each) => each.policy === policy);
        const cell = add(row, 'td');
        if (!point) continue;
        const best = point.hasBestGrids ? 'same grid' : 'best';
        cell.textContent = point.slowdown === 0 ? best : percent(point.slowdown);
        const strength = Math.round(190 * (1 - 1 / (1 + point.slowdown)));
        cell.style.backgroundColor = colour('--slower') + strength.toString(16).padStart(2, '0');
      }
    }
  }

  /** @type {(parent: Element, experiment: Experiment) => void} */
  function drawIdleShare(parent, experiment) {
    const points = experiment.sizes
      .flatMap(slowdowns)
      .filter((point) => point.idleShare !== undefined);
    if (points.length === 0) return;
    add(parent, 'h2', 'Idle share against slowdown');
    const data = points.map((point) => ({
      ...point,
      x: 100 * Number(point.idleShare),
      y: 1 + point.slowdown,
    }));
    /** @param {string} text */
    const title = (text) => ({ display: true, text });
    /** @param {{raw: any}} item */
    const describe = ({ raw }) =>
      `${raw.size}, ${raw.policy}: ${raw.x.toFixed(1)}% idle, ${percent(raw.slowdown)}`;
    plot(parent, 'plot tall', {
      type: 'scatter',
      data: {
        datasets: [
          { data, backgroundColor: `${colour('--slower')}b0`, pointRadius: 4, clip: false },
        ],
      },
      options: {
        plugins: { tooltip: { callbacks: { label: describe } } },
        scales: {
          x: { min: 0, max: 100, title: title('idle blocks, % of the grid') },
          y: {
            type: data.some((point) => point.y > 10) ? 'logarithmic' : 'linear',
            min: 1,
            title: title('times the best'),
            ticks: {
              maxTicksLimit: 6,
              callback: (value) => `${Number(Number(value).toPrecision(3))}×`,
            },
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
    add(
      view,
      'h2',
      `${experiment.isTime ? 'Time' : 'Metric'} against cap, with the middle half of the samples shaded`,
    );
    const panels = add(view, 'div', '', 'panels');
    for (const size of experiment.sizes.slice(0, mostPanels))
      drawFigureAgainstCap(panels, experiment, size);
    if (experiment.sizes.length > mostPanels) {
      add(
        view,
        'p',
        `The first ${mostPanels} of ${experiment.sizes.length} sizes are drawn.`,
        'context',
      );
    }
    const halves = add(view, 'div', '', 'halves');
    drawHeatMap(add(halves, 'div'), experiment);
    drawIdleShare(add(halves, 'div'), experiment);
  }

  const root = element('charts');
  for (const experiment of experiments) add(picker, 'option', experiment.title);
  add(root, 'label', 'Charts of').append(picker);
  root.append(view);
  picker.addEventListener('change', draw);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', draw);
  draw();
})();
