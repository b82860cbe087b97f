'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const test = require('node:test');
const { corpus, needsCorpus, json, words, read } = require('../support/gridfit.js');

const names = [
  'all_reduce',
  'all_gather',
  'broadcast',
  'reduce',
  'reduce_scatter',
  'alltoall',
  'scatter',
  'gather',
];
const ranks = (count) => ({ env: { GRIDFIT_CPU_DEVICES: Array(count).fill('gfx942:4').join() } });
const all = `sweep --benchmarks ${names.map((name) => `${name}_perf`)} --blocks-per-cu 8 --repetitions 1 --min-size 10004 --max-size 10004`;

test('every collective and operation is right at 1, 2, 3 and 8 ranks', () => {
  for (const count of [1, 2, 3, 8]) {
    const { benchmarks } = json(
      `${all} --operations sum,prod,min,max --data-types float,int64`,
      ranks(count),
    );
    assert.equal(benchmarks.length, 2 * (3 * 4 + 5));
    for (const row of benchmarks)
      assert.ok(row.wrong === 0 && row.algbw > 0 && (count === 1 || row.busbw > 0), row.name);
  }
});

test("busbw follows algbw as in nccl-tests' own logs", needsCorpus, () => {
  const { benchmarks } = json(all, ranks(8));
  for (const log of fs.readdirSync(`${corpus}/collectives`)) {
    const ours = benchmarks.find((row) =>
      log.startsWith(`nccl_${row.kernel.replace(/_perf|_/g, '')}_`),
    );
    const largest = read(`${corpus}/collectives/${log}`)
      .split('\n')
      .findLast((line) => /^ *\d+ +\d+ +float/.test(line));
    const [algbw, busbw] = largest.trim().split(/ +/).slice(-3).map(Number);
    assert.ok(Math.abs(ours.busbw / ours.algbw - busbw / algbw) < 0.001, log);
  }
});

test("TheRock's spec runs as it is", needsCorpus, () => {
  const spec = ['sweep', `${corpus}/therock/rccl.json`];
  assert.ok(json(words(spec, '--dry-run')).cases.every((each) => each.size === 2 ** 30));
  const { benchmarks } = json(
    words(spec, '--max-size 4K --test-iters 2 --warmup-iters 1'),
    ranks(2),
  );
  assert.deepEqual(
    [...new Set(benchmarks.map((row) => row.kernel))],
    names.map((name) => `${name}_perf`),
  );
});
