#!/bin/sh
# Builds Quiver, checks and tunes it on the GPU, and writes FOLDER/report.md. It needs only a C
# compiler, CMake and CUDA. The status is 0 if every check passed.
#
#   bench/gpu_report.sh [FOLDER]      (gpu-report)
#
# GCHECK and CHECK name programs to use instead of building them, and BLOCKS (2048) shrinks the runs.
# It ends within LIMIT (500) seconds of the end of the build.
set -u
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:-gpu-report}" && cd "${1:-gpu-report}" || exit 1
data=$root/tests/data
blocks=${BLOCKS:-2048}
main_processes="gg_ttgg ee_mumu gg_tt gg_ttg gg_ttggg"
: >report.md
: >checks.log
: >failures.log

say() { printf '%s\n' "$@" | tee -a report.md; }

# At most $1 seconds, and never past the deadline. Quiver reports what it has when interrupted.
within() {
  left=$((deadline - $(date +%s)))
  [ "$left" -gt 0 ] || { echo "out of time"; return 124; }
  [ "$1" -lt "$left" ] && left=$1
  shift
  timeout -s INT -k 10 "$left" "$@"
}

verify() {
  output=$("$@" 2>&1) && result=ok || result=FAILED
  printf '%s: %s\n%s\n' "$result" "$*" "$output" >>checks.log
  [ $result = ok ] || printf '%s\n%s\n' "$*" "$output" >>failures.log
}

# Starting CUDA and compiling take most of a check's time, so checks run side by side, unless the
# GPU is exclusive.
PATH=$PATH:/usr/local/cuda/bin
exclusive=$(nvidia-smi --query-gpu=compute_mode --format=csv,noheader 2>/dev/null | grep -i exclusive)
verify_aside() {
  if [ -n "$exclusive" ]; then verify "$@"; else verify "$@" & fi
}

grid() {
  case $1 in
  gg_ttgg) echo "$(((blocks + 7) / 8)) 256" ;;
  gg_ttggg) echo "$(((blocks + 63) / 64)) $((blocks < 64 ? 32 : 256))" ;;
  *) echo "$blocks 256" ;;
  esac
}

validate() {
  process=$1
  shift
  within 60 "$GCHECK" --process "$process" --validate "$data/$process.txt" --tolerance 1e-9 "$@"
}

# Events from the whole chain on the GPU must have the CPU's values, and the CPU's statistics.
agrees_with_cpu() {
  within 60 "$GCHECK" -p "$@" --dump-momenta events.txt 37 64 2 >gpu.txt &&
    "$CHECK" "$1" "$2" --validate events.txt --tolerance 1e-8 &&
    "$CHECK" -p "$@" 37 64 2 | grep -E 'MatrixElemValue|NumMatrix|CrossSection' >cpu.txt &&
    grep -E 'MatrixElemValue|NumMatrix|CrossSection' gpu.txt | diff - cpu.txt
}

# Among these events, some are redone in double.
is_close_in_float() {
  within 60 "$GCHECK" -p --process gg_ttg --precision float "$@" --dump-momenta events.txt 16 256 1 |
    grep 'EventsRedoneInDouble *= [1-9]' &&
    "$CHECK" --process gg_ttg --validate events.txt --tolerance 1e-4
}

has_mean() {
  mean=$1
  shift
  within 60 "$GCHECK" -p "$@" | grep "MeanMatrix.* $mean "
}

say "# Quiver on a GPU, $(date -u +%F)" ""
if [ -z "${GCHECK:-}" ]; then
  { cmake -S "$root" -B build && cmake --build build --parallel "$(getconf _NPROCESSORS_ONLN)"; } \
    >build.log 2>&1 || { say "The build failed:" "$(tail -n 30 build.log)"; exit 1; }
  GCHECK=$PWD/build/gcheck CHECK=$PWD/build/check
fi
deadline=$(($(date +%s) + ${LIMIT:-500}))
"$GCHECK" -p 1 >first.txt 2>&1 || { say "gcheck cannot run here:" "$(cat first.txt)"; exit 1; }
say '```' "$(grep -E '^(Process|GPU|Backend)' first.txt)" '```' ""

processes=$("$CHECK" --list | awk '/^  .* > / {print $1}')
[ -n "$processes" ] || echo "check --list gave no processes" >>failures.log
for process in $processes; do
  verify_aside validate "$process" --mapping thread
  verify_aside validate "$process" --mapping block
  wait
