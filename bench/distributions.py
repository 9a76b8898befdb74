#!/usr/bin/env python3
"""Plots the distributions of two LHE files together, and tests whether they agree.

The test is a weighted two-sample chi-square of each shape, in bins that hold equal shares of the
first file. The exit status is 1 if any p-value is below 0.001. Needs pylhe, scipy and matplotlib.
"""

from __future__ import annotations

import argparse
import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING

# The packages are imported where they are used, so that --help works without them.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Array = NDArray[np.float64]

NAMES = ["top or lepton pT", "pair mass", "leading jet pT", "last jet pT"]
PAIR = {6, 11, 12, 13, 14, 16}
LEAST_P_VALUE = 0.001


def read(path: Path) -> Array:
    """A row for each event: the observables, and then its weight."""
    import numpy as np
    import pylhe

    rows = []
    for event in pylhe.LHEFile.fromfile(path).events:
        finals = [p for p in event.particles if p.status == 1]
        pair = sorted((p for p in finals if abs(p.id) in PAIR), key=lambda p: -p.id)
        jets = [math.hypot(p.px, p.py) for p in finals if abs(p.id) not in PAIR]
        if len(pair) != 2 or not jets:
            sys.exit(f"{path}: an event needs a top or lepton pair, and a jet")
        a, b = pair
        mass = math.sqrt(
            (a.e + b.e) ** 2 - (a.px + b.px) ** 2 - (a.py + b.py) ** 2 - (a.pz + b.pz) ** 2
        )
        rows.append([math.hypot(a.px, a.py), mass, max(jets), min(jets), event.eventinfo.weight])
    if len(rows) < 1000:
        sys.exit(f"{path} has {len(rows)} events, and the test needs 1000")
    return np.array(rows)


def shares(events: Array, column: int, edges: Array) -> tuple[Array, Array]:
    """Of each bin, with their variances. The last bin has no upper end."""
    import numpy as np

    weights = events[:, -1] / events[:, -1].sum()
    bins = np.searchsorted(edges[1:-1], events[:, column])
    sums = [np.bincount(bins, weights**k, len(edges) - 1).astype(np.float64) for k in (1, 2)]
    return sums[0], sums[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs=2, type=Path, metavar="LHE")
    parser.add_argument("--labels", nargs=2, default=["MadEvent", "Quiver"])
    parser.add_argument("--bins", type=int, default=20, help="%(default)s")
    parser.add_argument("--plot", type=Path, default=Path("distributions.svg"), help="%(default)s")
    options = parser.parse_args()

    import numpy as np
    from matplotlib.figure import Figure
    from scipy.stats import chi2

    samples = [read(path) for path in options.files]

    figure = Figure(figsize=(13, 5), layout="constrained")
    panels = figure.subplots(2, len(NAMES), sharex="col", height_ratios=[3, 1])
    p_values = []
    for column, name in enumerate(NAMES):
        edges = np.quantile(samples[0][:, column], np.linspace(0, 0.995, options.bins + 1))
        (a, a_variance), (b, b_variance) = (shares(s, column, edges) for s in samples)
        statistic = ((a - b) ** 2 / (a_variance + b_variance)).sum()
        p_values.append(chi2.sf(statistic, options.bins - 1))
        print(f"{name}: chi2 = {statistic:.1f} for {options.bins - 1}, p = {p_values[-1]:.3f}")
        top, bottom = panels[:, column]
        for share, label in zip((a, b), options.labels):
            top.stairs(share / np.diff(edges), edges, label=label, baseline=None)
        top.set(yscale="log", title=f"p = {p_values[-1]:.2f}")
        errors = np.sqrt(a_variance + b_variance) / a
        bottom.errorbar((edges[1:] + edges[:-1]) / 2, b / a, errors, fmt=".", color="C1")
        bottom.axhline(1)
        bottom.set_xlabel(f"{name}, GeV")
    panels[0, 0].set_ylabel("share of events per GeV")
    panels[1, 0].set_ylabel("ratio")
    panels[0, 0].legend()
    figure.savefig(options.plot)
    sys.exit(int(min(p_values) < LEAST_P_VALUE))


if __name__ == "__main__":
    main()
