// What each page says first, and how it is steered.
'use strict';

const assert = require('node:assert/strict');
const test = require('node:test');
const {
  root,
  gridfit,
  write,
  read,
  readJson,
  resultsOf,
  madeUpGpu,
} = require('../support/gridfit.js');
const { open, picture, tableOf, rowsOf, repick } = require('./browser.js');

const filler = 'lib::Filler<int>, '.repeat(40);
const longName = `void lib::apply<${filler}lib::Multiply, ${filler}int>(int)`;

gridfit(`sweep --bench ${madeUpGpu()} --timing cold --blocks-per-cu 1,2,8,32,exact --out gpu.json`);
gridfit('report gpu.json --out sweep.html');
gridfit('sweep --device mi300x --max-size 64K --repetitions 2 --out cpu.json');
gridfit('report cpu.json --out cpu.html');
gridfit('sweep --blocks-per-cu 2 --repetitions 2 --out app.json -- tunable-app three-kernels 20');
const application = readJson('app.json');
application.context.platform = 'amd';
gridfit(`report ${write('app.json', application)} --out application.html`);
const trace = read(`${root}/tests/data/traces/v3_kernel_trace.csv`);
gridfit(
  `audit ${write('trace.csv', trace.replace('spilling', longName))} --device mi300x --out audit.html`,
);
write('base.json', resultsOf({ steady: 1000, [longName]: 1000 }));
write('head.json', resultsOf({ steady: 1000, [longName]: 3000 }));
gridfit('gate base.json head.json --out gate.html', { status: 1 });

const headline = (page) => page.locator('#findings p').first().innerText();
const chartTitles = (page) => page.locator('#charts summary').allInnerTexts();

test("a sweep's headline, table, heat map and charts name the same best caps", async () => {
  const page = await open('sweep.html');
  await repick(page, () => page.selectOption('select', 'sum/float/device/cold'));
  assert.match(await headline(page), /^Cap 1 is best in 5 of 6 cases, from 1 KiB to 4 MiB/);
  const best = ['1', '1', '1', '1', '1', '8'];
  assert.deepEqual(
    (await rowsOf(tableOf(page, 'The best cap'))).map((row) => row.best),
    best,
  );
  assert.deepEqual(
    (await rowsOf(tableOf(page, 'against the best'))).map((row) =>
      Object.keys(row).find((title) => row[title] === 'best'),
    ),
    best.map((cap) => `cap ${cap}`),
  );
  const greenBars = await page.evaluate(() =>
    Object.values(window.Chart.instances)
      .filter(({ config }) => config.type === 'bar')
      .map(({ data }) => data.labels[data.datasets[0].backgroundColor.indexOf('#1a9a46')]),
  );
  assert.deepEqual(greenBars, best);
});

test('one picker drives the page, through Back and Reload', async () => {
  const page = await open('sweep.html');
  const assertShows = async (name) => {
    assert.equal(await page.inputValue('select'), name);
    assert.ok((await headline(page)).includes(name));
    assert.deepEqual(await chartTitles(page), [`Times of ${name}`]);
    const rows = await rowsOf(page.locator('.table:visible'));
    assert.deepEqual([...new Set(rows.map((row) => row.benchmark))], [name]);
  };
  for (const name of ['sum/float/device/cold', 'saxpy/float/host/cold']) {
    await repick(page, () => page.selectOption('select', name));
    await assertShows(name);
  }
  await repick(page, () => page.goBack());
  await assertShows('sum/float/device/cold');
  await page.reload();
  await assertShows('sum/float/device/cold');
});

test('with no GPU, a page leads with idle blocks and folds the times away', async () => {
  const page = await open('cpu.html');
  assert.match(await headline(page), /^Cap 32 leaves up to 9727 of 9728 blocks idle/);
  const unfolded = await page.locator('body > details[open], #charts > [open]').allInnerTexts();
  assert.equal(unfolded.length, 3);
  assert.doesNotMatch(unfolded.join(), /CPU time|\d ms/);
});

