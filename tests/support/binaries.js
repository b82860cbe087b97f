// Compiles tests/data/binaries/kernels.hip into each kind of container.
'use strict';

const zlib = require('node:zlib');
const { root, needsProgram, succeed, words, write } = require('./gridfit.js');

const needsClang = needsProgram('clang-22');

function compile(name, flags, env) {
  succeed(
    'clang-22',
    words(
      '-x hip -nogpuinc -nogpulib -O2 -fPIC -cuid=test -c -o',
      name,
      [`${root}/tests/data/binaries/kernels.hip`],
      flags,
    ),
    env,
  );
  return name;
}

/** One kernel written by hand, with these descriptor directives and metadata keys. */
function assemble(arch, descriptor, metadata) {
  const lines = (object, line) => Object.entries(object).map(line).join('\n');
  const keys = {
    name: 'k',
    symbol: 'k.kd',
    sgpr_count: 16,
    max_flat_workgroup_size: 256,
    kernarg_segment_size: 0,
    kernarg_segment_align: 8,
    group_segment_fixed_size: 0,
    private_segment_fixed_size: 0,
    ...metadata,
  };
  write(
    'kernel.s',
    `.text
.globl k
.p2align 8
k: s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
${lines({ next_free_sgpr: 16, ...descriptor }, ([key, value]) => `.amdhsa_${key} ${value}`)}
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  -
${lines(keys, ([key, value]) => `    .${key}: ${value}`)}
.end_amdgpu_metadata
`,
  );
  succeed('clang-22', `--target=amdgcn-amd-amdhsa -mcpu=${arch} -nogpulib -c kernel.s`);
  return 'kernel.o';
}

/** LLVM's offload binary with several entries, which clang 22 does not yet write. */
function offloadBinaryV2(images) {
  const padded = images.map((image) => Buffer.concat([image], Math.ceil(image.length / 8) * 8));
  const head = Buffer.alloc(32 + 40 * images.length);
  const put = (number, at) => head.writeBigUInt64LE(BigInt(number), at);
  head.set([0x10, 0xff, 0x10, 0xad, 2]);
  put(32, 16);
  put(images.length, 24);
  let end = head.length;
  images.forEach((image, i) => {
    put(end, 32 + 40 * i + 24);
    put(image.length, 32 + 40 * i + 32);
    end += padded[i].length;
  });
  put(end, 8);
  return Buffer.concat([head, ...padded]);
}

/** A compressed bundle of version 1, which no current compiler writes. */
function compressedV1(plain, size = plain.length) {
  const header = Buffer.alloc(20);
  header.write('CCOB\x01');
  header.writeUInt32LE(size, 8);
  return Buffer.concat([header, zlib.deflateSync(plain)]);
}

module.exports = { needsClang, compile, assemble, compressedV1, offloadBinaryV2 };
