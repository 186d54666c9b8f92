# Uses the action as a team would: three shards, then their merge.
name: gate

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        with:
          args: fixtures/reference/memory.py --plan fixtures/reference/client-tool-plan.toml --shard ${{ matrix.shard }}/3
          reports: reports/shard-${{ matrix.shard }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: reports/*.json

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          merge-multiple: true
      - uses: ./
        with:
          command: merge
          args: shard-1.json shard-2.json shard-3.json
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: handlercheck
          path: reports/
