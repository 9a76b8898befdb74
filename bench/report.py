#!/usr/bin/env python3
"""Makes the table and the plot of docs/performance.md: everything beside everything, on one thread.

Each round runs every code once, with those that are compared next to each other. Rates are medians
over the rounds, and so are ratios, each taken within a round. Codes that are not given are left
out. Build the target `peaks` first. The plot needs matplotlib.
"""

from __future__ import annotations

import argparse
import re
import statistics
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from cudacpp import Peer, Program, fastest, identify, run_quiver, sized
from other_codes import draw_events, fortran_process, fortran_rate, rate_of
from runs import END_TO_END, MATRIX_ELEMENTS, Run, cpu_name, run, spread

SPELLINGS = {
    "ee_mumu": "e+ e- > mu+ mu-",
    "gg_tt": "g g > t t~",
    "gg_ttg": "g g > t t~ g",
    "gg_ttgg": "g g > t t~ g g",
    "gg_ttggg": "g g > t t~ g g g",
}
# Quiver's instruction sets, narrowest first, and cudacpp's builds for each.
TARGETS = {
    "none": ["none"],
    "sse4": ["sse4"],
    "neon": ["sse4"],
    "avx2": ["avx2"],
    "avx512": ["512y", "512z"],
}
CHAIN = "ee_mumu, end to end"

Entrants = dict[str, Callable[[], float]]
Rates = dict[str, list[float]]  # by code, and then by round


def instruction_sets(quiver: Path) -> list[str]:
    listed = run([quiver, "--list"]).table
    return [isa for isa in TARGETS if re.search(rf"^ +{isa} .*runs here", listed, re.M)]


def reading(program: Callable[[], Run], label: str) -> Callable[[], float]:
    return lambda: program().number(label)


def cpu_entrants(process: str, label: str, peers: list[Peer], o: argparse.Namespace) -> Entrants:
    quiver: Program = partial(run_quiver, o.quiver, process)
    entrants: Entrants = {}

    def add_quiver(name: str, flags: list[str]) -> None:
        entrants[f"Quiver, {name}"] = reading(sized(quiver, flags, o.seconds), label)

    for isa in o.isas:
        for precision in ["mixed", "double"]:
            builds = [p for p in peers if p.target in TARGETS[isa] and p.precision == precision]
            if builds:
                program, build = fastest(builds, label, o.seconds)
                entrants[f"cudacpp, {isa}, {precision}"] = reading(program, label)
                print(f"{process}, {precision}: the fastest is {build}", file=sys.stderr)
        add_quiver(isa, ["--isa", isa])
        peak = o.quiver.with_name(f"peak-{isa}")
        entrants[f"peak, {isa}"] = partial(lambda path: float(run([path]).table), peak)
    add_quiver(f"{o.isas[-1]}, float", ["--precision", "float"])
    for layout in ["soa", "aos"]:
        add_quiver(f"{o.isas[-1]}, {layout}", ["--layout", layout])
    return entrants


def other_entrants(process: str, o: argparse.Namespace) -> Entrants:
    entrants: Entrants = {}
    for program in o.fortran:
        if fortran_process(program) == SPELLINGS[process]:
            events = draw_events(o.quiver, process, 16)
            entrants["MadGraph's Fortran"] = partial(
                fortran_rate, program.resolve(), events, o.seconds
            )
    if o.amplicol and (o.amplicol / process).is_dir():
        driver = Path(__file__).resolve().with_name("amplicol_rate.py")
        command = [o.amplicol_python, driver, process]
        events = draw_events(o.quiver, process, {"gg_ttgg": 256, "gg_ttggg": 32}.get(process, 1024))
        entrants["pyAmpliCol"] = partial(rate_of, command, o.amplicol, events, o.seconds, 1e-4)
    return entrants


def race(entrants: Entrants, rounds: int) -> Rates:
    results = [{name: entrant() for name, entrant in entrants.items()} for _ in range(rounds)]
    return {name: [result[name] for result in results] for name in entrants}


def code_names(columns: dict[str, Rates]) -> list[str]:
    names = dict.fromkeys(name for rates in columns.values() for name in rates)
    kinds = ["Quiver", "cudacpp", "MadGraph", "pyAmpliCol"]
    return [name for kind in kinds for name in names if name.startswith(kind)]


