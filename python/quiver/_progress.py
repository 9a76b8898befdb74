"""Shows how far long work is, on standard error."""

from __future__ import annotations

import sys
import time
from typing import Callable, Union

# True for a line on standard error, False for nothing, or a function of the step and its share.
Choice = Union[bool, Callable[[str, float], object]]


class Meter:
    """Rewrites one line on a terminal or in a notebook, and adds one a minute to a log."""

    def __init__(self, choice: Choice) -> None:
        self.choice = choice
        self.rewrites = bool(sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules
        self.due = time.monotonic() + (1 if self.rewrites else 60)
        self.width = 0

    def __enter__(self) -> Meter:
        return self

    def __exit__(self, *exception: object) -> None:
        if self.width:
            print("\r" + " " * self.width, end="\r", file=sys.stderr, flush=True)

    def show(self, step: str, share: float) -> None:
        if callable(self.choice):
            self.choice(step, share)
        else:
            self.say(f"{step}, {share:.0%}")

    def say(self, text: str) -> None:
        if self.choice and time.monotonic() >= self.due:
            self.due = time.monotonic() + (0.2 if self.rewrites else 60)
            text = f"quiver: {text}"
            if self.rewrites:
                self.width = max(self.width, len(text))
                text = "\r" + text.ljust(self.width)
            print(text, end="" if self.rewrites else "\n", file=sys.stderr, flush=True)
