# shellcheck shell=bash

# start_job JOB ARGUMENT...: hands over to the perfcheck beside the job's link, else to the one that
# PERFCHECK_PROGRAM names, else to the one on PATH.
start_job() {
  local program=${0%/*}/perfcheck
  [[ -x $program ]] || program=${PERFCHECK_PROGRAM:-perfcheck}
  command -v "$program" >/dev/null && exec "$program" job "$@"
  echo "${0##*/}: error: cannot find $program" >&2
  exit 2
}
