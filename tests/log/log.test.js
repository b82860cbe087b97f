// What the launch log says, and where it goes. On the tests' device, cap 8 is 32 blocks of 256.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const test = require('node:test');
const { bin, run, succeed, pick, read, readJson, write } = require('../support/gridfit.js');

const byName = (path) => Object.fromEntries(readJson(path).kernels.map((k) => [k.kernel, k]));

/** A scenario's output, and its log's kernels by name. */
function logged(scenario, env = {}) {
  fs.rmSync('log.json', { force: true });
  const result = run('log-scenarios', scenario, { GRIDFIT_LOG: 'log.json', ...env });
  assert.equal(result.status, 0, result.stderr);
  const kernels = byName('log.json');
  const [first] = Object.values(kernels);
  return { ...result, kernels, first, shape: first.shapes[0] };
}

const perKernel = (kernels, keys) =>
  Object.fromEntries(Object.values(kernels).map((k) => [k.kernel, pick(k.shapes[0], keys)]));

test('idle blocks and trips are those of the count on the device', () => {
  const onMi300x = (counts) =>
    pick(
      logged(`counts ${counts}`, { GRIDFIT_CPU_DEVICES: 'mi300x' }).shape,
      'idle_blocks max_trips unwatched',
    );
  assert.deepEqual(onMi300x('1000000'), [0, 2, 0]);
  assert.deepEqual(onMi300x('10'), [2431, 1, 0]);
  const { stdout, first, shape } = logged('counts 0 1 256 257 8191 8193 100000');
  assert.equal(shape.idle_blocks, Number(stdout));
  assert.deepEqual(pick(first, 'kernel drops_work order'), ['_Z7stridesPKiPj', false, 1]);
});

test('the count is copied before the kernel, and the program does not wait for it', () => {
  const { stdout, shape } = logged('overwritten-count');
  assert.equal(stdout, 'before waiting 300\n');
  assert.equal(shape.idle_blocks, 30);
});

test('counts of every width are read as kernels read them, even if nothing waits', () => {
  assert.deepEqual(perKernel(logged('widths').kernels, 'idle_blocks max_trips'), {
    negative: [32, 0],
    zero: [32, 0],
    unsigned: [0, 123],
    wide: [0, 123],
    'first pattern': [0, 123],
    'second pattern': [0, 123],
  });
});

test('a count that cannot be seen is null, with the reason', () => {
  const { kernels } = logged('unwatched');
  assert.deepEqual(perKernel(kernels, 'launches unwatched idle_blocks max_trips'), {
    planned: [1, 1, null, null],
    'at most': [1, 1, null, null],
    captured: [2, 1, 31, 1],
  });
  const reason = (name) => kernels[name].shapes[0].unwatched_reason;
  assert.match(reason('planned'), /no stream/);
  assert.match(reason('at most'), /on_device/);
  assert.match(reason('captured'), /graph/);
  assert.match(
    run('log-scenarios', 'unwatched', { GRIDFIT_LOG: 'stderr' }).stderr,
    /idle blocks not known\n {4}1 unwatched: planned but/,
  );
});

test('nothing goes unwatched however far the host runs ahead', () => {
  assert.deepEqual(perKernel(logged('many 20000 40').kernels, 'launches unwatched idle_blocks'), {
    _Z7nothingv: [20000, 0, 20000],
    'only planned': [20000, 0, 0],
  });
});

test('memory does not grow with the launches', { skip: process.env.SANITIZED }, () => {
  const [few, many] = [20000, 400000].map((n) => Number(logged(`many ${n} 1`).stdout));
  assert.ok(many < few + 1000, `${few} KiB, then ${many}`);
});

test('a plan counts as a launch until gridfit launches it', () => {
  assert.deepEqual(perKernel(logged('plans').kernels, 'launches'), {
    'and one launch': [1001],
    reused: [100],
    'in advance': [100],
    _Z7nothingv: [1],
    _Z13one_item_eachPci: [1],
  });
});

test('dropped work gets one warning, with or without a log, however it is launched', () => {
  for (const scenario of ['drops', 'drops-by-own-launch', 'drops-on-device']) {
    const { first, stderr } = logged(`${scenario} 8193`);
    assert.equal(first.drops_work, true, scenario);
    assert.match(
      stderr,
      /^gridfit: warning: "one_item_each\(char\*, int\)" drops work: its 32 blocks reach 8192 of 8193 items.*grid_stride.*Cap::cover.*known_to_stride.*\n$/,
    );
    assert.equal(run('log-scenarios', `${scenario} 8193`).stderr, stderr);
  }
});

test('one trip, a cover and a kernel that says it strides drop nothing', () => {
  for (const scenario of [
    'drops 8192',
    'drops-on-device 8192',
    'covers 100000',
    'says-it-strides 100000',
  ]) {
    const { first, stderr } = logged(scenario);
    assert.deepEqual([first.drops_work, stderr], [null, ''], scenario);
  }
});

