#!/usr/bin/env bash
# Uses Quiver as a user's project would:
#
#   consume.sh installed BUILD   the examples, against the tarball of that build
#   consume.sh fetched           the C example through FetchContent, and the programs, with nothing optional
#   consume.sh orphaned          the installed programs, after their build and source are deleted
set -euo pipefail
source=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
set -x

for example in c:c fortran:f90; do
  sed -n "/^\`\`\`${example%:*}\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$source/docs/library.md" \
    >"example.${example#*:}"
done

sed -n '/^```c$/,/^```$/{/^```/!p}' "$source/docs/generator-library.md" >events.c

# The examples' value by the closed formula, with t1 = 0.26, t2 = 0.74 and rho = 4 m^2 / s = 0.36.
expected=$(awk 'BEGIN {t = 0.26 * 0.74; rho = 0.36; g2 = 4 * atan2(0, -1) * 0.1
  printf "%.8f", g2^2 * (1 / (6 * t) - 3 / 8) * (1 - 2 * t + rho - rho^2 / (4 * t))}')
check() { "$@" | grep -E "= $expected, helicity [0-9]+, flow 1$"; }

consume() {
  cmake -S "$source/tests/consumers" -B "$1" -DLANGUAGE="$1" -DEXAMPLES="$scratch" "${@:2}"
  cmake --build "$1"
  check "$1/example"
  [ "$1" = Fortran ] || check "$1/static_example"
}

copy_source() {
  mkdir copy
  tar -C "$source" --exclude='./build*' --exclude=./.git -c . | tar -C copy -x
}

case $1 in
installed)
  cpack --config "$2/CPackConfig.cmake" -B "$scratch"
  tar -xf quiver-*.tar.gz
  prefix=$(echo "$scratch"/quiver-*/)
  library=$(find "$prefix" -name libquiver.so.0)
  # It exports the functions of the headers, and nothing else.
  diff <(nm -D --defined-only "$library" | awk '{print $3}' | sort) \
    <(grep -oh '^QV_API [^(]*' "$prefix"/include/quiver/*.h | grep -o 'qv_[a-z_]*$' | sort)
  consume C -DCMAKE_PREFIX_PATH="$prefix"
  consume Fortran -DCMAKE_PREFIX_PATH="$prefix"

  export PKG_CONFIG_PATH=${library%/*}/pkgconfig
  # shellcheck disable=SC2046
  {
    cc example.c -o static $(pkg-config --static --cflags --libs quiver | sed 's/-lquiver/-l:libquiver.a/')
    cc -std=c99 -Wall -Wextra -Werror example.c -o shared $(pkg-config --cflags --libs quiver)
    cc -std=c99 -Wall -Wextra -Werror events.c -o events $(pkg-config --cflags --libs quiver)
    gfortran example.f90 -o fortran $(pkg-config --cflags --libs quiver-fortran)
    echo '#include <quiver/generator.h>
      int main() { return !*qv_version(); }' |
      c++ -x c++ - -o cxx -Wall -Wpedantic -Werror $(pkg-config --cflags --libs quiver)
  }
  check ./static
  export LD_LIBRARY_PATH=${library%/*}
  check ./shared
  check ./fortran
  ./cxx
  # The cross section of MadGraph's Fortran is 6.860 pb.
  ./events | tee result
  awk '{exit !($3 < 0.008 && ($1 - 6.860)^2 < 9 * $3^2 && $5 == 1000 && $12 == 750)}' result
  ;;
fetched)
  copy_source
  git -C copy init --quiet --initial-branch main
  git -C copy add .
  git -C copy -c user.name=test -c user.email=test@example.invalid commit --quiet --message copy
  consume C -DREPOSITORY="file://$scratch/copy" -DQUIVER_INSTRUCTION_SETS=none -DQUIVER_WERROR=ON \
    -DQUIVER_{OPENMP,CUDA,HWLOC,MPI,ZLIB,FORTRAN,LHAPDF}=OFF
  cd C/_deps/quiver-build
  test ! -e check
  cmake -DQUIVER_PROGRAMS=ON "$scratch/C" && cmake --build "$scratch/C"
  refuses() { { ! "${@:2}"; } 2>&1 | grep "$1"; }
  ./check -p 1 | grep 'simd.*built without OpenMP'
  ./check --diagnose | grep 'without hwloc'
  ./check --validate "$source/tests/data/ee_mumu.txt"
  refuses 'without OpenMP' ./check --backend openmp 1
  refuses 'MPI is not' env PMI_SIZE=2 ./check 1
  echo 1 | gzip | refuses 'unpack it' ./check --momenta -
  refuses 'needs LHAPDF' ./generate --pdf 247000
  refuses 'without zlib' ./generate --events 1 --output a.lhe.gz
  refuses 'without the CUDA toolkit' ./gcheck 1
  ;;
orphaned)
  copy_source
  cmake -S copy -B copy/build -DQUIVER_CUDA=OFF -DQUIVER_INSTRUCTION_SETS=none
  cmake --build copy/build
  cmake --install copy/build --prefix "$scratch/first place"
  rm -rf copy
  mv "first place" moved
  mkdir empty && cd empty
  ../moved/bin/quiver-check -p 2048 256 12 | grep -E 'MeanMatrixElemValue += \( 1.37'
  ../moved/bin/quiver-fcheck 2 64 2 | grep -E 'Average Matrix Element: +1.28280'
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 mpirun -n 2 --oversubscribe \
    --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo \
    ../moved/bin/quiver-check -p 64 64 1 | grep -E 'MPI ranks += 2'
  ;;
*) exit 2 ;;
esac
