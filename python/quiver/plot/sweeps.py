"""Draws the sweeps that check and gcheck write with `--tune --csv F`."""

from __future__ import annotations

import csv
from collections import defaultdict
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

Row = dict[str, str]
RATE = "matrix_elements_per_second"


def read(path: Path, text: str) -> list[Row]:
    """The settings that ran and gave right values, also after a spreadsheet has saved them."""
    lines = text.splitlines(True)
    try:
        reader = csv.reader(lines, delimiter=max(",;\t", key="".join(lines[:1]).count))
        header = [name.strip().lower() for name in next(reader, [])]
        rows = [dict(zip(header, map(str.strip, row))) for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise ValueError(f"cannot read {path}: {error}") from None
    if "format" not in header:
        raise ValueError(f"{path} is no LHE file, record, file of -j or sweep of --tune --csv")
    for number, row in enumerate(rows, 1):
        for column in ("format", "status", RATE):
            if column not in row:
                raise ValueError(f"{path}, row {number}: there is no '{column}'")
        if row["format"] != "1":
            raise ValueError(f"{path}, row {number}: the format is '{row['format']}', not 1")
    rows = [row for row in rows if row["status"] == "ok"]
    if not rows:
        raise ValueError(f"{path} has no setting that ran")
    return rows


def draw_panel(axes: Axes, rows: list[Row], x: str, series: str, title: str) -> None:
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
    """The arguments of `draw_panel` for each panel."""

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


def draw(figure: Figure, sweeps: list[tuple[str, Path, list[Row]]]) -> None:
    """A row of panels for each sweep, which comes with its label and its file."""
    widest = 1
    for place, (label, path, rows) in zip(figure.subfigures(len(sweeps), squeeze=False), sweeps):
        try:
            parts = panels(rows)
            row_of_axes = place[0].subplots(1, len(parts), sharey=True, squeeze=False)[0]
            for axes, part in zip(row_of_axes, parts):
                draw_panel(axes, *part)
            process = rows[0]["process"].replace("$", r"\$")
            place[0].suptitle(f"{label}: {process}, backend {rows[0]['backend']}")
        except (KeyError, ValueError) as error:
            raise ValueError(f"cannot plot the sweep {path}: {error!r}") from None
        row_of_axes[0].set(ylabel="matrix elements a second", ylim=(0, None))
        widest = max(widest, len(parts))
    figure.set_size_inches(4.5 * widest, 4 * len(sweeps))
