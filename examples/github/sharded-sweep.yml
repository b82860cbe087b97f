# One sweep over four GPU runners of the same kind, with gridfit installed on them.
name: Sharded sweep
on: workflow_dispatch
permissions:
  contents: read

jobs:
  sweep:
    runs-on: [self-hosted, linux]
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v7
      - run: gridfit sweep spec.json --shard "$SHARD" --out shard.json
        env:
          SHARD: ${{ strategy.job-index }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard.json

  report:
    needs: sweep
    if: always()
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: ${{ runner.temp }}/shards
      - run: gridfit report "$RUNNER_TEMP/shards" --format markdown >>"$GITHUB_STEP_SUMMARY"
