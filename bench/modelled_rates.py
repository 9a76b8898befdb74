#!/usr/bin/env python3
"""Prints the GPU model's rates of gcheck with default flags, and what each kernel moves."""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# With the blocks of 256 events that keep one multiprocessor busy for a while.
CASES = {
    "ee_mumu": 64,
    "gg_tt": 64,
    "gg_ttg": 4,
    "gg_ttgg": 1,
    "gg_ttggg": 1,
    "u u~ > e+ e- g g g": 2,
    "g u > e+ e- u g g": 2,
    "g g > t t~ u u~": 2,
    "u g > t t~ u g": 2,
    "u u~ > t t~ g g": 2,
    "g g > g g g g": 1,
    "e+ e- > w+ w-": 16,
    "u u~ > e+ ve mu- vm~ g": 16,
    "u u~ > w+ w- g g": 2,
    "g g > t t~ h g": 1,
    "g g > e+ ve mu- vm~ b b~": 1,
}


def statistics(build: Path, gpu: str, process: str, flags: list[str]) -> str:
    model: list[str | Path] = [build / "tests/gpu-model", "--gpu", gpu, "--stats"]
    grid = ["-p", str(CASES.get(process, 1)), "256", "1"]
    command = [*model, build / "gcheck", "--process", process, *flags, *grid]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{process} failed:\n{done.stderr}")
    return done.stderr


def row(build: Path, process: str, flags: list[str]) -> str:
    h100, a100 = (statistics(build, gpu, process, flags) for gpu in ("h100", "a100"))
    # The fused kernel has no phase of its own for matrix elements.
    phase = "in all kernels" if "chain, " in h100 else "events/s in matrix elements"
    rates = [f"{float(re.findall(rf'([0-9.e+]+) {phase}', s)[0]):.2e}" for s in (h100, a100)]
    kernel = re.split(r"(?:walk|chain), \d+ timed", h100)[1]
    sectors, code = (int(re.findall(rf"(\d+) {what}", kernel)[0]) for what in ("sectors", "kB"))
    per_event = 32 * sectors / (256 * CASES.get(process, 1))
    return f"| {process} | {rates[0]} | {rates[1]} | {code} kB | {per_event:,.0f} B |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to gcheck.")
    parser.add_argument("--build", type=Path, default=Path("build"), help="a build with the tests")
    parser.add_argument("--process", action="append", help="in place of the usual ones")
    options, flags = parser.parse_known_args()
    if not (options.build / "tests/gpu-model").exists():
        sys.exit(f"{options.build} has no GPU model: run './setup.sh test' where nvcc is")
    print("| process | H100, modelled | A100, modelled | code | read past L1, an event |")
    print("|---|---|---|---|---|")
    with ThreadPoolExecutor(2) as pool:
        for line in pool.map(lambda p: row(options.build, p, flags), options.process or CASES):
            print(line, flush=True)


if __name__ == "__main__":
    main()
