// Every command that takes --device takes the same things.
'use strict';

const assert = require('node:assert/strict');
const test = require('node:test');
const { root, gridfit, json, refused, pick, write } = require('../support/gridfit.js');

const traces = `${root}/tests/data/traces`;
const partition = write('cpx.csv', 'Name,Product_Name,Cu_Count\ngfx942,AMD Instinct MI300X,38\n');

test('a name as a driver prints it, or a file, is the same device to every command', () => {
  for (const [given, arch, cus] of [
    ['AMD Ryzen AI 9 HX 370 w/ Radeon 890M', 'gfx1150', 16],
    [partition, 'gfx942', 38],
  ]) {
    const on = (...words) => json([...words, '--device', given]);
    assert.deepEqual(pick(on('plan', '--unknown'), 'arch cus'), [arch, cus]);
    assert.deepEqual(pick(on('devices').devices[0], 'arch cus'), [arch, cus]);
    assert.deepEqual(pick(on('audit', `${traces}/v3_results.json`).device, 'arch cus'), [
      arch,
      cus,
    ]);
    assert.equal(on('occupancy').arch, arch);
    const quick =
      '--benchmarks saxpy --max-size 1K --blocks-per-cu 1 --repetitions 1 --test-iters 1';
    const { context } = on('sweep', ...quick.split(' '));
    assert.deepEqual(pick(context, 'arch cus'), [arch, `${cus}`]);
  }
});

test('a cap needs no occupancy rules', () => {
  assert.equal(json('plan --arch gfx90c --cus 8 --unknown').grid, 64);
  assert.match(
    gridfit(['audit', `${traces}/v3_results.json`, '--arch=gfx90c', '--cus=8']).text,
    /Cannot judge the occupancy .* gfx90c are not known/,
  );
  refused('occupancy --arch gfx90c', /unknown architecture 'gfx90c'/);
  refused('plan --arch vega --cus 8 --unknown', /unknown architecture 'vega'/);
});

test('a device that is not one kind of GPU is refused, with what to give', () => {
  const plan = (device) => ['plan', '--unknown', '--device', device];
  refused(plan(`${traces}/v3_agent_info.csv`), /several kinds.*gfx1036, 2 CUs.*gfx942, 304 CUs/);
  refused(plan('gfx942'), /give --arch gfx942 --cus N/);
  refused(plan('missing.txt'), /missing.txt: cannot open/);
  refused([...plan(partition), '--cus=20'], /cannot go with/);
});
