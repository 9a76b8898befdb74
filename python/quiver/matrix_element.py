"""|M|^2 of the caller's events."""

from __future__ import annotations

import threading
import time
import warnings
import weakref
from collections.abc import Mapping
from ctypes import byref, c_char, c_size_t, c_void_p, sizeof
from functools import cached_property
from typing import Any, Callable, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _library as c
from ._progress import Choice, Meter

Reals = NDArray[np.float64]

DOUBLE = np.dtype(np.float64)
# A long call goes in parts of about this many seconds, so that Ctrl-C can come between them.
PART_SECONDS = 0.1

# For short calls: the function without its checks of types, and a quick pointer to an array.
evaluate = c.library["qv_evaluate"]
memory_of: Callable[[Any], Any] = (c_char * 0).from_buffer


class NotFiniteError(FloatingPointError):
    """Some values are not finite. `values` has them all, and the finite ones are right."""

    values: Reals


class Details(NamedTuple):
    values: Reals
    """By event."""
    helicity_values: Reals
    """By event and row of `MatrixElement.helicities`. They add up to the event's value."""
    flow_weights: Reals
    """By event and row of `MatrixElement.flows`: MadGraph's JAMP2, summed over helicities."""


def reals(name: str, values: ArrayLike) -> Reals:
    array = np.asarray(values)
    if array.dtype.kind not in "iufO":
        raise TypeError(f"{name} must be real numbers, not {array.dtype}")
    return np.asarray(array, DOUBLE, order="C")


def find_parameters(
    process: str, model: str, card: c.FilePath | None, changes: Mapping[str, float]
) -> c.Parameters:
    """The model's rules hold before the card, which needs the process, and after it."""
    parameters = c.Parameters()
    c.library.qv_init_parameters(parameters, sizeof(parameters))
    c.call("qv_use_model", c.encode(model), parameters)
    if card is not None:
        if warning := c.call("qv_read_card", c.encode(card), c.encode(process), parameters):
            warnings.warn(warning, stacklevel=3)
        c.call("qv_use_model", c.encode(model), parameters)
    names = [field[0] for field in parameters._fields_[1:]]
    for name, value in changes.items():
        if name not in names:
            raise ValueError(f"there is no parameter {name!r}. They are {', '.join(names)}")
        setattr(parameters, name, float(value))
    return parameters


