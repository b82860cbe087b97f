// What audit makes of a trace. audit.test.js has the reading of each format.
'use strict';

const assert = require('node:assert/strict');
const test = require('node:test');
const { needsClang, compile } = require('../support/binaries.js');
const {
  corpus,
  needsCorpus,
  gridfit,
  json,
  refused,
  pick,
  read,
  write,
  hostileNames,
} = require('../support/gridfit.js');

/** A rocprofv3 trace, whose kernels are unremarkable on an MI300X unless told otherwise. */
function trace(kernels, file = 'trace.csv') {
  const row = ({ name = 'k', grid = 50000, block = 256, us = 1000, calls = 1, ...uses }) => {
    const { lds = 0, scratch = 0, vgprs = 16, agprs = 0 } = uses;
    const cells = [lds, scratch, vgprs, agprs, grid * block, block, 1000, 1000 + us * 1000];
    return `"${name.replaceAll('"', '""')}",${cells.join()}\n`.repeat(calls);
  };
  const header =
    'Kernel_Name,LDS_Block_Size,Scratch_Size,VGPR_Count,Accum_VGPR_Count,Grid_Size,Workgroup_Size,Start_Timestamp,End_Timestamp\n';
  return write(file, header + kernels.map(row).join(''));
}

/** A PyTorch trace from an MI300X, with a launch of 50,000 blocks for each kernel. */
function torchTrace(kernels) {
  const events = ({ name, operator, lds = 0, call = 'hipLaunchKernel' }, i) => {
    const ids = { correlation: i, 'External id': operator ? i + 1 : 0 };
    const shape = { grid: [50000, 1, 1], block: [256, 1, 1], 'shared memory': lds };
    return [
      { cat: 'kernel', name, dur: 1000 - i, args: ids },
      { cat: 'cuda_runtime', name: call, args: { ...ids, ...shape } },
      { cat: 'cpu_op', name: operator ?? 'unrelated', args: { 'External id': i + 1 } },
    ];
  };
  return write('torch.json', {
    deviceProperties: [{ computeMajor: 9, computeMinor: 4, numSms: 304 }],
    traceEvents: kernels.flatMap(events),
  });
}

const audit = (kernels, device = '--device mi300x') => json(`audit ${trace(kernels)} ${device}`);
const text = (kernels, flags = '') =>
  gridfit(`audit ${trace(kernels)} --device mi300x${flags}`).stdout;
const kinds = (kernel) => kernel.findings.map((finding) => finding.kind).join(' ');
const only = (kernel, device) => audit([kernel], device).kernels[0];

test('each gain is the share of the time that its fix could remove', () => {
  const gain = (kernel) => only(kernel).gain_ns_at_most;
  assert.equal(gain({ grid: 76 }), 750000, 'three quarters of the CUs are empty');
  assert.equal(gain({ grid: 2432 + 76 }), 484375, 'of 64 slots in two rounds, 33 are used');
  assert.equal(gain({ vgprs: 136 }), 250000, 'four blocks instead of three');
  assert.equal(gain({ block: 48 }), 250000, 'a quarter of the lanes never work');
  assert.equal(gain({ grid: 152, block: 32 }), 750000, 'half, and then half of the rest');
  assert.equal(gain({ grid: 9728, us: 9, calls: 10 }), 36480, '7,296 blocks at 0.5 ns, ten times');
  assert.equal(gain({ grid: 76, scratch: 16 }), null);
  assert.equal(gain({}), null);
  const partition = only({ grid: 38 * 32, us: 9, calls: 10 }, '--arch gfx942 --cus 38');
  assert.deepEqual([kinds(partition), partition.gain_ns_at_most], ['over_launch', null]);
});

