// Runs the built programs as a user would. GRIDFIT_BIN is the folder that holds them.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const root = path.resolve(__dirname, '../..');
const bin = path.resolve(process.env.GRIDFIT_BIN ?? `${root}/build/cpu/bin`);
const corpus = process.env.GRIDFIT_CORPUS && path.resolve(process.env.GRIDFIT_CORPUS);
const needsCorpus = { skip: !corpus && 'GRIDFIT_CORPUS is not set' };
const needsProgram = (name) => ({
  skip: Boolean(spawnSync(name, ['--version']).error) && `${name} is not installed`,
});

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'gridfit-test-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true }));
process.chdir(scratch);

for (const name of Object.keys(process.env))
  if (name.startsWith('GRIDFIT_')) delete process.env[name];
process.env.PATH = `${bin}:${process.env.PATH}`;
// A small device keeps the tests quick: cap 8 is 32 blocks.
process.env.GRIDFIT_CPU_DEVICES = 'gfx942:4';

/** A string is split at spaces. An array is taken as it is. */
const words = (...parts) => parts.flatMap((part) => (Array.isArray(part) ? part : part.split(' ')));

function run(program, args, env = {}) {
  const result = spawnSync(program, words(args), {
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: 1 << 30,
  });
  if (result.error) throw result.error;
  return result;
}

function succeed(program, args, env) {
  const { status, stdout, stderr } = run(program, args, env);
  assert.equal(status, 0, `${program} ${args}\n${stdout}${stderr}`);
  return stdout;
}

function gridfit(args, { status = 0, env } = {}) {
  const result = run('gridfit', args, env);
  assert.equal(result.status, status, `gridfit ${args}\n${result.stdout}${result.stderr}`);
  return { ...result, text: result.stdout.replace(/\s+/g, ' ') };
}

function json(args, options) {
  const [command, ...rest] = words(args);
  return JSON.parse(gridfit([command, '--json', ...rest], options).stdout);
}

/** Bad input gets status 2, one line that matches, and no result. */
function refused(args, message, env) {
  const { stdout, stderr } = gridfit(args, { status: 2, env });
  assert.match(stderr, message);
  assert.equal(stderr.trimEnd().split('\n').length, 1, stderr);
  assert.equal(stdout, '');
}

function write(name, content) {
  fs.mkdirSync(path.dirname(name), { recursive: true });
  fs.writeFileSync(
    name,
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
  return name;
}

const read = (name) => fs.readFileSync(name, 'utf8');
const readJson = (name) => JSON.parse(read(name));
const pick = (object, keys) => keys.split(' ').map((key) => object[key]);

/** Google Benchmark JSON in which each of `times` varies by 1%, the same way every time. */
function resultsOf(times, { repetitions = 20, context = {}, noise = 0.01 } = {}) {
  const samples = ([name, time]) =>
    Array.from({ length: repetitions }, (_, i) => ({
      name,
      run_type: 'iteration',
      real_time: time * (1 + noise * Math.sin(7 * i + time)),
      time_unit: 'ns',
    }));
  return {
    context: { platform: 'amd', arch: 'gfx942', cus: '304', ...context },
    benchmarks: Object.entries(times).flatMap(samples),
  };
}

/** A program for --bench. */
function madeUpGpu() {
  const script = `#!/bin/sh\nexec '${process.execPath}' '${__dirname}/made-up-gpu.js'\n`;
  fs.chmodSync(write('made-up-gpu', script), 0o755);
  return 'made-up-gpu';
}

const hostileNames = [
  '</script><script>window.hacked=1</script>',
  '<img src=x onerror="window.hacked=1">',
  '=cmd|calc!A1',
  'a|b`c\\|[link](https://example.invalid) @everyone #1 *bold*',
  'line\nbreak\x1b[2J,"quoted"',
];

module.exports = {
  root,
  bin,
  corpus,
  needsCorpus,
  needsProgram,
  words,
  run,
  succeed,
  gridfit,
  json,
  refused,
  write,
  read,
  readJson,
  pick,
  resultsOf,
  madeUpGpu,
  hostileNames,
};
