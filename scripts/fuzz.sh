# Runs the targets of tests/fuzz under libFuzzer.

# fuzz [TARGET] [SECONDS]: with no target, or `all`, each in turn.
fuzz() {
  local wanted=${1:-all} seconds=${2:-60} name names
  names=$(ls tests/fuzz/seeds)
  if [[ $wanted != all ]]; then
    grep -qxF -- "$wanted" <<<"$names" || stop "There is no target called $wanted. There are:" all "$names"
    names=$wanted
  fi
  # To libFuzzer, 0 means for ever.
  [[ $seconds =~ ^[1-9][0-9]*$ ]] || stop "$seconds is not a number of seconds."
  has c++ || stop 'libFuzzer needs a C++ compiler. Install one, then run this again.'
  local PATH=$PATH:$target/fuzz/tools/bin
  has cargo-fuzz || step cargo-fuzz cargo install --locked --root "$target/fuzz/tools" cargo-fuzz
  step 'fuzz build' cargo_fuzz build
  for name in $names; do
    check "$name" fuzz_one "$name" "$seconds"
  done
}

# The sanitizers need a nightly compiler. Libraries that see `cfg(fuzzing)` may skip checks.
cargo_fuzz() (
  # Cargo finds the profile in .cargo from the working folder.
  cd tests/fuzz
  cargo fuzz "$1" --fuzz-dir . --target-dir "$target/fuzz" --features libfuzzer-sys \
    --dev --sanitizer none --no-cfg-fuzzing fuzz "${@:2}"
)

# What libFuzzer finds goes to the first folder, and the next run goes on from there.
fuzz_one() {
  local corpus=$target/fuzz/corpus/$1
  mkdir -p "$corpus"
  VITRINE_FUZZ=$1 cargo_fuzz run "$corpus" "seeds/$1" -- -max_total_time="$2" -timeout=10 \
    -verbosity=0 -print_final_stats=1 -artifact_prefix="$target/fuzz/$1-"
}
