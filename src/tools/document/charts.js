// Draws the picked benchmark's charts from #chart-data. Users' text reaches the page only as text.
/**
 * @typedef {{cap: string, role: string, median: number, low?: number, high?: number,
 *   slowdown?: number, idle?: number, grid?: number}} Point
 * @typedef {{size: string, points: Point[]}} Case
 * @typedef {{name: string, isTime: boolean, cases: Case[]}} Benchmark
 * @typedef {Case & {title: string, benchmark: Benchmark}} Panel
 */
(() => {
  'use strict';

  /** @type {typeof import('chart.js').Chart} */
  const Chart = Reflect.get(window, 'Chart');
  /** @param {string} id */
  const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const root = element('charts');
  if (!Chart) {
    root.textContent = 'There are no charts: gridfit was built without Chart.js.';
    return;
  }

  /** @type {{hasCpuTimes: boolean, benchmarks: Benchmark[]}} */
  const { hasCpuTimes, benchmarks } = JSON.parse(element('chart-data').textContent);
  const mostPanels = 24;
  // A canvas keeps its colours in print, so these suit a light page and a dark one.
  /** @type {Record<string, string>} */
  const colours = {
    best: '#1a9a46',
    cap: '#3d8bdb',
    other: '#9aa3ad',
    idle: '#dd5a12',
    whisker: '#4a535e',
    ink: '#78828e',
  };
  Object.assign(Chart.defaults, {
    color: colours.ink,
    borderColor: `${colours.ink}40`,
    animation: false,
    maintainAspectRatio: false,
  });
  Chart.defaults.plugins.legend.display = false;

  /** @type {(parent: Element, tag: string, text?: string, className?: string) => HTMLElement} */
  function add(parent, tag, text = '', className = '') {
    return parent.appendChild(
      Object.assign(document.createElement(tag), { textContent: text, className }),
    );
  }

  /** @param {string} text */
  const titled = (text) => ({ display: true, text });
  /** @param {unknown} value */
  const formatNumber = (value) => String(Number(Number(value).toPrecision(6)));

  /** @param {unknown} ns */
  function formatTime(ns) {
    const step = Math.min(3, Math.floor(Math.log10(Math.max(Number(ns), 1)) / 3));
    return `${formatNumber(Number(ns) / 1000 ** step)} ${['ns', 'us', 'ms', 's'][step]}`;
  }

  /** @type {(parent: Element, title: string, config: import('chart.js').ChartConfiguration) => void} */
  function plot(parent, title, config) {
    const figure = add(parent, 'figure');
    add(figure, 'figcaption', title);
    new Chart(/** @type {HTMLCanvasElement} */ (add(add(figure, 'div'), 'canvas')), config);
  }

  /**
   * @param {Element} parent
   * @param {Panel} panel
   * @param {string} axis
   * @param {(value: unknown) => string} format
   * @param {any[]} datasets
   */
  function plotBars(parent, panel, axis, format, datasets) {
    /** @param {import('chart.js').TooltipItem<any>} item */
    const label = ({ dataset, raw }) =>
      `${dataset.label}: ${[raw].flat().map(format).join(' to ')}`;
    plot(parent, panel.title, {
      type: 'bar',
      data: {
        labels: panel.points.map(({ cap }) => cap),
        datasets: datasets.map((each) => ({ ...each, grouped: false })),
      },
      options: {
        interaction: { mode: 'index', intersect: false },
        plugins: { tooltip: { callbacks: { label } } },
        scales: {
          x: { title: titled('cap, in blocks per CU'), ticks: { autoSkip: false } },
          y: { title: titled(axis), ticks: { callback: format, maxTicksLimit: 5 } },
        },
      },
    });
  }

  /** @type {(parent: Element, panel: Panel) => void} */
  function plotTimes(parent, panel) {
    const { points, benchmark } = panel;
    const axis = !benchmark.isTime ? 'metric' : hasCpuTimes ? 'CPU time' : 'time';
    plotBars(parent, panel, axis, benchmark.isTime ? formatTime : formatNumber, [
      {
        label: 'median',
        data: points.map(({ median }) => median),
        backgroundColor: points.map(({ role }) => colours[role]),
        order: 1,
      },
      {
        label: 'middle half',
        data: points.map(({ median, low = median, high = median }) => [low, high]),
        backgroundColor: colours.whisker,
        barThickness: 3,
      },
    ]);
  }

  /** @type {(parent: Element, panel: Panel) => void} */
  function plotIdleBlocks(parent, panel) {
    plotBars(parent, panel, 'blocks', formatNumber, [
      { label: 'idle', data: panel.points.map(({ idle }) => idle), backgroundColor: colours.idle },
      { label: 'grid', data: panel.points.map(({ grid }) => grid), backgroundColor: colours.other },
    ]);
  }

  /** @type {(parent: Element, panels: Panel[]) => void} */
  function plotSlowdownAgainstIdle(parent, panels) {
    const data = panels.flatMap(({ title, points }) =>
      points.flatMap(({ cap, idle = 0, grid, slowdown }) =>
        grid && slowdown
          ? { x: (100 * idle) / grid, y: slowdown, name: `${title}, cap ${cap}` }
          : [],
      ),
    );
    if (!data.some(({ x }) => x > 0)) return;
    /** @param {{raw: any}} item */
    const label = ({ raw }) => `${raw.name}: ${raw.x.toFixed(1)}% idle, ${raw.y.toFixed(2)}×`;
    plot(parent, 'All these caps, by their idle blocks', {
      type: 'scatter',
      data: { datasets: [{ data, backgroundColor: colours.idle, clip: false }] },
      options: {
        plugins: { tooltip: { callbacks: { label } } },
        scales: {
          x: { min: 0, max: 100, title: titled('idle blocks, % of the grid') },
          y: {
            title: titled('against the best cap'),
            ticks: { maxTicksLimit: 5, callback: (value) => `${formatNumber(value)}×` },
          },
        },
      },
    });
  }

  /** @type {(title: string, legend: string, isOpen: boolean, fill: (grid: Element) => void) => void} */
  function addSection(title, legend, isOpen, fill) {
    const section = /** @type {HTMLDetailsElement} */ (add(root, 'details'));
    add(section, 'summary', title);
    add(section, 'p', legend, 'legend');
    const grid = add(section, 'div', '', 'panels');
    section.open = isOpen;
    if (isOpen) fill(grid);
    else section.addEventListener('toggle', () => fill(grid), { once: true });
  }

  /** @param {string | undefined} picked */
  function draw(picked) {
    for (const chart of Object.values(Chart.instances)) chart.destroy();
    root.replaceChildren();
    const benchmark = benchmarks.find(({ name }) => picked === undefined || name === picked);
    if (!benchmark) return;
    const panels = benchmark.cases
      .slice(0, mostPanels)
      .map((each) => ({ ...each, benchmark, title: each.size || benchmark.name }));
    const scope =
      (picked === undefined && benchmarks.length > 1
        ? ' Pick another benchmark for its own.'
        : '') +
      (panels.length < benchmark.cases.length ? ` These are its first ${mostPanels} sizes.` : '');
    const withGrids = panels.filter(({ points }) => points.some(({ grid }) => grid));
    if (hasCpuTimes && withGrids.length > 0) {
      const legend = `Each bar is a grid, and its idle blocks are orange.${scope}`;
      addSection(`Grids of ${benchmark.name}`, legend, true, (grid) =>
        withGrids.forEach((panel) => plotIdleBlocks(grid, panel)),
      );
    }
    const title = `${hasCpuTimes ? 'CPU times' : benchmark.isTime ? 'Times' : 'Metrics'} of ${benchmark.name}`;
    const legend = `Bars are medians, and lines span the middle half of the samples. The best cap is green, and what is not a cap is grey.${scope}`;
    addSection(title, legend, !hasCpuTimes, (grid) => {
      for (const panel of panels) plotTimes(grid, panel);
      plotSlowdownAgainstIdle(grid, panels);
    });
  }

  addEventListener('pick', (event) => draw(/** @type {CustomEvent} */ (event).detail ?? undefined));
})();
