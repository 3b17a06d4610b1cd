# shellcheck shell=bash disable=SC2154
# The steps that the jobs are made of. Each job sources this file first.

set -euo pipefail
shopt -s nullglob

library=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck source=ci/lib/options.sh
source "$library/options.sh"
# shellcheck source=ci/lib/results.sh
source "$library/results.sh"

# A job goes with the perfcheck beside its link, else with the one on PATH.
if [[ -z ${PERFCHECK_PROGRAM:-} && -x ${0%/*}/perfcheck ]]; then
  PERFCHECK_PROGRAM=$(realpath "${0%/*}/perfcheck")
fi
export PERFCHECK_PROGRAM=${PERFCHECK_PROGRAM:-perfcheck}
started=$(date +%s)
status=0
child=

# Runs a command and leaves its exit code in `status`. Bash takes signals only while it waits.
attempt() {
  "$@" &
  child=$!
  status=0
  wait "$child" || status=$?
  child=
}

stop_child() {
  [[ -z $child ]] || { kill -TERM "$child" 2>/dev/null && wait "$child"; } || true
}

# A job that leaves something behind defines its own.
clean_up() { :; }

# `set -e` alone would exit with 1, which says that the code got slower.
guard_exits() {
  trap '(($? == 0)) || { clean_up; exit 2; }' EXIT
  trap 'stop_child; say "stopped by a signal"; exit 2' HUP INT TERM
}

perfcheck() {
  say "running \`perfcheck $1\`"
  attempt "$PERFCHECK_PROGRAM" "$@"
}

wait_until_fit() {
  local deadline=$((SECONDS + wait_seconds)) left
  perfcheck doctor
  while left=$((deadline - SECONDS)) && ((status == 3 && left > 0)); do
    attempt sleep $((left < 20 ? left : 20))
    perfcheck doctor
  done
}

require_fit_node() {
  wait_until_fit
  ((status != 3)) || give_up 3 "The GPU stayed busy or throttled, so nothing was measured."
  ((status == 0)) || give_up 2 "\`perfcheck doctor\` failed, so nothing was measured."
}

# Such a checkout is its own merge base, and would pass whatever the pull request does.
require_something_to_merge() {
  if git merge-base --is-ancestor HEAD "$baseline" 2>/dev/null && git diff --quiet HEAD --; then
    give_up 3 "The checkout is already part of the base, so nothing was measured. Check out the pull request."
  fi
}

require_build() {
  perfcheck build
  ((status == 0)) || give_up 2 "The build failed, so nothing was measured."
}

# run_comparison COMMAND FLAG...: leaves its report in the results, and the exit code in `verdict`.
run_comparison() {
  perfcheck "$@" --output "markdown=$output_dir/comparison.md" \
    --output "json=$output_dir/comparison.json"
  verdict=$status
  [[ $verdict == [013] ]] || give_up 2 "\`perfcheck $1\` ended with exit code $verdict."
  [[ -s $output_dir/comparison.json ]] || give_up 2 "\`perfcheck $1\` wrote no comparison."
}

# The same, with the formats that only timed cases have.
judge() {
  run_comparison "$@" --output "tsv=$output_dir/comparison.tsv" --output "junit=$output_dir/cases.xml"
}

# Only tonight's results count, even where an earlier night measured the same commit. The extra
# minute is for nodes whose clocks differ.
choose_tonight() {
  tonight=(--baseline "$baseline" --max-age "$(($(date +%s) - started + 60))s")
  [[ -z $gpu ]] || tonight+=(--gpu "$gpu")
}

explain_missing_baseline() {
  grep -qE $'^obstacle\t(no_baseline|other_gpu_only)\t' "$output_dir/comparison.tsv" || return 0
  if ! git diff --quiet HEAD --; then
    add_note "There is no baseline, and a tree with uncommitted changes never becomes one. Commit them."
  else
    add_note "There is no baseline yet: tonight's results seed the history, and the next night is judged against them. If this is not the first night, the database was not kept."
  fi
}

# profile_regressions TSV_FILE: the worst few, each beside its baseline. None changes the outcome.
profile_regressions() {
  local left=$profiles card name commit device earlier text
  while ((left-- > 0)) && IFS=$'\t' read -r -u 3 card name commit; do
    printf -v name %b "$name"
    device=${PERFCHECK_DEVICE:-0}
    [[ $device != all ]] || device=$card
    mkdir -p "$output_dir/profiles"
    earlier=("$output_dir"/profiles/regression-*.txt)
    text=$output_dir/profiles/regression-$((${#earlier[@]} + 1)).txt
    perfcheck profile "$name" --baseline "$commit" --device "$device" --no-build \
      --output-dir "$output_dir/profiles" >"$text"
    if ((status != 0)); then
      rm "$text"
      add_note "A regression could not be profiled; the log says why."
      continue
    fi
    cat "$text"
    add_note "The profile of a regression is in \`profiles/${text##*/}\`."
  done 3< <(awk -F'\t' -v OFS='\t' \
    '$1 == "case" && $2 == "regressed" && $6 == "time" { print $4, $5, $7 }' "$1")
}

draw_page_and_finish() {
  explain_missing_baseline
  choose_tonight
  perfcheck report "${tonight[@]}" --output "$output_dir/report.html"
  ((status == 0)) || give_up 2 "\`perfcheck report\` ended with exit code $status."
  finish "$verdict"
}