test("a kernel is bound by dispatch only near its own device's known limit", () => {
  const quick = { grid: 200000, us: 104 };
  const [finding] = only(quick).findings;
  assert.deepEqual(pick(finding, 'kind grid_to_try gain_ns_at_most'), [
    'dispatch_bound',
    2432,
    98784,
  ]);
  assert.match(finding.message, /^Suspected.* 0.52 ns each.*public MI300X traces.*grid of 2432/);
  assert.equal(only({ ...quick, block: 64 }, '--device mi355x').findings[0].grid_to_try, 8192);
  assert.equal(kinds(only({ ...quick, us: 160 })), '');
  assert.equal(kinds(only({ ...quick, block: 512 })), '');
  assert.equal(kinds(only({ grid: 5000, us: 3 })), '');
  for (const device of ['--device mi308x', '--arch gfx942 --cus 38', '--device mi210'])
    assert.equal(kinds(only(quick, device)), '', device);
});

test('advice is said once, and what can win most leads', () => {
  const kernels = [
    { name: 'longest', us: 9000, block: 250 },
    ...[1, 2, 3, 4, 5, 6, 7].map((i) => ({ name: `narrow${i}`, grid: 76, us: 100 * i })),
    { name: 'trifle', vgprs: 136, us: 200 },
  ];
  assert.deepEqual(
    audit(kernels).advice.map((advice) => [
      advice.kind,
      advice.gain_ns_at_most,
      advice.kernels.map((kernel) => kernel.index),
    ]),
    [
      ['too_few_blocks', 2100000, [1, 2, 3, 4, 5, 6, 8]],
      ['partial_wave', 210938, [0]],
      ['limited_by_registers', 50000, [7]],
    ],
  );
  const shown = text(kernels).replace(/\s+/g, ' ');
  assert.equal(shown.match(/Try smaller blocks/g).length, 1);
  assert.match(
    shown,
    /At most 2.10 ms to win, 17.5% of the time.*narrow7.*whole waves.* row time .*fewer VGPRs/,
  );
});

test("a library's user is told only what they can do", () => {
  const needy = { grid: 10, block: 100, scratch: 64 };
  const advice = (name) => only({ ...needy, name }).findings.map((finding) => finding.message);
  assert.equal(advice('mine').length, 3);
  for (const name of ['ncclDevKernel_Generic(Args)', '_Z21ncclDevKernel_Generic4Args'])
    assert.deepEqual(advice(name), [], name);
  for (const name of ['Cijk_Ailk_Bljk', 'MIOpenBatchNormFwd', 'void at::native::fill<int>(int)'])
    assert.match(advice(name).join('|'), /^[^|]* chooses this launch, so give each call[^|]*$/);
  // A functor's registers are the caller's.
  assert.equal(kinds(only({ ...needy, name: 'void thrust::k<F>(F)' })), 'too_few_blocks scratch');
});

test('a kernel is never told both to save registers and to allow more', () => {
  const { findings } = only({ vgprs: 256, scratch: 696 });
  assert.equal(findings.length, 1);
  assert.match(findings[0].message, /696 bytes of scratch.* 25%.*smaller tiles/);
});

test("no advice rests on gfx950's VGPR counts unless the trace tells whether they are halved", () => {
  const hot = { name: 'hot', vgprs: 112, block: 512 };
  const judged = (...others) => {
    const { kernels, cannot_judge: gaps } = audit([hot, ...others], '--device mi355x');
    return [kernels[0].occupancy, kinds(kernels[0]), gaps.length];
  };
  assert.deepEqual(judged(), [null, '', 1]);
  assert.deepEqual(judged({ vgprs: 4, us: 2 }), [0.25, 'limited_by_registers', 0]);
  assert.deepEqual(judged({ vgprs: 4, agprs: 4, us: 2 }), [0.5, 'limited_by_registers', 0]);
  assert.equal(only({ vgprs: 16 }, '--device mi355x').occupancy, 1, 'the same either way');
  assert.match(audit([hot], '--device mi355x').notes.join(), /may be halved/);
});

test("an overridden target does not lend a GPU another's registers", () => {
  write(
    '780m.txt',
    'Agent 1\nName: gfx1100\nMarketing Name: AMD Radeon 780M\nDevice Type: GPU\nCompute Unit: 12',
  );
  const { kernels, notes } = audit([{ vgprs: 96 }], '--device 780m.txt');
  assert.equal(kernels[0].occupancy, 0.625);
  assert.match(notes.join(), /780M says gfx1100, but is a gfx1103/);
});

