# Copy this to .github/workflows/coverage.yml, and action.yml to .github/actions/covfold/. Unless the
# runner has covfold, set the repository's variable COVFOLD_SOURCE to the git URL of its source.
name: coverage
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  coverage:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: ./.github/actions/covfold
        with:
          source: ${{ vars.COVFOLD_SOURCE }}
          command: |
            cmake -B build -DCMAKE_C_FLAGS='-O0 --coverage' -DCMAKE_CXX_FLAGS='-O0 --coverage'
            cmake --build build --parallel
            ctest --test-dir build
