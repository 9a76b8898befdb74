#!/usr/bin/env python3
"""Plots the sweep that check or gcheck wrote with `--tune --csv F`. Needs matplotlib."""

from __future__ import annotations

import argparse
import csv
import sys
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Row = dict[str, str]
RATE = "matrix_elements_per_second"


def read_sweep(path: Path) -> list[Row]:
    """The settings that ran and gave right values, also after a spreadsheet has saved them."""
    try:
        lines = path.read_text(encoding="utf-8-sig", errors="replace").strip().splitlines(True)
        reader = csv.reader(lines, delimiter=max(",;\t", key="".join(lines[:1]).count))
        header = [name.strip().lower() for name in next(reader, [])]
        rows = [dict(zip(header, map(str.strip, row))) for row in reader if "".join(row).strip()]
    except (OSError, csv.Error) as error:
        sys.exit(f"cannot read {path}: {error}")
    for number, row in enumerate(rows, 1):
        for column in ("format", "status", RATE):
            if column not in row:
                sys.exit(f"{path} is not a sweep of --tune --csv: row {number} has no '{column}'")
        if row["format"] != "1":
            sys.exit(f"{path}, row {number}: the format is '{row['format']}', but only 1 is known")
    rows = [row for row in rows if row["status"] == "ok"]
    return rows or sys.exit(f"{path} has no setting that ran")


def draw(axes: Axes, rows: list[Row], x: str, series: str, title: str) -> None:
    """One line for each value of `series`, with the best rate at each value of `x`."""
    lines: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for row in rows:
        line = lines[row[series]]
        line[int(row[x])] = max(line[int(row[x])], float(row[RATE]))
    for label, line in lines.items():
        axes.plot(sorted(line), [line[at] for at in sorted(line)], marker="o", label=label)
    ticks = sorted({int(row[x]) for row in rows})
    axes.set_xscale("log", base=2)
    axes.set_xticks(ticks, [str(tick) for tick in ticks])
    axes.set(xlabel=x, title=title)
    axes.grid(alpha=0.3)
    axes.legend(title=series)


def panels(rows: list[Row]) -> list[tuple[list[Row], str, str, str]]:
    """The arguments of `draw` for each panel."""

    def split(
        among: list[Row], key: str, x: str, series: str
    ) -> list[tuple[list[Row], str, str, str]]:
        values = dict.fromkeys(row[key] for row in among)
        return [([r for r in among if r[key] == v], x, series, f"{key} {v}") for v in values]

    if rows[0]["isa"]:
        return split(rows, "isa", "batch", "layout")
    # The first sweep varies the kernel. The later ones vary the winner's waves, blocks and layout.
    kernel = ["mapping", "maxregcount", "threads"]
    first = {tuple(row[key] for key in kernel): row for row in reversed(rows)}
    best = max(rows, key=lambda row: float(row[RATE]))
    winner = [row for row in rows if all(row[key] == best[key] for key in kernel)]
    title = ", ".join(f"{key} {best[key]}" for key in kernel)
    parts = split(list(reversed(first.values())), "mapping", "threads", "maxregcount")
    if best["mapping"] == "block" and best.get("block_events"):
        parts.append((winner, "block_events", "tile", title))
    return [*parts, (winner, "blocks", "layout", title)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sweep", type=Path, help="the CSV file")
    parser.add_argument("picture", type=Path, help="the PNG, SVG or PDF file to write")
    options = parser.parse_args()

    from matplotlib.figure import Figure  # after --help

    rows = read_sweep(options.sweep)
    try:
        parts = panels(rows)
        figure = Figure(figsize=(4.5 * len(parts), 4), layout="constrained")
        row_of_axes = figure.subplots(1, len(parts), sharey=True, squeeze=False)[0]
        for axes, part in zip(row_of_axes, parts):
            draw(axes, *part)
        row_of_axes[0].set(ylabel="matrix elements a second", ylim=(0, None))
        figure.suptitle(f"{rows[0]['process']}, backend {rows[0]['backend']}")
        figure.savefig(options.picture)
    except (KeyError, OSError, TypeError, ValueError) as error:
        sys.exit(f"cannot plot {options.sweep} as {options.picture}: {error!r}")


if __name__ == "__main__":
    main()
