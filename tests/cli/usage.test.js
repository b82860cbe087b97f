'use strict';

const assert = require('node:assert/strict');
const test = require('node:test');
const { gridfit, json, refused, pick, write, read } = require('../support/gridfit.js');

test('every command has help with an example, and --json', () => {
  assert.match(gridfit('--version').stdout, /^gridfit \d+\.\d+\.\d+\n$/);
  for (const command of [
    'devices',
    'plan',
    'sweep',
    'report',
    'tune',
    'gate',
    'occupancy',
    'inspect',
    'audit',
  ]) {
    assert.match(gridfit('--help').stdout, new RegExp(`^  ${command} `, 'm'));
    assert.match(
      gridfit(`${command} --help`).stdout,
      new RegExp(`--json[^]*Examples?:\n  gridfit ${command}`),
    );
  }
});

test('devices lists real CUs', () => {
  const { devices } = json('devices', { env: { GRIDFIT_CPU_DEVICES: 'mi300x,rx7900xt' } });
  assert.deepEqual(
    devices.map((device) => pick(device, 'arch cus')),
    [
      ['gfx942', 304],
      ['gfx1100', 84],
    ],
  );
  assert.match(gridfit('devices --all').stdout, /Instinct MI100 +gfx908 +120/);
});

test('plan says what limits the grid', () => {
  const plan = (args, env) => pick(json(`plan ${args}`, { env }), 'grid limited_by idle_blocks');
  assert.deepEqual(plan('--device mi300x --n 1000'), [4, 'work', 0]);
  assert.deepEqual(plan('--device mi300x --n 0'), [0, 'work', 0]);
  assert.deepEqual(plan('--device MI300X --at-most 1e8 --actual 10 --max-blocks-per-cu 32'), [
    9728,
    'cap',
    9727,
  ]);
  assert.deepEqual(plan('--arch gfx942 --cus 38 --unknown'), [304, 'cap', undefined]);
  assert.deepEqual(plan('--unknown --max-blocks 5'), [5, 'max_blocks', undefined]);
  assert.deepEqual(plan('--n 18446744073709551615 --max-blocks-per-cu none'), [
    16777215,
    'hardware',
    0,
  ]);
  const env = { GRIDFIT_MAX_BLOCKS_PER_CU: '2' };
  assert.equal(plan('--unknown', env)[0], 8);
  assert.equal(plan('--unknown --max-blocks-per-cu 3', env)[0], 12);
});

test('occupancy names the smallest saving, and where others disagree', () => {
  assert.match(
    gridfit('occupancy --arch gfx942 --vgprs 136').text,
    /3 blocks of 256 threads per CU, limited by VGPRs.* 8 fewer VGPRs: 4 blocks instead of 3/,
  );
  assert.match(
    gridfit('occupancy --arch gfx942 --vgprs 32 --sgprs 90').text,
    /7 blocks.*LLVM 22 prints 8 waves.*up to ROCm 7.2.4.*answers 8/,
  );
  assert.doesNotMatch(gridfit('occupancy --arch gfx942 --vgprs 32').text, /differs/);
  const rdna = json('occupancy --device rx7900xt --vgprs 32 --lds 40000');
  assert.deepEqual(pick(rdna, 'unit blocks_per_unit limiter compiler_waves_per_simd'), [
    'wgp',
    3,
    'lds',
    6,
  ]);
  assert.deepEqual(
    pick(json('occupancy --arch gfx1100 --lds 40000 --cu-mode'), 'unit blocks_per_unit'),
    ['cu', 1],
  );
});

test('bad input gets one line with the value and what is allowed, and loses nothing', () => {
  write('kept.json', 'precious');
  for (const cap of ['0', '-1', 'abc']) {
    const message = new RegExp(`'${cap}'.*from 1 to 65536`);
    refused(`plan --n 1 --max-blocks-per-cu ${cap}`, message);
    refused(`sweep --out kept.json --blocks-per-cu ${cap}`, message);
    refused('plan --n 1', message, { GRIDFIT_MAX_BLOCKS_PER_CU: cap });
    refused('sweep --out kept.json', message, { GRIDFIT_MAX_BLOCKS_PER_CU: cap });
  }
  for (const command of ['plan --n 1', 'sweep --out kept.json', 'occupancy']) {
    for (const block of [0, 2000])
      refused(`${command} --block ${block}`, new RegExp(`'${block}'.*from 1 to 1024`));
  }
  refused('plan --n 1 --device mi3000', /'mi3000'.*nearest/);
  refused('sweep --out kept.json', /GRIDFIT_CPU.*mi3000/, { GRIDFIT_CPU_DEVICES: 'mi3000' });
  refused('plan --n -1', /'-1'/);
  refused('plan --n 1 --unknown', /cannot be given together/);
  refused('plan --unknown --max-blocks-per-cu none', /no limit/);
  refused('sweep --out missing/results.json', /cannot write 'missing\/results.json'/);
  refused('sweep --out kept.json --max-sise 1K', /did you mean --max-size/);
  refused('sweep --out kept.json --benchmarks saxpi', /did you mean 'saxpy'/);
  refused('sweep --out kept.json --min-size 1M --max-size 1K', /above max_size/);
  refused('sweep --out kept.json --shard 2/2', /I from 0/);
  refused('sweep --out kept.json --step-factor 1 --max-size 1T', /more than 1000000 rows/);
  refused('sweep --out kept.json --bench true', /gridfit::bench/);
  refused('report kept.json --out kept.json', /also an input/);
  refused('swep', /did you mean 'sweep'/);
  assert.equal(read('kept.json'), 'precious');
});
