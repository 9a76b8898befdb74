"""python -m quiver plot FILE..."""

from __future__ import annotations

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path

from . import __version__

ABOUT = """Draws the usual distributions of Les Houches files, with their ratios to the first and
their scale bands. From the records of check and generate, files of -j and sweeps it draws rates."""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m quiver")
    parser.add_argument("--version", action="version", version=f"Quiver {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    plot = commands.add_parser("plot", help="draw events or rates", description=ABOUT)
    plot.add_argument("files", nargs="+", type=Path, metavar="FILE")
    plot.add_argument(
        "-o", "--output", type=Path, default="plot.png", help="a PNG, SVG or PDF file (plot.png)"
    )
    plot.add_argument("--labels", nargs="+", metavar="TEXT", help="one for each file (their names)")
    plot.add_argument("--bins", type=int, default=20, help="of a distribution (20)")
    plot.add_argument("--events", type=int, help="read no more than so many of each file")
    plot.add_argument("--shapes", action="store_true", help="scale each sample to a sum of 1")
    plot.add_argument(
        "--test", action="store_true", help="exit with 1 if a shape differs from the first file's"
    )
    o = parser.parse_args()
    if o.labels and len(o.labels) != len(o.files):
        plot.error(f"--labels has {len(o.labels)} labels for {len(o.files)} files")
    if not 2 <= o.bins <= 1000 or (o.events is not None and o.events < 1):
        plot.error("--bins must be from 2 to 1000, and --events at least 1")
    if missing := [name for name in ("matplotlib", "pylhe", "scipy") if not find_spec(name)]:
        sys.exit(f"quiver plot: this needs the extra 'plot': pip install {' '.join(missing)}")

    from .plot import Request, draw

    try:
        labels = o.labels or [str(path) for path in o.files]
        agree = draw(Request(o.files, labels, o.output, o.bins, o.events, o.shapes))
    except (OSError, ValueError) as error:
        sys.exit(f"quiver plot: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    print(f"Picture = {o.output}")
    if o.test and not agree:
        sys.exit("quiver plot: the shapes differ, or there is too little to compare")


if __name__ == "__main__":
    main()
