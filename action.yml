name: handlercheck
description: Hold the handlers of Claude's client tools to their contracts, and put the result on the job's page.

inputs:
  command:
    description: run, fuzz or merge.
    default: run
  args:
    description: The subject and any options, quoted as in a shell. Variables and globs are not expanded.
    required: true
  reports:
    description: The path of the reports, less their endings .json, .html, .xml and .sarif.
    default: reports/handlercheck
  python:
    description: A Python of 3.11 or later for the suite itself. The application's own goes in `args`, after --python.
    default: python3

outputs:
  verdict:
    description: pass, fail or unusable.
    value: ${{ steps.check.outputs.verdict }}

runs:
  using: composite
  steps:
    - name: Install handlercheck, apart from the application
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      run: |
        if [ ! -x "$RUNNER_TEMP/handlercheck/bin/handlercheck" ]; then
          "$PYTHON" -m venv "$RUNNER_TEMP/handlercheck"
          "$RUNNER_TEMP/handlercheck/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
        fi
    - id: check
      name: handlercheck ${{ inputs.command }}
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        ARGS: ${{ inputs.args }}
        REPORTS: ${{ inputs.reports }}
      run: |
        xargs printf '%s\0' <<<"$ARGS" >"$RUNNER_TEMP/handlercheck-args"
        mapfile -d '' words <"$RUNNER_TEMP/handlercheck-args"
        status=0
        "$RUNNER_TEMP/handlercheck/bin/handlercheck" "$COMMAND" --markdown "$GITHUB_STEP_SUMMARY" \
          --json "$REPORTS.json" --html "$REPORTS.html" --junit "$REPORTS.xml" --sarif "$REPORTS.sarif" \
          "${words[@]}" || status=$?
        verdicts=(pass fail)
        echo "verdict=${verdicts[status]:-unusable}" >>"$GITHUB_OUTPUT"
        exit "$status"
