#!/usr/bin/env python3
"""Compares saved runs with the first: the ratios of their rates, and every setting that differs.

A file holds the output of `check -p`, Quiver's or cudacpp's, a record from `--json-file`, or the
results of `-j`. A file with several tables or results gives several runs.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
from pathlib import Path

Table = dict[str, str]
RATES = ["EvtsPerSec[Rnd+Rmb+ME](123)", "EvtsPerSec[Rmb+ME] (23)", "EvtsPerSec[MatrixElems] (3)"]
RESULT = re.compile(r"TotalTime|EvtsPerSec|Mean|\[Min,Max|StdDev|NumberOfRepeats|CrossSection")
LINE = re.compile(r"([A-Z\[].{0,27}?)\s*= (.*)")


def lines_of_result(result: dict[str, object]) -> list[str]:
    """A result of -j as the lines of a table, which starts with its process."""
    lines = []
    for key, value in {"Process": "-", **result}.items():
        number, *unit = str(value).split() or [""]
        text = f"( {number} )" if key.startswith(("EvtsPerSec", "Mean")) and unit else value
        if not re.match(r"TOTAL|StdErr|Min|Max[TM]", key):
            lines.append(f"{key} = {text}")
    return lines


def read_lines(path: Path) -> list[str]:
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        if re.match(r"\s*\[\s*[{\]]", text):
            return [line for result in json.loads(text) for line in lines_of_result(result)]
        if not text.lstrip().startswith("{"):
            return text.splitlines()
        record = json.loads(text)
        runs = record["runs"] if record.get("quiver_suite") == 1 else [record]
        if any(run.get("quiver_record") != 1 for run in runs):
            sys.exit(f"{path} is not a record of version 1 from check --json-file")
        return [str(line) for run in runs for line in run["table"]]
    except (AttributeError, OSError, KeyError, TypeError, ValueError) as error:
        sys.exit(f"cannot read {path}: {error}")


def read_tables(path: Path) -> list[Table]:
    """A table starts with its process or, in cudacpp's older form, with its grid."""
    tables: list[Table] = []
    for line in read_lines(path):
        if "PARTIAL RESULTS" in line and tables:
            tables[-1]["Partial"] = "yes"
        match = LINE.fullmatch(" ".join(line.split()))
        if not match:
            continue
        label, value = match.groups()
        if label == "Process" or (
            label == "NumBlocksPerGrid" and (not tables or label in tables[-1])
        ):
            tables.append({})
        if tables:
            tables[-1][label] = value
    tables = [table for table in tables if any(label in table for label in RATES)]
    return tables or sys.exit(
        f"{path} has no table of check -p, and is no file of --json-file or -j"
    )


def rate(name: str, table: Table, label: str) -> float | None:
    if label not in table:
        return None
    try:
        return float(table[label].split()[1].upper().replace("D", "E"))
    except (IndexError, ValueError):
        sys.exit(f"{name}: '{table[label]}' is not a rate, in the line {label}")


def print_row(cells: list[str]) -> None:
    row = "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
    print(row.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="+", type=Path, metavar="LOG")
    runs = []
    for path in parser.parse_args().logs:
        tables = read_tables(path)
        runs += [
            (f"{path} #{k + 1}" if len(tables) > 1 else str(path), t) for k, t in enumerate(tables)
        ]

    print_row(["", *(name for name, _ in runs)])
    print("|---" * (len(runs) + 1) + "|")
    for label in RATES:
        rates = [rate(name, table, label) for name, table in runs]
        first = rates[0]
        print_row([label, *("-" if r is None else f"{r:.4g}" for r in rates)])
        print_row(["ratio", *(f"{r / first:.2f}" if r and first else "-" for r in rates)])
    for label in dict.fromkeys(label for _, table in runs for label in table):
        values = [table.get(label, "-") for _, table in runs]
        if len(set(values)) > 1 and (label == "MeanMatrixElemValue" or not RESULT.match(label)):
            print_row([label, *values])


if __name__ == "__main__":
    main()
