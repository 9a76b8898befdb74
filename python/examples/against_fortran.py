"""Compares with the values of MadGraph's Fortran in tests/data: against_fortran.py [PICTURE]"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import quiver

data = Path(__file__).resolve().parents[2] / "tests" / "data"
for process in ["ee_mumu", "gg_tt", "gg_ttg", "gg_ttgg", "gg_ttggg"]:
    table = np.loadtxt(data / f"{process}.txt")  # a row has an event's momenta, alpha_s and value
    momenta, alpha_s, fortran = table[:, :-2].reshape(len(table), -1, 4), table[:, -2], table[:, -1]
    deviations = abs(quiver.MatrixElement(process)(momenta, alpha_s=alpha_s) / fortran - 1)
    print(f"{process}: median {np.median(deviations):.1e}, worst {deviations.max():.1e}")
    plt.semilogy(np.sort(deviations).clip(min=1e-16), ".", label=process)

plt.xlabel("events, sorted")
plt.ylabel("relative deviation from MadGraph's Fortran")
plt.legend()
plt.savefig(sys.argv[1] if sys.argv[1:] else "against-fortran.png")
