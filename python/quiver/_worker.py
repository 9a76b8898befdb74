"""Runs a generator's long calls on a thread of their own, while the caller's thread watches.

Ctrl-C then interrupts a plain wait. In a callback from C, its exception would be lost.
"""

from __future__ import annotations

import os
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Callable, TypeVar

from . import _library as c
from ._progress import Choice, Meter

Result = TypeVar("Result")


class Worker:
    def __init__(self, progress: Choice) -> None:
        self.progress = progress
        self.lock = threading.Lock()
        self.stop = threading.Event()
        self.place = ("starting", 0.0)
        self.notices: list[str] = []
        self.callbacks = c.Callbacks(
            progress=c.Progress(lambda _, step, share: self.reach(step.decode(), share)),
            notice=c.Notice(lambda _, message: self.notices.append(os.fsdecode(message))),
        )

    def reach(self, step: str, share: float) -> bool:
        """Says whether to stop."""
        self.place = (step, share)
        return self.stop.is_set()

    def run(self, work: Callable[[], Result]) -> Result:
        stop = threading.Event()

        def alone() -> Result:
            while not self.lock.acquire(timeout=0.1):
                if stop.is_set():
                    raise InterruptedError("stopped")
            try:
                self.stop = stop
                return work()
            finally:
                self.lock.release()

        with ThreadPoolExecutor(1) as pool, Meter(self.progress) as meter:
            try:
                future = pool.submit(alone)
                while not wait([future], timeout=0.1).done:
                    meter.show(*self.place)
            finally:
                stop.set()
        while self.notices:
            notice = self.notices.pop(0)
            if not notice.startswith("from "):  # which only repeats a card's values
                warnings.warn(notice.removeprefix("warning: "), stacklevel=3)
        return future.result()
