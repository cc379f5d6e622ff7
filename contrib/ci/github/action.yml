name: covfold
description: Runs the tests, gates their coverage on .covfold.yaml, and publishes the report.
inputs:
  command:
    description: The shell command that builds with --coverage and runs the tests.
    required: true
  build:
    description: The build directory.
    default: build
  source:
    description: >-
      The git URL of covfold's source. It is not needed if covfold is on the PATH,
      or if this action is used from covfold's own repository.
    default: ''
  name:
    description: The name of the artifact and of the history. Give each job its own.
    default: coverage
runs:
  using: composite
  # Inputs and the names of a request reach the scripts only through the environment.
  steps:
    - name: Install covfold
      shell: bash
      env:
        SOURCE: ${{ inputs.source }}
      run: |
        command -v covfold && exit
        if [ -n "$SOURCE" ]; then
          git clone -q -- "$SOURCE" "$RUNNER_TEMP/covfold"
        elif [ -f "$GITHUB_ACTION_PATH/../../../src/commands.h" ]; then
          cp -R "$GITHUB_ACTION_PATH/../../.." "$RUNNER_TEMP/covfold"
        else
          echo '::error::covfold is not on the PATH, so the input "source" is needed' && exit 1
        fi
        "$RUNNER_TEMP/covfold/bootstrap"
        echo "$RUNNER_TEMP/covfold/build" >>"$GITHUB_PATH"
    - name: Restore the history
      uses: actions/cache/restore@v4
      with:
        path: .covfold-history
        key: covfold-${{ inputs.name }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: covfold-${{ inputs.name }}-
    - name: Test and gate
      shell: bash
      env:
        BUILD: ${{ inputs.build }}
        COMMAND: ${{ inputs.command }}
      run: |
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch -q --unshallow
        fi
        set -- --record
        if [ -n "${GITHUB_BASE_REF:-}" ]; then
          git fetch -q origin "refs/heads/$GITHUB_BASE_REF"
          set -- --since "$(git rev-parse FETCH_HEAD)"
        fi
        covfold run "$@" --history .covfold-history --report html:coverage-report \
          --report github:- --report "markdown:$GITHUB_STEP_SUMMARY" "$BUILD" -- bash -ec "$COMMAND"
    - name: Keep the history
      if: ${{ !cancelled() && !github.base_ref }}
      uses: actions/cache/save@v4
      with:
        path: .covfold-history
        key: covfold-${{ inputs.name }}-${{ github.run_id }}-${{ github.run_attempt }}
    - name: Publish the report
      if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}
        path: coverage-report
