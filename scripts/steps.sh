# Runs and times the steps of ./dev. What it says goes to stderr, which leaves stdout to the app.

timings=()
failed=0

stop() {
  printf '%s\n' "$@" >&2
  exit 2
}

# step NAME COMMAND...: the steps after it depend on it, so its failure ends the run.
step() {
  local name=$1 began=$SECONDS status=0 verdict=ok
  shift
  echo "== $name" >&2
  "$@" || status=$?
  ((status == 0)) || verdict=FAILED
  timings+=("$(printf '%-18s %4d s  %s' "$name" $((SECONDS - began)) $verdict)")
  echo "== $name: $verdict in $((SECONDS - began)) s" >&2
  return $status
}

# check NAME COMMAND...: its failure fails the run, but the other steps still run.
check() {
  step "$@" || failed=1
}

summarize() {
  local status=$?
  printf '%s\n' '' ${timings[@]+"${timings[@]}"} "$(printf '%-18s %4d s' 'in all' $SECONDS)" >&2
  exit $((status ? status : failed))
}