test('what a trace lacks is "cannot judge", and never "no findings"', () => {
  const file = torchTrace([{ name: 'gemm' }, { name: 'replayed', call: 'hipGraphLaunch' }]);
  const { kernels, cannot_judge: gaps } = json(`audit ${file}`);
  assert.deepEqual(pick(kernels[0], 'occupancy limiter'), [null, null]);
  assert.deepEqual(
    gaps.map((gap) => pick(gap, 'lacks dispatches')),
    [
      ['grids', 1],
      ['registers', 1],
    ],
  );
  assert.match(gridfit(`audit ${file}`).text, /Cannot judge 1 of 2 .*rocprofv3 --kernel-trace/);
  for (const path of [file, trace([{}])])
    assert.doesNotMatch(gridfit(`audit ${path}`).text, /No findings/);
  assert.match(text([{}]), /No findings/);
});

test('a PyTorch kernel shows its operator, which also tells whose it is', () => {
  const file = torchTrace([
    { name: 'softmax', operator: 'aten::softmax' },
    { name: 'conv', operator: 'aten::miopen_convolution' },
    { name: 'mine', operator: 'my::op' },
    { name: 'bare' },
  ]);
  assert.deepEqual(
    json(`audit ${file}`).kernels.map((kernel) => pick(kernel, 'operators library')),
    [
      [['aten::softmax'], 'PyTorch'],
      [['aten::miopen_convolution'], 'MIOpen'],
      [['my::op'], null],
      [[], null],
    ],
  );
  assert.match(gridfit(`audit ${file}`).text, /my::op mine/);
});

test('--binary fills in registers, LDS and scratch', needsClang, () => {
  const file = torchTrace([
    { name: 'sample::tiled(float*, int)', lds: 16384 },
    { name: '_ZN6sample6paddedEPf' },
    { name: 'elsewhere' },
  ]);
  const filled = (flags) =>
    json(`audit ${file} ${flags}`).kernels.map((kernel) =>
      pick(kernel, 'registers_from lds_bytes occupancy').join(' '),
    );
  compile('good.o', '--offload-arch=gfx942 --offload-arch=gfx1100');
  compile('worse.o', '--offload-arch=gfx942 -DWORSE');
  assert.deepEqual(filled('--binary good.o'), ['binary 32768 0.25', 'binary 0 0.25', 'none 0 ']);
  assert.deepEqual(filled('--binary good.o --binary worse.o').slice(0, 2), [
    'none 16384 ',
    'binary 0 0.25',
  ]);
  assert.match(kinds(json(`audit ${file} --binary worse.o`).kernels[0]), /scratch/);
  refused(`audit ${file} --binary good.o --device mi210`, /--binary: .*no code for 'gfx90a'/);
  refused(`audit ${trace([{}])} --binary good.o`, /give --device/);
  refused(`audit ${file} --binary missing.so`, /missing.so: cannot open/);
});

