#!/usr/bin/env python3
"""Times a full-colour artifact of pyAmpliCol, summed over all helicities: amplicol_rate.py ARTIFACT

Its input and output are described in other_codes.py.
"""

from __future__ import annotations

import sys
import time

import numpy
from pyamplicol import Runtime


def main() -> None:
    seconds = float(sys.stdin.readline().split()[0])
    columns = numpy.loadtxt(sys.stdin, ndmin=2)
    count, legs = len(columns), columns.shape[1] // 4
    momenta = numpy.ascontiguousarray(columns[:, : 4 * legs].reshape(count, legs, 4))
    runtime = Runtime.load(sys.argv[1])
    mean = numpy.mean(runtime.evaluate(momenta)).real  # this call also warms it up
    start, done = time.perf_counter(), 0
    while time.perf_counter() - start < seconds:
        runtime.evaluate(momenta)
        done += count
    print(done / (time.perf_counter() - start), mean)


if __name__ == "__main__":
    main()
