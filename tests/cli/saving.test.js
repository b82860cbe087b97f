// What is on the disk after a run is cut short, or meets another.
'use strict';

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const test = require('node:test');
const { setTimeout } = require('node:timers/promises');
const {
  gridfit,
  json,
  run,
  words,
  write,
  read,
  readJson,
  resultsOf,
} = require('../support/gridfit.js');

const one = '--min-size 1K --max-size 1K --repetitions 1';
const rows = `--count-on device --blocks-per-cu 8,32 ${one}`;
const troubled = `sweep --bench troubled-bench ${rows}`;

async function signalled(args, signal) {
  fs.rmSync('hanging', { force: true });
  const child = spawn('gridfit', words(args), { stdio: 'ignore' });
  const ended = once(child, 'exit');
  while (!fs.existsSync('hanging') && child.exitCode === null) await setTimeout(10);
  child.kill(signal);
  return (await ended)[0];
}

/** Whether the file is marked as partial, and then a key of each sample. */
function kept(path, key = 'kernel') {
  const { context, benchmarks } = readJson(path);
  return [context.partial, ...benchmarks.map((row) => row[key])];
}

test('Ctrl-C keeps the finished rows, marked as partial', async () => {
  assert.equal(
    await signalled(`${troubled} --benchmarks steady,hangs --out partial.json`, 'SIGINT'),
    1,
  );
  const { context, benchmarks } = readJson('partial.json');
  assert.deepEqual(
    [context.partial, ...benchmarks.map((row) => row.kernel)],
    ['true', 'steady', 'steady'],
  );
  assert.match(gridfit('report partial.json').text, /Incomplete: partial.json is partial/);
  assert.equal(
    json('gate partial.json partial.json --counts', { status: 3 }).verdict,
    'inconclusive',
  );
});

test('an interruption or a failed write leaves the old file whole', async () => {
  write('old/kept.json', 'precious');
  for (const signal of ['SIGTERM', 'SIGHUP'])
    assert.equal(await signalled(`${troubled} --benchmarks hangs --out old/kept.json`, signal), 1);
  const { status, stdout, stderr } = run(
    'sh',
    words(['-c', 'ulimit -f 1; exec "$@"', 'sh'], `gridfit sweep ${one} --out old/kept.json`),
  );
  assert.equal(status, 2);
  assert.match(stderr, /cannot write 'old\/kept.json'/);
  assert.match(stdout, /Cap 32 leaves up to 127 of 128 blocks idle/);
  assert.deepEqual([fs.readdirSync('old'), read('old/kept.json')], [['kept.json'], 'precious']);
});

test('SIGKILL keeps every finished row', async () => {
  await signalled(`${troubled} --benchmarks steady,wrong,bumpy,hangs --out killed.json`, 'SIGKILL');
  assert.deepEqual(kept('killed.json'), [
    'true',
    'steady',
    'steady',
    'wrong',
    'wrong',
    'bumpy',
    'bumpy',
  ]);
  assert.deepEqual(
    json('report killed.json').rows.map((row) => row.status),
    ['ok', 'ok', 'failed', 'failed', 'ok', 'ok'],
  );
});

test('finished rows go beside an old file, and only a whole sweep replaces it', async () => {
  for (const signal of ['SIGINT', 'SIGKILL']) {
    write(`${signal}/r.json`, 'precious');
    await signalled(`${troubled} --benchmarks steady,hangs --out ${signal}/r.json`, signal);
    assert.equal(read(`${signal}/r.json`), 'precious');
    assert.deepEqual(kept(`${signal}/r.json.partial`), ['true', 'steady', 'steady']);
  }
  gridfit(`${troubled} --benchmarks steady --out SIGINT/r.json`);
  assert.deepEqual(fs.readdirSync('SIGINT'), ['r.json']);
  assert.deepEqual(kept('SIGINT/r.json'), [undefined, 'steady', 'steady']);
});

test("each of an application's runs is kept as it ends", async () => {
  // Two untimed runs, and three timed ones.
  const script = 'echo >>runs; [ $(wc -l <runs) -lt 6 ] || { touch hanging; exec sleep 60; }';
  await signalled(words('sweep --env CAP={cap} --out app.json -- sh -c', [script]), 'SIGKILL');
  assert.deepEqual(kept('app.json', 'policy'), ['true', '32', '8', '8']);
});

test('gate --run --save keeps both sides so far, and the old ones', async () => {
  const gate = `gate --run troubled-bench troubled-bench ${rows} --save saved`;
  gridfit(`${gate} --benchmarks steady --counts`);
  const files = fs.readdirSync('saved').map((name) => `saved/${name}`);
  const before = files.map(read);
  assert.equal(files.length, 3);
  for (const signal of ['SIGINT', 'SIGKILL']) {
    await signalled(`${gate} --benchmarks bumpy,hangs`, signal);
    assert.deepEqual(files.map(read), before);
    for (const side of ['base', 'head']) {
      assert.deepEqual(kept(`saved/${side}.json.partial`), ['true', 'bumpy', 'bumpy']);
      fs.rmSync(`saved/${side}.json.partial`);
    }
  }
});

test('tuners that share a profile all keep their entries', async () => {
  // A long profile keeps each of them between reading and writing for a while.
  const old = Array.from({ length: 1000 }, (_, i) => ({
    platform: 'amd',
    arch: 'gfx90a',
    cus: 104,
    kernel: `k${i}`,
    cap: 2,
  }));
  write('shared/profile.json', { gridfit_profile: 1, entries: old });
  const devices = [1, 2, 3, 4, 5, 6];
  const tuners = devices.map((cus) => {
    const results = resultsOf(
      { 'k/policy:2': 80, 'k/policy:8': 100 },
      { context: { cus: `${cus}` } },
    );
    const args = ['tune', write(`${cus}.json`, results), '--out', 'shared/profile.json'];
    return once(spawn('gridfit', args, { stdio: 'ignore' }), 'exit');
  });
  assert.deepEqual(
    (await Promise.all(tuners)).map(([status]) => status),
    devices.map(() => 0),
  );
  const { entries } = readJson('shared/profile.json');
  assert.deepEqual(
    entries.slice(old.length).map((entry) => entry.cus),
    devices,
  );
  assert.deepEqual(fs.readdirSync('shared'), ['profile.json']);
});