class MatrixElement(c.Reopened):
    """MadGraph's SMATRIX of one process: summed over helicities and colours, averaged over the
    initial ones, and with the factor for identical particles.

    `process` is a name such as "gg_ttgg", or MadGraph's spelling. The parameters are those of
    `model`, then of `param_card`, and then `parameters`, such as {"top_mass": 172.5}. By default
    the work is done on the calling thread. `threads` asks for more, backend="openmp" for all
    cores, and backend="cuda" for the GPU `device`. `precision` is "double" or "float".

    Calls from several threads wait for each other, so give each thread an object of its own.
    """

    pdg: NDArray[np.intc]
    """The PDG code of each particle, in the order of the momenta."""

    def __init__(
        self,
        process: str,
        *,
        model: str = "sm",
        param_card: c.FilePath | None = None,
        parameters: Mapping[str, float] | None = None,
        backend: str | None = None,
        threads: int | None = None,
        device: int = 0,
        isa: str | None = None,
        precision: str = "double",
        progress: Choice = True,
    ) -> None:
        self.process, self._progress = process, progress
        chosen = find_parameters(process, model, param_card, parameters or {})
        backend = c.backend_for(backend, threads)
        options = c.EngineOptions(
            backend=None if backend is None else c.encode(backend),
            isa=None if isa is None else c.encode(isa),
            threads=0 if threads is None else c.whole("threads", threads, 1, 31),
            device=c.whole("device", device, 0, 31),
            precision=c.encode(precision),
        )
        self._engine = c_void_p()
        c.call("qv_open", c.encode(process), chosen, options, byref(self._engine))
        weakref.finalize(self, c.library.qv_close, self._engine).atexit = False
        self._lock = threading.Lock()
        self._shape = (c.library.qv_particle_count(self._engine), 4)
        self._parts = [64, 64]  # the events of a part, without and with details
        self.pdg = np.empty(self._shape[0], np.intc)
        c.library.qv_get_particles(self._engine, self.pdg.ctypes.data)

    def __repr__(self) -> str:
        return f"MatrixElement({self.process!r})"

    def __call__(self, momenta: ArrayLike, alpha_s: ArrayLike | None = None) -> Reals:
        """Gives a value for each event of `momenta`, whose shape is (events, particles, 4).

        Momenta are E, px, py, pz in GeV, and the incoming two come first. `alpha_s` is a number,
        or one for each event. A single event of the shape (particles, 4) gives the shape ().
        """
        # A short call with an array that needs no conversion costs a microsecond or two this way.
        if type(momenta) is np.ndarray and alpha_s is None and momenta.dtype is DOUBLE:
            shape = momenta.shape
            if shape[1:] == self._shape and shape[0] <= self._parts[0] and momenta.flags.carray:
                values = np.empty(shape[0])
                given, found = memory_of(momenta), memory_of(values)
                with self._lock:
                    if not evaluate(self._engine, c_size_t(shape[0]), given, None, found, None):
                        return values
        return self._evaluate(momenta, alpha_s, ())[0]

    def details(self, momenta: ArrayLike, alpha_s: ArrayLike | None = None) -> Details:
        """As a call, but also gives each helicity's value and each colour flow's weight."""
        widths = [c.library.qv_helicity_count(self._engine), c.library.qv_flow_count(self._engine)]
        return Details(*self._evaluate(momenta, alpha_s, tuple(widths)))

    @cached_property
    def helicities(self) -> NDArray[np.intc]:
        """MadGraph's table, by row and particle."""
        return self._table("helicity", ())

    @cached_property
    def flows(self) -> NDArray[np.intc]:
        """The Les Houches tags, by colour flow, particle, and colour or anticolour."""
        return self._table("flow", (2,))

    def _table(self, kind: str, tail: tuple[int, ...]) -> NDArray[np.intc]:
        count = getattr(c.library, f"qv_{kind}_count")(self._engine)
        table = np.empty((count, self._shape[0], *tail), np.intc)
        for number, row in enumerate(table, 1):
            c.call(f"qv_get_{kind}", self._engine, number, row.ctypes.data)
        return table

    def _evaluate(
        self, momenta: ArrayLike, alpha_s: ArrayLike | None, widths: tuple[int, ...]
    ) -> list[Reals]:
        events = reals("momenta", momenta)
        if events.shape[-2:] != self._shape:
            raise ValueError(
                f"momenta have the shape {events.shape}, but {self.process} needs (events, "
                f"{self._shape[0]}, 4): E, px, py, pz of each particle, with the incoming two"
            )
        shape, events = events.shape[:-2], events.reshape(-1, *self._shape)
        couplings = None
        if alpha_s is not None:
            couplings = reals("alpha_s", alpha_s)
            if couplings.shape not in ((), shape):
                raise ValueError(f"alpha_s has the shape {couplings.shape}, not {shape} or ()")
            couplings = couplings.reshape(-1) if couplings.ndim else np.full(len(events), couplings)
        results = [np.empty(len(events)), *(np.empty((len(events), width)) for width in widths)]
        with self._lock:
            failure = self._fill(events, couplings, results)
        results = [result.reshape(shape + result.shape[1:]) for result in results]
        if failure:
            failure.values = results[0]
            raise failure
        return results

    def _fill(
        self, events: Reals, couplings: Reals | None, results: list[Reals]
    ) -> NotFiniteError | None:
        error, first, failure, kind = c.Error(), 0, None, len(results) > 1
        with Meter(self._progress) as meter:
            while first < len(events):
                count, start = min(self._parts[kind], len(events) - first), time.perf_counter()
                inputs = [None if a is None else a[first:].ctypes.data for a in (events, couplings)]
                values, *more = (result[first:].ctypes.data for result in results)
                details = c.Details(**dict(zip(("helicity_values", "flow_weights"), more)))
                status = c.library.qv_evaluate_details(
                    self._engine, count, *inputs, values, details, error
                )
                if status:
                    part = f"among events {first + 1} to {first + count}, counted anew: "
                    message = part * (count < len(events)) + str(error)
                    if status != c.BAD_RESULT:
                        raise c.exception(status, message)
                    failure = failure or NotFiniteError(message)
                if count == self._parts[kind] and time.perf_counter() - start < PART_SECONDS / 2:
                    self._parts[kind] *= 4
                first += count
                meter.show("evaluating", first / len(events))
        return failure
