#!/bin/sh
# Prints ptxas's registers, stack and spills for each matrix-element kernel and register cap, as a
# Markdown table. It needs nvcc, but no GPU.
#
#   bench/kernel_resources.sh [ARCHITECTURE [CAP]]      (90, and every cap)
set -eu
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

for cap in ${2:-$(sed -n 's/^set(QUIVER_REGISTER_CAPS \(.*\))/\1/p' backends/cuda/cuda.cmake)}; do
  echo "cap $cap"
  "${CUDACXX:-nvcc}" -O3 -lineinfo -I . -I include -arch "sm_${1:-90}" -cubin -o "$scratch/kernels" -Xptxas -v \
    -DQV_VARIANT=variant -DQV_REGISTER_CAP="$cap" --maxrregcount "$cap" backends/cuda/matrix_elements.cu 2>&1
done >"$scratch/log" || { cat "$scratch/log" >&2; exit 1; }

echo "| kernel | maxregcount | registers | stack, B | spill stores, B | spill loads, B |"
echo "|---|---|---|---|---|---|"
awk '
  $1 == "cap" { cap = $2 }
  /Compiling entry/ {
    match($0, /(unrolled|thread|shared_block|global_block)_mapping/)
    kernel = substr($0, RSTART, RLENGTH - length("_mapping"))
  }
  /stack frame/ { memory = $1 " | " $5 " | " $9 }
  /Used .* registers/ { print "| " kernel " | " cap " | " $5 " | " memory " |" }
' "$scratch/log" | sort -s -k 2,2
