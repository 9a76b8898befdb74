#!/usr/bin/env python3
"""Measures what surrounds the matrix elements, and prints it as a Markdown table.

For each process: the speed-up of two threads over one, from alternating runs; the wall time of a
run of one event; the peak memory of `-p 2048 256 12`; and the share of a long run's wall time that
the (123) timer accounts for.
"""

from __future__ import annotations

import argparse
import signal
import statistics
import subprocess
import time
from pathlib import Path

from runs import END_TO_END, MATRIX_ELEMENTS, PROCESSES, cpu_name, grid_for, run, spread


def peak_megabytes(command: list[str], patience: float) -> float:
    """Linux's high-water mark, read until the run ends, or for `patience` seconds."""
    peak = 0
    deadline = time.monotonic() + patience
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        while child.poll() is None and time.monotonic() < deadline:
            time.sleep(0.01)
            for line in Path(f"/proc/{child.pid}/status").read_text().splitlines():
                if line.startswith("VmHWM"):
                    peak = int(line.split()[1])
        child.send_signal(signal.SIGINT)
    return peak * 1024 / 1e6


def measure(check: list[str], options: argparse.Namespace) -> str:
    rate = run([*check, "16", "256", "1"]).number(END_TO_END)
    two = [*check, "--threads", "2"]
    speedups = [
        run([*two, *grid_for(2 * rate, 0.4)]).number(MATRIX_ELEMENTS)
        / run([*check, *grid_for(rate, 0.4)]).number(MATRIX_ELEMENTS)
        for _ in range(options.pairs)
    ]
    start_up = statistics.median(run([*two, "1", "1", "1"]).wall_seconds for _ in range(15))
    memory = peak_megabytes([*two, "2048", "256", "12"], options.patience)
    long_run = run([*two, *grid_for(2 * rate, 4)])
    timed = long_run.number("TotalTime[Rnd+Rmb+ME]") / long_run.wall_seconds
    return f"{spread(speedups, 2)} | {1e3 * start_up:.0f} ms | {memory:.0f} MB | {timed:.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quiver", type=Path, default=Path("build/check"), help="%(default)s")
    parser.add_argument("--pairs", type=int, default=21, help="pairs of runs (%(default)s)")
    parser.add_argument(
        "--patience", type=float, default=5, help="seconds to watch memory for (%(default)s)"
    )
    options = parser.parse_args()

    print(cpu_name(), end="\n\n")
    print("| process | two threads over one (range) | start-up | memory | (123) over wall time |")
    print("|---|---|---|---|---|")
    for process in PROCESSES.values():
        check = [str(options.quiver.resolve()), "-p", "--process", process]
        print(f"| {process} | {measure(check, options)} |", flush=True)


if __name__ == "__main__":
    main()
