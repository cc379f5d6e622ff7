# Include this, or copy it to .gitlab-ci.yml. Unless the image has covfold, set the variable
# COVFOLD_SOURCE to the git URL of its source. A merge request shows the verdict among its tests, and
# the coverage of each line in its diff.
#
# Requests can read the history of a protected branch only if the project's setting "Use separate
# caches for protected branches" is off.
coverage:
  variables:
    GIT_DEPTH: 0
    COVFOLD_BUILD: build
    COVFOLD_COMMAND: >-
      cmake -B build -DCMAKE_C_FLAGS='-O0 --coverage' -DCMAKE_CXX_FLAGS='-O0 --coverage' &&
      cmake --build build --parallel && ctest --test-dir build
    COVFOLD_CACHE_POLICY: pull
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      variables:
        COVFOLD_CACHE_POLICY: pull-push
  cache:
    key: covfold-history
    paths: [.covfold-history]
    policy: $COVFOLD_CACHE_POLICY
    when: always
  script:
    - |
      if ! command -v covfold; then
        tools=$(mktemp -d)
        git clone -q "${COVFOLD_SOURCE:?}" "$tools"
        "$tools/bootstrap"
        PATH=$tools/build:$PATH
      fi
      # A merged results pipeline also holds what the target branch has gained since the request began.
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}}
      set -- --record
      if [ -n "$base" ]; then
        set -- --since "$base" --report cobertura-changed:cobertura.xml
      fi
      covfold run "$@" --history .covfold-history --report html:coverage-report \
        --report junit:gate.xml --report markdown:coverage.md "$COVFOLD_BUILD" -- sh -ec "$COVFOLD_COMMAND"
  coverage: '/covered: \d+ of \d+ lines \(\d+\.\d+%\)/'
  artifacts:
    when: always
    expose_as: Coverage
    paths: [coverage.md, coverage-report/]
    reports:
      junit: gate.xml
      coverage_report:
        coverage_format: cobertura
        path: cobertura.xml
