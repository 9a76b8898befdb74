#!/usr/bin/env python3
"""Times generate from cold, and prints a Markdown table.

`against` alternates with another build on one thread, by CPU time. `scaling` alternates one thread
with two threads and with two ranks, by the wall clock. `jets` gives unweighted events a CPU second
for a Z boson and a top pair with jets, and plots them, which needs matplotlib.
"""

from __future__ import annotations

import argparse
import csv
import resource
import statistics
import tempfile
from pathlib import Path

from runs import cpu_name, run, spread

LHC = ["--energy", "13000", "--pdf", "NNPDF23_lo_as_0130_qed"]
Z, TOPS = "p p > e+ e-", "p p > t t~"
JOBS = [
    ("gg_ttgg", 10000),
    (TOPS + " j j", 10000),
    (Z + " j j j", 10000),
    (Z + " j j j j", 1000),
    (TOPS + " j j j", 1000),
    (Z, 200000),
]
LADDER = [Z + " j" * n for n in range(5)] + [TOPS + " j" * n for n in range(4)]


def seconds(program: list[str], process: str, events: int, threads: int = 1) -> tuple[float, float]:
    """CPU time, and wall time."""
    cuts = "madgraph,mmll=50" if process.startswith(Z) else "madgraph"
    physics = [*LHC, "--cuts", cuts] if " " in process else ["--cuts", "ptj=20,etaj=5,drjj=0.4"]
    flags = ["--process", process, *physics, "--events", str(events), "--threads", str(threads)]
    with tempfile.TemporaryDirectory() as folder:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        wall = run([*program, *flags, "--output", "events.lhe.gz"], Path(folder)).wall_seconds
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall


def against(ours: list[str], other: list[str], pairs: int, budget: float) -> None:
    print("| job | the other, s | this, s | ratio (range) | pairs |\n|---|---|---|---|---|")
    for process, events in JOBS:
        times: list[list[float]] = []
        while len(times) < pairs and sum(map(sum, times)) < budget:
            times.append([seconds(program, process, events)[0] for program in (other, ours)])
        medians = " | ".join(f"{statistics.median(column):.3g}" for column in zip(*times))
        ratios = spread([a / b for a, b in times])
        print(f"| {events:,} `{process}` | {medians} | {ratios} | {len(times)} |", flush=True)


def scaling(ours: list[str], pairs: int, factor: int) -> None:
    print("| job | one thread, s | two threads | two ranks |\n|---|---|---|---|")
    for process, events in JOBS:
        ways = [(ours, 1), (ours, 2), (["mpirun", "-n", "2", *ours], 1)]
        rounds = [
            [seconds(program, process, factor * events, threads)[1] for program, threads in ways]
            for _ in range(pairs)
        ]
        gains = " | ".join(spread([r[0] / r[k] for r in rounds], 2) for k in (1, 2))
        alone = statistics.median(r[0] for r in rounds)
        print(f"| {factor * events:,} `{process}` | {alone:.3g} | {gains} |", flush=True)


def plot(rates: dict[str, dict[str, float]], path: Path) -> None:
    from matplotlib import rcParams
    from matplotlib.figure import Figure

    rcParams["svg.fonttype"] = "none"
    figure = Figure(figsize=(8, 3.5), layout="constrained")
    for panel, core in zip(figure.subplots(1, 2, sharey=True), (Z, TOPS)):
        for code, by_process in rates.items():
            points = [(p.count("j"), r) for p, r in by_process.items() if p.startswith(core)]
            panel.semilogy(*zip(*points), "o-", label=code)
        panel.set(title=core, xlabel="jets", xticks=range(5))
        panel.grid(alpha=0.3)
    figure.axes[0].set_ylabel("unweighted events a CPU second")
    figure.axes[0].legend()
    figure.savefig(path, metadata={"Date": None})


def jets(ours: list[str], pairs: int, others: Path | None, path: Path) -> None:
    rates: dict[str, dict[str, float]] = {"Quiver": {}}
    for process in LADDER:
        times = [seconds(ours, process, 10000)[0] for _ in range(pairs)]
        rates["Quiver"][process] = 10000 / statistics.median(times)
    for row in csv.DictReader(others.read_text().splitlines() if others else []):
        rate = float(row["events"]) / float(row["cpu_seconds"])
        rates.setdefault(row["code"], {})[row["process"]] = rate
    print(f"| process | {' | '.join(rates)} |\n|---|{'---|' * len(rates)}")
    for process in LADDER:
        cells = [f"{r[process]:.3g}" if process in r else "" for r in rates.values()]
        print(f"| `{process}` | {' | '.join(cells)} |")
    plot(rates, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["against", "scaling", "jets"])
    parser.add_argument("generate", type=Path)
    parser.add_argument(
        "other",
        type=Path,
        nargs="?",
        help="another generate; or for jets a CSV file of code, process, events and cpu_seconds",
    )
    parser.add_argument("--pairs", type=int, default=5, help="rounds of runs (%(default)s)")
    parser.add_argument("--budget", type=float, default=100, help="seconds that end a job's rounds")
    parser.add_argument("--factor", type=int, default=1, help="on the events, for scaling")
    parser.add_argument("--plot", type=Path, default=Path("event-rates.svg"), help="%(default)s")
    o = parser.parse_args()
    if o.what == "against" and not o.other:
        parser.error("against needs another generate")
    ours = [str(o.generate.resolve())]
    print(f"{cpu_name()}\n")
    if o.what == "against":
        against(ours, [str(o.other.resolve())], o.pairs, o.budget)
    elif o.what == "scaling":
        scaling(ours, o.pairs, o.factor)
    else:
        jets(ours, o.pairs, o.other, o.plot)


if __name__ == "__main__":
    main()
