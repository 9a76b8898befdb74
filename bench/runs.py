"""Runs check, Quiver's or cudacpp's, and reads its table."""

from __future__ import annotations

import os
import platform
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

PROCESSES = {
    "EPEM_MUPMUM": "ee_mumu",
    "GG_TTX": "gg_tt",
    "GG_TTXG": "gg_ttg",
    "GG_TTXGG": "gg_ttgg",
    "GG_TTXGGG": "gg_ttggg",
    "GU_TTXU": "gu_ttu",
    "GUX_TTXUX": "gux_ttux",
}
MATRIX_ELEMENTS = "EvtsPerSec[MatrixElems]"
END_TO_END = "EvtsPerSec[Rnd+Rmb+ME]"


@dataclass
class Run:
    table: str
    wall_seconds: float

    def text(self, label: str) -> str:
        """What follows the '=' on the line that starts with `label`."""
        for line in self.table.splitlines():
            if line.startswith(label):
                return line.split(" = ", 1)[1]
        sys.exit(f"no line '{label}' in:\n{self.table}")

    def number(self, label: str) -> float:
        return float(re.findall(r"-?\d[\d.e+-]*", self.text(label))[0])


def run(command: Sequence[str | Path], folder: Path | None = None) -> Run:
    """Runs on one thread, unless the command says otherwise."""
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    start = time.perf_counter()
    try:
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}")
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return Run(done.stdout, time.perf_counter() - start)


def grid_for(rate: float, seconds: float) -> list[str]:
    """The numbers for a run of about `seconds`, with at most 2048 blocks of 256 events."""
    if rate * seconds < 128:
        return ["1", "32" if rate * seconds < 48 else "64", "1"]
    blocks = max(1, round(rate * seconds / 256))
    iterations = -(-blocks // 2048)
    return [str(blocks // iterations), "256", str(iterations)]


def spread(values: Sequence[float], digits: int = 1) -> str:
    low, median, high = min(values), statistics.median(values), max(values)
    return f"{median:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def cpu_name() -> str:
    info = Path("/proc/cpuinfo")
    fields = dict(re.findall(r"^(.+?)\s*: (.*)$", info.read_text() if info.exists() else "", re.M))
    if "model name" not in fields:
        return platform.machine()
    return (
        f"{fields['model name']} (family {fields.get('cpu family')}, model {fields.get('model')})"
    )
