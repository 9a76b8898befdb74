"""Draws the rates in records of check, of its suite and of generate, and in files of -j."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from matplotlib.figure import Figure

MATRIX_ELEMENTS, EVENTS = "matrix elements a second", "events a CPU second"
MEAN = "geometric mean"
VERSION_KEYS = ("quiver_record", "quiver_suite", "quiver_generate", "QuiverFormatVersion")

Record = dict[str, Any]


@dataclass
class Rate:
    series: str
    process: str
    unit: str
    values: list[float]
    """The median, and for repeats also the least and the greatest."""


def from_record(record: Record, label: str) -> Rate:
    device = record["gpu"] or f"{record['cpu']}, {record['instruction_set']}"
    series = f"{label}: {device}" + f", {record['threads']} threads" * (not record["gpu"])
    series += ", float" if record.get("precision") == "float" else ""
    keys = [prefix + "matrix_elements_per_second" for prefix in ("", "least_", "greatest_")]
    return Rate(series, record["process"], MATRIX_ELEMENTS, [record[key] for key in keys])


def from_result(result: Record, label: str) -> Rate:
    """cudacpp's results name neither their process nor their backend."""
    settings = [result[key] for key in ("Workflow summary", "GPU") if key in result]
    settings += [f"{result['Threads']} threads"] if "Threads" in result else []
    rate = float(str(result["EvtsPerSec[MatrixElems] (3)"]).split()[0])
    process = result.get("Process", "not named")
    return Rate(", ".join([label, *settings]), process, MATRIX_ELEMENTS, [rate])


def rates_of(record: Record, label: str) -> Iterator[Rate]:
    for key in VERSION_KEYS:
        if record.get(key, 1) != 1:
            raise ValueError(f"it has version {record[key]}, but only 1 is known")
    label += " (partial)" if record.get("partial") or record.get("Partial") else ""
    label += " (under other load)" if record.get("unreliable") else ""
    if "quiver_suite" in record:
        runs = [from_record(run, label) for run in record["runs"]]
        series = max((run.series for run in runs), key=len)  # not every process runs in float
        yield from (Rate(series, run.process, run.unit, run.values) for run in runs)
        yield Rate(series, MEAN, MATRIX_ELEMENTS, [record["score"]])
    elif "quiver_generate" in record:
        if record["events_per_cpu_second"] is None:
            raise ValueError("that run made no events or was resumed, so it has no rate")
        first, *others = (process["process"] for process in record["processes"])
        process = first + f" and {len(others)} more" * bool(others)
        yield Rate(f"{label}: {record['cpu']}", process, EVENTS, [record["events_per_cpu_second"]])
    else:
        yield (from_record if "quiver_record" in record else from_result)(record, label)


def read(path: Path, text: str, label: str) -> list[Rate]:
    try:
        content = json.loads(text)
        records = content if isinstance(content, list) else [content]
        rates = [rate for record in records for rate in rates_of(record, label)]
        if not rates or not all(0 < value < 1e30 for rate in rates for value in rate.values):
            raise ValueError("it has no rate, or one that is not above 0")
    except (AttributeError, IndexError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is no record of --json-file or -j: {error!r}") from None
    except ValueError as error:
        raise ValueError(f"cannot read {path}: {error}") from None
    return rates


def draw(figure: Figure, rates: list[Rate]) -> None:
    """A bar has the median of its runs, and a line for their range."""
    series = list(dict.fromkeys(rate.series for rate in rates))
    panels: dict[str, dict[str, dict[str, list[Rate]]]] = defaultdict(lambda: defaultdict(dict))
    for rate in rates:
        panels[rate.unit][rate.process].setdefault(rate.series, []).append(rate)
    heights = [sum(len(bars) + 0.6 for bars in rows.values()) + 2 for rows in panels.values()]
    figure.set_size_inches(9, 0.28 * sum(heights) + 0.25 * len(series) + 0.5)
    all_axes = figure.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
    handles = {}
    for axes, (unit, rows) in zip(all_axes, panels.items()):
        at, ticks = 0.0, []
        for process in sorted(rows, key=MEAN.__eq__):
            ticks.append((at + (len(rows[process]) - 1) / 2, process.replace("$", r"\$")))
            for name, runs in rows[process].items():
                middle = median(run.values[0] for run in runs)
                ends = [end(v for run in runs for v in run.values) for end in (min, max)]
                handles[name] = axes.barh(at, middle, 0.9, color=f"C{series.index(name)}")
                axes.plot(ends, [at, at], color="black", linewidth=1)
                axes.text(1.1 * ends[1], at, f"{middle:.3g}", va="center", fontsize="small")
                at += 1
            at += 0.6
        values = [v for rate in rates if rate.unit == unit for v in rate.values]
        axes.set(xscale="log", xlabel=unit, xlim=(min(values) / 5, max(values) * 6))
        axes.set_yticks(*zip(*ticks))
        axes.invert_yaxis()
    figure.legend(handles.values(), handles.keys(), loc="outside upper left", frameon=False)
