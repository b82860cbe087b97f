// --out takes whatever other Unix tools take.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const test = require('node:test');
const { gridfit, succeed, resultsOf, read, readJson, write } = require('../support/gridfit.js');

const sh = (script) => succeed('sh', ['-ec', script]);
const report = 'gridfit report in.json --format csv';
const sweep = 'gridfit sweep --benchmarks saxpy --blocks-per-cu 8 --max-size 8K --repetitions 1';
write('in.json', resultsOf({ a: 1000 }));
const table = sh(report);

test('a descriptor is written where it stands', () => {
  sh(`echo first >log; ${report} --out /dev/stdout >>log`);
  assert.equal(read('log'), `first\n${table}`);
  sh(`{ echo first >&3; ${report} --out /dev/fd/3; echo last >&3; } 3>log`);
  assert.equal(read('log'), `first\n${table}last\n`);
  assert.equal(sh(`${report} --out /dev/stdout`), table);
});

test('a link stays, whether or not its file exists yet', () => {
  fs.mkdirSync('links');
  fs.symlinkSync('../target.csv', 'links/out');
  for (const format of ['markdown', 'csv'])
    gridfit(`report in.json --format ${format} --out links/out`);
  assert.ok(fs.lstatSync('links/out').isSymbolicLink());
  assert.equal(read('target.csv'), table);
  fs.symlinkSync('loop', 'loop');
  assert.match(gridfit('report in.json --out loop', { status: 2 }).stderr, /symbolic links/);
});

test("a FIFO's reader gets one whole file", () => {
  assert.equal(sh(`mkfifo pipe; ${report} --out pipe & cat pipe; wait $!`), table);
  const swept = sh(`timeout 60 ${sweep} --out pipe >/dev/null & cat pipe; wait $!`);
  assert.equal(JSON.parse(swept).benchmarks.length, 2);
});

test('a reader that has gone away costs no results', () => {
  sh(`mkfifo gone; exec 3<>gone 4>gone 3<&-; ${sweep} --out results.json >&4 2>&4`);
  assert.equal(readJson('results.json').benchmarks.length, 2);
});
