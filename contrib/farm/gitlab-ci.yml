# Jobs for a pipeline whose `test` job keeps build/ as an artifact. The image needs covfold.
capture:
  needs: [test]
  parallel: 4
  script:
    - mkdir -p fragments
    - covfold capture --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --root . -o "fragments/$CI_NODE_INDEX.info.gz" build
  artifacts:
    paths: [fragments/]

merge:
  needs: [capture]
  script:
    # --strict makes a missing shard an error; clashing end lines stay a warning.
    - covfold merge --strict --ignore-errors inconsistent -o coverage.info fragments
  coverage: '/lines\.+: \d+\.\d+%/'
  artifacts:
    paths: [coverage.info]
