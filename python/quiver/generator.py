"""Cross sections and events."""

from __future__ import annotations

import os
import warnings
import weakref
from collections.abc import Iterator, Mapping, Sequence
from ctypes import byref, c_size_t, c_void_p

import numpy as np

from . import _library as c
from ._progress import Choice
from ._worker import Worker
from .events import CrossSection, Events

USUAL_SEED = 20200805  # as in generate
EVENTS_AT_ONCE = 1024  # between two looks at Ctrl-C


def text_of(value: object) -> bytes:
    if isinstance(value, Mapping):
        return b",".join(assignments(value))
    return c.encode(os.fspath(value) if isinstance(value, os.PathLike) else str(value))


def assignments(values: Mapping[str, object]) -> Iterator[bytes]:
    return (c.encode(f"{key}={value}") for key, value in values.items())


class Generator(c.Reopened):
    """Integrates a process and draws its events, as the program generate does.

    `process` has MadGraph's spelling, and a list of them makes one sample. `energy` is in GeV.
    `cuts` is "madgraph", "ptj=20,etaj=5" or {"ptj": 20, "etaj": 5}. `pdf` names a set of LHAPDF,
    and makes the beams protons. `cards` is a folder of MadGraph's cards, and `settings` has keys
    of a run card and parameters, such as {"ickkw": 1, "MT": 172.5}. Every other argument is the
    flag of generate with that name. By default the work is done by one thread. `threads` asks for
    more, backend="openmp" for all cores, and backend="cuda" for a GPU.

    `progress` is True for a line on standard error during long work, False for none, or a function
    that gets the step and its share. The library's notices become warnings.
    """

    def __init__(
        self,
        process: str | Sequence[str] = (),
        *,
        energy: float | None = None,
        cuts: str | Mapping[str, float] | None = None,
        pdf: str | int | None = None,
        scale: str | float | None = None,
        alpha_s: float | None = None,
        model: str | None = None,
        param_card: c.FilePath | None = None,
        cards: c.FilePath | None = None,
        proc_card: c.FilePath | None = None,
        run_card: c.FilePath | None = None,
        madspin_card: c.FilePath | None = None,
        settings: Mapping[str, object] | None = None,
        pdf_weights: str | None = None,
        weight_labels: str | None = None,
        backend: str | None = None,
        threads: int | None = None,
        device: int | None = None,
        isa: str | None = None,
        precision: str | None = None,
        progress: Choice = True,
    ) -> None:
        processes = [process] if isinstance(process, str) else list(process)
        if not processes and cards is None and proc_card is None:
            raise TypeError("a Generator needs a process, cards or a proc_card")
        threads = None if threads is None else c.whole("threads", threads, 1, 31)
        options = {
            **{"energy": energy, "cuts": cuts or None, "pdf": pdf, "scale": scale},
            **{"alphas": alpha_s, "model": model, "cards": cards, "proc-card": proc_card},
            **{"run-card": run_card, "madspin-card": madspin_card, "pdf-weights": pdf_weights},
            **{"weight-labels": weight_labels, "backend": c.backend_for(backend, threads)},
            **{"threads": threads, "device": device, "isa": isa, "precision": precision},
        }
        keys = [("add-process" if k else "process", c.encode(p)) for k, p in enumerate(processes)]
        keys += [(key, text_of(value)) for key, value in options.items() if value is not None]
        keys += [("set", setting) for setting in assignments(settings or {})]
        self._worker, self._handle = Worker(progress), c_void_p()
        self._card_run, self._has_repeatable_events = c.Run(seed=USUAL_SEED), False
        weakref.finalize(self, c.library.qv_close_generator, self._handle).atexit = False
        self._worker.run(lambda: self._open(keys, param_card))

    def _open(self, keys: list[tuple[str, bytes]], param_card: c.FilePath | None) -> None:
        job = c.library.qv_new_job()
        if not job:
            raise MemoryError("out of memory for a job")
        try:
            for key, value in keys:
                c.call("qv_set_job", job, key.encode(), value)
            if param_card is not None:
                c.call("qv_read_job_card", job, c.encode(param_card))
            c.call("qv_open_generator", job, self._worker.callbacks, byref(self._handle))
            c.call("qv_get_card_run", job, self._card_run)
        finally:
            c.library.qv_free_job(job)

    def __str__(self) -> str:
        """The settings in force."""
        results = self._results()
        return os.fsdecode(results.physics + results.backend).rstrip()

    def __repr__(self) -> str:
        return f"<Generator: {'; '.join(str(self).splitlines())}>"

    @property
    def subprocesses(self) -> str:
        """Each matrix element, and the subprocesses that share it."""
        return os.fsdecode(self._results().subprocesses)

    @property
    def cross_sections(self) -> dict[str, CrossSection]:
        """Of each process of the sample, in the last run."""
        results = self._results()
        return {
            p.spelling.decode(): CrossSection(p.cross_section, p.error)
            for p in results.processes[: results.process_count]
        }

    def cross_section(self, accuracy: float = 0.003, *, seed: int | None = None) -> CrossSection:
        """The value and its error in pb, to at least this relative accuracy."""
        if not accuracy > 0:
            raise ValueError(f"accuracy: {accuracy} is not a relative error such as 0.003")
        run = self._describe(0, seed, accuracy, False)
        return self._worker.run(lambda: self._start(run))

    def events(
        self,
        count: int | None = None,
        *,
        seed: int | None = None,
        accuracy: float = 0,
        weighted: bool = False,
    ) -> Events:
        """Draws so many events. The same seed gives the same ones, so change it for more.

        `count` and `seed` default to those of a run card. `accuracy` is that of the cross section.
        """
        run = self._describe(count, seed, accuracy, weighted)
        if seed is None and self._has_repeatable_events:
            warnings.warn("without a new seed, the same events come again", stacklevel=2)
        events = self._worker.run(lambda: self._take(run))
        self._has_repeatable_events |= seed is None
        return events

    def write(
        self,
        path: c.FilePath,
        count: int | None = None,
        *,
        seed: int | None = None,
        accuracy: float = 0,
        weighted: bool = False,
    ) -> CrossSection:
        """Writes the same events to a Les Houches file, with their resonances and variations."""
        run, name = self._describe(count, seed, accuracy, weighted), c.encode(path)
        if not os.access(os.path.dirname(name) or ".", os.W_OK) and not os.access(name, os.W_OK):
            raise OSError(f"cannot write {path}: its folder is missing, or may not be written")

        def work() -> CrossSection:
            cross_section = self._start(run)
            c.call("qv_write_events", self._handle, name)
            return cross_section

        return self._worker.run(work)

    def save_grid(self, path: c.FilePath) -> None:
        """Saves the grid that runs start from, for `load_grid` or generate's --grid."""
        self._worker.run(lambda: c.call("qv_save_grid", self._handle, c.encode(path)))

    def load_grid(self, path: c.FilePath) -> None:
        self._worker.run(lambda: c.call("qv_load_grid", self._handle, c.encode(path)))

    def _results(self) -> c.Results:
        results = c.Results()
        c.call("qv_get_results", self._handle, results)
        return results

    def _describe(
        self, count: int | None, seed: int | None, accuracy: float, weighted: bool
    ) -> c.Run:
        if count is None and not self._card_run.events:
            raise TypeError("without a run card, the number of events is needed")
        return c.Run(
            events=self._card_run.events if count is None else c.whole("count", count, 0, 64),
            seed=self._card_run.seed if seed is None else c.whole("seed", seed, 0, 64),
            accuracy=accuracy,
            weighted=bool(weighted),
            command=b"quiver.Generator",
        )

    def _start(self, run: c.Run) -> CrossSection:
        c.call("qv_adapt", self._handle)  # so that later runs share the first steps
        c.call("qv_start_run", self._handle, run)
        results = self._results()
        return CrossSection(results.cross_section, results.error)

    def _take(self, run: c.Run) -> Events:
        count, particles = run.events, self._results().particles
        momenta = np.empty((count, particles, 4))
        pdg, helicities = np.empty((2, count, particles), np.intc)
        tags, numbers = np.empty((count, particles, 2), np.intc), np.empty(count, np.intc)
        weights, scales, alpha_s = np.empty((3, count))
        arrays = (momenta, pdg, helicities, tags, weights, scales, alpha_s, numbers)
        cross_section = self._start(run)
        names = [field[0] for field in c.Events._fields_[1:]]
        for first in range(0, count, EVENTS_AT_ONCE):
            if self._worker.reach("taking events", first / count):
                raise InterruptedError("stopped")
            rest = c.Events(**{name: a[first:].ctypes.data for name, a in zip(names, arrays)})
            c.call("qv_next_events", self._handle, EVENTS_AT_ONCE, rest, c_size_t())
        return Events(*arrays, cross_section)
