#!/usr/bin/env python3
"""Times Quiver beside cudacpp, on one thread or one GPU, and prints a Markdown table of ratios.

Give any number of cudacpp executables. For each process the fastest is found first. It then
alternates with Quiver, and the ratio is the median over the pairs of runs. Both programs evaluate
the same kind of events, from the massless Rambo, and must agree on cudacpp's own sample.
"""

from __future__ import annotations

import argparse
import statistics
import sys
from functools import partial
from pathlib import Path

from cudacpp import Peer, Program, fastest, identify, run_quiver, sized
from runs import END_TO_END, MATRIX_ELEMENTS, PROCESSES, cpu_name, run, spread


def compare(quiver: Program, peers: list[Peer], label: str, options: argparse.Namespace) -> str:
    theirs, build = fastest(peers, label, options.seconds)
    ours = sized(quiver, [], options.seconds)
    pairs = [(ours().number(label), theirs().number(label)) for _ in range(options.pairs)]
    medians = " | ".join(f"{statistics.median(rates):.3g}" for rates in zip(*pairs))
    name = peers[0].process + (", end to end" if label == END_TO_END else "")
    return f"| {name} | {medians} | {spread([a / b for a, b in pairs])} | {build} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", nargs="+", type=Path, metavar="CHECK_CPP", help="check_cpp.exe")
    parser.add_argument("--quiver", type=Path, default=Path("build/check"), help="%(default)s")
    parser.add_argument("--pairs", type=int, default=21, help="pairs of runs (%(default)s)")
    parser.add_argument("--seconds", type=float, default=0.4, help="of one run (%(default)s)")
    options = parser.parse_args()

    peers = [identify(path, options.quiver.resolve()) for path in options.peers]
    if any(peer.precision != "double" for peer in peers):
        sys.exit("give only double builds: make them with FPTYPE=d")
    about = run([options.quiver.resolve(), "-p", "1"])
    on_gpu = "_CUDA" in about.text("Process")
    if any((peer.target == "cuda") != on_gpu for peer in peers):
        sys.exit("compare check with check_cpp.exe, or gcheck with check_cuda.exe")
    hardware = about.text("GPU") if on_gpu else f"{cpu_name()}, {about.text('Internal loops')}"
    print(f"{hardware}; Quiver is {about.text('Process')}\n")
    print(
        "| process | Quiver, events/s | cudacpp, events/s | ratio (range) | cudacpp's best build |"
    )
    print("|---|---|---|---|---|")
    for process in PROCESSES.values():
        rivals = [peer for peer in peers if peer.process == process]
        if not rivals:
            continue
        quiver = partial(run_quiver, options.quiver.resolve(), process)
        for label in [MATRIX_ELEMENTS, END_TO_END] if process == "ee_mumu" else [MATRIX_ELEMENTS]:
            print(compare(quiver, rivals, label, options), flush=True)


if __name__ == "__main__":
    main()
