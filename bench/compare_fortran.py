#!/usr/bin/env python3
"""Times Quiver beside MadGraph's standalone Fortran, on one thread, and prints a Markdown table.

Each argument is an executable made from smatrix_rate.f, in its P1_* folder, whose matrix.f names
the process. The ratio is the median over alternating runs. Both programs must agree on the mean.
"""

from __future__ import annotations

import argparse
import re
import statistics
import subprocess
import sys
from pathlib import Path

from runs import MATRIX_ELEMENTS, cpu_name, grid_for, run, spread

EVENTS = 64


def process_of(program: Path) -> str:
    found = re.search(r"Process: ([^=<@\n]*?) +(?:\w+<?=|@)", (program.parent / "matrix.f").read_text())
    if not found:
        sys.exit(f"matrix.f beside {program} names no process")
    return found[1]


def fortran_rate(program: Path, events: list[str], seconds: float) -> float:
    text = "\n".join([f"{seconds} {len(events)}", *events]) + "\n"
    done = subprocess.run(
        [program], cwd=program.parent, input=text, capture_output=True, text=True, check=True
    )
    rate, mean = map(float, done.stdout.split()[-2:])
    ours = statistics.mean(float(event.split()[-1]) for event in events)
    if abs(mean / ours - 1) > 1e-9:
        sys.exit(f"{program}: mean {mean}, but Quiver's is {ours}")
    return rate


def compare(program: Path, options: argparse.Namespace) -> str:
    process = process_of(program)
    check = [options.quiver.resolve(), "--process", process]
    dump = run([*check, "1", str(EVENTS), "1", "--dump-momenta", "-"]).table
    events = [line for line in dump.splitlines() if not line.startswith("#")]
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
