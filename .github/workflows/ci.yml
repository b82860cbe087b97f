name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  stage:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        stage: [cpu, lint, integrations, packaging, sanitizers, amd, rocm, nvidia]
    container:
      image: ${{ matrix.stage == 'nvidia' && 'nvidia/cuda:13.0.0-devel-ubuntu24.04' || 'debian:12' }}
      # For the namespaces of Slurm and of the Debian system in a folder.
      options: --privileged
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - if: matrix.stage == 'lint'
        uses: mamba-org/setup-micromamba@v3
      - run: git config --global --add safe.directory "$PWD" && .ci/run "$STAGE"
        env:
          STAGE: ${{ matrix.stage }}
