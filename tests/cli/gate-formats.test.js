// What other benchmark libraries write.
'use strict';

const assert = require('node:assert/strict');
const test = require('node:test');
const { root, json, refused, pick, write, read, resultsOf } = require('../support/gridfit.js');

const data = `${root}/tests/data/gate`;
const stored = (name) => `gate ${data}/${name}/base.json ${data}/${name}/head.json`;
const pair = (base, head) => `gate ${write('base.json', base)} ${write('head.json', head)}`;
const rowsOf = (command, status) =>
  json(command, { status }).rows.map((row) => pick(row, 'name result base head'));

test('benchmarks that share a name are told apart', () => {
  assert.deepEqual(rowsOf(stored('same-name'), 1), [
    ['dup', 'regressed', '100 us', '150 us'],
    ['dup #2', 'pass', '10.0 us', '10.0 us'],
  ]);
  // Older files have no family_index.
  const twice = (second) => ({
    benchmarks: [1000, second].flatMap((time) =>
      resultsOf({ dup: time }).benchmarks.map((row, i) => ({ ...row, repetition_index: i })),
    ),
  });
  assert.deepEqual(rowsOf(pair(twice(10), twice(15)), 1)[0].slice(0, 2), ['dup #2', 'regressed']);
});

test('another GPU is refused, under whatever key', () => {
  refused(stored('other-gpu'), /AMD Instinct MI210 \(gfx90a\).*AMD Instinct MI300X \(gfx942\)/);
  const on = (context) => ({ ...resultsOf({ a: 100 }), context });
  for (const key of ['GPU', 'gpu_name', 'deviceName', 'CUDA device 0', 'gpu_arch'])
    refused(pair(on({ [key]: 'one' }), on({ [key]: 'another' })), /different devices/);
  refused(pair(on({ card: 'NVIDIA A100' }), on({ card: 'NVIDIA H100' })), /different devices/);
  refused(pair(on({ isa: 'gfx90a' }), on({ isa: 'gfx942:xnack-' })), /different devices/);
  const part = (count) => on({ hdp_name: 'MI300X', hdp_multi_processor_count: count });
  refused(pair(part('304'), part('38')), /with 304 .* with 38 /);
  const runner = (n) => on({ host_name: `gfx90${n}`, gpu_driver: `v${n}`, device_id: `${n}` });
  json(pair(runner(1), runner(2)));
});

const nvbench = (summaries, meta) => ({
  meta,
  devices: [{ name: 'A card' }],
  benchmarks: [
    {
      name: 'k',
      states: [
        {
          name: 'Device=0',
          summaries: Object.entries(summaries).map(([tag, value]) => ({
            tag: `nv/cold/${tag}`,
            data: [{ name: 'value', value: `${value}` }],
          })),
        },
      ],
    },
  ],
});
const timed = (median, mean, deviation, range = 0.01) =>
  nvbench({
    sample_size: 500,
    'time/gpu/median': median / 1e3,
    'time/gpu/mean': mean / 1e3,
    'time/gpu/stdev/relative': deviation,
    'time/gpu/iqr/relative': range,
  });

test("NVBench's medians count, and its means still show a tail", () => {
  assert.deepEqual(rowsOf(pair(timed(1, 1.2, 4), timed(1.1, 1.2, 2)), 1), [
    ['k/Device=0', 'regressed', '1.00 ms', '1.10 ms'],
  ]);
  json(pair(timed(1, 1, 0.01), timed(1, 1.2, 4)));
  json(pair(timed(1, 1, 0.01), timed(1, 2, 1)), { status: 1 });
  // Half of the samples are on each of two ticks.
  json(pair(timed(5, 5.49, 0.09, 1 / 5), timed(6, 5.51, 0.09, 1 / 6)));
});

test("NVBench's CPU-only states, and its files of 2021, are read", () => {
  assert.deepEqual(rowsOf(stored('nvbench-cpu-only'), 1)[0], [
    'host/Device=0',
    'regressed',
    '1.00 ms',
    '2.00 ms',
  ]);
  const summary = (value) => ({ hint: { value: 'duration' }, value: { value } });
  const old = (seconds) => ({
    devices: [{ name: 'A card' }],
    benchmarks: [
      {
        name: 'k',
        states: {
          'Device=0 F=0.5': {
            summaries: {
              'Number of Samples (Cold)': summary('500'),
              'Average CPU Time (Cold)': summary('9'),
              'Average GPU Time (Cold)': summary(seconds),
              'GPU Relative Standard Deviation (Cold)': summary('0.01'),
            },
            is_skipped: false,
          },
          'Device=0 F=2': { summaries: null, is_skipped: true, skip_reason: 'too large' },
        },
      },
    ],
  });
  assert.deepEqual(rowsOf(pair(old('0.001'), old('0.002')), 1), [
    ['k/Device=0 F=0.5', 'regressed', '1.00 ms', '2.00 ms'],
  ]);
});

const primbench = (specialization, general) => ({
  context: { results_version: '4.0.0', general: { algorithm: 'copy', ...general } },
  specializations: [
    {
      name: 'type: i32',
      items: 64,
      noise_percent: 0.2,
      calls: { kernel_calls_per_batch: 4, ms_per_batch: 99, batches: 25, kernel_calls: 100 },
      ...specialization,
    },
  ],
});

test("primbench's times are those of its batches, not of the one that sized them", () => {
  assert.deepEqual(rowsOf(stored('primbench'), 1), [
    ['fill/type: f32', 'regressed', '500 us', '1.00 ms'],
  ]);
  const batches = Array.from({ length: 25 }, (_, i) => ({ batch_ms: 12 + i / 1e4 }));
  const base = primbench({ elapsed_secs: { gpu: 0.2 } });
  assert.deepEqual(rowsOf(pair(base, primbench({ batches })), 1), [
    ['copy/type: i32/items:64', 'regressed', '2.00 ms', '3.00 ms'],
  ]);
  json(pair(base, primbench({ items: 32, elapsed_secs: { gpu: 0.1 } })), { status: 3 });
  refused(pair(base, primbench({}, { gpu: { name: 'Another' } })), /different devices/);
  const debug = primbench({ elapsed_secs: { gpu: 0.2 } }, { library_build_type: 'debug' });
  assert.match(json(pair(base, debug)).warnings.join(), /^The head was built without optimisation/);
});

test("C's spellings of NaN and infinity are read, and text is left alone", () => {
  const text = JSON.stringify(resultsOf({ 'a: -nan, inf': 100 })).replaceAll(
    '"run_type"',
    '"a":-nan,"b": nan,"c":[inf, -inf],"d":null,"e":-1.5,"run_type"',
  );
  assert.equal(json(pair(text, text)).rows[0].name, 'a: -nan, inf');
  refused(pair(text, '{\n"a":\nnope}'), /head.json: line 3: not valid JSON/);
});

test('a schema that is not known is refused by name', () => {
  const base = read(`${data}/primbench/base.json`);
  refused(pair(base, base.replace('4.0.0', '5.0.0')), /head.json: .*results_version 5.0.0/);
  refused(pair(base, nvbench({}, { version: { json: { major: 2 } } })), /NVBench's JSON version 2/);
  refused(pair(base, resultsOf({}, { context: { json_schema_version: 2 } })), /schema_version 2/);
  refused(
    pair(base, { context: { date: 'today' }, cases: [{ ms: 1 }] }),
    /no results are in "cases"/,
  );
});
