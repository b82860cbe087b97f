# The reusable /run-ci workflow. docs/gating.md says how to adopt it, and run-ci/ holds its logic.
name: gridfit perf gate
on:
  workflow_call:
    inputs:
      runner:
        description: The label of the runner that has the GPU
        type: string
        required: true
      container:
        description: An image to run in
        type: string
        default: ""
      container-options:
        description: Such as --device /dev/kfd --device /dev/dri
        type: string
        default: ""
      build:
        description: The shell command that builds the program in a checkout
        type: string
        required: true
      bench:
        description: The path in the checkout of a program built on gridfit::bench
        type: string
        default: ""
      application:
        description: In place of bench, any command to time. It runs in the checkout, with no shell
        type: string
        default: ""
      flags:
        description: More flags for gridfit gate. Files are read from the base branch
        type: string
        default: ""

# By default a job could read the default branch's caches.
cache-mode: none

jobs:
  authorise:
    if: github.event.issue.pull_request && contains(github.event.comment.body, '/run-ci')
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions: { actions: write, contents: read, pull-requests: write, statuses: write }
    outputs:
      job: ${{ steps.authorise.outputs.job }}
    steps:
      - uses: actions/checkout@v7
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          sparse-checkout: run-ci
          persist-credentials: false
      - id: authorise
        uses: actions/github-script@v9
        with:
          script: await require('./run-ci/authorise.js').authorise({ github, context, core })

  benchmark:
    needs: authorise
    if: needs.authorise.outputs.job
    runs-on: ${{ inputs.runner }}
    container:
      image: ${{ inputs.container }}
      options: ${{ inputs.container-options }}
    timeout-minutes: 120
    # This job runs the pull request's code, so it gets no secret, no cache and no right to write.
    permissions: { contents: read }
    concurrency:
      group: gridfit-${{ github.event.issue.number }}
      cancel-in-progress: true
    steps:
      # Without git, as in AMD's images, actions/checkout refuses to fetch submodules.
      - name: Install git
        run: |
          command -v git && exit
          if command -v apt-get; then
            apt-get update && apt-get install -y --no-install-recommends ca-certificates git
          elif command -v dnf; then
            dnf install -y git
          else
            zypper --non-interactive install git
          fi || { echo "::error::This runner needs git, or the right to install it"; exit 1; }
      - uses: actions/checkout@v7
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          path: gridfit
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          ref: ${{ fromJSON(needs.authorise.outputs.job).baseTip }}
          path: settings
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          ref: ${{ fromJSON(needs.authorise.outputs.job).mergeBase }}
          path: base
          submodules: recursive
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          ref: ${{ fromJSON(needs.authorise.outputs.job).head }}
          path: head
          submodules: recursive
          persist-credentials: false
      - run: gridfit/run-ci/benchmark
        env:
          BUILD: ${{ inputs.build }}
          BENCH: ${{ inputs.bench }}
          APPLICATION: ${{ inputs.application }}
          FLAGS: ${{ inputs.flags }}
          FILTER: ${{ fromJSON(needs.authorise.outputs.job).filter }}
          CAPS: ${{ fromJSON(needs.authorise.outputs.job).caps }}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: gridfit-results
          path: results
          overwrite: true

  report:
    needs: [authorise, benchmark]
    if: always() && needs.authorise.outputs.job
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions: { actions: read, contents: read, pull-requests: write, statuses: write }
    steps:
      - uses: actions/checkout@v7
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          sparse-checkout: run-ci
          persist-credentials: false
      # Untrusted, and so kept away from the code above.
      - uses: actions/download-artifact@v8
        continue-on-error: true
        with:
          name: gridfit-results
          path: ${{ runner.temp }}/results
      - if: always()
        uses: actions/github-script@v9
        env:
          JOB: ${{ needs.authorise.outputs.job }}
          OUTCOME: ${{ needs.benchmark.result }}
          RESULTS: ${{ runner.temp }}/results
        with:
          script: await require('./run-ci/report.js').report({ github, context, core }, process.env)
