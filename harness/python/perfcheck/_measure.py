"""One case, from its callable to its record."""

from __future__ import annotations

import contextlib
import inspect
import math
import numbers
import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from . import _frameworks, _native

_DEFAULT_BATCH = 100
_one_at_a_time = threading.RLock()
_cases_underway = 0


def _scaled(value: float, units: tuple[str, ...]) -> str:
    step = min(max(int(math.log10(value) // 3), 0), len(units) - 1) if value > 0 else 0
    return f"{value / 1000**step:.4g} {units[step]}"


@dataclass(frozen=True, repr=False)
class Result:
    """What one process measured. Under `perfcheck run`, a case that failed has NaN for its time."""

    name: str
    time_ns: float = math.nan  # the mean of the middle half of the samples
    standard_error_ns: float = math.nan
    host_ns: float | None = None  # for which a call keeps the host
    kind: str = ""  # device, transfer or host
    samples_ns: tuple[float, ...] = ()
    bytes: float = 0
    operations: float = 0
    counters: Mapping[str, float] = field(default_factory=dict)
    message: str = ""  # advice, or why it failed

    def __repr__(self) -> str:
        if not self.samples_ns:
            return f"{self.name}: {self.message}"
        times = ("ns", "µs", "ms", "s")
        error = self.standard_error_ns / self.time_ns if self.time_ns else 0
        parts = [f"{_scaled(self.time_ns, times)} ± {error:.2%}"]
        if self.kind != "device":
            parts[0] += " on the host" if self.kind == "host" else " as a transfer"
        for amount, unit in ((self.bytes, "B/s"), (self.operations, "op/s")):
            if amount:
                units = tuple(prefix + unit for prefix in ("", "k", "M", "G", "T"))
                parts.append(_scaled(1e9 * amount / self.time_ns, units))
        if self.host_ns:
            parts.append(f"host {_scaled(self.host_ns, times)}")
        parts.append(f"{len(self.samples_ns)} samples")
        return f"{self.name}: {', '.join(parts)}" + (f" ({self.message})" if self.message else "")


@dataclass
class Work:
    """A callable with its settings, which `measure` describes."""

    call: Callable[[], Any]
    reset: Callable[[], object] | None = None
    check: Callable[[], object] | None = None
    stream: int | None = None
    warm_cache: bool = False
    sustained: bool = False
    transfer: bool = False
    count_host_activity: bool = False
    batch: int = 0
    bytes: float = 0
    operations: float = 0
    precision: float = 0
    time_budget: float = 0
    counters: Mapping[str, float] = field(default_factory=dict)
    parameters: str = ""  # a digest of those that the name does not show
    needs_no_batch: bool = False  # the hold hides its launches too, if no graph can take it
    returned: Any = None  # by one of the calls

    def time(self, name: str | None) -> Result:
        """Raises what the callable raises. Without a name, nothing is recorded."""
        try:
            return self._time_as_set(name)
        except _native.MeasurementError:
            if not (self.batch and self.needs_no_batch):
                raise
        self.batch, self.warm_cache = 0, True
        return self._time_as_set(name)

    def _time_as_set(self, name: str | None) -> Result:
        global _cases_underway
        raised: list[BaseException] = []
        counters = dict(self.counters)

        # ctypes would swallow an exception.
        def callback(action: Callable[[int], int]) -> Any:
            def answer(stream: int | None) -> int:
                try:
                    return action(stream or 0)
                except BaseException as cause:
                    raised[:] = [cause]
                    return _native.RAISED

            return _native.Callback(answer)

        def first_calls(_: int) -> int:
            peak = self._first_calls(counts_memory=name is not None)
            counters.update({} if peak is None else {"peak_allocated_bytes": peak})
            return _native.WENT_WELL

        # No graph can capture stream 0, so a batch gets a stream from the library.
        has_stream = self.stream is not None or not self.batch
        case = _native.Case(
            name=None if name is None else _native.encoded(name),
            parameters=self.parameters.encode(),
            first_calls=callback(first_calls),
            callable=callback(self._queueing(self.call)),
            reset=callback(self._queueing(self.reset)) if self.reset else _native.Callback(0),
            check=callback(self._checking) if self.check else _native.Callback(0),
            stream=_frameworks.current_stream() if self.stream is None else self.stream,
            has_stream=has_stream,
            warm_cache=bool(self.warm_cache),
            sustained=bool(self.sustained),
            transfer=bool(self.transfer),
            count_host_activity=bool(self.count_host_activity),
            batch=self.batch,
            bytes=self.bytes,
            operations=self.operations,
            precision=self.precision,
            budget_seconds=self.time_budget,
        )
        with _one_at_a_time, self._on_given_stream():
            _cases_underway += 1
            try:
                times = _native.measure(case, raised)
            finally:
                _cases_underway -= 1
            return Result(
                name or "",
                times.time_ns,
                times.standard_error_ns,
                times.host_ns or None,
                times.kind.decode(),
                tuple(times.samples_ns[: times.samples]),
                self.bytes,
                self.operations,
                counters,
                times.advice.decode(),
            )

    def _on_given_stream(self) -> contextlib.AbstractContextManager[None]:
        if self.stream is None:
            return contextlib.nullcontext()
        return _frameworks.on_stream(self.stream)

    def _first_calls(self, counts_memory: bool) -> int | None:
        def call(keeps_result: bool = False) -> None:
            if self.reset:
                self.reset()
            returned = self.call()
            if (
                inspect.isawaitable(returned)
                or inspect.isgenerator(returned)
                or inspect.isasyncgen(returned)
            ):
                raise TypeError(
                    f"the callable returns a {type(returned).__name__}, whose work would not be "
                    "timed; run it, as with asyncio.run() or list()"
                )
            self.returned = returned if keeps_result else None

        if counts_memory:
            return _frameworks.allocated_by(call, lambda: call(keeps_result=True))
        call()
        return None

    def _queueing(self, call: Callable[[], object]) -> Callable[[int], int]:
        def as_it_is(_: int) -> int:
            call()
            return _native.WENT_WELL

        def on_librarys_stream(stream: int) -> int:
            with _frameworks.on_stream(stream):
                return as_it_is(stream)

        return on_librarys_stream if self.batch and self.stream is None else as_it_is

    def _checking(self, _: int) -> int:
        assert self.check
        answer = self.check()
        # A check may also assert, and return nothing.
        return _native.WENT_WELL if answer is None or answer else _native.WRONG_RESULT


def is_within_a_case() -> bool:
    return _cases_underway > 0


def described(cause: BaseException) -> str:
    text = " ".join(str(cause).split())[:500]
    if isinstance(cause, _native.MeasurementError):
        return text
    return f"{type(cause).__name__}: {text}" if text else type(cause).__name__


def leave_if_device_is_lost(why: str) -> None:
    """Every later case would fail too. The runner starts the program again, without this one."""
    if _native.has_lost_device():
        os.write(2, _native.encoded(f"\n{why}\n"))
        os._exit(1)


class Test:
    """The cases of a test end with it, as its assertions may yet fail them."""

    current: Test | None = None

    def __init__(self) -> None:
        self.cases: dict[str, tuple[str, str]] = {}  # each with its status and message


@contextlib.contextmanager
def _ending(name: str, expects_exception: bool) -> Iterator[None]:
    ending = ("ok", "")
    try:
        yield
    except BaseException as cause:
        ending = ("skipped" if expects_exception else "failed", described(cause))
        if _native.is_under_runner():
            leave_if_device_is_lost(ending[1])
        raise
    finally:
        if Test.current:
            Test.current.cases[name] = ending
        else:
            _native.end(name, *ending)


def count(name: str, counters: Mapping[str, object]) -> None:
    for counter, value in counters.items():
        if isinstance(value, numbers.Real):
            _native.count(name, str(counter), float(value))


def take_case(name: str, work: Work, expects_exception: bool = False) -> Result:
    """Measures and records a case, and raises what went wrong with it."""
    if Test.current and name in Test.current.cases:  # the runner refuses namesakes that it sees
        _native.end(name, *Test.current.cases.pop(name))
    if not _native.begin(name):
        return Result(name, message="it has ended a process of this run")
    with _ending(name, expects_exception):
        result = work.time(name)
        count(name, result.counters)
        return result


def take_case_by_itself(name: str, work: Work) -> Result:
    """Under the runner a failure is only recorded, so that the program comes to its other cases."""
    try:
        return take_case(name, work)
    except Exception as cause:
        if not _native.is_under_runner():
            raise
        print(f"{name} failed: {described(cause)}", file=sys.stderr)
        return Result(name, message=described(cause))


def measure(
    name: str,
    function: Callable[[], object],
    *,
    bytes: float = 0,
    operations: float = 0,
    check: Callable[[], object] | None = None,
    reset: Callable[[], object] | None = None,
    warm_cache: bool = False,
    batched: bool | int = False,
    sustained: bool = False,
    transfer: bool = False,
    count_host_activity: bool = False,
    counters: Mapping[str, float] | None = None,
    stream: object = None,
    precision: float | None = None,
    time_budget: float | None = None,
) -> Result:
    """Times `function`, which is called many times, with all that it queues on the GPU.

    bytes, operations: what one call moves and computes, for throughput.
    check: called after the last sample. False, or an exception, fails the case.
    reset: called before every sample, untimed, for work that destroys its input.
    warm_cache: leaves L2 as the last call left it. By default it is evicted.
    batched: a sample is one CUDA graph of this many calls, or of 100 for True.
    sustained: calls run back to back for some seconds, at steady power.
    transfer: the function copies to or from the host, which is noisier than a kernel.
    count_host_activity: adds the counters `enqueue_ns` and `polls`.
    counters: numbers to store with the time, which `[[counter]]` can gate.
    stream: anything with `__cuda_stream__`. By default, PyTorch's or CuPy's current one.
    precision, time_budget: a round ends at this standard error (0.002), or these seconds (0.1).
    """
    if not isinstance(name, str) or not callable(function):
        raise TypeError(
            "measure() takes a name and a callable, as in measure('add', lambda: x + y)"
        )
    if not name or not name.isprintable():
        raise ValueError(f"a case's name must be one line of printable text, not {name!r}")
    amounts = {"bytes": bytes, "operations": operations, "batched": batched}
    amounts |= {"precision": precision or 0, "time_budget": time_budget or 0}
    for key, amount in amounts.items():
        if not 0 <= amount < math.inf:
            raise ValueError(f"`{key}` must be a finite number that is not negative, not {amount}")
    given = {key: float(value) for key, value in (counters or {}).items()}
    work = Work(
        function,
        reset=reset,
        check=check,
        stream=None if stream is None else _frameworks.handle_of(stream),
        warm_cache=warm_cache,
        sustained=sustained,
        transfer=transfer,
        count_host_activity=count_host_activity,
        batch=_DEFAULT_BATCH if batched is True else int(batched),
        bytes=float(bytes),
        operations=float(operations),
        precision=precision or 0,
        time_budget=time_budget or 0,
        counters=given,
    )
    return take_case_by_itself(name, work)
