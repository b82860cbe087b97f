// Opens the HTML pages in Chromium. With SCREENSHOTS set to a folder, it also leaves pictures there.
'use strict';

const assert = require('node:assert/strict');
const path = require('node:path');
const test = require('node:test');
const { marked } = require('marked');
const { chromium } = require('playwright-core');
const {
  root,
  gridfit,
  succeed,
  write,
  read,
  resultsOf,
  hostileNames,
} = require('../support/gridfit.js');

let browser;
test.before(async () => {
  const executablePath = succeed('sh', ['-c', 'command -v chromium']).trim();
  browser = await chromium.launch({
    executablePath,
    args: ['--disable-background-networking', '--disable-component-update'],
  });
});
test.after(() => browser.close());

/** The page must load offline, with no request and no error. */
async function open(file, options = {}) {
  const page = await browser.newPage({
    offline: true,
    viewport: { width: 1200, height: 900 },
    ...options,
  });
  const troubles = [];
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('console', (message) => message.type() === 'error' && troubles.push(message.text()));
  page.on(
    'request',
    (request) => request.url().startsWith('file:') || troubles.push(request.url()),
  );
  await page.goto(`file://${path.resolve(file)}`);
  assert.deepEqual(troubles, []);
  return page;
}

test('the finding comes first, then charts that hold the data, in light and dark', async () => {
  gridfit('sweep --max-size 512K --blocks-per-cu 1,8,32,exact --out results.json');
  gridfit('report results.json --out report.html');
  const backgrounds = new Set();
  for (const colorScheme of ['light', 'dark']) {
    const page = await open('report.html', { colorScheme });
    assert.match(await page.locator('h1 + p').innerText(), /^Against cap 32, cap 8/);
    await page.selectOption('select', 'sum/float/device/single');
    const charts = await page.evaluate(() =>
      Object.values(window.Chart.instances).map(({ data }) => [
        data.labels.join(),
        data.datasets.length,
      ]),
    );
    assert.deepEqual(charts, [...Array(4).fill(['1,8,32,exact', 3]), ['', 1]]);
    assert.equal(await page.locator('.heat td').count(), 16);
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    if (process.env.SCREENSHOTS)
      await page.screenshot({
        path: `${process.env.SCREENSHOTS}/${colorScheme}.png`,
        fullPage: true,
      });
  }
  assert.equal(backgrounds.size, 2);
  const phone = await open('report.html', { viewport: { width: 390, height: 800 } });
  assert.ok((await phone.evaluate(() => document.documentElement.scrollWidth)) <= 390);
});

test('hostile names stay text in HTML and in Markdown', async () => {
  const rows = hostileNames.flatMap((name) => [
    [`${name}/policy:32`, 2000],
    [`${name}/policy:${name}`, 1000],
    [name, 5],
  ]);
  write('hostile.json', resultsOf(Object.fromEntries(rows)));
  write(
    'trace.csv',
    read(`${root}/tests/data/traces/v3_kernel_trace.csv`).replace('spilling', hostileNames[0]),
  );
  for (const [command, names] of [
    ['report hostile.json', 4],
    ['gate hostile.json hostile.json', 4],
    ['audit trace.csv', 1],
  ]) {
    gridfit(`${command} --out page.html`);
    write(
      'markdown.html',
      `<meta charset="utf-8">${marked.parse(gridfit(`${command} --format markdown`).stdout)}`,
    );
    for (const file of ['page.html', 'markdown.html']) {
      const page = await open(file);
      assert.equal(await page.evaluate(() => window.hacked), undefined);
      assert.equal(await page.locator('img, a, em, code').count(), 0, `${command} as ${file}`);
      const text = (await page.locator('body').innerText()).replaceAll('\u2060', '');
      for (const name of hostileNames.slice(0, names))
        assert.ok(text.includes(name), `${name} in ${command} as ${file}`);
    }
  }
});
