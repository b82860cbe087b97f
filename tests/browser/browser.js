// Opens pages in Chromium. With SCREENSHOTS set to a folder, `picture` leaves pictures there.
'use strict';

const assert = require('node:assert/strict');
const path = require('node:path');
const test = require('node:test');
const { chromium } = require('playwright-core');
const { succeed } = require('../support/gridfit.js');

let browser;
test.before(async () => {
  const executablePath = succeed('sh', ['-c', 'command -v chromium']).trim();
  browser = await chromium.launch({
    executablePath,
    args: ['--disable-background-networking', '--disable-component-update'],
  });
});
test.after(() => browser.close());

/** The page must stay offline, with no request and no error. */
async function open(file, { width = 1200, ...options } = {}) {
  const page = await browser.newPage({
    offline: true,
    viewport: { width, height: 900 },
    ...options,
  });
  page.on('pageerror', assert.fail);
  page.on('console', (message) => assert.notEqual(message.type(), 'error', message.text()));
  page.on('request', (request) => assert.match(request.url(), /^file:/));
  await page.goto(`file://${path.resolve(file)}`);
  return page;
}

async function picture(page, name) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
}

const tableOf = (page, title) =>
  page.locator('.table', { has: page.locator('> summary', { hasText: title }) });

/** Each row that is drawn, by its columns' titles. */
const rowsOf = (table) =>
  table
    .locator('tbody tr')
    .evaluateAll((rows) =>
      rows.map((row) =>
        Object.fromEntries([...row.cells].map((cell) => [cell.dataset.title, cell.textContent])),
      ),
    );

/** Does `action`, and waits until the page has followed its address. */
async function repick(page, action) {
  await page.evaluate(() => {
    window.picked = new Promise((done) => addEventListener('pick', () => done(), { once: true }));
  });
  await action();
  await page.evaluate(() => window.picked);
}

module.exports = { open, picture, tableOf, rowsOf, repick };
