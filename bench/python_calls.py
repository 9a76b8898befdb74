#!/usr/bin/env python3
"""The rate of Python's calls of 2,048 events, over that of the same calls from a loop in C.

Run it with PYTHONPATH=build/python. It needs a C compiler. Each figure is the median of
alternating runs, on one thread.
"""

from __future__ import annotations

import ctypes
import tempfile
import time
from pathlib import Path

import numpy as np

import quiver
from quiver._library import library
from runs import cpu_name, run, spread

EVENTS, PAIRS = 2048, 101
LOOP = """#include <stddef.h>
void repeat(int (*f)(void *, size_t, void *, void *, void *, void *), void *engine, size_t count,
            void *momenta, void *values, size_t calls) {
  while (calls--)
    f(engine, count, momenta, NULL, values, NULL);
}"""


def compare(process: str, loop: ctypes.CDLL) -> str:
    momenta = quiver.Generator(process, cuts="madgraph").events(EVENTS, weighted=True).momenta
    element = quiver.MatrixElement(process)
    values = np.copy([element(momenta) for _ in range(3)][-1])
    start = time.perf_counter()
    element(momenta)
    calls, ratios = max(1, int(0.01 / (time.perf_counter() - start))), []
    arguments = [element._engine, EVENTS, momenta.ctypes.data, values.ctypes.data, calls]
    for _ in range(PAIRS):
        start = time.perf_counter()
        loop.repeat(ctypes.cast(library.qv_evaluate, ctypes.c_void_p), *arguments)
        middle = time.perf_counter()
        for _ in range(calls):
            element(momenta)
        ratios.append((middle - start) / (time.perf_counter() - middle))
    return spread(ratios, 2)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(folder) / "loop.c", Path(folder) / "loop.so"
        source.write_text(LOOP)
        run(["cc", "-O2", "-shared", "-fPIC", source, "-o", built])
        loop = ctypes.CDLL(str(built))
    address, count = ctypes.c_void_p, ctypes.c_size_t
    loop.repeat.argtypes = [address, address, count, address, address, count]
    print(f"{cpu_name()}\n\n| process | Python's rate over C's (range) |\n|---|---|")
    for process in ("ee_mumu", "gg_tt", "gg_ttg", "gg_ttgg"):
        print(f"| {process} | {compare(process, loop)} |", flush=True)


if __name__ == "__main__":
    main()
