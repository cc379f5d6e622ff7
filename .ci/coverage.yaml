# covfold's own coverage, under its own tests. Lines that only a worker runs are counted, as
# workers of a coverage build write their counts too.
branch-coverage: true
all: true
root: ..
include: ["*/lib/*", "*/src/*"]
exclude: ["/usr/*", "*/tests/*"]
gate:
  total: {lines: 90, functions: 95, branches: 75}
  per-file: {lines: 60}
  components:
    - {name: readers, paths: [./lib/gcov, ./lib/tracefile], lines: 95}
    - {name: engine, paths: ./lib/engine, lines: 90}
    - {name: filters, paths: ./lib/filter, lines: 90}
    - {name: gate, paths: [./lib/gate, ./lib/report], lines: 90}
    - {name: command line, paths: ./src, lines: 90}
