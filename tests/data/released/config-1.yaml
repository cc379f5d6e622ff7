branch-coverage: true
root: .
exclude: ["/usr/*", "*/third_party/*"]
ignore-errors: [unused]
gate:
  total: {lines: 50, branches: 40}
  per-file: {lines: 10}
  components:
    - {name: header, paths: [fixture.h], lines: 50}
  baseline: {max-drop: 0.5}
