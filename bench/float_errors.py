#!/usr/bin/env python3
"""Prints how far `--precision float` is from double on the same events, as a Markdown table."""

from __future__ import annotations

import argparse
import subprocess
from pathlib import Path

from runs import run

CASES = [
    ("gg_ttgg", [], 4096),
    ("gg_ttgg", ["--cuts", "ptj=20,etaj=5,drjj=0.4"], 4608),
    ("gg_ttgg", ["--energy", "14000"], 4096),
    ("gg_ttggg", ["--energy", "14000"], 256),
    ("g g > t t~ g g g g", ["--energy", "14000"], 16),
    ("u d~ > e+ ve", [], 4096),
]


def values(command: list[str | Path], precision: str) -> list[float]:
    dump = [*command, "--precision", precision, "--dump-momenta", "-"]
    with subprocess.Popen(dump, stdout=subprocess.PIPE, text=True) as check:
        found = [float(line.split()[-1]) for line in check.stdout or [] if line[0] != "#"]
    if check.returncode:
        raise SystemExit(check.returncode)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quiver", type=Path, default=Path("build/check"), help="%(default)s")
    quiver = parser.parse_args().quiver.resolve()
    print("| process | events | redone | median | 99.9% | worst |\n|---|---|---|---|---|---|")
    for process, flags, blocks in CASES:
        command = [quiver, "--process", process, *flags, str(blocks), "256", "1"]
        pairs = zip(values(command, "float"), values(command, "double"))
        errors = sorted(abs(rough / exact - 1) for rough, exact in pairs)
        redone = run([*command, "-p", "--precision", "float"]).number("EventsRedoneInDouble")
        count = len(errors)
        shown = " | ".join(f"{errors[k]:.1e}" for k in (count // 2, count * 999 // 1000, -1))
        name = " ".join([process, *flags])
        print(f"| {name} | {count:,} | {redone / count:.2%} | {shown} |", flush=True)


if __name__ == "__main__":
    main()
