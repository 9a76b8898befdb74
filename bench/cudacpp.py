"""cudacpp's executables: what each is, and which is the fastest."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from runs import END_TO_END, PROCESSES, Run, grid_for, run

Program = Callable[[list[str]], Run]
SAMPLE = ["--common", "2", "64", "2"]


@dataclass
class Peer:
    program: Program
    process: str
    target: str  # "avx2", "512z", "cuda" and so on
    options: str
    precision: str
    mean: float


def run_peer(path: Path, arguments: list[str]) -> Run:
    """cudacpp looks for its card from the P1_* folder, which is above a build.* folder."""
    folder = path.parent.parent if path.parent.name.startswith("build.") else path.parent
    return run([path, "-p", *arguments], folder)


def run_quiver(path: Path, process: str, arguments: list[str]) -> Run:
    """On cudacpp's kind of events."""
    return run([path, "-p", "--process", process, "--rambo", "massless", *arguments])


def identify(path: Path, quiver: Path) -> Peer:
    """Refuses a build whose mean on cudacpp's own sample is not Quiver's."""
    program = partial(run_peer, path.resolve())
    sample = program(SAMPLE)
    name = re.sub(r"^SIGMA_SM_|_(CPP|CUDA) .*", "", sample.text("Process"))
    if name not in PROCESSES:
        sys.exit(f"{path}: the process {name} is not one of {', '.join(PROCESSES)}")
    on_gpu = "_CUDA" in sample.text("Process")
    peer = Peer(
        program,
        PROCESSES[name],
        "cuda" if on_gpu else re.findall(r"/(\w+)", sample.text("Workflow"))[0],
        " ".join(re.findall(r"\[(\w+=\d)\]", sample.text("Process"))),
        sample.text("FP precision").split()[0].lower(),
        sample.number("MeanMatrix"),
    )
    mean = run_quiver(quiver, peer.process, SAMPLE).number("MeanMatrix")
    if abs(peer.mean / mean - 1) > 2e-6:
        sys.exit(f"{path}: the mean is {peer.mean}, but Quiver's is {mean}")
    return peer


def sized(program: Program, flags: list[str], seconds: float) -> Callable[[], Run]:
    """The program, with enough events to run for about `seconds`."""
    rate = program([*flags, "1", "32", "1"]).number(END_TO_END)
    for _ in range(2):  # a small grid underestimates the rate, on a GPU by far
        rate = program([*flags, *grid_for(rate, seconds / 5)]).number(END_TO_END)
    return partial(program, [*flags, *grid_for(rate, seconds)])


def fastest(peers: list[Peer], label: str, seconds: float) -> tuple[Callable[[], Run], str]:
    """The build with the best run of five, and its name."""
    # Only the end-to-end rate depends on the generator: cudacpp's default may not be its fastest.
    generators = [[], ["--common"]] if label == END_TO_END else [[]]
    entrants = [
        (sized(peer.program, flags, seconds), " ".join([peer.target, peer.options, *flags]))
        for peer in peers
        for flags in generators
    ]
    if len(entrants) == 1:
        return entrants[0]
    heats = [[entrant().number(label) for entrant, _ in entrants] for _ in range(5)]
    best = [max(rates) for rates in zip(*heats)]
    return entrants[best.index(max(best))]
