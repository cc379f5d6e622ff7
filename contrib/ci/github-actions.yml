# Gates a CMake project on its .covfold.yaml. Copy this to .github/workflows/, and replace the
# step that installs covfold with your own.
name: coverage
on:
  push:
    branches: [main]
  pull_request:

jobs:
  coverage:
    runs-on: ubuntu-latest
    env:
      BASE: origin/${{ github.base_ref || github.ref_name }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # --since needs the merge base
      - name: Install covfold
        run: command -v covfold
      - name: Build and test
        run: |
          cmake -B build -DCMAKE_C_FLAGS='-O0 --coverage' -DCMAKE_CXX_FLAGS='-O0 --coverage'
          cmake --build build --parallel
          ctest --test-dir build
      - name: Gate
        run: |
          covfold capture --all --no-external --root . -o coverage.info build
          covfold gate --since "$BASE" coverage.info \
            --report github:- --report "markdown:$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: coverage
          path: coverage.info
