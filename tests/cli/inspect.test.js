'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const test = require('node:test');
const {
  needsClang,
  compile,
  assemble,
  compressedV1,
  offloadBinaryV2,
} = require('../support/binaries.js');
const { bin, gridfit, json, refused, succeed, pick, write } = require('../support/gridfit.js');

const both = '--offload-arch=gfx942 --offload-arch=gfx1100';
const bare = '--offload-arch=gfx90a --offload-device-only --no-gpu-bundle-output';
const listed = (args) =>
  json(`inspect ${args}`).kernels.map((kernel) =>
    pick(kernel, 'arch name block unit blocks_per_unit limiter').join(' '),
  );

const expected = [
  'gfx942 sample::padded(float*) 128 cu 4 vgprs',
  'gfx1100 sample::padded(float*) 128 wgp 5 vgprs',
  'gfx942 sample::tiled(float*, int) 256 cu 4 lds',
  'gfx1100 sample::plain(float*) 256 wgp 8 wave_slots',
  'gfx1100 sample::tiled(float*, int) 256 wgp 8 wave_slots',
  'gfx942 sample::plain(float*) 256 cu 8 wave_slots',
];

test('every container gives the same kernels, worst first', needsClang, () => {
  const bundle = fs.readFileSync(compile('bundle.hipfb', `${both} --offload-device-only`));
  for (const file of [
    compile('plain.o', both),
    compile('v3.o', `${both} --offload-compress`),
    compile('v2.o', `${both} --offload-compress`, { COMPRESSED_BUNDLE_FORMAT_VERSION: '2' }),
    compile('new-driver.o', `${both} --offload-new-driver`),
    'bundle.hipfb',
    write('v1.hipfb', compressedV1(bundle)),
  ]) {
    assert.deepEqual(listed(file), expected, file);
  }
  succeed('ar', 'rcs both.a plain.o v3.o');
  succeed('c++', '-shared -o both.so -Wl,--allow-multiple-definition plain.o v3.o');
  for (const file of ['both.a', 'both.so'])
    assert.deepEqual(listed(file).sort(), [...expected, ...expected].sort(), file);

  assert.deepEqual(listed('plain.o --arch gfx942 --kernel til.d --block 64'), [
    'gfx942 sample::tiled(float*, int) 64 cu 4 lds',
  ]);
  assert.deepEqual(
    pick(
      json('inspect plain.o --kernel _ZN6sample5t').kernels[0],
      'symbol lds_bytes scratch_bytes',
    ),
    ['_ZN6sample5tiledEPfi', 16384, 0],
  );
  refused('inspect plain.o --arch gfx90a', /only for gfx1100, gfx942/);
});

test('code objects of versions 4 to 6, both RDNA modes, and a generic target', needsClang, () => {
  for (const version of [4, 5, 6]) {
    assert.equal(
      json(`inspect ${compile('bare.hsaco', `${bare} -mcode-object-version=${version}`)}`)
        .kernels[0].code_object_version,
      version,
    );
  }
  const rdna = json(
    `inspect --kernel plain ${compile('cu.o', '--offload-arch=gfx1030 -mcumode -mwavefrontsize64 -mcode-object-version=4')}`,
  );
  assert.deepEqual(pick(rdna.kernels[0], 'unit wave_size blocks_per_unit'), ['cu', 64, 8]);
  assert.deepEqual(
    pick(
      json(`inspect ${compile('any.o', '--offload-arch=gfx11-generic')}`).kernels[0],
      'arch blocks_per_unit',
    ),
    ['gfx11-generic', null],
  );
});

test(
  '--arch heeds target features, and a host-only file among others is only noted',
  needsClang,
  () => {
    compile('xnack.o', '--offload-arch=gfx90a:xnack+ --offload-arch=gfx90a:xnack-');
    const targets = (arch) =>
      json([
        'inspect',
        'xnack.o',
        `${bin}/gridfit`,
        '--kernel=plain',
        `--arch=${arch}`,
      ]).kernels.map((kernel) => kernel.target);
    assert.deepEqual(targets('gfx90a'), ['gfx90a:xnack+', 'gfx90a:xnack-']);
    assert.deepEqual(targets('gfx90a:sramecc+:xnack-'), ['gfx90a:xnack-']);
  },
);

