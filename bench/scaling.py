#!/usr/bin/env python3
"""Measures strong and weak scaling over threads or MPI ranks, and fits the serial fraction.

Strong scaling keeps the events fixed, and is fitted by Amdahl's law. Weak scaling gives each worker
the same events, and is fitted by Gustafson's. Each speed-up is the median ratio of alternating
runs, by EvtsPerSec[Rnd+Rmb+ME]. Flags after `--` go to check. The plot needs matplotlib.
"""

from __future__ import annotations

import argparse
import os
import shlex
import statistics
from pathlib import Path

from runs import END_TO_END, cpu_name, grid_for, run, spread


def rate(options: argparse.Namespace, workers: int, grid: list[str]) -> float:
    check = [str(options.quiver.resolve()), "-p", *options.flags, *grid]
    if options.over == "threads":
        return run([*check, "--threads", str(workers)]).number(END_TO_END)
    launcher = [*shlex.split(options.launcher), str(workers)]
    return run([*launcher, *check, "--threads", "1"]).number(END_TO_END)


def fit_through_origin(points: list[tuple[float, float]]) -> float:
    return sum(x * y for x, y in points) / sum(x * x for x, _ in points)


def serial_fraction(kind: str, speedups: dict[int, float]) -> float:
    """Amdahl: 1/S = 1/n + f (1 - 1/n). Gustafson: S = n - f (n - 1)."""
    if kind == "strong":
        return fit_through_origin([(1 - 1 / n, 1 / s - 1 / n) for n, s in speedups.items()])
    return fit_through_origin([(n - 1, n - s) for n, s in speedups.items()])


def plot(results: dict[str, dict[int, float]], options: argparse.Namespace) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 4.5), layout="constrained")
    axes = figure.subplots()
    most = max(options.counts)
    curve = [1 + (most - 1) * k / 50 for k in range(51)]
    axes.plot(curve, curve, "k:", label="ideal")
    for colour, (kind, speedups) in zip(["C0", "C1"], results.items()):
        f = serial_fraction(kind, speedups)
        fitted = [1 / (f + (1 - f) / n) if kind == "strong" else n - f * (n - 1) for n in curve]
        axes.plot(curve, fitted, colour)
        label = f"{kind}: serial fraction {f:.1%}"
        axes.plot([1, *speedups], [1, *speedups.values()], colour + "o", label=label)
    axes.set(xlabel=options.over, ylabel="speed-up", xticks=[1, *options.counts])
    axes.set_title(f"{cpu_name()}\n{' '.join(options.flags)}")
    axes.legend()
    figure.savefig(options.plot)


def main() -> None:
    cpus = os.cpu_count() or 2
    usual = sorted({cpus} | {2**k for k in range(1, cpus.bit_length())})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--over", choices=["threads", "ranks"], default="threads")
    parser.add_argument("--counts", type=int, nargs="+", default=usual, help="%(default)s")
    parser.add_argument("--launcher", default="mpirun -n", help="before the count (%(default)s)")
    parser.add_argument("--quiver", type=Path, default=Path("build/check"), help="%(default)s")
    parser.add_argument("--pairs", type=int, default=21, help="pairs of runs (%(default)s)")
    parser.add_argument("--seconds", type=float, default=0.5, help="of one worker (%(default)s)")
    parser.add_argument("--plot", type=Path, help="the PNG, SVG or PDF file to write")
    parser.add_argument("flags", nargs="*", metavar="FLAG")
    options = parser.parse_args()
    options.counts = sorted({count for count in options.counts if count > 1})
    if not options.counts or options.pairs < 1:
        parser.error("--counts needs a count above 1, and --pairs must be positive")

    alone = rate(options, 1, ["8", "256", "1"])
    grid = grid_for(alone, options.seconds)
    print(f"{cpu_name()}\n\n| scaling | {options.over} | speed-up (range) | efficiency |")
    print("|---|---|---|---|")
    results: dict[str, dict[int, float]] = {"strong": {}, "weak": {}}
    for kind, speedups in results.items():
        for count in options.counts:
            wide = grid if kind == "strong" else [str(int(grid[0]) * count), *grid[1:]]
            ratios = [
                rate(options, count, wide) / rate(options, 1, grid) for _ in range(options.pairs)
            ]
            speedups[count] = statistics.median(ratios)
            print(
                f"| {kind} | {count} | {spread(ratios, 2)} | {speedups[count] / count:.0%} |",
                flush=True,
            )
    print()
    for kind, speedups in results.items():
        print(f"Serial fraction from {kind} scaling: {serial_fraction(kind, speedups):.1%}")
    if options.plot:
        plot(results, options)


if __name__ == "__main__":
    main()