test('ranks are read as one, and those that differ are named', () => {
  const step = (us, wait, calls = 1) => [
    { name: 'work', us },
    { name: 'ncclDevKernel', us: wait },
    { name: 'log', us: 1, calls },
  ];
  const ranks = [step(1000, 600), step(1020, 580), step(1500, 100), step(1000, 600, 3), []];
  ranks.forEach((kernels, i) => trace(kernels, `job/host${i % 2}/${i}_kernel_trace.csv`));
  const result = json('audit job --device mi300x');
  assert.deepEqual(pick(result.kernels[0], 'name calls time_ns'), ['work', 4, 4520000]);
  assert.deepEqual(
    result.ranks.map(({ file, differences }) => [file, ...differences.map(Object.values)].join()),
    [
      'host0/0_kernel_trace.csv',
      'host0/2_kernel_trace.csv,spends 47% more time outside collectives,work',
      'host0/4_kernel_trace.csv,launches nothing,',
      'host1/1_kernel_trace.csv',
      'host1/3_kernel_trace.csv,makes other launches,log',
    ],
  );
  assert.match(gridfit('audit job').text, /Against host1\/1_kernel_trace.csv: host0\/2_.* 47%/);

  [304, 38].forEach((cus, i) => {
    trace([{}], `mixed/${i}_kernel_trace.csv`);
    write(`mixed/${i}_agent_info.csv`, `Name,Cu_Count\ngfx942,${cus}\n`);
  });
  assert.equal(json('audit mixed').device, null);
  assert.match(gridfit('audit mixed').text, /1_kernel_trace.csv runs on gfx942, 38 CUs/);
  assert.match(gridfit('audit mixed --device mi300x').text, /All ranks make the same launches/);
  write('mixed/2_kernel_trace.csv', 'cut');
  refused('audit mixed', /2_kernel_trace.csv: it is not a kernel trace/);
});

test('a short name keeps what tells kernels apart, and the full name is to be had', () => {
  const filler = 'lib::Filler<int>, '.repeat(40);
  const names = ['Add', 'Multiply', 'Multiplé'].map(
    (functor) => `void lib::apply<${filler}lib::${functor}, ${filler}int>(int)`,
  );
  const kernels = names.map((name, i) => ({ name, us: 1000 - i }));
  const labels = text(kernels).match(/apply<.*/g);
  for (const [i, functor] of ['Add', 'Multiply', 'Multiplé'].entries())
    assert.ok(labels[i].includes(`...${functor},`) && labels[i].length <= 70, labels[i]);
  for (const flags of [' --full-names', ' --format csv', ' --json'])
    assert.ok(text(kernels, flags).includes(names[0]), flags);
  assert.ok(text(kernels, ' --format html').includes(names[0].replaceAll('<', '\\u003c')));

  const scoped = ['first', 'second'].map((scope) => ({ name: `${scope}::k<${filler}int>()` }));
  assert.match(text(scoped), /first::k<[^]*second::k</);

  const csv = read(trace(['1', '2'].map((mark) => ({ name: `k<${filler} ${mark}${filler}>` }))));
  write('bytes.csv', Buffer.from(csv.replace(' 1', ' \x81').replace(' 2', ' \x82'), 'latin1'));
  assert.match(gridfit('audit bytes.csv').stdout, / #2$/m, 'a number, if nothing else tells');
});

test('names, operators and files stay text', () => {
  for (const name of hostileNames) {
    const file = torchTrace([{ name, operator: name }]);
    assert.deepEqual(pick(json(`audit ${file}`).kernels[0], 'name operators'), [name, [name]]);
    assert.doesNotMatch(gridfit(`audit ${file} --format html`).stdout, /<script>window|<img/);
    assert.doesNotMatch(gridfit(`audit ${file} --format csv`).stdout, /,=cmd/);
    assert.ok(!gridfit(`audit ${file}`).stdout.includes('\x1b'));
  }
});

test('public traces get the advice that they should', needsCorpus, () => {
  const real = (file, ...flags) => json(['audit', `${corpus}/traces/${file}`, ...flags]);
  const thrust = real('v1_mi300x_gunrock.csv', '--device=mi300x').kernels.find(
    (kernel) => kernel.grid === 201281,
  );
  assert.deepEqual([kinds(thrust), thrust.findings[0].grid_to_try], ['dispatch_bound', 2432]);
  assert.deepEqual(
    real('v1_gfx1201_llamacpp.csv', '--device=r9700').advice.map((advice) => advice.kind),
    ['scratch'],
  );
  assert.deepEqual(
    pick(real('torch_mi300x_graph_replay.json').cannot_judge[0], 'dispatches'),
    [99],
  );
  assert.deepEqual(pick(real('torch_mi300x_triton.json').kernels[0], 'operators occupancy'), [
    ['aten::mm'],
    null,
  ]);
});
