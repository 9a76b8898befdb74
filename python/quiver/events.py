"""A sample of events, as arrays."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FOUR_VECTOR = np.dtype([(name, np.float64) for name in ("E", "px", "py", "pz")])


class CrossSection(NamedTuple):
    """In pb."""

    value: float
    error: float

    def __str__(self) -> str:
        return f"{self.value:.6g} +- {self.error:.2g} pb"


@dataclass(frozen=True, eq=False, repr=False)
class Events:
    """Each array is by event first. Particles are in the order of the process, with the incoming
    two and without resonances. An event with fewer particles than others ends in zeros."""

    momenta: NDArray[np.float64]
    """(events, particles, 4): E, px, py, pz in GeV, in the laboratory."""
    pdg: NDArray[np.intc]
    """(events, particles)."""
    helicities: NDArray[np.intc]
    """(events, particles), in the rest frame of the incoming two."""
    colours: NDArray[np.intc]
    """(events, particles, 2): the Les Houches tags of colour and anticolour."""
    weights: NDArray[np.float64]
    """In pb. Their mean is the cross section, unless a run card's event_norm says otherwise."""
    scales: NDArray[np.float64]
    alpha_s: NDArray[np.float64]
    process_numbers: NDArray[np.intc]
    cross_section: CrossSection

    def __len__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        return f"<{len(self)} events of up to {self.pdg.shape[1]} particles: {self.cross_section}>"

    @property
    def vectors(self) -> NDArray[np.void]:
        """The same memory as `momenta`, by event and particle, with the fields E, px, py and pz."""
        return self.momenta.view(FOUR_VECTOR)[..., 0]
