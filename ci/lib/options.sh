# shellcheck shell=bash disable=SC2034
# The command line that the jobs share. A job defines `usage` and lists its own flags in `own_flags`.

baseline=
gpu=
output_dir=perfcheck-results
wait_seconds=300
profiles=3
shards=1
groups=()
cpu_options=
confirm_flags=()
passed_on=()
measuring_flags='--db --device --wait --profiles'

common_usage='  --db PATH          The results database (default: PERFCHECK_DB, or as perfcheck chooses)
  --device DEVICE    An ordinal, a UUID or host (default: PERFCHECK_DEVICE, or 0)
  --output-dir DIR   Where the reports go (default: perfcheck-results)
  --wait SECONDS     How long to wait for a busy or throttled GPU (default: 300)
  --profiles N       Profile at most N regressions (default: 3)'

refuse() {
  echo "${0##*/}: error: $1; see \`${0##*/} --help\`" >&2
  holds_results || exit 2
  # The last job's reports would otherwise pass for this one's.
  open_results
  give_up 2 "The job's command line is wrong, so nothing was measured."
}

# Before the other flags, so that a wrong one is reported in the right folder.
find_output_dir() {
  while (($# > 0)) && [[ $1 != -- ]]; do
    case $1 in
      --output-dir) output_dir=${2:-} ;;
      --output-dir=*) output_dir=${1#*=} ;;
    esac
    shift
  done
}

whole_number() {
  [[ $2 =~ ^(0|[1-9][0-9]{0,5})$ ]] || refuse "$1 takes a whole number, not '$2'"
  echo "$2"
}

set_option() {
  [[ -n $2 || $1 == --group ]] || refuse "$1 is empty; is a variable unset?"
  case $1 in
    --baseline) baseline=$2 ;;
    --db) export PERFCHECK_DB=$2 ;;
    --device) export PERFCHECK_DEVICE=$2 ;;
    --wait) wait_seconds=$(whole_number "$@") ;;
    --gpu) gpu=$2 ;;
    --profiles) profiles=$(whole_number "$@") ;;
    --budget) confirm_flags=(--budget "$2") ;;
    --shards) shards=$(whole_number "$@") ;;
    --group) groups+=("$2") ;;
    --cpu-jobs) cpu_options=$2 ;;
  esac
}

# shellcheck disable=SC2154
parse_options() {
  local known=" --baseline --output-dir $measuring_flags $own_flags "
  find_output_dir "$@"
  while (($# > 0)) && [[ $1 != -- ]]; do
    if [[ $1 == --help || $1 == -h ]]; then
      usage
      exit 0
    fi
    [[ $known == *" ${1%%=*} "* ]] || refuse "unknown argument '$1'"
    if [[ $1 == *=* ]]; then
      set_option "${1%%=*}" "${1#*=}"
      shift
    else
      (($# > 1)) || refuse "$1 needs a value"
      set_option "$1" "$2"
      shift 2
    fi
  done
  passed_on=("${@:2}")
}

default_to_this_branch() {
  [[ -n $baseline ]] || baseline=$(git symbolic-ref --quiet --short HEAD) ||
    refuse "no branch is checked out, so name it with --baseline"
}
