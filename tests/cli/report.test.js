'use strict';

const assert = require('node:assert/strict');
const test = require('node:test');
const {
  root,
  gridfit,
  json,
  refused,
  succeed,
  pick,
  write,
  resultsOf,
  hostileNames,
} = require('../support/gridfit.js');

const rowsOf = (names) =>
  Object.fromEntries(
    names.flatMap((name) => [
      [`${name}/size:1024/policy:32`, 2000],
      [`${name}/size:1024/policy:8`, 1000],
    ]),
  );

test('hostile names stay text in a terminal and in CSV', () => {
  write('hostile.json', resultsOf(rowsOf(hostileNames)));
  assert.ok(!gridfit('report hostile.json').stdout.includes('\x1b'));
  gridfit('report hostile.json --out hostile.csv');
  const rows = JSON.parse(
    succeed('sqlite3', [
      '-json',
      ':memory:',
      '.import --csv hostile.csv t',
      "select name, change from t where policy = '8'",
    ]),
  );
  const expected = hostileNames.map((name) =>
    name.replace(/^=/, "'=").replace('\n', '\\x0a').replace('\x1b', '\\x1b'),
  );
  assert.deepEqual(
    rows.map((row) => row.name.split('/size')[0]),
    expected,
  );
  assert.ok(rows.every((row) => Math.abs(Number(row.change) + 0.5) < 0.01));
});

test('every format says when the times are CPU times', () => {
  for (const platform of ['cpu', 'amd']) {
    write('one.json', resultsOf(rowsOf(['k']), { context: { platform } }));
    for (const flag of [
      '--format=table',
      '--format=markdown',
      '--format=csv',
      '--format=html',
      '--json',
    ]) {
      assert.equal(
        gridfit(`report one.json ${flag}`).text.includes('These are CPU times'),
        platform === 'cpu',
        flag,
      );
    }
  }
});

test('ratios against a peer and a copy', () => {
  const results = resultsOf(
    { 'k/policy:default': 100, 'k/policy:peer': 150, 'k/policy:memcpy': 80 },
    { noise: 0 },
  );
  for (const row of results.benchmarks) row.bytes = 1000;
  assert.match(
    gridfit(`report ${write('peers.json', results)}`).text,
    / k default 1.50 80% .*Against the peer library, the default cap is faster/,
  );
});

test('stored files of every format still open', () => {
  const stored = `${root}/tests/data/formats`;
  const { context, rows } = json(['report', `${stored}/results-1.json`]);
  assert.deepEqual(
    [context.arch, rows.length, ...pick(rows[0], 'policy grid idle_blocks samples')],
    ['gfx942', 2, '32', 9728, 9727, 2],
  );
  assert.equal(
    json(['gate', '--counts', `${stored}/log-1.json`, `${stored}/log-1.json`]).verdict,
    'pass',
  );
  assert.equal(
    json(['sweep', '--dry-run', `${stored}/spec-1.json`]).cases.at(-1).name,
    'sum/double/device/live:0.25/size:4096/block:64/cold/policy:exact',
  );
  refused(
    `report ${write('new.json', resultsOf({ a: 1 }, { context: { gridfit_format: '2' } }))}`,
    /new.json.*format 2.*upgrade/,
  );
});
