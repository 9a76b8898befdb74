"""The Z line shape, by a scan of e+ e- > mu+ mu- over the energy: z_line_shape.py [PICTURE]"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import quiver

energies = np.linspace(85, 97, 49)
values, errors = np.transpose(
    [quiver.Generator("e+ e- > mu+ mu-", energy=e).cross_section(0.001) for e in energies]
)
print(f"Peak = {values.max():.1f} pb, at {energies[values.argmax()]} GeV")

plt.errorbar(energies, values, errors, fmt=".-")
plt.xlabel("energy, GeV")
plt.ylabel("cross section of e+ e- > mu+ mu-, pb")
plt.savefig(sys.argv[1] if sys.argv[1:] else "z-line-shape.png")
