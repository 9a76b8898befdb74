"""Codes that are timed on Quiver's events: MadGraph's Fortran, and pyAmpliCol.

Their drivers, smatrix_rate.f and amplicol_rate.py, read the seconds to run for, the number of
events and their momenta. They print the events a second, and the mean value.
"""

from __future__ import annotations

import re
import statistics
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from runs import run


def fortran_process(program: Path) -> str:
    """From the matrix.f beside it."""
    source = (program.parent / "matrix.f").read_text()
    found = re.search(r"Process: ([^=<@\n]*?) +(?:\w+<?=|@)", source)
    return found[1] if found else sys.exit(f"matrix.f beside {program} names no process")


def draw_events(quiver: Path, process: str, count: int) -> list[str]:
    dump = run([quiver, "--process", process, "1", str(count), "1", "--dump-momenta", "-"]).table
    return [line for line in dump.splitlines() if not line.startswith("#")]


def rate_of(
    command: Sequence[str | Path], folder: Path, events: list[str], seconds: float, tolerance: float
) -> float:
    """Refuses a code whose mean is not Quiver's."""
    text = "\n".join([f"{seconds} {len(events)}", *events]) + "\n"
    done = subprocess.run(command, cwd=folder, input=text, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    rate, mean = map(float, done.stdout.split()[-2:])
    ours = statistics.mean(float(event.split()[-1]) for event in events)
    if abs(mean / ours - 1) > tolerance:
        sys.exit(f"{folder}: the mean is {mean}, but Quiver's is {ours}")
    return rate


def fortran_rate(program: Path, events: list[str], seconds: float) -> float:
    return rate_of([program], program.parent, events, seconds, 1e-9)
