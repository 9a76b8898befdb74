"""The angle of the lepton in a top's decay shows the W's spin: top_decay_angles.py [PICTURE]"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import quiver

generator = quiver.Generator("e+ e- > t t~, (t > b w+, w+ > e+ ve)", energy=500)
events = generator.events(50_000, seed=1)
b, lepton, neutrino = events.momenta[:, 2:5].swapaxes(0, 1)  # they take the top's place

# In the W's frame, the lepton's angle to the W's flight follows from two products of momenta.
metric = np.array([1, -1, -1, -1])
with_lepton, with_neutrino = (b * lepton) @ metric, (b * neutrino) @ metric
cosine = (with_lepton - with_neutrino) / (with_lepton + with_neutrino)
print(f"Mean cosine = {np.average(cosine, weights=events.weights):.4f}")

# At tree level and without the b's mass, the W is either longitudinal or left-handed.
c, longitudinal = np.linspace(-1, 1), 1 / (1 + 2 * (80.419 / 173) ** 2)
formula = 3 / 4 * longitudinal * (1 - c**2) + 3 / 8 * (1 - longitudinal) * (1 - c) ** 2
plt.hist(cosine, 25, range=(-1, 1), density=True, weights=events.weights, alpha=0.5, label="events")
plt.plot(c, formula, label=f"{longitudinal:.0%} longitudinal, the rest left-handed")
plt.xlabel("cosine of the lepton's angle in the W's frame")
plt.ylabel("density")
plt.legend()
plt.savefig(sys.argv[1] if sys.argv[1:] else "top-decay-angles.png")
