#!/usr/bin/env python3
"""Times Quiver beside MadGraph's standalone Fortran, on one thread, and prints a Markdown table.

Each argument is an executable made from smatrix_rate.f, in its P1_* folder, whose matrix.f names
the process. The ratio is the median over alternating runs. Both programs must agree on the mean.
"""

from __future__ import annotations

import argparse
import statistics
from pathlib import Path

from other_codes import draw_events, fortran_process, fortran_rate
from runs import MATRIX_ELEMENTS, cpu_name, grid_for, run, spread


def compare(program: Path, options: argparse.Namespace) -> str:
    process = fortran_process(program)
    check = [options.quiver.resolve(), "--process", process]
    events = draw_events(options.quiver.resolve(), process, 64)
    grid = grid_for(run([*check, "-p", "4", "256", "1"]).number(MATRIX_ELEMENTS), options.seconds)
    pairs = [
        (
            run([*check, "-p", *grid]).number(MATRIX_ELEMENTS),
            fortran_rate(program, events, options.seconds),
        )
        for _ in range(options.pairs)
    ]
    medians = " | ".join(f"{statistics.median(rates):.3g}" for rates in zip(*pairs))
    return f"| {process} | {medians} | {spread([a / b for a, b in pairs])} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+", type=Path, metavar="SMATRIX_RATE")
    parser.add_argument("--quiver", type=Path, default=Path("build/check"), help="%(default)s")
    parser.add_argument("--pairs", type=int, default=21, help="pairs of runs (%(default)s)")
    parser.add_argument("--seconds", type=float, default=0.3, help="of one run (%(default)s)")
    options = parser.parse_args()
    print(f"{cpu_name()}\n\n| process | Quiver, events/s | Fortran, events/s | ratio (range) |")
    print("|---|---|---|---|")
    for program in options.programs:
        print(compare(program.resolve(), options), flush=True)


if __name__ == "__main__":
    main()
