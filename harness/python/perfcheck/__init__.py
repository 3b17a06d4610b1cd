"""Times GPU and CPU code with perfcheck's library. See docs/guides/python.md."""

from ._measure import Result, measure
from ._native import MeasurementError

__all__ = ["MeasurementError", "Result", "measure"]