done
for cap in 64 96 168 255; do
  verify_aside validate gg_tt --mapping thread --maxregcount $cap
  verify_aside validate gg_ttgg --mapping thread --maxregcount $cap
  verify_aside validate gg_ttgg --mapping block --maxregcount $cap
  wait
done
# 32 events do not fit in shared memory, and so go through the interpreter.
for choice in --block-events=1 --block-events=32 --tile=1 --tile=4; do
  verify_aside validate gg_ttgg $choice
done
wait
for layout in soa aos; do
  verify validate gg_ttgg --layout $layout
  verify agrees_with_cpu --process ee_mumu --layout $layout
done
verify agrees_with_cpu --process gg_ttg --cuts ptj=50,etaj=2 --batch 512 --first-event 4294967290
verify agrees_with_cpu --process uux_ttgg --cuts ptj=20,drjj=0.4 --rmbhst
verify is_close_in_float --mapping thread
verify is_close_in_float --mapping block
verify has_mean 6.626675e-04 --common --rambo massless --process gg_ttgg 2 64 2
if [ "$blocks" -ge 2048 ] && "$CHECK" --curhst 1 >/dev/null 2>&1; then
  verify has_mean 1.371706e-02 --curdev 2048 256 12
  verify has_mean 1.371706e-02 --curdev --batch 65536 2048 256 12
  verify has_mean 4.063123e+00 --curdev --rambo massless --process gg_ttgg 64 256 1
  verify has_mean 4.063123e+00 --curhst --rambo massless --process gg_ttgg 64 256 1
else
  say "cuRAND was not checked." ""
fi
if [ "$blocks" -ge 2048 ] && command -v compute-sanitizer >/dev/null; then
  for tool in memcheck racecheck synccheck; do
    sanitize="compute-sanitizer --tool $tool --error-exitcode 1 $GCHECK -v"
    # shellcheck disable=SC2086
    {
      verify_aside within 30 $sanitize 3 33 2
      verify_aside within 30 $sanitize --process gg_ttg --mapping thread --cuts ptj=50 3 33 2
      verify_aside within 30 $sanitize --process gg_ttg --mapping block --cuts ptj=50 3 33 2
      verify_aside within 30 $sanitize --process gg_ttg --precision float 16 64 1
      verify_aside within 30 env QUIVER_GLOBAL_WORKSPACE=1 $sanitize --process gg_ttg 3 33 1
      verify_aside within 30 $sanitize --process gg_tt 3 33 1
    }
    wait
  done
else
  say "compute-sanitizer was not run." ""
fi
say "## Checks" "" "$(grep -c '^ok: ' checks.log) passed, $(grep -c '^FAILED: ' checks.log) failed." ""
[ ! -s failures.log ] || say '```' "$(head -n 40 failures.log)" '```' ""

say "## Default settings" "" "| process | -p | matrix elements/s | end to end | kernel |" "|---|---|---|---|---|"
for process in $main_processes; do
  numbers="$(grid "$process") $((blocks < 64 ? 1 : 12))"
  # shellcheck disable=SC2086
  within 20 "$GCHECK" --process "$process" -p $numbers >"$process.txt" 2>&1 ||
    cat "$process.txt" >>failures.log
  say "| $process | $numbers | $(awk -F ' = ' '
    /EvtsPerSec.Matrix/ { split($2, rate, " ") } /EvtsPerSec.Rnd/ { split($2, chain, " ") }
    /^Kernel/ { kernel = kernel (kernel ? "; " : "") $2 }
    END { print rate[2] " | " chain[2] " | " kernel }' "$process.txt") |"
done

say "" "## Tuned" "" '```'
remaining=5
for process in $main_processes; do
  share=$(((deadline - $(date +%s)) / remaining))
  remaining=$((remaining - 1))
  # shellcheck disable=SC2046
  within $((blocks < 64 ? 5 : share > 1 ? share : 1)) "$GCHECK" --process "$process" --tune \
    --csv "$process.csv" $(grid "$process") 12 >"$process.tune.txt" 2>&1
  status=$?
  # 124 is the end of its share of the time, which leaves the best so far.
  if [ $status != 0 ] && [ $status != 124 ] || ! grep -q '^Fastest' "$process.tune.txt"; then
    echo "Tuning $process ended with status $status: see $process.tune.txt" >>failures.log
  fi
  grep -E 'WRONG|error' "$process.tune.txt" >>failures.log
  say "$(tail -n 2 "$process.tune.txt")"
done
say '```' ""
[ ! -s failures.log ] || { say "Something FAILED: see failures.log."; exit 1; }
say "Every check passed."
