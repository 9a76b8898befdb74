#!/bin/sh
# Installs the Debian or Ubuntu packages that are missing, and builds in ./build.
#
#   ./setup.sh run           then prints the throughput table
#   ./setup.sh test [ARGS]   then runs the quick tests; ARGS go to CMake
#   ./setup.sh install PKGS  only installs these packages
set -eu
cd "$(dirname "$0")"

install() {
  if ! command -v dpkg-query >/dev/null; then
    echo "Not Debian or Ubuntu, so nothing is installed. The build needs the like of: $*" >&2
    return
  fi
  missing=
  for package; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing="$missing $package"
  done
  [ -n "$missing" ] || return 0
  root=
  [ "$(id -u)" = 0 ] || root=sudo
  $root apt-get update
  # shellcheck disable=SC2086
  $root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $missing
}

# LHAPDF, a PDF set, the readers of event files and Python's packages, for the tests that need them.
install_hep() {
  command -v micromamba >/dev/null || return 0
  hep=$PWD/build/hep
  [ -d "$hep/sets" ] && return
  micromamba create --yes --quiet --prefix "$hep" --channel conda-forge lhapdf pythia8 hepmc3 pip
  "$hep/bin/python" -m pip install --quiet --no-compile 'pylhe>=2' hist matplotlib pytest scipy
  tests/hep/make_set.sh "$hep/share/Pythia8/pdfdata" "$hep/sets"
}

# The GPU model reads machine code with two tools that some CUDA toolkits lack.
install_cuda_tools() {
  PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
  if ! command -v nvcc >/dev/null || command -v cuobjdump >/dev/null; then
    return
  fi
  cuda_tools=$PWD/build/cuda-tools
  [ -d "$cuda_tools" ] ||
    micromamba create --yes --quiet --prefix "$cuda_tools" --channel conda-forge cuda-cuobjdump cuda-nvdisasm
}

build() {
  cmake -S . -B build "$@"
  cmake --build build --parallel "$(getconf _NPROCESSORS_ONLN)"
}

basics="gcc libc6-dev make cmake pkg-config libhwloc-dev zlib1g-dev gfortran"
action=${1:-}
[ $# = 0 ] || shift
# shellcheck disable=SC2086
case $action in
run)
  install $basics
  build "$@"
  cd build && ./check -p 2048 256 12
  ;;
test)
  install $basics g++ libcriterion-dev python3 locales openmpi-bin libopenmpi-dev
  hep='' cuda_tools=''
  install_hep
  install_cuda_tools
  build -DQUIVER_TESTS=ON ${hep:+"-DQUIVER_HEP=$hep" "-DLHAPDF_CONFIG=$hep/bin/lhapdf-config"} \
    ${cuda_tools:+"-DQUIVER_CUDA_TOOLS=$cuda_tools"} "$@"
  cd build
  ctest --label-exclude long --parallel 2 --output-on-failure
  [ -n "$hep" ] || echo "Without micromamba, the tests of proton beams and of Python were left out" >&2
  ;;
install) install "$@" ;;
*)
  sed -n '2,6s/^# \{0,1\}//p' "$(basename "$0")" >&2
  exit 1
  ;;
esac