def print_table(columns: dict[str, Rates], operations: dict[str, int], isas: list[str]) -> None:
    def row(title: str, cells: dict[str, str]) -> None:
        if cells:
            print(f"| {title} | {' | '.join(cells.get(column, '') for column in columns)} |")

    def ratios(top: str, bottom: str) -> dict[str, list[float]]:
        return {
            column: [a / b for a, b in zip(rates[top], rates[bottom])]
            for column, rates in columns.items()
            if top in rates and bottom in rates
        }

    row("", {column: column for column in columns})
    print("|---" * (1 + len(columns)) + "|")
    for name in code_names(columns):
        row(name, {c: f"{statistics.median(r[name]):.2e}" for c, r in columns.items() if name in r})
    widest = f"Quiver, {isas[-1]}"
    for isa in isas[-2:]:
        over = ratios(f"Quiver, {isa}", f"cudacpp, {isa}, double")
        row(f"**Quiver over cudacpp, {isa}, double**", {c: spread(r) for c, r in over.items()})
    over = ratios(f"{widest}, float", widest)
    row("float over double", {c: f"{statistics.median(r):.2f}" for c, r in over.items()})
    row("multiply-adds per event", {column: f"{count:,}" for column, count in operations.items()})
    for isa in isas[-2:]:
        over = ratios(f"Quiver, {isa}", f"peak, {isa}")
        peak = statistics.median(r for rates in columns.values() for r in rates[f"peak, {isa}"])
        shares = {c: f"{count * statistics.median(over[c]):.0%}" for c, count in operations.items()}
        row(f"share of the {isa} peak, {peak:.2e} a second", shares)


def plot(columns: dict[str, Rates], widest: str, path: Path) -> None:
    """Each code's rate over that of Quiver's usual build."""
    names = code_names(columns)
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 0.3 * len(names) + 1.5), layout="constrained")
    axes = figure.subplots()
    for marker, process in zip("osD^v", SPELLINGS):
        medians = {name: statistics.median(r) for name, r in columns[process].items()}
        shown = [name for name in names if name in medians]
        shares = [medians[name] / medians[f"Quiver, {widest}"] for name in shown]
        axes.plot(shares, [names.index(name) for name in shown], marker, label=process, alpha=0.8)
    axes.set_yticks(range(len(names)), names)
    axes.invert_yaxis()
    axes.set(xscale="log", xlabel=f"events a second, over Quiver's with {widest}", title=cpu_name())
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--cudacpp", nargs="+", type=Path, default=[], help="check_cpp.exe, double and mixed")
    add("--fortran", nargs="+", type=Path, default=[], help="made from smatrix_rate.f")
    add("--amplicol", type=Path, help="a folder with a full-colour artifact named for each process")
    add("--amplicol-python", default=sys.executable, help="a Python that has pyamplicol")
    add("--quiver", type=Path, default=Path("build/check"), help="%(default)s")
    add("--plot", type=Path, default=Path("performance.png"), help="%(default)s")
    add("--rounds", type=int, default=21, help="%(default)s")
    add("--seconds", type=float, default=0.2, help="of one run (%(default)s)")
    o = parser.parse_args()
    o.quiver = o.quiver.resolve()
    o.isas = instruction_sets(o.quiver)

    peers = [identify(path, o.quiver) for path in o.cudacpp]
    columns, operations = {}, {}
    for process in SPELLINGS:
        rivals = [peer for peer in peers if peer.process == process]
        if process == "ee_mumu":
            columns[CHAIN] = race(cpu_entrants(process, END_TO_END, rivals, o), o.rounds)
        entrants = cpu_entrants(process, MATRIX_ELEMENTS, rivals, o) | other_entrants(process, o)
        columns[process] = race(entrants, o.rounds)
        plan = run([o.quiver, "--process", process, "--explain"])
        operations[process] = int(plan.number("Multiply-adds per event"))
    print(f"{cpu_name()}\n")
    print_table(columns, operations, o.isas)
    plot(columns, o.isas[-1], o.plot)


if __name__ == "__main__":
    main()
