// Sweeping and tuning an application kernel by kernel, with its answers checked.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const test = require('node:test');
const {
  gridfit,
  json,
  refused,
  succeed,
  words,
  pick,
  read,
  readJson,
  write,
} = require('../support/gridfit.js');

const cost = ['--metric', 'cost (\\d+)'];
const caps = '--blocks-per-cu 2,4,32';
const three = '-- tunable-app three-kernels 20';
const capsIn = (path) =>
  Object.fromEntries(readJson(path).entries.map(({ kernel, cap }) => [kernel, cap]));
const old = {
  gridfit_profile: 1,
  entries: [{ platform: 'amd', arch: 'gfx90a', cus: 110, kernel: 'old', cap: 3 }],
};

test('each kernel gets its own cap, and the whole program shows the gain', () => {
  write('tuned.json', old);
  const script = 'echo >>runs; exec tunable-app three-kernels 20';
  const { stdout, text } = gridfit(
    words(`tune ${caps} --out tuned.json`, cost, ['--', 'sh', '-c', script]),
  );
  assert.deepEqual(capsIn('tuned.json'), { old: 3, small: 2, large: 32, planned: 4 });
  assert.equal(read('runs').length, 25);
  assert.match(stdout.split('\n')[1], /answers were not checked/);
  assert.match(text, /Policy\{\}\.with_cap\(32\) large/);
  assert.match(text, /too rarely to judge: rare\./);
  assert.match(text, /pinned, covering.*: pinned\./);
  assert.match(text, /never changed a grid: tiny\./);
  assert.match(text, /metric changes by -98\.4%/);
  assert.equal(
    succeed('tunable-app', 'three-kernels 20', { GRIDFIT_PROFILE: 'tuned.json' }),
    'cost 1\n',
  );
  assert.ok(!fs.existsSync('tuned.unconfirmed.json'));
});

test('caps that the whole program does not gain by are not written', () => {
  const script = 'tunable-app three-kernels 20 & tunable-app three-kernels 20; wait; echo cost 5';
  const tuned = json(
    words(`tune ${caps} --budget 12 --kernel small --out none.json`, cost, [
      '--',
      'sh',
      '-c',
      script,
    ]),
  );
  assert.deepEqual(pick(tuned, 'runs confirmed change'), [12, false, 0]);
  assert.deepEqual(
    tuned.choices.map((choice) => pick(choice, 'kernel policy launches')),
    [['small', 'default', 40]],
  );
  assert.deepEqual(readJson('none.json').entries, []);
});

for (const [trouble, command, message] of [
  ['a crash', 'kill -SEGV $$', /killed by signal 11/],
  ['a hang', 'sleep 600', /timed out/],
  ['Ctrl-C', 'kill -INT $PPID; sleep 600', /interrupted/],
]) {
  test(`${trouble} keeps the choices so far, and leaves the old profile whole`, () => {
    write('kept.json', old);
    fs.rmSync('kept.unconfirmed.json', { force: true });
    const script = `[ -n "$GRIDFIT_PROFILE" ] && { ${command}; }; tunable-app three-kernels 20`;
    const { stderr } = gridfit(
      words('tune --blocks-per-cu 2 --kernel small --budget 11 --timeout 3 --out kept.json', [
        '--',
        'sh',
        '-c',
        script,
      ]),
      { status: 1 },
    );
    assert.match(stderr, message);
    assert.match(stderr, /kept\.unconfirmed\.json/);
    assert.deepEqual(readJson('kept.json'), old);
    assert.deepEqual(capsIn('kept.unconfirmed.json'), { small: 2 });
  });
}

test('a sweep has a table of kernels against the program as it stands, and ends with what to do', () => {
  const { stdout, text } = gridfit(
    `sweep --blocks-per-cu 2,8 --repetitions 2 --out swept.json ${three}`,
  );
  assert.match(
    text,
    / small 20 [\d.]+% default 0 \S+ ms 2 0 \S+ \S+ -\d+\.\d+% \S+ to \S+ better 8 0 the cap never changed a grid/,
  );
  assert.match(text, / rare 1 .* launched too rarely to judge/);
  assert.match(
    text,
    /on a GPU, .* gridfit tune --out profile.json -- tunable-app three-kernels 20 $/,
  );
  assert.doesNotMatch(text, /most to win/, 'CPU times are no finding');
  assert.equal(gridfit('report swept.json').stdout, stdout);

  const asIfOnGpu = readJson('swept.json');
  asIfOnGpu.context.platform = 'amd';
  assert.match(
    gridfit(`report ${write('gpu.json', asIfOnGpu)}`).text,
    /most to win is in small, .* less under cap 2\./,
  );
});

test('another answer fails, names the cap and both values, and writes no profile', () => {
  const tune = (check, status) =>
    gridfit(
      words(`tune ${caps} --budget 11 --out wrong.json`, check, '-- tunable-app answers 16'),
      { status },
    );
  assert.match(
    tune(['--verify', 'sum (\\d)'], 1).stderr,
    /'1001' under cap 4, and '1000' under the program's own caps/,
  );
  assert.match(
    tune('--verify-file answer.txt --tolerance 1e-4', 1).stderr,
    /line 2 of answer.txt has 'sum 1001' under cap 4, and 'sum 1000'/,
  );
  assert.deepEqual(
    fs.readdirSync('.').filter((name) => name.startsWith('wrong')),
    [],
  );
  assert.doesNotMatch(tune('--verify-file answer.txt --tolerance 0.2%', 0).stdout, /not checked/);
});

test('a sweep fails the row whose answer differs, with a knob of its own too', () => {
  const script = 'echo >>knob-runs; [ $CAP = 2 ] && echo x=1.5 || echo x=1.25';
  const { benchmarks } = json(
    words('sweep --env CAP={cap} --blocks-per-cu 1,2 --repetitions 1 --verify x=(\\d)', [
      '--',
      'sh',
      '-c',
      script,
    ]),
    { status: 1 },
  );
  assert.match(benchmarks[1].error_message, /'1.5' under cap 2, and '1.25' under cap 1/);
  assert.equal(read('knob-runs').length, 3);
});

test('a check that sees nothing is no pass', () => {
  const sweep = (flags) => gridfit(`sweep --env CAP={cap} ${flags} -- true`, { status: 1 }).stderr;
  assert.match(sweep('--verify sum'), /no line of the output matches --verify/);
  assert.match(sweep(`--verify-file ${write('stale.txt', 'old')}`), /did not write stale.txt/);
  assert.equal(read('stale.txt'), 'old');
  refused('sweep --tolerance 1e-3 -- true', /--tolerance needs --verify/);
});

test('a kernel that drops work under a low cap ends the tuning', () => {
  const { stderr } = gridfit(`tune ${caps} --out drops.json -- tunable-app drops`, { status: 1 });
  assert.match(stderr, /one each drops work/);
  assert.ok(!fs.existsSync('drops.json'));
});
