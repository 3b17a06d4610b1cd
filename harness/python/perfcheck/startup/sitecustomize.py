"""`read = "python"` puts this folder first on PYTHONPATH, so each interpreter runs this file.

It gives the program the package that came with the runner, and has pytest and Triton use it.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any

_FOLDER = os.path.dirname(os.path.abspath(__file__))
_PLUGIN = "perfcheck._pytest_plugin"


class _TimerReplacingLoader(importlib.machinery.SourceFileLoader):
    """Before anything can import the timers by name."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        importlib.import_module("perfcheck._triton").replace_timers(module)


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> Any:
        if name == "perfcheck":
            file = os.path.join(os.path.dirname(_FOLDER), "__init__.py")
            return importlib.util.spec_from_file_location(name, file)
        if name != "triton.testing":
            return None
        others = (each for each in sys.meta_path if each is not self)
        spec = next(filter(None, (each.find_spec(name, path) for each in others)), None)
        if spec and spec.origin:
            spec.loader = _TimerReplacingLoader(name, spec.origin)
        return spec


def _run_hidden_namesake() -> None:
    others = [each for each in sys.path if os.path.abspath(each) != _FOLDER]
    spec = importlib.machinery.PathFinder.find_spec(__name__, others)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


sys.meta_path.insert(0, _Finder())
if _PLUGIN not in (_plugins := os.environ.get("PYTEST_PLUGINS", "")):
    os.environ["PYTEST_PLUGINS"] = f"{_plugins},{_PLUGIN}".lstrip(",")
os.environ.setdefault("MPLBACKEND", "Agg")  # a plot's window would wait for ever
# Inductor then tunes with `do_bench`, in place of a timer of its own.
os.environ.setdefault("TORCHINDUCTOR_USE_EXPERIMENTAL_BENCHMARKER", "0")
_run_hidden_namesake()
