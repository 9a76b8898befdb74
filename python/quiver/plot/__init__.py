"""The pictures of `python -m quiver plot`. These modules are not for other programs."""

from __future__ import annotations

import gzip
import io
import zlib
from dataclasses import dataclass
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from . import distributions, rates, samples, sweeps


@dataclass
class Request:
    files: list[Path]
    labels: list[str]
    output: Path
    bins: int
    most_events: int | None
    shapes: bool


def read_text(path: Path, size: int = -1) -> str:
    """Quiver packs any of its outputs whose name ends in .gz."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            return file.read(size).decode("utf-8-sig", "replace").strip()
    except (OSError, EOFError, zlib.error) as error:
        raise OSError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None


def kind_of(path: Path) -> str:
    kinds = {"<": "events", "{": "rates", "[": "rates"}
    return kinds.get(read_text(path, 4096)[:1], "a sweep")


def draw(request: Request) -> bool:
    """Says whether all samples of events have the shapes of the first."""
    r, agree = request, True
    kinds = {kind_of(path): path for path in r.files}
    if len(kinds) > 1:
        found = " and ".join(f"{path} has {kind}" for kind, path in kinds.items())
        raise ValueError(f"one picture shows one kind of file, but {found}")
    if r.output.suffix.lower() not in (".png", ".svg", ".pdf") or not r.output.parent.is_dir():
        raise ValueError(f"--output: {r.output} is no PNG, SVG or PDF file in a folder that exists")
    with rc_context({"svg.fonttype": "none"}):
        figure = Figure(layout="constrained")
        # A label is the user's text, so a dollar sign in it starts no formula.
        named = [(label.replace("$", r"\$"), path) for label, path in zip(r.labels, r.files)]
        if "events" in kinds:
            read = [samples.read(path, label, r.most_events) for label, path in named]
            agree = distributions.draw(figure, read, r.bins, r.shapes)
        elif "rates" in kinds:
            rates.draw(figure, [x for n, p in named for x in rates.read(p, read_text(p), n)])
        else:
            sweeps.draw(figure, [(n, p, sweeps.read(p, read_text(p))) for n, p in named])
        picture, form = io.BytesIO(), r.output.suffix[1:].lower()
        figure.savefig(picture, format=form, metadata={"Date": None} if form == "svg" else None)
    r.output.write_bytes(picture.getvalue())
    return agree
