// Compiles tests/data/binaries/kernels.hip into each kind of container.
'use strict';

const { spawnSync } = require('node:child_process');
const zlib = require('node:zlib');
const { root, succeed, words } = require('./gridfit.js');

const needsClang = {
  skip: Boolean(spawnSync('clang-22', ['--version']).error) && 'clang-22 is not installed',
};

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

/** A compressed bundle of version 1, which no current compiler writes. */
function compressedV1(plain, size = plain.length) {
  const header = Buffer.alloc(20);
  header.write('CCOB\x01');
  header.writeUInt32LE(size, 8);
  return Buffer.concat([header, zlib.deflateSync(plain)]);
}

module.exports = { needsClang, compile, compressedV1 };
