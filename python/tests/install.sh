#!/usr/bin/env bash
# Installs the package in both ways into fresh environments, and uses it without its source.
set -euxo pipefail
source=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH
export CMAKE_ARGS="-DLHAPDF_CONFIG=$LHAPDF_CONFIG"

mkdir copy
(cd "$source" && git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$scratch/copy")
git -C copy init --quiet --initial-branch main
git -C copy add .
git -C copy -c user.name=test -c user.email=test@example.invalid commit --quiet --message copy
python3 -m venv folder
python3 -m venv git
(cd copy && ../folder/bin/pip install --quiet '.[plot]')
CMAKE_ARGS+=" -DQUIVER_CUDA=OFF -DQUIVER_INSTRUCTION_SETS=none"
git/bin/pip install --quiet "git+file://$scratch/copy"
rm -rf copy

for way in folder git; do
  $way/bin/quiver-check --validate "$source/tests/data/gg_ttg.txt"
  $way/bin/quiver-generate --process "p p > z" --energy 13000 --pdf 247000 --events 100 --seed 1
  $way/bin/python -c 'import quiver
assert abs(quiver.Generator("p p > z", energy=13000, pdf=247000).cross_section().value / 36910 - 1) < 0.01'
done
folder/bin/python -m quiver plot events.lhe
{ ! git/bin/python -m quiver plot events.lhe; } 2>&1 | grep "needs the extra"
OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 mpirun -n 2 --oversubscribe \
  --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo \
  folder/bin/quiver-check -p 64 64 1 | grep -E 'MPI ranks += 2'
