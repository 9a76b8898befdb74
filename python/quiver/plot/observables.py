"""What is usually plotted of an event, whatever its process."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Protocol


class Particle(Protocol):
    id: int
    status: int
    e: float
    px: float
    py: float
    pz: float


JETS, NEUTRINOS = "jet", "neutrino"
# By the absolute PDG code. A top or a boson counts also where it has decayed.
LIGHT = {
    **dict.fromkeys((1, 2, 3, 4, 5, 21), JETS),
    **dict.fromkeys((11, 13, 15), "lepton"),
    **dict.fromkeys((12, 14, 16), NEUTRINOS),
    22: "photon",
}
HEAVY = {6: "top", 23: "Z", 24: "W", 25: "Higgs"}
ORDER = ["top", "Higgs", "Z", "W", "lepton", "photon", JETS]

COUNT = "number of jets"


def pt(*particles: Particle) -> float:
    return math.hypot(sum(p.px for p in particles), sum(p.py for p in particles))


def mass(*particles: Particle) -> float:
    e, z = sum(p.e for p in particles), sum(p.pz for p in particles)
    return math.sqrt(max((e - z) * (e + z) - pt(*particles) ** 2, 0))


def rapidity(p: Particle) -> float:
    return math.atanh(p.pz / p.e) if abs(p.pz) < p.e else math.nan


def distance(a: Particle, b: Particle) -> float:
    azimuth = math.remainder(math.atan2(a.py, a.px) - math.atan2(b.py, b.px), math.tau)
    return math.hypot(rapidity(a) - rapidity(b), azimuth)


def of_kind(kind: str, hardest_first: Sequence[Particle]) -> dict[str, float]:
    """Rapidities are of the particle, not the antiparticle, where a pair has one of each."""
    first, *others = hardest_first
    signed = [p for p in hardest_first if p.id > 0]
    is_pair = kind != JETS and len(others) == len(signed) == 1
    found = {
        f"{kind} pT, GeV": pt(first),
        f"{kind} rapidity": rapidity(signed[0] if is_pair else first),
    }
    if others:
        found[f"{kind} pair mass, GeV"] = mass(first, others[0])
    if others and kind != JETS:
        found[f"{kind} pair pT, GeV"] = pt(first, others[0])
    elif others:
        found["second jet pT, GeV"] = pt(others[0])
        found["jet pair distance"] = distance(first, others[0])
        found["jet HT, GeV"] = sum(map(pt, hardest_first))
    return found


def observe(particles: Iterable[Particle]) -> dict[str, float]:
    """An event lacks the observables of the particles that it lacks. A jet is a final parton."""
    kinds: dict[str, list[Particle]] = {}
    finals = []
    for p in particles:
        if p.status == 1:
            finals.append(p)
            kind = LIGHT.get(abs(p.id)) or HEAVY.get(abs(p.id)) or f"particle {abs(p.id)}"
            kinds.setdefault(kind, []).append(p)
        elif p.status == 2 and abs(p.id) in HEAVY:
            kinds.setdefault(HEAVY[abs(p.id)], []).append(p)
    neutrinos = kinds.pop(NEUTRINOS, None)
    found = {COUNT: len(kinds.get(JETS, ())), "mass of all final particles, GeV": mass(*finals)}
    if neutrinos:
        found["missing pT, GeV"] = pt(*neutrinos)
    for kind, members in kinds.items():
        found.update(of_kind(kind, sorted(members, key=pt, reverse=True)))
    return found


def place(name: str) -> int:
    """For sorting the panels."""
    return next((k for k, kind in enumerate(ORDER) if kind in name), len(ORDER))
