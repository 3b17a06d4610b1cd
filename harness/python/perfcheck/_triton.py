"""`triton.testing`'s timers, as cases or as an autotuner's clock."""

from __future__ import annotations

import collections
import functools
import inspect
import math
import statistics
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

from . import _autotuning, _call_sites
from ._measure import Work, take_case, take_case_by_itself

# Enough to hide the graph's launch, and few enough for kernels of some milliseconds.
_CALLS_IN_A_GRAPH = 20
_times_named: collections.Counter[str] = collections.Counter()


def _point_of_report() -> tuple[str, list[str]] | None:
    """PLOT/LINE/X within a `perf_report`, and its fixed arguments."""
    for frame in _call_sites.frames():
        if frame.f_code.co_name != "_run" or _call_sites.module_of(frame) != "triton.testing":
            continue
        own = frame.f_locals
        bench, mark = own["bench"], own["self"]
        plots = mark.benchmarks if isinstance(mark.benchmarks, (list, tuple)) else []
        telling = {
            key: value
            for key, value in bench.args.items()
            if any(
                _call_sites.text_of(each.args.get(key)) != _call_sites.text_of(value)
                for each in plots
                if each.plot_name == bench.plot_name
            )
        }
        place = [value is own["y"] for value in bench.line_vals].index(True)
        line = _call_sites.text_of(own["y"]) or bench.line_names[place]
        plot = bench.plot_name or _call_sites.label_of(mark.fn)
        values = _call_sites.named_values(telling | own["x_args"])
        return "/".join([str(plot), str(line), *values]), [_call_sites.content_of(bench.args)]
    return None


def _name_and_parameters(call: object) -> tuple[str, str]:
    name, fixed = _point_of_report() or (_call_sites.name_from_code(call), [])
    name = "".join(each if each.isprintable() else " " for each in name)
    _times_named[name] += 1
    if _times_named[name] > 1:
        name += f"#{_times_named[name]}"
    return name, _call_sites.digest(_call_sites.values_used_by(call), fixed)


def _quantile(ordered: Sequence[float], share: float) -> float:
    if not 0 <= share <= 1:
        raise ValueError(f"a quantile is from 0 to 1, not {share}")
    below, beyond = divmod(share * (len(ordered) - 1), 1)
    pair = ordered[int(below) : int(below) + 2]
    return pair[0] + beyond * (pair[-1] - pair[0])


def _as_asked(times_ms: list[float], asked: dict[str, Any]) -> Any:
    ordered = sorted(times_ms)
    if asked.get("percentiles"):  # as Triton 2.0 calls them
        return tuple(_quantile(ordered, share) for share in asked["percentiles"])
    if asked.get("quantiles") is not None:
        found = [_quantile(ordered, share) for share in asked["quantiles"]]
        return found[0] if len(found) == 1 else found
    modes: dict[str, Callable[[list[float]], Any]] = {
        "min": min,
        "max": max,
        "mean": statistics.fmean,
        "median": statistics.median,
        "all": list,
    }
    return modes[asked.get("return_mode", "mean")](times_ms)


def _without_gradients(call: Callable[[], object], tensors: Sequence[Any]) -> Callable[[], object]:
    def afresh() -> object:
        for tensor in tensors:
            tensor.grad = None
        return call()

    return afresh


def _in_place_of(original: Callable[..., Any], batch: int) -> Callable[..., Any]:
    signature = inspect.signature(original)

    @functools.wraps(original)
    def timer(*arguments: Any, **keywords: Any) -> Any:
        bound = signature.bind(*arguments, **keywords)
        bound.apply_defaults()
        asked = bound.arguments
        call, tensors = asked["fn"], asked.get("grad_to_none")
        work = Work(
            call if tensors is None else _without_gradients(call, list(tensors)), batch=batch
        )
        work.needs_no_batch = True
        if _autotuning.is_calling():
            return _as_asked([_autotuning.time_ms(work)], asked)
        name, work.parameters = _name_and_parameters(call)
        # Scripts catch what a size or a card cannot do.
        expects_exception = _call_sites.is_in_try()
        result = (
            take_case(name, work, True) if expects_exception else take_case_by_itself(name, work)
        )
        return _as_asked([each / 1e6 for each in result.samples_ns] or [math.nan], asked)

    return timer


def _hash_triton_early() -> None:
    """Its first launch would take half a second for this, in a turn for which the others wait."""
    for home in ("triton.runtime.cache", "triton.compiler.compiler"):
        if digest := getattr(sys.modules.get(home), "triton_key", None):
            digest()


def replace_timers(testing: ModuleType) -> None:
    _hash_triton_early()
    for name, batch in (("do_bench", 0), ("do_bench_cudagraph", _CALLS_IN_A_GRAPH)):
        if hasattr(testing, name):
            setattr(testing, name, _in_place_of(getattr(testing, name), batch))
