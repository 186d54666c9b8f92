name: nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  every-fault:
    runs-on: ubuntu-latest
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v5
      # Ubuntu forbids the user namespaces that bubblewrap needs, and these tests compare both confinements.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: ./dev nightly

  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        handler: [memory, editor, bash]
    env:
      CORPUS_KEY: corpus-${{ matrix.handler }}-${{ github.run_id }}-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/cache/restore@v4
        with:
          path: .handlercheck/corpus
          key: ${{ env.CORPUS_KEY }}
          restore-keys: corpus-${{ matrix.handler }}-
      - uses: ./
        with:
          command: fuzz
          args: fixtures/reference/${{ matrix.handler }}.py --plan fixtures/reference/client-tool-plan.toml --time 900 -n 2
      # Saved apart, as the plain cache action would drop the corpus on the nights when it finds something.
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: .handlercheck/corpus
          key: ${{ env.CORPUS_KEY }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: fuzz-${{ matrix.handler }}
          include-hidden-files: true
          path: |
            reports/
            .handlercheck/corpus/failures
