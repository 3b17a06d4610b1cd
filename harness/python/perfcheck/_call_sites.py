"""Names for calls that have none, from the code that makes them."""

from __future__ import annotations

import argparse
import ast
import dataclasses
import enum
import functools
import hashlib
import linecache
import os
import sys
import sysconfig
import types
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

_LONGEST_VALUE = 40
_DEEPEST_CONTENT = 8
_NOT_THE_PROGRAM = {"perfcheck", "triton", "torch", "_pytest", "pluggy", "pytest"}
_Function = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def text_of(value: object) -> str | None:
    """None for a value that is too large to name, or may differ from process to process."""
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, (tuple, list)):
        parts = [text_of(each) for each in value[:_LONGEST_VALUE]]
        joint = "x" if all(part and part.isdigit() for part in parts) else ","
        text = None if None in parts else joint.join(filter(None, parts))
    elif value is None or isinstance(value, (int, float, str)):
        text = str(value)
    elif type(value).__name__.lower().endswith("dtype"):
        text = str(value).rpartition(".")[2]
    elif type(value).__module__ == "numpy" and getattr(value, "shape", None) == ():
        text = str(value)
    else:
        return None
    is_fit = text and len(text) <= _LONGEST_VALUE and text.isprintable() and "/" not in text
    return text if is_fit else None


def named_values(values: Mapping[str, object]) -> list[str]:
    return [f"{key}={text}" for key, value in values.items() if (text := text_of(value))]


def content_of(value: object, depth: int = 0) -> str:
    """All of a parameter that is the same in every process and checkout."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = {each.name: getattr(value, each.name, None) for each in dataclasses.fields(value)}
    elif isinstance(value, (types.SimpleNamespace, argparse.Namespace)):
        value = vars(value)
    if isinstance(value, (str, os.PathLike)):
        return os.path.basename(value) if os.path.isabs(value) else str(value)
    if depth < _DEEPEST_CONTENT and isinstance(value, (Mapping, list, tuple, set, frozenset)):
        items = value.items() if isinstance(value, Mapping) else value
        parts = [content_of(each, depth + 1) for each in items]
        return f"[{','.join(parts if isinstance(value, (list, tuple)) else sorted(parts))}]"
    return text_of(value) or (
        str(value) if isinstance(value, range) else "".join(_shapes_in(value))
    )


def _shapes_in(value: object) -> Iterator[str]:
    if isinstance(value, (tuple, list)):
        for each in value[:_LONGEST_VALUE]:
            yield from () if isinstance(each, (tuple, list)) else _shapes_in(each)
    elif hasattr(type(value), "shape") and hasattr(type(value), "dtype"):
        try:
            yield f"{tuple(value.shape)} {value.dtype}"  # type: ignore[attr-defined]
        except Exception:  # a nested tensor has none
            return


def digest(values: Iterable[object], words: Iterable[str] = ()) -> str:
    """Of the shapes and types of the arrays among `values`, and of `words`."""
    shapes = {shape for value in values for shape in _shapes_in(value)}
    text = "\n".join(sorted(shapes) + sorted(words))
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12] if text else ""


def values_used_by(call: Any) -> list[object]:
    if isinstance(call, functools.partial):
        return [*call.args, *call.keywords.values()]
    values: list[object] = list(getattr(call, "__defaults__", None) or ())
    for cell in getattr(call, "__closure__", None) or ():
        try:
            values.append(cell.cell_contents)
        except ValueError:  # its variable has no value yet
            continue
    names = call.__code__.co_names if hasattr(call, "__code__") else ()
    return values + [call.__globals__.get(name) for name in names]


def frames() -> Iterator[types.FrameType]:
    """From the innermost outwards."""
    frame: types.FrameType | None = sys._getframe(1)
    while frame:
        yield frame
        frame = frame.f_back


def module_of(frame: types.FrameType) -> str:
    spec = frame.f_globals.get("__spec__")  # `python -m` names a module __main__
    return str(spec.name if spec else frame.f_globals.get("__name__", ""))


def _is_of_program(frame: types.FrameType) -> bool:
    file = frame.f_code.co_filename
    is_standard = file.startswith(sysconfig.get_path("stdlib") + os.sep) and "-packages" not in file
    is_tool = module_of(frame).partition(".")[0] in _NOT_THE_PROGRAM
    return not (is_standard or is_tool or file.startswith("<frozen"))


def _program_frames() -> list[types.FrameType]:
    """Outermost first. A test's start at the test, whatever started pytest."""
    found = []
    for frame in frames():
        if module_of(frame).startswith("_pytest."):
            break
        if _is_of_program(frame):
            found.append(frame)
    return found[::-1]


