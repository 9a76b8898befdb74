#!/bin/sh
# Runs check on an emulated CPU: emulated.sh DATA EXPECTED_ISA ABSENT_ISA EMULATOR... CHECK
set -eu
data=$1 expected=$2 absent=$3
shift 3

"$@" -p 2 64 2 --process gg_ttg | grep "fptype_sv.*'$expected'"
"$@" --common --rambo massless --process gg_ttgg -p 2 64 2 | grep "MeanMatrix.* 6.626675e-04 "
for process in ee_mumu gg_tt gg_ttg gg_ttgg gg_ggg uux_ttg uux_ttuux; do
  for layout in aosoa soa aos; do
    "$@" --process $process --layout $layout --validate "$data/$process.txt" --tolerance 1e-9
  done
done
"$@" --process gg_ttggg --validate "$data/gg_ttggg.txt" --tolerance 1e-9

"$@" -p 1 | grep -E "^Clock += (tsc|monotonic)"

status=0
message=$("$@" --isa "$absent" 1 2>&1) || status=$?
echo "$message" | grep "instruction set '$absent'"
test $status = 1
