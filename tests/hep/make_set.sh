#!/bin/sh
# make_set.sh PYTHIA_DATA FOLDER: makes an LHAPDF set for the tests from the grid that Pythia ships.
# That has no description, so this writes one, with a one-loop alpha_s of five flavours.
set -eu
name=NNPDF23_lo_as_0130_qed
mkdir -p "$2/$name"
ln -sf "$1/${name}_0000.dat" "$2/$name/"
table() {
  awk "BEGIN {for (k = -18; k <= 20; k++) printf \"%s%.9g\", (k > -18 ? \", \" : \"\"), $1}"
}
cat >"$2/$name/$name.info" <<END
SetDesc: the central member of NNPDF2.3 LO
SetIndex: 247000
Format: lhagrid1
DataVersion: 1
NumMembers: 1
Flavors: [-6, -5, -4, -3, -2, -1, 21, 1, 2, 3, 4, 5, 6, 22]
ErrorType: replicas
XMin: 1e-9
XMax: 1
QMin: 1
QMax: 10000
AlphaS_OrderQCD: 0
AlphaS_Type: ipol
AlphaS_Qs: [$(table '91.188 * exp(k / 4)')]
AlphaS_Vals: [$(table '1 / (1 / 0.130 + 23 / (24 * 3.14159265358979) * k)')]
END
