// The picker and the tables, from #page-data. Users' text reaches the page only as textContent.
/**
 * @typedef {{name: string, findings: string[]}} Topic
 * @typedef {{names: {short: string, whole: string}[], rows: {cells: string[]}[]}} TableData
 */
(() => {
  'use strict';

  const rowsAtFirst = 100;
  const mostRowsPrinted = 2000;
  const leastRowsToFilter = 10;
  /** @type {Record<string, number>} */
  const units = {
    us: 1e3,
    ms: 1e6,
    s: 1e9,
    KiB: 2 ** 10,
    MiB: 2 ** 20,
    GiB: 2 ** 30,
    TiB: 2 ** 40,
  };
  const collator = new Intl.Collator('en', { numeric: true });

  /** @type {(selector: string, parent?: ParentNode) => HTMLElement} */
  const find = (selector, parent = document) =>
    /** @type {HTMLElement} */ (parent.querySelector(selector));

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {object} properties
   * @param {(Node | string)[]} children
   */
  function make(tag, properties, ...children) {
    const element = document.createElement(tag);
    Object.assign(element, properties);
    element.append(...children);
    return element;
  }

  /** @type {{column: string, cellsAreLists: boolean, topics: Topic[], tables: TableData[]}} */
  const page = JSON.parse(find('#page-data').textContent);

  /**
   * The number that a cell starts with, in nanoseconds or bytes if it has such a unit, or NaN.
   * @param {string} cell
   */
  function valueOf(cell) {
    const [, number, unit] = /^([-+]?\d[\d.]*(?:e[-+]\d+)?) ?(\w*)/.exec(cell) ?? [];
    return Number(number) * (units[unit] ?? 1);
  }

  /** @type {(short: string, whole: string) => HTMLElement} */
  function expandableName(short, whole) {
    const text = make('div', { className: 'whole' }, whole);
    const copy = make('button', {}, 'Copy');
    copy.onclick = () => {
      // navigator.clipboard is missing from a page that is served over plain HTTP.
      getSelection()?.selectAllChildren(text);
      if (document.execCommand('copy')) copy.textContent = 'Copied';
    };
    return make('details', {}, make('summary', {}, short), copy, text);
  }

  class TableView {
    /** @type {string[][]} Those of the picked topic. */
    picked = [];
    /** @type {string[][]} Those of them that pass the filter, in order. */
    listed = [];
    limit = rowsAtFirst;
    order = { column: -1, sign: 1 };

    /**
     * @param {HTMLElement} section
     * @param {TableData} data
     */
    constructor(section, data) {
      this.section = section;
      this.table = find('table', section);
      this.rows = data.rows.map((row) => row.cells);
      this.wholeNames = new Map(data.names.map(({ short, whole }) => [short, whole]));
      this.columns = [...section.querySelectorAll('th')].map((header, place) => {
        const title = header.textContent;
        if (title)
          header.replaceChildren(make('button', { onclick: () => this.sort(place) }, title));
        return { header, title, kind: header.className };
      });
      this.largestCount = 1;
      this.columns.forEach(({ kind }, place) => {
        for (const row of kind === 'count' ? this.rows : [])
          this.largestCount = Math.max(this.largestCount, valueOf(row[place]) || 0);
      });
      this.filter = make('input', {
        type: 'search',
        placeholder: 'Filter rows',
        ariaLabel: 'Filter rows',
        oninput: () => this.list(),
      });
      this.table.before(this.filter);
      section.addEventListener('toggle', () => this.fit());
    }

    /** @param {string | undefined} topic */
    pick(topic) {
      const place = this.columns.findIndex(({ title }) => title === page.column);
      /** @type {(cell: string | undefined) => boolean | undefined} */
      const isPicked = (cell) =>
        page.cellsAreLists ? cell?.split(' ').includes(String(topic)) : cell === topic;
      this.picked =
        topic === undefined ? this.rows : this.rows.filter((row) => isPicked(row[place]));
      this.section.hidden = this.picked.length === 0;
      this.filter.hidden = this.picked.length < leastRowsToFilter;
      this.filter.value = '';
      this.columns.forEach(({ header }, i) => (header.hidden = !this.picked.some((row) => row[i])));
      const repeatsThePicker = topic !== undefined && !this.wholeNames.has(topic);
      if (place >= 0 && repeatsThePicker && !page.cellsAreLists)
        this.columns[place].header.hidden = true;
      this.list();
    }

    /** @param {number} column */
    sort(column) {
      const sign = this.order.column === column ? -this.order.sign : 1;
      this.order = { column, sign };
      for (const { header } of this.columns) header.ariaSort = null;
      this.columns[column].header.ariaSort = sign > 0 ? 'ascending' : 'descending';
      this.list();
    }

    list() {
      const words = this.filter.value.toLowerCase().match(/\S+/g);
      this.listed = this.picked.filter((row) => {
        if (!words) return true;
        const text = [...row, ...row.map((cell) => this.wholeNames.get(cell))].join(' ');
        return words.every((word) => text.toLowerCase().includes(word));
      });
      if (this.order.column >= 0) this.listed = this.sorted(this.listed);
      this.draw(rowsAtFirst);
    }

    /**
     * Numbers, then words, then empty cells, whichever way the order runs.
     * @param {string[][]} rows
     */
    sorted(rows) {
      const { column, sign } = this.order;
      const keyed = rows.map((row) => {
        const cell = row[column];
        const value = cell === 'best' ? 1 : valueOf(cell);
        return { row, cell, value, rank: !cell ? 2 : Number(isNaN(value)) };
      });
      keyed.sort(
        (a, b) =>
          a.rank - b.rank ||
          sign * (a.rank === 0 ? a.value - b.value : collator.compare(a.cell, b.cell)),
      );
      return keyed.map(({ row }) => row);
    }

    /** @type {(text: string, place: number) => HTMLElement} */
    cell(text, place) {
      const { header, title, kind } = this.columns[place];
      const whole = this.wholeNames.get(text);
      const content = whole ? expandableName(text, whole) : text;
      const cell = make('td', { className: kind, hidden: header.hidden }, content);
      cell.dataset.title = title;
      if (text.length > 30) cell.classList.add('long');
      if (/^(best|failed|regressed|broken)$/.test(text)) cell.dataset.word = text;
      if (kind === 'slowdown' || kind === 'count') {
        const value = valueOf(text);
        const heat = kind === 'count' ? value / this.largestCount : 1 - 1 / value ** 2;
        if (heat > 0) cell.style.setProperty('--heat', String(heat));
      }
      return cell;
    }

    /** @param {number} limit */
    draw(limit) {
      this.limit = limit;
      const shown = this.listed.slice(0, limit);
      const body = make('tbody', {});
      for (const row of shown)
        body.append(make('tr', {}, ...row.map((text, place) => this.cell(text, place))));
      find('tbody', this.table).replaceWith(body);
      const footer = find('footer', this.section);
      const isWhole = shown.length === this.picked.length;
      footer.textContent = isWhole ? '' : `${shown.length} of ${this.listed.length} rows. `;
      if (shown.length < this.listed.length)
        footer.append(make('button', { onclick: () => this.draw(limit + 1000) }, 'Show more'));
      this.fit();
    }

    /** A table that is too wide for the window gives each row a few lines instead. */
    fit() {
      this.table.classList.remove('stacked');
      this.table.classList.toggle('stacked', this.table.offsetWidth > this.section.offsetWidth);
    }
  }

  const sections = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('.table'));
  const views = page.tables.map((data, i) => new TableView(sections[i], data));
  const findings = find('#findings');
  const overallFindings = [...findings.children];
  const picker = make('select', { autocomplete: 'off' }, new Option('all'));

  /** The address alone says what is picked, so that links, Back and Reload all agree. */
  function followAddress() {
    const name = new URLSearchParams(location.hash.slice(1)).get(page.column);
    const place = page.topics.findIndex((topic) => topic.name === name);
    const topic = /** @type {Topic | undefined} */ (page.topics[place]);
    picker.selectedIndex = place + 1;
    const own = topic?.findings.map((text) => make('p', {}, text));
    findings.replaceChildren(...(own?.length ? own : overallFindings));
    for (const view of views) view.pick(topic?.name);
    dispatchEvent(new CustomEvent('pick', { detail: topic?.name }));
  }

  for (const topic of page.topics) picker.append(new Option(topic.name));
  if (page.topics.length > 0) find('#context').after(make('label', {}, page.column, picker));
  picker.onchange = () => {
    const topic = page.topics[picker.selectedIndex - 1];
    location.hash = topic ? `${page.column}=${encodeURIComponent(topic.name)}` : '';
  };
  addEventListener('hashchange', () => {
    followAddress();
    scrollTo(0, 0);
  });
  addEventListener('resize', () => views.forEach((view) => view.fit()));
  addEventListener('beforeprint', () => {
    for (const view of views) view.draw(Math.max(view.limit, mostRowsPrinted));
  });
  followAddress();
})();