test("a forked child neither hangs, nor repeats or overwrites its parent's launches", () => {
  const launches = (folder) =>
    fs
      .readdirSync(folder)
      .map((file) => byName(`${folder}/${file}`)._Z7nothingv.shapes[0].launches)
      .sort((a, b) => a - b);
  for (const [path, scenario, expected] of [
    ['idle/%p.json', 'forks 40 0', [100]],
    ['busy/%p.json', 'forks 3 5', [5, 5, 5, 100]],
    ['same/log.json', 'forks 2 5', [5, 5, 100]],
  ]) {
    const [folder] = path.split('/');
    fs.mkdirSync(folder);
    // A child has none of the other thread's stack, so what that held looks leaked.
    succeed('log-scenarios', scenario, { GRIDFIT_LOG: path, ASAN_OPTIONS: 'detect_leaks=0' });
    assert.deepEqual(launches(folder), expected);
  }
  assert.equal(byName('same/log.json')._Z7nothingv.shapes[0].launches, 100);
});

test("a forked child watches its own counts, and leaks nothing of its parent's", () => {
  // Timers point at the counts, so only a run without them shows that those stay reachable.
  for (const [folder, env] of Object.entries({ watched: {}, timed: { GRIDFIT_TRIAL_CAPS: '8' } })) {
    fs.mkdirSync(folder);
    const log = `${folder}/%p.json`;
    succeed('log-scenarios', 'forks-after-launching', { ...env, GRIDFIT_LOG: log });
    const idle = fs
      .readdirSync(folder)
      .map((file) => readJson(`${folder}/${file}`).kernels[0].shapes[0].idle_blocks);
    assert.deepEqual(idle.sort(), [31, 62]);
  }
});

test('the log is where it was asked for, and holds launches by static destructors', () => {
  assert.equal(logged('changes-folder').shape.launches, 1);
  assert.deepEqual(pick(logged('static-destructor').shape, 'launches idle_blocks'), [2, 62]);
});

test('a kill during the write leaves the old log whole', () => {
  write('kept.json', 'old');
  const { signal } = run('log-scenarios', 'killed-while-writing 100', { GRIDFIT_LOG: 'kept.json' });
  assert.deepEqual([signal, read('kept.json')], ['SIGXFSZ', 'old']);
});

test('links are followed, streams are added to, and a failed write is named', () => {
  fs.symlinkSync('target.json', 'link.json');
  succeed('log-scenarios', 'counts 1', { GRIDFIT_LOG: 'link.json' });
  assert.ok(fs.lstatSync('link.json').isSymbolicLink() && readJson('target.json').kernels);
  succeed('sh', ['-c', 'echo first >out; GRIDFIT_LOG=/dev/stdout log-scenarios plans >>out']);
  assert.match(read('out'), /^first\ngridfit launch log\n/);
  assert.match(
    run('log-scenarios', 'counts 1', { GRIDFIT_LOG: 'no/log.json' }).stderr,
    /cannot write the launch log no\/log.json: No such file/,
  );
});

test('write_log leaves a log before _exit', () => {
  assert.equal(logged('exits-at-once 1').shape.idle_blocks, 31);
});

test('libraries that each carry gridfit share one log and one profile', () => {
  for (const name of ['a.so', 'b.so']) fs.copyFileSync(`${bin}/liblog-plugin.so`, name);
  const entries = [{ platform: 'cpu', arch: 'gfx942', cus: 4, kernel: '*', cap: 2 }];
  write('profile.json', { gridfit_profile: 1, entries });
  for (const scope of ['local', 'global']) {
    const turns = [scope, './a.so', 'a', '', './b.so', 'b', 'profile.json', './a.so', 'a', ''];
    assert.equal(succeed('log-plugin-host', turns, { GRIDFIT_LOG: `${scope}.json` }), '8\n2\n2\n');
    const idle = Object.values(byName(`${scope}.json`)).map(({ kernel, shapes }) => [
      kernel,
      shapes.map((shape) => shape.idle_blocks),
    ]);
    assert.deepEqual(idle, [
      ['a', [7, 31]],
      ['b', [7]],
    ]);
  }
});

test('a kernel at the address of an unloaded one is asked about afresh', () => {
  const plugin = fs.readFileSync(`${bin}/liblog-plugin.so`, 'latin1');
  fs.writeFileSync('first.so', plugin, 'latin1');
  fs.writeFileSync('second.so', plugin.replaceAll('_N_15visit', '_N_15other'), 'latin1');
  // The preloaded copy's gridfit serves both, and outlives them.
  succeed('log-plugin-host', ['local', './first.so', '', '', './second.so', '', ''], {
    GRIDFIT_LOG: 'reloaded.json',
    LD_PRELOAD: `${bin}/liblog-plugin.so`,
  });
  const names = Object.keys(byName('reloaded.json')).map((name) => /visit|other/.exec(name)[0]);
  assert.deepEqual(names.sort(), ['other', 'visit']);
});
