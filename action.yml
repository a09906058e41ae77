name: tfwire
description: Check the provider wiring of Terraform and OpenTofu, and sum up what a change does to it.

inputs:
  path:
    description: The directory to check.
    default: .
  base:
    description: >-
      The branch, tag or commit to compare with. "auto" is the target of a pull request, the commit before a push
      to the default branch, or else that branch. "none" compares with nothing.
    default: auto
  only-new:
    description: If "true", leave out the findings that the base has too.
    default: "false"
  fail-on:
    description: The least severity that fails the step - error, warning, notice or never.
    default: warning
  fetch:
    description: If "true", first download the remote modules, so that their calls are checked too.
    default: "false"
  config:
    description: A settings file for all modules, in place of the nearest .tfwire.hcl of each.
  sarif:
    description: A file to write the findings to as SARIF, for code scanning.
  binary:
    description: An installed tfwire to run. Without one, the action sets up Go and builds its own.

# Inputs reach the scripts only through env, so that the shell never reads one as code.
runs:
  using: composite
  steps:
    - if: inputs.binary == ''
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false # its key must be a file in the workspace

    - name: Build tfwire
      if: inputs.binary == ''
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/tfwire-action/" .

    - name: Find the base
      id: base
      if: inputs.base != 'none'
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        ONLY_NEW: ${{ inputs.only-new }}
        DIR: ${{ inputs.path }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        PUSHED_ONTO: ${{ github.event.before }}
        QUEUED_ONTO: ${{ github.event.merge_group.base_sha }}
      run: |
        cd -- "$DIR" # it may lie in a second checkout
        head=$(git rev-parse --quiet --verify HEAD) || true

        if [[ -n $BASE && $BASE != auto && $BASE != origin/HEAD ]]; then
          wanted=${BASE#origin/}
        elif [[ $GITHUB_REF == refs/pull/*/merge && $head == "$GITHUB_SHA" ]]; then
          # This is GitHub's trial merge. Even a shallow clone has the name of its first parent.
          wanted=$(git cat-file commit HEAD | sed -n '2s/^parent //p')
        elif [[ -n $GITHUB_BASE_REF$QUEUED_ONTO ]]; then
          wanted=${QUEUED_ONTO:-$GITHUB_BASE_REF}
        elif [[ $GITHUB_REF == "refs/heads/$DEFAULT_BRANCH" && $PUSHED_ONTO == *[1-9a-f]* ]]; then
          wanted=$PUSHED_ONTO
        else
          wanted=${DEFAULT_BRANCH:-HEAD} # a scheduled run is on that branch, and is not told its name
        fi

        merge_base() { git merge-base --end-of-options "$1" HEAD 2>/dev/null; }
        fetched() {
          [[ $(git rev-parse --is-shallow-repository) == true ]] || set --
          git fetch --quiet --no-tags --no-recurse-submodules "$@" --end-of-options origin "$wanted" "$head" && merge_base FETCH_HEAD
        }
        remote=origin/$wanted
        [[ $wanted != HEAD* ]] || remote=$wanted
        export GIT_TERMINAL_PROMPT=0

        if commit=$(merge_base "$remote" || merge_base "$wanted" || fetched --deepen=1 || fetched --unshallow); then
          echo "commit=$commit" >>"$GITHUB_OUTPUT"
          exit
        fi
        remedy='Give actions/checkout "fetch-depth: 0", or give this action another base.'
        if [[ $ONLY_NEW == true || ${BASE:-auto} != auto ]]; then
          echo "::error title=tfwire::The base is not in the checkout and cannot be fetched. $remedy"
          exit 2
        fi
        echo "::warning title=tfwire::The change is not checked, only the files: the base cannot be fetched. $remedy"

    - name: Check the provider wiring
      shell: bash
      env:
        BINARY: ${{ inputs.binary }}
        BASE: ${{ steps.base.outputs.commit }}
        DIR: ${{ inputs.path }}
        ONLY_NEW: ${{ inputs.only-new }}
        FAIL_ON: ${{ inputs.fail-on }}
        FETCH: ${{ inputs.fetch }}
        CONFIG: ${{ inputs.config }}
        SARIF: ${{ inputs.sarif }}
      run: |
        tfwire=${BINARY:-$RUNNER_TEMP/tfwire-action/tfwire}
        if [[ $FETCH == true ]] && ! "$tfwire" fetch --config="$CONFIG" -- "$DIR"; then
          echo "::warning title=tfwire::Some remote modules could not be fetched, so their calls are not checked. The log says why."
        fi
        status=0
        "$tfwire" check --format=github --base="${BASE:-none}" --only-new="$ONLY_NEW" --fail-on="$FAIL_ON" \
          --config="$CONFIG" ${SARIF:+"--output=sarif=$SARIF"} -- "$DIR" || status=$?
        if [[ -n $BASE && $status -le 1 ]]; then
          "$tfwire" diff --format=markdown --config="$CONFIG" -- "$BASE" "$DIR" >>"$GITHUB_STEP_SUMMARY"
        fi
        exit "$status"
