'use strict';

const assert = require('node:assert/strict');
const test = require('node:test');
const { root, json, pick } = require('../support/gridfit.js');

const sweep = (...flags) =>
  json(['sweep', `${root}/bench/specs/idle-blocks.json`, '--repetitions', '1', ...flags])
    .benchmarks;
const shapesOf = (rows, kernel) =>
  rows.filter((row) => row.kernel === kernel).map((row) => pick(row, 'grid idle_blocks wrong'));

test('the idle spec runs the hand-written kernel on the same grids as ours', () => {
  const rows = sweep();
  assert.equal(shapesOf(rows, 'idle_load').length, 6);
  assert.deepEqual(shapesOf(rows, 'idle_load_by_hand'), shapesOf(rows, 'idle_load'));
});

test('the hand-written kernel strides, with the count on either side', () => {
  const rows = sweep('--min-size', '100004', '--max-size', '100004', '--count-on', 'host,device');
  assert.deepEqual(shapesOf(rows, 'idle_load_by_hand'), shapesOf(rows, 'idle_load'));
  assert.ok(rows.some((row) => row.trips > 1));
});
