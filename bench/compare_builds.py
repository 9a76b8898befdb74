#!/usr/bin/env python3
"""Times two builds of check in turn, on one thread, and prints a Markdown table of ratios.

Without --process it takes those that have a shortcut or an unrolled walk. In a row "without a
width", only the first build has the top width set to zero.
"""

from __future__ import annotations

import argparse
import re
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from cudacpp import sized
from runs import END_TO_END, MATRIX_ELEMENTS, Run, cpu_name, run, spread

CHAIN, STABLE = ", end to end", ", without a width"
PROCESSES = [
    "ee_mumu" + CHAIN,
    "gg_tt",
    "gg_ttg",
    "gg_ttgg",
    "gg_ttggg",
    "g g > t t~ g g g g",
    "gg_ttgg" + STABLE,
    "gg_ttggg" + STABLE,
    "u u~ > e+ e- g g g",
    "g u > e+ e- u g g",
    "u u~ > e+ e- g g g g",
    "u d~ > e+ ve g g g",
    "u d~ > e+ ve g g g g",
    "g g > g g g g",
    "g g > g g g g g",
]


def entrant(check: Path, flags: list[str], seconds: float) -> Callable[[], Run]:
    return sized(lambda arguments: run([check.resolve(), "-p", *arguments]), flags, seconds)


def compare(name: str, card: Path, flags: list[str], o: argparse.Namespace) -> str:
    label = END_TO_END if name.endswith(CHAIN) else MATRIX_ELEMENTS
    flags = ["--process", name.removesuffix(CHAIN).removesuffix(STABLE), *flags]
    stable = ["--param-card", str(card)] if name.endswith(STABLE) else []
    first, second = entrant(o.first, flags + stable, o.seconds), entrant(o.second, flags, o.seconds)
    pairs = [(first().number(label), second().number(label)) for _ in range(o.pairs)]
    medians = " | ".join(f"{statistics.median(rates):.3g}" for rates in zip(*pairs))
    return f"| {name} | {medians} | {spread([a / b for a, b in pairs], 2)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to both builds.")
    parser.add_argument("first", type=Path, help="a check")
    parser.add_argument("second", type=Path, help="the check to compare it with")
    parser.add_argument("--process", action="append", help="in place of the usual ones")
    parser.add_argument("--pairs", type=int, default=31, help="pairs of runs (%(default)s)")
    parser.add_argument("--seconds", type=float, default=0.05, help="of one run (%(default)s)")
    o, flags = parser.parse_known_args()
    usual = (Path(__file__).resolve().parents[1] / "tests/data/param_card.dat").read_text()
    print(f"{cpu_name()}\n\n| process | first, events/s | second, events/s | ratio (range) |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        card = Path(folder) / "stable.dat"
        card.write_text(re.sub(r"^DECAY +6 .*", "DECAY 6 0", usual, flags=re.M))
        for name in o.process or PROCESSES:
            print(compare(name, card, flags, o), flush=True)


if __name__ == "__main__":
    main()
