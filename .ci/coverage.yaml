# The gate on covfold's own coverage, under its own tests.
branch-coverage: true
all: true
no-markers: true # the sources that know the markers spell them out
root: ..
# A process that a signal ends writes no counts, so the tests of the handlers cannot be seen here.
exclude: ["/usr/*", "*/tests/*", "*/ui/signals.c"]
gate:
  total: {lines: 94, functions: 97, branches: 84}
  per-file: {lines: 60}
  components:
    - {name: readers, paths: [./lib/gcov, ./lib/llvm, ./lib/tracefile], lines: 95}
    - {name: engine, paths: [./lib/engine, ./lib/run], lines: 90}
    - {name: filters, paths: [./lib/cxx, ./lib/filter, ./lib/path], lines: 94}
    - {name: gate, paths: [./lib/analysis, ./lib/diff, ./lib/gate, ./lib/report], lines: 94}
    - {name: profiles, paths: ./lib/profile, lines: 94}
    - {name: command line, paths: ./src, lines: 92}
