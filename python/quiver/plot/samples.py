"""Reads a Les Houches file into observables and weights, with pylhe."""

from __future__ import annotations

import re
import warnings
from array import array
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pylhe
from numpy.typing import NDArray

from .._progress import Meter
from .observables import observe

Reals = NDArray[np.float64]


@dataclass
class Sample:
    label: str
    weights: Reals
    """By event: the nominal weight and then the scale variations. The first add up to pb."""
    columns: dict[str, tuple[NDArray[np.int64], Reals]]
    """By observable: the events that have it, and their values."""


def is_scale_variation(description: str) -> bool:
    """Whether it is one of the usual seven: factors of up to 2, and no opposite ones."""
    found = [re.search(rf"mu{x}\W*([\d.]+(?:e[+-]?\d+)?)", description, re.I) for x in "rf"]
    r, f = (float(match[1]) if match else 1 for match in found)
    others = re.search(r"dyn|alpsfact", description, re.I)
    return not others and (r, f) != (1, 1) and all(0.5 <= x <= 2 for x in (r, f, r / (f or 1)))


def find_variations(file: Any) -> list[str]:  # noqa: ANN401
    weights = file.header.initrwgt.iter_weights() if file.header else []
    return [w.id for w in weights if is_scale_variation(f"{w.attributes} {w.name}")]


def read(path: Path, label: str, most_events: int | None) -> Sample:
    weights = array("d")
    columns: dict[str, tuple[array[int], array[float]]] = defaultdict(
        lambda: (array("q"), array("d"))
    )
    count = 0
    try:
        file = pylhe.LHEFile.fromfile(path)
        variations = find_variations(file)
        with Meter(True) as meter, warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)  # pylhe's only sign of a broken file
            for event in islice(file.events, most_events):
                weights.extend([event.eventinfo.weight, *(event.weights[v] for v in variations)])
                for name, value in observe(event.particles).items():
                    columns[name][0].append(count)
                    columns[name][1].append(value)
                count += 1
                meter.say(f"{path}, {count} events")
    except Exception as error:  # pylhe passes on whatever its parsers raise
        cause = f"a weight {error} is missing" if isinstance(error, KeyError) else error
        raise ValueError(f"cannot read {path} after {count} events: {cause}") from None
    table = np.array(weights).reshape(count, 1 + len(variations))
    total = table[:, 0].sum()
    if not count or not total > 0:
        raise ValueError(f"{path} has no events, or their weights do not add up to more than 0")
    # Weights of strategy 4 are in pb. Others only share out the stated cross section.
    stated = sum(process.xSection for process in file.init.procInfo)
    is_in_pb = abs(file.init.initInfo.weightingStrategy) == 4 or not stated > 0
    table *= 1 / count if is_in_pb else stated / total
    return Sample(label, table, {n: (np.array(k), np.array(v)) for n, (k, v) in columns.items()})
