#!/usr/bin/env python3
"""Showers and matches LHE files of a Z boson with jets in Pythia, and compares them.

It builds match_events.cpp against the Pythia in PREFIX, and prints each file's matched cross
section and jet rates. The files need event_norm = average. The plot needs matplotlib.
"""

from __future__ import annotations

import argparse
import math
import os
import tempfile
from pathlib import Path

from runs import run

Rows = list[list[float]]  # the first column is an event's share of the cross section, in pb

RESOLUTION_EDGES = [2 * 100 ** (k / 16) for k in range(17)]
PANELS = [
    ("Z pT, GeV", 1, [2 * 150 ** (k / 12) for k in range(13)]),
    ("jets above 30 GeV", 2, [k - 0.5 for k in range(5)]),
    ("resolution of the first jet, GeV", 3, RESOLUTION_EDGES),
    ("of the second jet, GeV", 4, RESOLUTION_EDGES),
]


def shower(program: Path, path: Path, jets: int) -> tuple[Rows, float]:
    """The kept events, and the matching scale."""
    lines = [line.split() for line in run([program, path, str(jets)]).table.splitlines()]
    read, scale = next([float(x) for x in words[1:]] for words in lines if words[:1] == ["read"])
    rows = [[float(x) for x in words[1:]] for words in lines if words[:1] == ["event"]]
    return [[row[0] / read, *row[1:]] for row in rows], scale


def total(rows: Rows, column: int, low: float, high: float) -> tuple[float, float]:
    weights = [row[0] for row in rows if low <= row[column] < high]
    return sum(weights), math.hypot(*weights)


def plot(samples: dict[str, Rows], scale: float, path: Path) -> None:
    from matplotlib import rcParams
    from matplotlib.figure import Figure

    rcParams["svg.fonttype"] = "none"
    figure = Figure(figsize=(13, 4.5), layout="constrained")
    panels = figure.subplots(2, len(PANELS), sharex="col", height_ratios=[3, 1])
    for (top, bottom), (name, column, edges) in zip(panels.T, PANELS):
        bins = list(zip(edges, edges[1:]))
        sums = [[total(rows, column, *b) for b in bins] for rows in samples.values()]
        for label, found in zip(samples, sums):
            top.stairs([s for s, _ in found], edges, label=label, baseline=None)
        for k, found in enumerate(sums[1:], 1):
            pairs = [(b, a, c) for b, a, c in zip(bins, sums[0], found) if a[0] > 0]
            errors = [math.hypot(a[1], c[1]) / a[0] for _, a, c in pairs]
            middles = [sum(b) / 2 for b, _, _ in pairs]
            ratios = [c[0] / a[0] for _, a, c in pairs]
            bottom.errorbar(middles, ratios, errors, fmt=".", color=f"C{k}")
        bottom.axhline(1)
        bottom.set(xlabel=name, xscale="linear" if column == 2 else "log", ylim=(0.6, 1.4))
        top.set(yscale="log")
        if column > 2:
            top.axvline(scale, color="grey", linestyle=":")
    panels[0, 0].set_ylabel("pb in a bin")
    panels[1, 0].set_ylabel("ratio")
    panels[0, 0].legend()
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="that Pythia 8 is installed in")
    parser.add_argument("files", nargs="+", type=Path, metavar="LHE")
    parser.add_argument("--jets", type=int, default=2, help="the most in the files (%(default)s)")
    parser.add_argument("--plot", type=Path, help="an image to write")
    o = parser.parse_args()
    os.environ["PYTHIA8DATA"] = str(o.prefix / "share/Pythia8/xmldoc")
    samples, scale, lib = {}, 0.0, o.prefix.resolve() / "lib"
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder) / "match", Path(__file__).with_name("match_events.cpp")
        flags = [f"-I{o.prefix}/include", f"-L{lib}", f"-Wl,-rpath,{lib}", "-lpythia8"]
        run(["c++", "-O1", "-DGZIP", source, "-o", program, *flags])
        for path in o.files:
            samples[path.stem], scale = shower(program, path, o.jets)
    print(f"Matching scale = {scale:g} GeV")
    for label, rows in samples.items():
        rates = (total(rows, 2, jets, math.inf) for jets in range(4))
        print(f"{label}, pb with 0 to 3 or more jets =", *(f"{s:.1f} +- {e:.1f}" for s, e in rates))
    if o.plot:
        plot(samples, scale, o.plot)


if __name__ == "__main__":
    main()
