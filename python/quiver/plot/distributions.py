"""Draws the distributions of samples, and tests whether their shapes agree."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator
from scipy.stats import chi2

from .observables import COUNT, place
from .samples import Reals, Sample

LEAST_P_VALUE = 0.001  # for all tests together
LEAST_EVENTS = 20  # in a bin of the test
COLUMNS = 4


def column(sample: Sample, name: str) -> tuple[Reals, Reals]:
    """The values of an observable, and their events' weights."""
    events, values = sample.columns.get(name, (np.zeros(0, np.int64), np.zeros(0)))
    finite = np.isfinite(values)
    return values[finite], sample.weights[events[finite]]


def sums(values: Reals, weights: Reals, edges: Reals) -> Reals:
    bins = np.searchsorted(edges, values, side="right")
    return np.bincount(bins, weights, len(edges) + 1)[1:-1].astype(np.float64)


def choose_edges(name: str, values: Reals, bins: int) -> tuple[Reals, str] | None:
    """With the scale of the axis. There are none if the observable is the same in all events."""
    if not len(values):
        return None
    if name == COUNT:
        edges = np.arange(values.min(), values.max() + 2) - 0.5
        return (edges, "linear") if len(edges) > 2 else None
    low, middle, high = np.quantile(values, [0.002, 0.5, 0.998])
    if high - low < 1e-4 * max(abs(high), 1):
        return None
    if low > 1e-3 and high > 20 * low and high > 5 * middle and "GeV" in name:
        return np.geomspace(max(low, high / 1e3), high, bins + 1), "log"
    return np.linspace(low, high, bins + 1), "linear"


def compare_shapes(first: Sample, other: Sample, name: str, bins: int) -> float | None:
    """The p-value of a weighted chi-square, in bins that hold equal shares of both together."""
    both = [column(sample, name) for sample in (first, other)]
    counts = [len(values) for values, _ in both]
    expected = (
        max(counts)
        * min(len(s.weights) for s in (first, other))
        / max(len(s.weights) for s in (first, other))
    )
    if min(counts) == 0 and expected >= LEAST_EVENTS:
        return 0  # only one has such particles
    bins = min(bins, min(counts) // LEAST_EVENTS)
    if bins < 2:
        return None
    pooled = np.concatenate([values for values, _ in both])
    inner = np.unique(np.quantile(pooled, np.arange(1, bins) / bins, method="lower"))
    # A value that all events share differs in its last digits between two programs.
    edges = np.concatenate([[-np.inf], inner + 1e-5 * np.maximum(abs(inner), 1), [np.inf]])
    shares = [(values, weights[:, 0] / weights[:, 0].sum()) for values, weights in both]
    a, b = (sums(values, weights, edges) for values, weights in shares)
    variance = sum(sums(values, weights**2, edges) for values, weights in shares)
    used = np.asarray(variance) > 0
    statistic = ((a - b)[used] ** 2 / np.asarray(variance)[used]).sum()
    return float(chi2.sf(statistic, used.sum() - 1)) if used.sum() > 1 else None


def draw_panel(top: Axes, bottom: Axes, samples: list[Sample], name: str, edges: Reals) -> None:
    widths, middles, reference = np.diff(edges), (edges[1:] + edges[:-1]) / 2, None
    filled: list[float] = []
    for k, sample in enumerate(samples):
        values, weights = column(sample, name)
        heights = np.array([sums(values, w, edges) for w in weights.T]) / widths
        errors = np.sqrt(sums(values, weights[:, 0] ** 2, edges)) / widths
        filled.extend(heights[0][heights[0] > 0])
        if reference is None:
            reference = np.where(heights[0] > 0, heights[0], np.nan)
        colour = f"C{k}"
        for axes, unit in ((top, np.ones(len(widths))), (bottom, reference)):
            axes.stairs(heights[0] / unit, edges, baseline=None, color=colour, label=sample.label)
            axes.errorbar(middles, heights[0] / unit, errors / unit, fmt="none", color=colour)
            if len(heights) > 1:
                low, high = np.nan_to_num(heights.min(0) / unit), heights.max(0) / unit
                axes.stairs(high, edges, baseline=low, color=colour, fill=True, alpha=0.2, lw=0)
    if filled and max(filled) > 50 * min(filled):
        top.set_yscale("log")
    else:
        top.set_ylim(bottom=0)
    bottom.set_ylim(min(0.7, max(0, bottom.get_ylim()[0])), max(1.3, min(2, bottom.get_ylim()[1])))


def draw(figure: Figure, samples: list[Sample], bins: int, shapes: bool) -> bool:
    """Also prints the tests, and says whether there are some and all pass."""
    for sample in samples:
        total, band = sample.weights[:, 0].sum(), sample.weights.sum(0)
        sample.label += f": {len(sample.weights)} events, {total:.4g} pb"
        if len(band) > 1:
            sample.label += f" (scales {band.max() / total - 1:+.1%} {band.min() / total - 1:+.1%})"
        sample.weights /= total if shapes else 1
        print(sample.label)
    names = sorted(dict.fromkeys(name for s in samples for name in s.columns), key=place)
    axes = {
        name: found
        for name in names
        if (
            found := choose_edges(name, np.concatenate([column(s, name)[0] for s in samples]), bins)
        )
    }
    if not axes:
        raise ValueError("no observable differs between the events, so there is nothing to draw")
    columns = min(COLUMNS, len(axes))
    rows = -(-len(axes) // columns)
    figure.set_size_inches(max(3.6 * columns, 7), 3.4 * rows + 0.25 * len(samples) + 0.2)
    grid = figure.add_gridspec(2 * rows, columns, height_ratios=[3, 1] * rows)
    p_values = []
    for k, (name, (edges, scale)) in enumerate(axes.items()):
        top = figure.add_subplot(grid[k // columns * 2, k % columns])
        bottom = figure.add_subplot(grid[k // columns * 2 + 1, k % columns], sharex=top)
        draw_panel(top, bottom, samples, name, edges)
        top.tick_params(which="both", labelbottom=False)
        top.set_ylabel(("share" if shapes else "pb") + (" / GeV" if "GeV" in name else " / unit"))
        bottom.set(xlabel=name, xscale=scale, ylabel="ratio")
        if name == COUNT:
            bottom.set_xticks(edges[:-1] + 0.5)
        elif scale == "log":
            bottom.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
            bottom.xaxis.set_major_formatter("{x:g}")
            bottom.xaxis.set_minor_formatter("")
        tests = [compare_shapes(samples[0], other, name, bins) for other in samples[1:]]
        p_values += [p for p in tests if p is not None]
        if tests:
            text = "p = " + ", ".join("none" if p is None else f"{p:.3f}" for p in tests)
            top.set_title(text, fontsize="small", loc="right")
            print(f"{name}: {text}")
    handles = [p for p in figure.axes[0].patches if not p.get_fill()]
    figure.legend(handles, [s.label for s in samples], loc="outside upper left", frameon=False)
    return bool(p_values) and all(p * len(p_values) >= LEAST_P_VALUE for p in p_values)
