// A hold that runs out costs a GPU about 0.2 s, and its sample is taken again. So each one shows as
// a launch more than was asked for.
'use strict';

const assert = require('node:assert/strict');
const test = require('node:test');
const { bin, json, read, write, words } = require('../support/gridfit.js');

function sweep(flags) {
  write('launches', '');
  const { benchmarks } = json(
    words(
      'sweep --bench',
      [`${bin}/waiting-bench`],
      '--count-on device,host --max-size 64K --warmup-iters 0 --repetitions 1',
      flags,
    ),
  );
  const rows = benchmarks.filter((row) => row.run_type === 'iteration');
  return {
    // A row launches once to be verified, and once for its sample.
    holdsRunOut: read('launches').length - 2 * rows.length,
    unheld: rows.filter((row) => row.includes_host_gaps).map((row) => row.name),
  };
}

test('a peer that copies its count back is never held, and all else is', () => {
  const { holdsRunOut, unheld } = sweep('--benchmarks with_a_peer --blocks-per-cu 8,peer');
  assert.equal(holdsRunOut, 0);
  assert.equal(unheld.length, 3);
  for (const name of unheld) assert.match(name, /\/device\/.*policy:peer/);
});

test('a benchmark that waits is found out once, and not in every row', () => {
  const { holdsRunOut, unheld } = sweep('--benchmarks waits,with_a_peer --blocks-per-cu 8,32');
  assert.equal(holdsRunOut, 2);
  assert.equal(unheld.length, 6);
  for (const name of unheld) assert.match(name, /^waits\/float\/device\//);
});
