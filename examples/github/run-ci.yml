# Copy to .github/workflows/, and put the owner of your copy of gridfit in place of OWNER.
on:
  issue_comment: { types: [created] }
jobs:
  perf:
    uses: OWNER/gridfit/.github/workflows/perf-gate.yml@main
    permissions: { actions: write, contents: read, pull-requests: write, statuses: write }
    with:
      runner: gpu
      build: cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build
      bench: build/my-bench