test('a table has one row for builds that agree, and JSON has every build', needsClang, () => {
  compile('xnack.o', '--offload-arch=gfx90a:xnack+ --offload-arch=gfx90a:xnack-');
  const rows = (args) =>
    [...gridfit(`inspect ${args}`).stdout.matchAll(/^(gfx\S+) .*sample::(\w+)/gm)].map(
      ([, target, name]) => `${target} ${name}`,
    );
  assert.deepEqual(rows('xnack.o'), ['gfx90a padded', 'gfx90a tiled', 'gfx90a plain']);
  assert.deepEqual(rows('xnack.o --top 1'), ['gfx90a padded']);
  assert.equal(json('inspect xnack.o --top 1').kernels.length, 6);
  compile('worse.o', '--offload-arch=gfx90a:xnack+ -DWORSE');
  assert.deepEqual(rows('xnack.o worse.o --kernel tiled'), ['gfx90a:xnack+ tiled', 'gfx90a tiled']);
});

test('an assembly kernel shows all its registers, at a block that fits', needsClang, () => {
  const inspected = (arch, descriptor, metadata, flags = '') =>
    pick(
      json(`inspect ${assemble(arch, descriptor, metadata)}${flags}`).kernels[0],
      'vgprs block blocks_per_unit',
    );
  const withAgprs = { next_free_vgpr: 456, accum_offset: 252 };
  const wave64 = { vgpr_count: 252, wavefront_size: 64 };
  assert.deepEqual(inspected('gfx942', withAgprs, wave64), [456, 256, 1]);
  assert.deepEqual(inspected('gfx942', withAgprs, { ...wave64, agpr_count: 200 }), [452, 256, 1]);
  assert.deepEqual(inspected('gfx942', withAgprs, { ...wave64, agpr_count: 0 }), [252, 256, 1]);
  const all = [{ next_free_vgpr: 1024 }, { vgpr_count: 1024, wavefront_size: 32 }];
  assert.deepEqual(inspected('gfx1250', all[0], all[1]), [1024, 128, 1]);
  assert.deepEqual(inspected('gfx1250', all[0], all[1], ' --block 256'), [1024, 256, 0]);
});

test('every entry of an offload binary of version 2 is read', needsClang, () => {
  const images = ['gfx942', 'gfx1100'].map((arch) =>
    fs.readFileSync(compile('image', bare.replace('gfx90a', arch))),
  );
  const record = offloadBinaryV2([images[0], Buffer.alloc(0), images[1]]);
  assert.deepEqual(listed(write('two.bin', record)), expected);
  record.writeUInt32LE(3, 4);
  refused(`inspect ${write('three.bin', record)}`, /three.bin: .*has version 3/);
});

test('a file with nothing to show says why', needsClang, () => {
  refused(['inspect', `${bin}/gridfit`], /only host code/);
  refused(`inspect ${compile('rdc.o', `${both} -fgpu-rdc`)}`, /rdc.o: .*only bitcode/);
  refused(`inspect ${compile('rdc.o', `${both} -fgpu-rdc --offload-new-driver`)}`, /only bitcode/);
  refused(`inspect ${write('text', 'hello')}`, /not an ELF file/);
});

test('a file that is cut short or absurdly compressed is refused', needsClang, () => {
  succeed(
    'ar',
    `rcs cut.a ${compile('one.o', both)} ${compile('two.o', `${both} --offload-compress`)}`,
  );
  for (const file of [
    'one.o',
    'cut.a',
    compile('cut.hipfb', `${both} --offload-device-only --offload-compress`),
    compile('cut.hsaco', bare),
  ]) {
    const whole = fs.readFileSync(file);
    for (const share of [0.01, 0.3, 0.6, 0.99])
      refused(
        `inspect ${write('part', whole.subarray(0, share * whole.length))}`,
        /^gridfit: part: .*(cut short|corrupt)/,
      );
  }
  refused(
    `inspect ${write('bomb', compressedV1(Buffer.alloc(1 << 20), 2 ** 32 - 1))}`,
    /claims to expand to 4 GiB/,
  );
});

test('--resources fails on lost occupancy or new scratch', needsClang, () => {
  const [good, bad] = [compile('good.o', both), compile('bad.o', `${both} -DWORSE`)];
  assert.match(
    gridfit(`gate --resources ${good} ${bad}`, { status: 1 }).text,
    /gfx942 sample::tiled.* 50% occupancy.* 25% occupancy.* lost occupancy, limited by lds; new scratch/,
  );
  assert.match(json(`gate --resources ${bad} ${good}`).summary, /^pass: 2 improved, 4 passed/);
});

test('--resources fails on a kernel that gains a dynamic stack', needsClang, () => {
  const fixed = compile('fixed.o', '--offload-arch=gfx942');
  const dynamic = compile('dynamic.o', '--offload-arch=gfx942 -DINDIRECT');
  const [row] = json(`gate --resources ${fixed} ${dynamic}`, { status: 1 }).rows;
  assert.match(`${row.name}: ${row.reason}`, /sample::plain.*: a dynamic stack$/);
  json(`gate --resources ${dynamic} ${dynamic}`);
});
