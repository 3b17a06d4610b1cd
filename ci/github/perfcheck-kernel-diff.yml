name: perfcheck kernel diff

# Never `pull_request_target`, which would run the pull request's build with your secrets.
on: [pull_request]

permissions:
  contents: read

concurrency:
  group: perfcheck-kernel-diff-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  diff:
    runs-on: ubuntu-latest
    # An image with git, your build's tools, the CUDA toolkit and perfcheck.
    container: ${{ vars.PERFCHECK_IMAGE }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          submodules: recursive
          persist-credentials: false
      # To gate, add `-- --fail-on spills`.
      - name: Compare the kernels
        shell: bash
        run: |
          git config --global --add safe.directory "$PWD" # a container's user is not its owner
          perfcheck-kernel-diff --baseline "origin/$GITHUB_BASE_REF" --output-dir perfcheck-results
      - name: Write the summary
        if: always()
        shell: bash
        run: cat perfcheck-results/summary.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: perfcheck-kernel-diff
          path: perfcheck-results
          overwrite: true

  # A job of its own, so that the build never holds a token that can write. A fork gets no such
  # token, and has the summary alone.
  comment:
    needs: diff
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: perfcheck-kernel-diff
      - name: Post the summary, in place of the last one
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          MARKER: <!-- perfcheck kernel diff -->
        run: |
          { echo "$MARKER"; cat summary.md; } >comment.md
          issues=repos/$GITHUB_REPOSITORY/issues
          earlier=$(gh api --paginate "$issues/$NUMBER/comments" --jq \
            '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARKER))) | .id')
          if [[ -n $earlier ]]; then
            gh api --silent --method PATCH "$issues/comments/${earlier##*$'\n'}" --field body=@comment.md
          else
            gh api --silent --method POST "$issues/$NUMBER/comments" --field body=@comment.md
          fi
