# Jobs for a workflow whose `test` job uploads the built and tested tree as the artifact `tree`.
# The runners need covfold on PATH.
jobs:
  capture:
    needs: test
    runs-on: ubuntu-latest
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4 # the sources, for their markers
      - uses: actions/download-artifact@v4
        with: { name: tree, path: build }
      - run: covfold capture --shard ${{ matrix.shard }}/${{ strategy.job-total }} --root . -o ${{ matrix.shard }}.info.gz build
      - uses: actions/upload-artifact@v4
        with:
          name: fragment-${{ matrix.shard }}
          path: ${{ matrix.shard }}.info.gz

  merge:
    needs: capture
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with: { pattern: fragment-*, path: fragments }
      # --strict makes a missing shard an error; clashing end lines stay a warning.
      - run: covfold merge --strict --ignore-errors inconsistent -o coverage.info fragments
      - uses: actions/upload-artifact@v4
        with: { name: coverage, path: coverage.info }