@functools.cache
def _tree_of(file: str) -> ast.AST:
    try:
        return ast.parse("".join(linecache.getlines(file)))
    except (SyntaxError, ValueError):
        return ast.parse("")


@dataclasses.dataclass
class _Surroundings:
    """What encloses a line, within its function."""

    arguments: list[str] = dataclasses.field(default_factory=list)  # that have no default
    loop_variables: list[str] = dataclasses.field(default_factory=list)
    catches: bool = False
    catches_in_loop: bool = False


def _spans(node: ast.AST, line: int) -> bool:
    first: int = getattr(node, "lineno", 0)
    return first <= line <= (getattr(node, "end_lineno", None) or first)


@functools.cache
def _surroundings(file: str, line: int, function: str) -> _Surroundings:
    found = _Surroundings()
    # Outer nodes come first.
    for node in (each for each in ast.walk(_tree_of(file)) if _spans(each, line)):
        targets = [each.target for each in getattr(node, "generators", ())]
        if isinstance(node, _Function) and getattr(node, "name", "<lambda>") == function:
            names = [each.arg for each in node.args.posonlyargs + node.args.args]
            found = _Surroundings(names[: len(names) - len(node.args.defaults)])
        elif isinstance(node, ast.For):
            targets = [node.target]
        elif (
            isinstance(node, ast.Try) and node.handlers and any(_spans(x, line) for x in node.body)
        ):
            found.catches = True
            found.catches_in_loop |= bool(found.loop_variables)
        for target in targets:
            found.loop_variables += [x.id for x in ast.walk(target) if isinstance(x, ast.Name)]
    return found


def _around(frame: types.FrameType) -> _Surroundings:
    return _surroundings(frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name)


def is_in_try() -> bool:
    """Whether the program expects an exception of this very call, and not of all its work."""
    callers = _program_frames()
    is_in_loop = False
    for frame in callers:
        around = _around(frame)
        is_in_loop |= bool(frame.f_back and module_of(frame.f_back) == "triton.testing")
        if around.catches_in_loop or (around.catches and (is_in_loop or frame is callers[-1])):
            return True
        is_in_loop |= bool(around.loop_variables)
    return False


def label_of(call: Any) -> str:
    """The function's name, or for a lambda what it calls."""
    call = call.func if isinstance(call, functools.partial) else call
    name = str(getattr(call, "__name__", type(call).__name__))
    if name != "<lambda>":
        return name
    code = call.__code__
    for node in ast.walk(_tree_of(code.co_filename)):
        if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno:
            called = node.body.func if isinstance(node.body, ast.Call) else None
            called = called.value if isinstance(called, ast.Subscript) else called  # kernel[grid]
            label = getattr(called, "id", None) or getattr(called, "attr", None)
            if label in code.co_names + code.co_freevars + code.co_varnames:
                return str(label)
    return "lambda"


def name_from_code(call: Any) -> str:
    """FILE/LABEL, loops' variables, and the arguments of the function that made the callable."""
    callers = _program_frames()
    code = getattr(call, "__code__", None)
    makers = [frame for frame in callers if code and code in frame.f_code.co_consts] or callers
    values: dict[str, object] = {}
    for frame in callers:
        around, own = _around(frame), frame.f_locals
        if frame is makers[-1]:
            shown = {text_of(value) for value in values.values()}
            values |= {
                k: own[k] for k in around.arguments if k in own and text_of(own[k]) not in shown
            }
        values |= {key: own[key] for key in around.loop_variables if key in own}
    files = [frame.f_code.co_filename for frame in callers]
    stem = os.path.splitext(os.path.basename(files[0]))[0] if files else "python"
    return "/".join([stem, label_of(call), *named_values(values)])
