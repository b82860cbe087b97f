// Reads the AMD machine code of the shipped kernels. AMD_BUILD is a build for the amd platform, and
// TARGETS lists what it must hold.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const test = require('node:test');

const build = path.resolve(process.env.AMD_BUILD);
const { json, succeed } = require('../support/gridfit.js');

/** By target and symbol: what `gridfit inspect` says, with the instructions. */
function kernelsIn(object) {
  const copy = path.basename(object);
  fs.copyFileSync(`${build}/${object}`, copy);
  succeed('llvm-objdump-22', ['--offloading', copy]);
  const listings = new Map();
  for (const file of fs
    .readdirSync('.')
    .filter((name) => name.startsWith(copy) && name.includes('gfx'))) {
    for (const [, symbol, body] of succeed('llvm-objdump-22', ['-d', file]).matchAll(
      /^\w+ <(\w+)>:\n((?:\t.*\n)+)/gm,
    )) {
      const lines = [...body.matchAll(/^\t(.*?)\s*\/\/ (\w+):[^<\n]*(?:<\w+\+(\w+)>)?/gm)];
      const start = parseInt(lines[0][2], 16);
      const code = lines.map(([, text, address, target]) => ({
        text,
        at: parseInt(address, 16) - start,
        target: Number(target),
      }));
      listings.set(`${/gfx\w+/.exec(file)} ${symbol}`, code);
    }
  }
  return json(['inspect', copy]).kernels.map((kernel) => ({
    ...kernel,
    code: listings.get(`${kernel.arch} ${kernel.symbol}`),
  }));
}

/** The most 16-byte loads that an innermost loop issues between two waits for memory. */
function loadsInFlight(code) {
  const backward = code.filter(({ at, target }) => target < at);
  let most = 0;
  for (const branch of backward) {
    const isInside = ({ at }) => at >= branch.target && at < branch.at;
    if (backward.some((other) => isInside(other) && other.target > branch.target)) continue;
    const loop = code
      .filter(isInside)
      .map(({ text }) => text)
      .join('\n');
    for (const run of loop.split(/vmcnt|s_wait_loadcnt/))
      most = Math.max(most, run.match(/global_load_(dwordx4|b128)/g)?.length ?? 0);
  }
  return most;
}

/** What LLVM's AMDGPUUsage asks for around an atomic, to release and to acquire at agent scope. */
const fences = [
  [/gfx90a/, /s_waitcnt vmcnt\(0\)/, /buffer_wbinvl1/],
  [/gfx9[45]/, /buffer_wbl2 sc1\ns_waitcnt vmcnt\(0\)/, /s_waitcnt vmcnt\(0\)[^]*buffer_inv sc1/],
  [/gfx1[01]/, /s_waitcnt_vscnt null, 0x0/, /(buffer_gl[01]_inv\s*){2}/],
  [/gfx12/, /s_wait_storecnt 0x0/, /global_inv scope:SCOPE_DEV/],
];

function hasFences({ arch, code }) {
  const [, release, acquire] = fences.find(([family]) => family.test(arch));
  const [before, after = ''] = code
    .map(({ text }) => text)
    .join('\n')
    .split('global_atomic_add');
  return release.test(before.slice(before.lastIndexOf('global_store'))) && acquire.test(after);
}

const checks = {
  'several 16-byte loads in flight': ({ code }) => loadsInFlight(code) >= 4,
  'no scratch': (kernel) => kernel.scratch_bytes === 0 && !kernel.dynamic_stack,
  // There is no instruction for it: the compiler scales a reciprocal by just under 2^64.
  'no 64-bit division': ({ code }) => !code.some(({ text }) => /0x5f7ffffc|s_swappc/.test(text)),
  'full occupancy at block 256': (kernel) => kernel.block === 256 && kernel.occupancy === 1,
};

const shipped = ['elementwise', 'reductions']
  .flatMap((name) => kernelsIn(`bench/CMakeFiles/gridfit-bench.dir/${name}.cpp.o`))
  .filter(({ name }) => name.startsWith('void gridfit::kernels::detail::'));
const planted = kernelsIn('tests/machine-code/CMakeFiles/planted-kernels.dir/planted.cpp.o');
const failing = (kernels, check) =>
  kernels
    .filter((kernel) => !check(kernel))
    .map(({ arch, name }) => `${arch} ${name.split('(')[0]}`);

test('every kernel is there for every target', () => {
  // Two transforms and four reductions, for four types, aligned or not.
  for (const target of process.env.TARGETS.split(';'))
    assert.equal(shipped.filter(({ arch }) => arch === target).length, 48, target);
});

for (const [name, check] of Object.entries(checks))
  test(name, () => assert.deepEqual(failing(shipped, check), []));

test('a reduction releases its partial result and acquires the others, and uses DPP', () => {
  const reductions = shipped.filter(({ name }) => name.includes('reduce_kernel'));
  assert.deepEqual(failing(reductions, hasFences), []);
  assert.deepEqual(
    failing(reductions, ({ code }) => code.some(({ text }) => text.includes('_dpp'))),
    [],
  );
});

test('planted faults are found', () => {
  const [loads, scratch, division, occupancy] = Object.values(checks);
  const faults = {
    scalar: loads,
    one_load_at_a_time: loads,
    spills: scratch,
    divides: division,
    hoards_lds: occupancy,
    counts_without_fences: hasFences,
  };
  for (const [name, check] of Object.entries(faults)) {
    assert.equal(
      failing(
        planted.filter((kernel) => kernel.name.startsWith(`${name}(`)),
        check,
      ).length,
      process.env.TARGETS.split(';').length,
      name,
    );
  }
});
