name: perfcheck
description: >-
  Measures the checkout on a self-hosted GPU runner that has perfcheck installed. A pull request or
  a merge queue's group is measured in pairs with its merge base; any other event is a night of its
  branch's history. Check out with `fetch-depth: 0`.

inputs:
  baseline:
    description: The branch to judge against (default, the pull request's base or this branch)
    default: ""
  database:
    description: >-
      A path on the runner that outlives the job. By default the database travels in the
      Actions cache, and each night also uploads it as an artifact.
    default: ""
  device:
    description: A GPU's ordinal or UUID, `host`, or for a night `all`
    default: ""
  gpu:
    description: In a matrix, this job's GPU model, such as H100. Each has its own cache and artifacts.
    default: ""
  name:
    description: >-
      Where one workflow run uses the action more than once on a GPU model, what sets this use
      apart, such as cuda-13 or host. Each name has its own history and artifacts.
    default: ""
  flags:
    description: More flags for perfcheck-nightly or perfcheck-pull-request, quoted as in a shell
    default: ""
  prefix:
    description: Where perfcheck is installed, unless it is on PATH
    default: ""

outputs:
  outcome:
    description: pass, fail, unknown, error or unfinished. Only pass lets the step succeed.
    value: ${{ steps.summary.outputs.outcome }}
  results:
    description: The folder that holds the reports
    value: ${{ steps.names.outputs.results }}

runs:
  using: composite
  steps:
    # Caches are restored by prefix, and the brackets keep one use's prefix from starting another's.
    - name: Name the files, the cache and the artifacts
      id: names
      shell: bash
      env:
        GPU: ${{ inputs.gpu }}
        NAME: ${{ inputs.name }}
      run: |
        if [[ $NAME == *[^A-Za-z0-9._+-]* ]]; then
          echo "::error::perfcheck's input 'name' takes only letters, digits and . _ + -"
          exit 2
        fi
        label=$GPU${NAME:+($NAME)}
        if grep -qsxF -- "$label" "$RUNNER_TEMP/perfcheck-uses"; then
          echo "::error::This job has used perfcheck already. Give each use a 'name' of its own."
          exit 2
        fi
        echo "$label" >>"$RUNNER_TEMP/perfcheck-uses"
        {
          echo "artifact=$GITHUB_RUN_ATTEMPT $label"
          echo "cache=perfcheck-($GPU)${NAME:+($NAME)}-"
          echo "database=.perfcheck/results${NAME:+-$NAME}.db"
          echo "results=$RUNNER_TEMP/perfcheck-results${NAME:+-$NAME}"
        } >>"$GITHUB_OUTPUT"

    - name: Restore the database
      if: inputs.database == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.names.outputs.database }}*
        key: ${{ steps.names.outputs.cache }}${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.names.outputs.cache }}

    - name: Measure and judge
      id: measure
      shell: bash
      env:
        BASELINE: ${{ inputs.baseline }}
        DATABASE: ${{ inputs.database }}
        DEVICE: ${{ inputs.device }}
        FLAGS: ${{ inputs.flags }}
        GPU: ${{ inputs.gpu }}
        PREFIX: ${{ inputs.prefix }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        CACHED_DATABASE: ${{ steps.names.outputs.database }}
        RESULTS: ${{ steps.names.outputs.results }}
      run: |
        rm -rf "$RESULTS" # of another GPU model in this job
        if [[ $GITHUB_EVENT_NAME == pull_request_target ]]; then
          echo "::error::perfcheck runs a pull request's code, so it takes pull_request, not pull_request_target."
          exit 2
        fi
        flags=(--output-dir "$RESULTS" --db "${DATABASE:-$CACHED_DATABASE}")
        if [[ -n $DEVICE ]]; then flags+=(--device "$DEVICE"); fi
        if [[ -n $PREFIX ]]; then PATH=$PREFIX/bin:$PATH; fi
        xargs true <<<"$FLAGS" # fails on an unmatched quote
        mapfile -d '' more < <(xargs -r printf '%s\0' <<<"$FLAGS")
        base=${QUEUE_BASE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}
        if [[ -n $base ]]; then
          exec perfcheck-pull-request --baseline "${BASELINE:-$base}" "${flags[@]}" "${more[@]}"
        fi
        if [[ -z $DATABASE ]]; then echo "save=true" >>"$GITHUB_OUTPUT"; fi
        if [[ -n $GPU ]]; then flags+=(--gpu "$GPU"); fi
        exec perfcheck-nightly --baseline "${BASELINE:-$GITHUB_REF_NAME}" "${flags[@]}" "${more[@]}"

    - name: Write the summary
      id: summary
      if: always()
      shell: bash
      env:
        RESULTS: ${{ steps.names.outputs.results }}
      run: |
        cat "$RESULTS/summary.md" >>"$GITHUB_STEP_SUMMARY" ||
          echo "perfcheck did not start, so nothing was checked." >>"$GITHUB_STEP_SUMMARY"
        outcome=$(cat "$RESULTS/outcome" || echo error)
        echo "outcome=$outcome" >>"$GITHUB_OUTPUT"
        if [[ $outcome != pass ]]; then
          echo "::error::perfcheck's outcome is '$outcome'; see the job's summary."
          exit 1
        fi

    # A red night is history too. The `*` takes in the journal that undoes a killed step's last
    # write. A job that was cut off may still be writing.
    - name: Save the database
      if: always() && steps.measure.outputs.save == 'true' && steps.summary.outputs.outcome != 'unfinished'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.names.outputs.database }}*
        key: ${{ steps.names.outputs.cache }}${{ github.run_id }}-${{ github.run_attempt }}

    - name: Upload the database, in case the cache is evicted
      if: always() && steps.measure.outputs.save == 'true' && steps.summary.outputs.outcome != 'unfinished'
      uses: actions/upload-artifact@v6
      with:
        name: perfcheck-database-${{ steps.names.outputs.artifact }}
        path: ${{ steps.names.outputs.database }}*
        include-hidden-files: true
        retention-days: 30

    - name: Upload the reports
      if: always() && steps.names.outputs.results != ''
      uses: actions/upload-artifact@v6
      with:
        name: perfcheck-results-${{ steps.names.outputs.artifact }}
        path: ${{ steps.names.outputs.results }}
