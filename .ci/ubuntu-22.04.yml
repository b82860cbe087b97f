# Ubuntu 22.04's versions, as nearly as conda-forge has them.
channels:
  - conda-forge
dependencies:
  - benchmark=1.6
  - boost-cpp=1.78 # Ubuntu has 1.74, as does Debian 12 in the other stages.
  - cli11=2.3.1 # Ubuntu has 2.1, as does Debian 12.
  - cmake=3.22
  - fmt=8.1.1
  - gmock=1.11
  - gtest=1.11
  - gxx=11
  - msgpack-c=3.3
  - nlohmann_json=3.10.5
  - rapidjson=1.1.0
  - elfutils
  - ninja
  - pcre2
  - pkg-config
  - sqlite
  - zlib
  - zstd
