#!/usr/bin/env python3
"""Times Quiver beside cudacpp, on one thread or one GPU, and prints a Markdown table of ratios.

Give any number of cudacpp executables. For each process the fastest is found first. It then
alternates with Quiver, and the ratio is the median over the pairs of runs. Both programs evaluate
the same kind of events, from the massless Rambo, and must agree on cudacpp's own sample.
"""

from __future__ import annotations

import argparse
import re
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from runs import END_TO_END, MATRIX_ELEMENTS, PROCESSES, Run, cpu_name, grid_for, run, spread

Program = Callable[[list[str]], Run]
SAMPLE = ["--common", "2", "64", "2"]


@dataclass
class Peer:
    program: Program
    build: str
    process: str
    mean: float
    on_gpu: bool


def run_peer(path: Path, arguments: list[str]) -> Run:
    """cudacpp looks for its card from the P1_* folder, which is above a build.* folder."""
    folder = path.parent.parent if path.parent.name.startswith("build.") else path.parent
    return run([path, "-p", *arguments], folder)


def run_quiver(path: Path, process: str, arguments: list[str]) -> Run:
    return run([path, "-p", "--process", process, "--rambo", "massless", *arguments])


def identify(path: Path) -> Peer:
    program = partial(run_peer, path.resolve())
    sample = program(SAMPLE)
    name = re.sub(r"^SIGMA_SM_|_(CPP|CUDA) .*", "", sample.text("Process"))
    if name not in PROCESSES:
        sys.exit(f"{path}: the process {name} is not one of {', '.join(PROCESSES)}")
    if not sample.text("FP precision").startswith("DOUBLE"):
        sys.exit(f"{path} is not a double build: make it with FPTYPE=d")
    isa = re.findall(r"/(\w+)", sample.text("Workflow"))[0]
    options = re.findall(r"\[(\w+=\d)\]", sample.text("Process"))
    on_gpu = "_CUDA" in sample.text("Process")
    build = " ".join(["cuda" if on_gpu else isa, *options])
    return Peer(program, build, PROCESSES[name], sample.number("MeanMatrix"), on_gpu)


def sized(program: Program, flags: list[str], seconds: float) -> Callable[[], Run]:
    """The program, with enough events to run for about `seconds`."""
    rate = program([*flags, "1", "256", "1"]).number(END_TO_END)
    for _ in range(2):  # a small grid underestimates the rate, on a GPU by far
        rate = program([*flags, *grid_for(rate, seconds / 5)]).number(END_TO_END)
    return partial(program, [*flags, *grid_for(rate, seconds)])


def compare(quiver: Program, peers: list[Peer], label: str, options: argparse.Namespace) -> str:
    # Only the end-to-end rate depends on the generator: cudacpp's default may not be its fastest.
    generators = [[], ["--common"]] if label == END_TO_END else [[]]
    entrants = [
        (sized(peer.program, flags, options.seconds), " ".join([peer.build, *flags]))
        for peer in peers
        for flags in generators
    ]
    heats = [[entrant().number(label) for entrant, _ in entrants] for _ in range(3)]
    best = [max(rates) for rates in zip(*heats)]
    theirs, build = entrants[best.index(max(best))]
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

    peers = [identify(path) for path in options.peers]
    about = run([options.quiver.resolve(), "-p", "1"])
    on_gpu = "_CUDA" in about.text("Process")
    if any(peer.on_gpu != on_gpu for peer in peers):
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
        mean = quiver(SAMPLE).number("MeanMatrix")
        for peer in rivals:
            if abs(peer.mean / mean - 1) > 2e-6:
                sys.exit(f"{process}, {peer.build}: mean {peer.mean}, but Quiver's is {mean}")
        for label in [MATRIX_ELEMENTS, END_TO_END] if process == "ee_mumu" else [MATRIX_ELEMENTS]:
            print(compare(quiver, rivals, label, options), flush=True)


if __name__ == "__main__":
    main()
