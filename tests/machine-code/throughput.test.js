// What the shipped kernels need to run at speed on AMD GPUs, and a reduction to be right.
'use strict';

const assert = require('node:assert/strict');
const test = require('node:test');
const { targets, kernelsIn, named, failing } = require('./disassemble.js');
const { innermostLoops } = require('./paths.js');

/** The most 16-byte loads that an innermost loop issues between two waits for memory. */
function loadsInFlight(kernel) {
  const runs = innermostLoops(kernel).flatMap((loop) =>
    loop
      .map(({ text }) => text)
      .join('\n')
      .split(/vmcnt|s_wait_loadcnt/),
  );
  return Math.max(0, ...runs.map((run) => run.match(/global_load_(dwordx4|b128)/g)?.length ?? 0));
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
  'several 16-byte loads in flight': (kernel) => loadsInFlight(kernel) >= 4,
  'no scratch': (kernel) => kernel.scratch_bytes === 0 && !kernel.dynamic_stack,
  // There is no instruction for it: the compiler scales a reciprocal by just under 2^64.
  'no 64-bit division': ({ code }) => !code.some(({ text }) => /0x5f7ffffc|s_swappc/.test(text)),
  'full occupancy at block 256': (kernel) => kernel.block === 256 && kernel.occupancy === 1,
};

for (const target of targets) {
  const shipped = kernelsIn('shipped', target).filter(({ name }) => !name.includes('pull_kernel'));
  const planted = kernelsIn('planted', target);

  // Two transforms and four reductions, for four types, aligned or not.
  test(`${target}: every kernel is there`, () => assert.equal(shipped.length, 48));

  for (const [name, check] of Object.entries(checks))
    test(`${target}: ${name}`, () => assert.deepEqual(failing(shipped, check), []));

  test(`${target}: a reduction releases its partial result, acquires the others, and uses DPP`, () => {
    const reductions = shipped.filter(({ name }) => name.includes('reduce_kernel'));
    const usesDpp = ({ code }) => code.some(({ text }) => text.includes('_dpp'));
    assert.deepEqual(failing(reductions, hasFences), []);
    assert.deepEqual(failing(reductions, usesDpp), []);
  });

  test(`${target}: planted faults are found`, () => {
    const [loads, scratch, division, occupancy] = Object.values(checks);
    const faults = {
      scalar: loads,
      one_load_at_a_time: loads,
      spills: scratch,
      divides: division,
      hoards_lds: occupancy,
      counts_without_fences: hasFences,
    };
    for (const [name, check] of Object.entries(faults))
      assert.ok(!check(named(planted, name)), name);
  });
}
