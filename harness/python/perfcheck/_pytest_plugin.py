"""pytest's `benchmark` fixture. Only `read = "python"` loads this."""

from __future__ import annotations

import collections
import re
import statistics
import sys
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from typing import Any

import pytest

from . import _call_sites, _native
from ._measure import Result, Test, Work, count, leave_if_device_is_lost, take_case

_names: dict[str, str] = {}  # of the tests' cases, by their ids
_collection_errors: list[str] = []


def _parameters_of(item: Any) -> dict[str, object]:
    return dict(item.callspec.params) if hasattr(item, "callspec") else {}


def _with_values(item: pytest.Item) -> str:
    """Its id, with a value where pytest has only its place, as in `test_mm[shape0]`."""
    test, bracket, ids = item.nodeid.partition("[")
    for key, value in _parameters_of(item).items():
        if text := _call_sites.text_of(value):
            place = rf"(?<![^-]){re.escape(key)}\d+(?=[-\]])"
            ids = re.sub(place, text.replace("\\", r"\\"), ids, count=1)
    return test + bracket + ids


def _name_of(item: pytest.Item) -> str:
    return _names.get(item.nodeid, item.nodeid)


class _Statistics(dict[str, Any]):
    """In seconds, as `stats["mean"]` or as `stats.stats.mean`."""

    def __getattr__(self, key: str) -> Any:
        if key != "stats" and key not in self:
            raise AttributeError(key)
        return self.get(key, self)


def _statistics_of(result: Result) -> _Statistics:
    data = [each / 1e9 for each in result.samples_ns]
    mean = statistics.fmean(data)
    found = _Statistics(data=data, rounds=len(data), min=min(data), max=max(data), ops=1 / mean)
    found.update(mean=mean, median=statistics.median(data), stddev=statistics.pstdev(data))
    low, _, high = statistics.quantiles(data * 2, n=4)  # it needs two values
    found.update(q1=low, q3=high, iqr=high - low, total=sum(data), iterations=1)
    return found


class Benchmark:
    """What a test may use of pytest-benchmark's fixture."""

    enabled, disabled = True, False

    def __init__(self, item: pytest.Item) -> None:
        self.name, self.fullname = item.name, item.nodeid
        self.params = _parameters_of(item) or None
        self.group: str | None = None
        self.extra_info: dict[str, Any] = {}
        self.stats: _Statistics | None = None
        self._case = _name_of(item)

    def __call__(self, target: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        return self._measure(Work(lambda: target(*args, **kwargs)))

    def pedantic(
        self,
        target: Callable[..., Any],
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
        setup: Callable[[], Any] | None = None,
        teardown: Callable[..., Any] | None = None,
        rounds: int = 1,
        warmup_rounds: int = 0,
        iterations: int = 1,
    ) -> Any:
        """The library chooses how often to call."""
        given = (args, kwargs or {})
        used: list[tuple[Sequence[Any], Mapping[str, Any]]] = []

        def tear_down() -> None:
            for own_args, own_kwargs in used if teardown else ():
                teardown(*own_args, **own_kwargs)  # type: ignore[misc]
            used.clear()

        def set_up() -> None:
            nonlocal given
            tear_down()
            given = (setup and setup()) or given
            used.append(given)

        reset = set_up if setup or teardown else None
        returned = self._measure(Work(lambda: target(*given[0], **given[1]), reset=reset))
        tear_down()
        return returned

    def _measure(self, work: Work) -> Any:
        if self.stats is not None:
            raise RuntimeError("a test can use the `benchmark` fixture only once")
        work.parameters = _call_sites.digest((), [_call_sites.content_of(self.params or {})])
        self.stats = _statistics_of(take_case(self._case, work))
        return work.returned


@pytest.fixture
def benchmark(request: pytest.FixtureRequest) -> Iterator[Benchmark]:
    fixture = Benchmark(request.node)
    yield fixture
    count(_name_of(request.node), fixture.extra_info)


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "benchmark: settings that perfcheck has no use for")
    config.option.maxfail = 0  # a failure is its own case's
    if hasattr(config.option, "dist"):  # xdist's workers would share the card
        config.option.dist, config.option.tx = "no", []
    # pytest-benchmark would take every test for one that is no benchmark.
    config.option.perfcheck_only = getattr(config.option, "benchmark_only", False)
    config.option.benchmark_only = config.option.benchmark_skip = False


def _has_fixture(item: pytest.Item) -> bool:
    return "benchmark" in getattr(item, "fixturenames", ())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    named = {item.nodeid: _with_values(item) for item in items}
    bearers = collections.Counter(named.values())
    _names.update({test: name for test, name in named.items() if bearers[name] == 1})
    if config.option.perfcheck_only:
        items[:] = filter(_has_fixture, items)
    _native.is_under_runner()  # waits for the turn, before any test's timeout starts


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.failed:
        _collection_errors.append(f"{report.nodeid}: {report.longreprtext.splitlines()[-1]}")


def _first_line(report: pytest.TestReport) -> str:
    if isinstance(report.longrepr, tuple):  # of a skip: its file, line and reason
        return report.longrepr[2]
    crash = getattr(report.longrepr, "reprcrash", None)
    return (getattr(crash, "message", None) or str(report.longrepr)).strip().split("\n")[0][:500]


class _RunningTest(Test):
    status, message = "ok", ""


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, Any, None]:
    name = _name_of(item)
    if not _native.begin(name):
        item.add_marker(pytest.mark.skip("it has ended a process of this run"))
        yield
        return
    test = Test.current = _RunningTest()
    outcome = yield
    Test.current = None
    if outcome.excinfo:  # pytest is leaving, and the test stays unfinished
        return
    if test.status == "failed":
        leave_if_device_is_lost(test.message)
    # A test that fails before it measures is told under its own name.
    if not test.cases and (_has_fixture(item) or test.status == "failed"):
        test.cases[name] = ("ok", "")
    for case, (status, message) in test.cases.items():
        is_tests_doing = status == "ok" or test.status == "skipped"
        _native.end(case, *((test.status, test.message) if is_tests_doing else (status, message)))
    if name not in test.cases:
        _native.end(name)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    # pytest-benchmark refuses a fixture of this name that is not its own.
    arguments = getattr(item, "funcargs", None) or {}
    is_ours = isinstance(arguments.get("benchmark"), Benchmark)
    hidden = {"benchmark": arguments.pop("benchmark")} if is_ours else {}
    report = (yield).get_result()
    arguments.update(hidden)
    test = Test.current
    if isinstance(test, _RunningTest) and not report.passed and test.status != "failed":
        test.status, test.message = report.outcome, _first_line(report)


def pytest_sessionfinish(session: pytest.Session, exitstatus: int) -> None:
    # Each failed test is a failed case already. Any other status fails the command.
    if exitstatus == pytest.ExitCode.TESTS_FAILED and not _collection_errors:
        session.exitstatus = pytest.ExitCode.OK


def pytest_unconfigure() -> None:
    for error in _collection_errors[:3]:  # the runner quotes the last lines
        print(f"cannot collect {error}", file=sys.stderr)
