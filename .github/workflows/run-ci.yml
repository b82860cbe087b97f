name: /run-ci
on:
  issue_comment: { types: [created] }

jobs:
  perf:
    uses: ./.github/workflows/perf-gate.yml
    permissions: { actions: write, contents: read, pull-requests: write, statuses: write }
    with:
      # With no GPU runner named, this compares grids and idle blocks, which need none.
      runner: ${{ vars.GRIDFIT_GPU_RUNNER || 'ubuntu-24.04' }}
      flags: ${{ !vars.GRIDFIT_GPU_RUNNER && '--counts' || '' }}
      build: scripts/run --version && cp build/*/bin/gridfit-bench build/
      bench: build/gridfit-bench
