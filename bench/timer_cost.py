#!/usr/bin/env python3
"""Measures what timing itself costs: a slow clock, and --profile.

Each figure is the median change of a rate, on one thread, over many short alternating runs. The
"nothing" rows repeat the same command, and so show the noise. The slow clock comes with the tests.
"""

from __future__ import annotations

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from runs import END_TO_END, MATRIX_ELEMENTS, cpu_name, grid_for, run


def changes(plain: list[str], changed: list[str], pairs: int) -> str:
    runs = [(run(changed), run(plain)) for _ in range(pairs)]
    ratios = [
        statistics.median(a.number(label) / b.number(label) for a, b in runs)
        for label in [END_TO_END, MATRIX_ELEMENTS]
    ]
    return " | ".join(f"{ratio - 1:+.1%}" for ratio in ratios)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="%(default)s")
    parser.add_argument("--pairs", type=int, default=101, help="pairs of runs (%(default)s)")
    parser.add_argument("--seconds", type=float, default=0.1, help="of one run (%(default)s)")
    options = parser.parse_args()
    slow_clock = options.build.resolve() / "tests" / "libslow_clock.so"
    if not slow_clock.exists():
        sys.exit(f"{slow_clock} is missing: build the tests first, with ./setup.sh test")

    print(f"{cpu_name()}\n\n| process | with | end to end | matrix elements |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for process in ["ee_mumu", "gg_ttgg"]:
            check = [str(options.build.resolve() / "check"), "-p", "--process", process]
            check += grid_for(run([*check, "16", "256", "1"]).number(END_TO_END), options.seconds)
            monotonic = [*check, "--clock", "monotonic"]
            for name, plain, changed in [
                ("nothing", check, check),
                ("a 2 us clock", monotonic, ["env", f"LD_PRELOAD={slow_clock}", *monotonic]),
                ("--profile", check, [*check, "--profile", folder]),
            ]:
                print(
                    f"| {process} | {name} | {changes(plain, changed, options.pairs)} |", flush=True
                )


if __name__ == "__main__":
    main()
