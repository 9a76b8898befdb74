"""quiver.h and generator.h, for ctypes. It releases the GIL during every call."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from ctypes import (
    CDLL,
    CFUNCTYPE,
    POINTER,
    Structure,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_size_t,
    c_uint64,
    c_void_p,
    sizeof,
)
from functools import partial
from importlib.resources import files
from operator import index
from typing import SupportsIndex, TypeVar, Union

FilePath = Union[str, "os.PathLike[str]"]
Self = TypeVar("Self", bound="Reopened")

BAD_RESULT = 6
EXCEPTIONS = {1: ValueError, 3: MemoryError, 4: OSError, BAD_RESULT: FloatingPointError}

Progress = CFUNCTYPE(c_int, c_void_p, c_char_p, c_double)
Notice = CFUNCTYPE(None, c_void_p, c_char_p)


def fields(*groups: tuple[type, str]) -> list[tuple[str, type]]:
    return [(name, kind) for kind, names in groups for name in names.split()]


class Error(Structure):
    _fields_ = [("message", c_char * 1024)]

    def __str__(self) -> str:
        return os.fsdecode(self.message)


class Sized(Structure):
    """A struct that starts with its size, so later fields may be left out."""

    def __init__(self, **values: object) -> None:
        super().__init__(size=sizeof(self), **values)


class Parameters(Sized):
    _fields_ = fields(
        (c_size_t, "size"),
        (c_double, "top_mass top_width bottom_mass z_mass z_width w_width inverse_alpha"),
        (c_double, "fermi_constant alpha_s tau_mass higgs_mass higgs_width"),
        (c_double, "bottom_yukawa top_yukawa tau_yukawa ckm_lambda ckm_a ckm_rho ckm_eta"),
    )


class EngineOptions(Sized):
    _fields_ = fields(
        (c_size_t, "size"),
        (c_char_p, "backend isa"),
        (c_int, "threads device"),
        (c_char_p, "precision"),
    )


class Details(Sized):
    _fields_ = fields((c_size_t, "size"), (c_void_p, "helicity_values flow_weights"))


class Callbacks(Sized):
    _fields_ = fields(
        (c_size_t, "size"), (c_void_p, "context"), (Progress, "progress"), (Notice, "notice")
    )


class Run(Sized):
    _fields_ = fields(
        (c_size_t, "size"),
        (c_uint64, "seed events"),
        (c_double, "accuracy"),
        (c_int, "weighted resume"),
        (c_char_p, "checkpoint command"),
    )


class ProcessResult(Structure):
    _fields_ = fields((c_char_p, "spelling"), (c_int, "number"), (c_double, "cross_section error"))


class Results(Sized):
    _fields_ = fields(
        (c_size_t, "size"),
        (c_char_p, "physics backend"),
        (c_int, "particles"),
        (c_double, "cross_section error"),
        (c_uint64, "trials passing_trials"),
        (c_double, "efficiency excess phase_space_seconds density_seconds matrix_element_seconds"),
        (c_char_p, "subprocesses"),
        (POINTER(ProcessResult), "processes"),
        (c_size_t, "process_count"),
    )


class Events(Sized):
    _fields_ = fields(
        (c_size_t, "size"),
        (c_void_p, "momenta pdg_codes helicities tags weights scales alpha_s process_numbers"),
    )


ERROR, HANDLE = POINTER(Error), c_void_p
# Each function's result, and then its arguments.
SIGNATURES: dict[str, tuple[type | None, ...]] = {
    "qv_version": (c_char_p,),
    "qv_init_parameters": (None, POINTER(Parameters), c_size_t),
    "qv_use_model": (c_int, c_char_p, POINTER(Parameters), ERROR),
    "qv_read_card": (c_int, c_char_p, c_char_p, POINTER(Parameters), ERROR),
    "qv_open": (c_int, c_char_p, POINTER(Parameters), POINTER(EngineOptions), c_void_p, ERROR),
    "qv_close": (None, HANDLE),
    "qv_particle_count": (c_int, HANDLE),
    "qv_helicity_count": (c_int, HANDLE),
    "qv_flow_count": (c_int, HANDLE),
    "qv_get_particles": (None, HANDLE, c_void_p),
    "qv_get_helicity": (c_int, HANDLE, c_int, c_void_p, ERROR),
    "qv_get_flow": (c_int, HANDLE, c_int, c_void_p, ERROR),
    "qv_evaluate": (c_int, HANDLE, c_size_t, *[c_void_p] * 4),
    "qv_evaluate_details": (c_int, HANDLE, c_size_t, *[c_void_p] * 3, POINTER(Details), ERROR),
    "qv_new_job": (HANDLE,),
    "qv_free_job": (None, HANDLE),
    "qv_set_job": (c_int, HANDLE, c_char_p, c_char_p, ERROR),
    "qv_read_job_card": (c_int, HANDLE, c_char_p, ERROR),
    "qv_get_card_run": (c_int, HANDLE, POINTER(Run), ERROR),
    "qv_open_generator": (c_int, HANDLE, POINTER(Callbacks), c_void_p, ERROR),
    "qv_close_generator": (None, HANDLE),
    "qv_adapt": (c_int, HANDLE, ERROR),
    "qv_save_grid": (c_int, HANDLE, c_char_p, ERROR),
    "qv_load_grid": (c_int, HANDLE, c_char_p, ERROR),
    "qv_start_run": (c_int, HANDLE, POINTER(Run), ERROR),
    "qv_get_results": (c_int, HANDLE, POINTER(Results), ERROR),
    "qv_next_events": (c_int, HANDLE, c_size_t, POINTER(Events), POINTER(c_size_t), ERROR),
    "qv_write_events": (c_int, HANDLE, c_char_p, ERROR),
}

path = files("quiver") / "libquiver.so"
if not path.is_file():
    raise ImportError(f"there is no {path}: 'pip install' Quiver, and leave its folder python/")
# LHAPDF may need a newer C++ library than the one that NumPy would load, and the first one counts.
with suppress(OSError):
    CDLL(str(files("quiver") / "quiver-lhapdf.so"))
library = CDLL(str(path))
for name, (result, *arguments) in SIGNATURES.items():
    function = getattr(library, name)
    function.restype, function.argtypes = result, arguments


class Reopened:
    """A copy, or a pickle for another process, opens anew with the same arguments."""

    _arguments: tuple[tuple[object, ...], dict[str, object]]

    def __new__(cls: type[Self], *arguments: object, **options: object) -> Self:
        self = super().__new__(cls)
        self._arguments = (
            arguments,
            {
                name: dict(value) if isinstance(value, Mapping) else value
                for name, value in options.items()
            },
        )
        return self

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return partial(type(self), **self._arguments[1]), self._arguments[0]


def exception(status: int, message: str) -> Exception:
    return EXCEPTIONS.get(status, RuntimeError)(message)


def call(name: str, *arguments: object) -> str:
    """Calls a function that ends in a qv_error. Raises its failure, or returns its warning."""
    error = Error()
    status = getattr(library, name)(*arguments, error)
    if status:
        raise exception(status, str(error))
    return str(error)


def encode(text: FilePath) -> bytes:
    if b"\0" in os.fsencode(text):
        raise ValueError(f"{text!r} has a null character")
    return os.fsencode(text)


def whole(name: str, value: SupportsIndex | float, least: int, bits: int) -> int:
    """A number for a field of so many bits, which ctypes would cut short silently. 1e4 is whole."""
    number = int(value) if isinstance(value, float) and value.is_integer() else value
    if isinstance(number, float) or not least <= index(number) < 2**bits:
        raise ValueError(f"{name}: {value!r} is not a whole number from {least} to below 2^{bits}")
    return index(number)


def backend_for(backend: str | None, threads: int | None) -> str | None:
    """Asking for threads is asking for the backend that has them."""
    return "openmp" if backend is None and threads not in (None, 1) else backend
