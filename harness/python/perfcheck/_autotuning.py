"""An autotuner's choice without its luck.

Its candidates are timed as cases are, which is far steadier than its own clock. Of those that tie,
the first wins, so that every process of every night makes the same choice.
"""

from __future__ import annotations

import functools
import os
from types import FrameType

from . import _call_sites, _native
from ._measure import Work, is_within_a_case

# Under the default threshold, so that the tie between two candidates can turn no case red.
_TIE = 0.01
_best_ms: dict[str, float] = {}  # by what is being tuned


def _is_of_a_tuner(frame: FrameType) -> bool:
    module = _call_sites.module_of(frame)
    parts = module.split(".")
    if module.startswith("torch._inductor."):  # but for its timers, which a program may call too
        return parts[-1] not in ("benchmarking", "runtime_utils", "utils")
    is_a_librarys = parts[0] == "triton" or "-packages/" in frame.f_code.co_filename
    return is_a_librarys and "autotuner" in parts


def is_calling() -> bool:
    return is_within_a_case() or any(map(_is_of_a_tuner, _call_sites.frames()))


def _question_and_candidate() -> tuple[str, str] | None:
    """Of Triton's own autotuner."""
    for frame in _call_sites.frames():
        if frame.f_code.co_name == "_bench" and _is_of_a_tuner(frame):
            own = frame.f_locals
            if not {"self", "args", "meta", "config"} <= set(own):
                return None
            values = dict(enumerate(own["args"])) | own["meta"]
            words = _call_sites.named_values({str(key): each for key, each in values.items()})
            kernel = _call_sites.label_of(getattr(own["self"], "base_fn", own["self"].fn))
            candidate = " ".join(str(own["config"]).split())
            return f"{kernel} {_call_sites.digest(values.values(), words)}", candidate
    return None


@functools.cache
def _earlier_times_ms() -> dict[str, float]:
    """The least that the run's other processes measured, for one that a tracer would mislead."""
    file = _native.setting("PERFCHECK_TUNING")
    least: dict[str, float] = {}
    if _native.setting("PERFCHECK_REUSES_TUNING") and os.path.exists(file):
        with open(file, encoding="utf-8") as lines:
            for time, _, key in (line.rstrip("\n").partition(" ") for line in lines):
                least[key] = min(float(time), least.get(key, float(time)))
    return least


def _measured_ms(work: Work) -> float:
    work.precision, work.time_budget = _TIE / 4, 0.01
    return work.time(None).time_ns / 1e6


def time_ms(work: Work) -> float:
    asked = _question_and_candidate()
    if asked is None:
        return _measured_ms(work)
    question, key = asked[0], " ".join(asked)
    time = _earlier_times_ms().get(key)
    if time is None:
        time = _measured_ms(work)
        if file := _native.setting("PERFCHECK_TUNING"):
            with open(file, "a", encoding="utf-8") as lines:
                lines.write(f"{time!r} {key}\n")
    best = _best_ms.get(question)
    if best is not None and time > best * (1 - _TIE):
        return max(time, best * (1 + _TIE))
    _best_ms[question] = time
    return time