test("an application's page ranks its kernels", async () => {
  const page = await open('application.html');
  assert.match(await page.locator('#findings').innerText(), /most to win is in small/);
  const rows = await rowsOf(tableOf(page, 'Kernels by their share'));
  const shares = rows.map((row) => parseFloat(row.share));
  assert.deepEqual(
    shares,
    [...shares].sort((a, b) => b - a),
  );
  assert.equal(rows.find((row) => row.kernel === 'small')['best cap'], '2');
});

test("an audit's advice links to its rows", async () => {
  const page = await open('audit.html');
  const all = await rowsOf(page.locator('.table'));
  await repick(page, () => page.locator('a').first().click());
  const kind = await page.inputValue('select');
  assert.deepEqual(
    await rowsOf(page.locator('.table')),
    all.filter((row) => row.findings.includes(kind)),
  );
  assert.notEqual(kind, 'all');
});

test("a gate's verdict has a word, a sign and a colour, and names both sides", async () => {
  gridfit('gate base.json base.json --out pass.html');
  const looks = [];
  for (const file of ['gate.html', 'pass.html']) {
    const title = (await open(file)).locator('h1');
    looks.push(
      await title.evaluate((h1) => [
        h1.textContent,
        getComputedStyle(h1, '::before').content,
        getComputedStyle(h1).backgroundColor,
      ]),
    );
  }
  assert.equal(looks[0][0], 'gridfit gate: fail, for head.json against base.json');
  for (const [i, look] of looks[0].entries()) assert.notEqual(look, looks[1][i]);
});

test('a shortened name opens, and is copied whole', async () => {
  for (const file of ['audit.html', 'gate.html']) {
    const page = await open(file, { permissions: ['clipboard-read'] });
    const name = page.locator('td details', { hasText: 'lib::Multiply' }).first();
    await name.locator('summary').click();
    await name.getByText('Copy').click();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), longName);
  }
});

test('a long table sorts by value, filters, keeps its header, and grows on request', async () => {
  const times = Array.from({ length: 500 }, (_, i) => [`row${i}`, 10 ** (i / 60)]);
  write('long.json', resultsOf(Object.fromEntries(times), { repetitions: 1, noise: 0 }));
  gridfit('report long.json --out long.html');
  const page = await open('long.html');
  const names = async () => (await rowsOf(page.locator('.table'))).map((row) => row.name);
  assert.match(await headline(page), /^The slowest of 500 benchmarks is row499/);
  assert.equal((await names()).length, 100);
  await page.getByRole('button', { name: 'time', exact: true }).click();
  await page.getByText('Show more').click();
  assert.deepEqual(
    await names(),
    times.map(([name]) => name),
  );
  await page.evaluate(() => scrollTo(0, 3000));
  assert.equal((await page.locator('thead').boundingBox()).y, 0);
  await page.getByLabel('Filter rows').fill('ROW49 us');
  assert.deepEqual(await names(), []);
  await page.getByLabel('Filter rows').fill('ROW499');
  assert.deepEqual(await names(), ['row499']);
});

/** The cells that the window cuts off, or that cut off their own text. */
const clippedCells = () =>
  [...document.querySelectorAll('details[open] td')]
    .filter(
      (td) => td.getBoundingClientRect().right > innerWidth || td.scrollWidth > td.offsetWidth + 1,
    )
    .map((td) => td.textContent);

for (const name of ['sweep', 'cpu', 'application', 'audit', 'gate']) {
  test(`nothing is cut off the ${name} page: narrow or wide, light or dark, or in print`, async () => {
    const backgrounds = [];
    for (const [width, colorScheme, media] of [
      [390, 'dark', 'screen'],
      [1920, 'light', 'screen'],
      [720, 'dark', 'print'],
    ]) {
      const page = await open(`${name}.html`, { width, colorScheme });
      await page.emulateMedia({ media });
      await picture(page, `${name}-${width}`);
      assert.deepEqual(await page.evaluate(clippedCells), [], `${width} px`);
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
      backgrounds.push(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    }
    assert.notEqual(backgrounds[0], backgrounds[1]);
    assert.equal(backgrounds[2], backgrounds[1], 'paper is light');
  });
}
