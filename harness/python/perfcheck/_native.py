"""The timing library's C interface, as native/interface.hpp declares it."""

from __future__ import annotations

import ctypes
import functools
from pathlib import Path

Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)
RAISED, WENT_WELL, WRONG_RESULT = range(3)


class MeasurementError(RuntimeError):
    """A case has no time that can be trusted."""


class Case(ctypes.Structure):
    _fields_ = [
        ("name", ctypes.c_char_p),
        ("parameters", ctypes.c_char_p),
        ("first_calls", Callback),
        ("callable", Callback),
        ("reset", Callback),
        ("check", Callback),
        ("stream", ctypes.c_void_p),
        ("has_stream", ctypes.c_int),
        ("warm_cache", ctypes.c_int),
        ("sustained", ctypes.c_int),
        ("transfer", ctypes.c_int),
        ("count_host_activity", ctypes.c_int),
        ("batch", ctypes.c_int),
        ("bytes", ctypes.c_double),
        ("operations", ctypes.c_double),
        ("precision", ctypes.c_double),
        ("budget_seconds", ctypes.c_double),
    ]


class Times(ctypes.Structure):
    _fields_ = [
        ("time_ns", ctypes.c_double),
        ("standard_error_ns", ctypes.c_double),
        ("host_ns", ctypes.c_double),
        ("samples_ns", ctypes.POINTER(ctypes.c_float)),
        ("samples", ctypes.c_size_t),
        ("kind", ctypes.c_char_p),
        ("advice", ctypes.c_char_p),
        ("has_raised", ctypes.c_int),
    ]


@functools.cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(str(Path(__file__).with_name("libperfcheck_python.so")))
    for name in ("setting", "begin", "measure", "count", "end"):
        getattr(library, f"perfcheck_{name}").restype = ctypes.c_char_p
    return library


def encoded(text: str) -> bytes:
    return text.replace("\0", "\\0").encode(errors="backslashreplace")


def _check(failure: bytes | None) -> None:
    if failure is not None:
        raise MeasurementError(failure.decode(errors="replace"))


def setting(name: str) -> bytes:
    return _library().perfcheck_setting(name.encode()) or b""


def is_under_runner() -> bool:
    return bool(setting("PERFCHECK_RECORDS"))


def begin(name: str) -> bool:
    """False if this case or test has ended a process before, and must not run."""
    is_avoided = ctypes.c_int()
    _check(_library().perfcheck_begin(encoded(name), ctypes.byref(is_avoided)))
    return not is_avoided.value


def measure(case: Case, raised: list[BaseException]) -> Times:
    """`raised` is where the callbacks leave their last exception."""
    times = Times()
    failure = _library().perfcheck_measure(ctypes.byref(case), ctypes.byref(times))
    if times.has_raised and raised:
        raise raised.pop()
    _check(failure)
    return times


def count(name: str, counter: str, value: float) -> None:
    _check(_library().perfcheck_count(encoded(name), encoded(counter), ctypes.c_double(value)))


def end(name: str, status: str = "ok", message: str = "") -> None:
    _check(_library().perfcheck_end(encoded(name), status.encode(), encoded(message)))


def has_lost_device() -> bool:
    return bool(_library().perfcheck_has_lost_device())
