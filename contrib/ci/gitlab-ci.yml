# Gates a CMake project on its .covfold.yaml, in an image that has covfold. The merge request shows
# the verdict among its tests, and the coverage of each line in its diff.
coverage:
  variables:
    GIT_DEPTH: 0 # --since needs the merge base
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - cmake -B build -DCMAKE_C_FLAGS='-O0 --coverage' -DCMAKE_CXX_FLAGS='-O0 --coverage'
    - cmake --build build --parallel
    - ctest --test-dir build
    - covfold capture --all --no-external --root . -o coverage.info build
    # A merged results pipeline also holds what the target branch has gained since the request began.
    - >-
      covfold gate coverage.info
      --since "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-HEAD}}"
      --report cobertura-changed:cobertura.xml --report junit:gate.xml
  coverage: '/lines\.+: (\d+\.\d+)%/'
  artifacts:
    when: always
    paths: [coverage.info]
    reports:
      junit: gate.xml
      coverage_report:
        coverage_format: cobertura
        path: cobertura.xml
