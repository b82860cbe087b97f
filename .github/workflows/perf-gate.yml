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
        description: The shell command that builds the benchmark program in a checkout
        type: string
        required: true
      bench:
        description: The path of that program in the checkout
        type: string
        required: true
      flags:
        description: More flags for gridfit gate. Files are read from the base branch
        type: string
        default: ""

jobs:
  authorise:
    if: github.event.issue.pull_request && contains(github.event.comment.body, '/run-ci')
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions: { actions: write, contents: read, pull-requests: write, statuses: write }
    outputs:
      job: ${{ steps.authorise.outputs.job }}
    steps:
      - uses: actions/checkout@v4
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          sparse-checkout: run-ci
          persist-credentials: false
      - id: authorise
        uses: actions/github-script@v7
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
      - uses: actions/checkout@v4
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          path: gridfit
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          ref: ${{ fromJSON(needs.authorise.outputs.job).baseTip }}
          path: settings
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          ref: ${{ fromJSON(needs.authorise.outputs.job).mergeBase }}
          path: base
          submodules: recursive
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          ref: ${{ fromJSON(needs.authorise.outputs.job).head }}
          path: head
          submodules: recursive
          persist-credentials: false
      - run: gridfit/run-ci/benchmark
        env:
          BUILD: ${{ inputs.build }}
          BENCH: ${{ inputs.bench }}
          FLAGS: ${{ inputs.flags }}
          FILTER: ${{ fromJSON(needs.authorise.outputs.job).filter }}
          CAPS: ${{ fromJSON(needs.authorise.outputs.job).caps }}
      - uses: actions/upload-artifact@v4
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
      - uses: actions/checkout@v4
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          sparse-checkout: run-ci
          persist-credentials: false
      # Untrusted, and so kept away from the code above.
      - uses: actions/download-artifact@v4
        continue-on-error: true
        with:
          name: gridfit-results
          path: ${{ runner.temp }}/results
      - if: always()
        uses: actions/github-script@v7
        env:
          JOB: ${{ needs.authorise.outputs.job }}
          OUTCOME: ${{ needs.benchmark.result }}
          RESULTS: ${{ runner.temp }}/results
        with:
          script: await require('./run-ci/report.js').report({ github, context, core }, process.env)
