# Everything that gridfit builds and tests with, but for ROCm or CUDA. scripts/run and scripts/test
# make this environment in build/conda where they may not use apt.
name: gridfit
channels:
  - conda-forge
dependencies:
  - binutils
  - cmake
  - gxx=13 # The newest that the compilers of both ROCm 6 and CUDA 12.4 work with.
  - make # For the user's own CMake project.
  - ninja
  - pkg-config

  # The benchmarks
  - benchmark
  - nlohmann_json

  # The cpu platform and the gridfit program
  - libboost-devel

  # The gridfit program
  - cli11
  - elfutils
  - fmt
  - msgpack-cxx
  - nodejs # Its npm brings Chart.js, and it runs the tests of the programs.
  - pcre2
  - rapidjson
  - sqlite
  - zlib
  - zstd

  # The tests
  - gmock
  - gtest
