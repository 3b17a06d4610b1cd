"""What PyTorch and CuPy are asked, if the program has imported them."""

from __future__ import annotations

import contextlib
import gc
import sys
from collections.abc import Callable, Iterator
from typing import Any


def _torch_cuda() -> Any:
    cuda = getattr(sys.modules.get("torch"), "cuda", None)
    return cuda if cuda is not None and cuda.is_initialized() else None


def _cupy_cuda() -> Any:
    cuda = getattr(sys.modules.get("cupy"), "cuda", None)
    return cuda if cuda is not None and cuda.is_available() else None


def handle_of(stream: Any) -> int:
    if hasattr(stream, "__cuda_stream__"):
        protocol = stream.__cuda_stream__  # an attribute in its first draft
        return int((protocol() if callable(protocol) else protocol)[1])
    for attribute in ("cuda_stream", "ptr"):  # of older releases of PyTorch and CuPy
        if hasattr(stream, attribute):
            return int(getattr(stream, attribute))
    raise TypeError(f"`stream` needs __cuda_stream__, which a {type(stream).__name__} lacks")


def current_stream() -> int:
    torch, cupy = _torch_cuda(), _cupy_cuda()
    return (torch and handle_of(torch.current_stream())) or (
        handle_of(cupy.get_current_stream()) if cupy else 0
    )


@contextlib.contextmanager
def on_stream(handle: int) -> Iterator[None]:
    torch, cupy = _torch_cuda(), _cupy_cuda()
    with contextlib.ExitStack() as streams:
        if torch:
            streams.enter_context(
                torch.stream(torch.ExternalStream(handle) if handle else torch.default_stream())
            )
        if cupy:
            streams.enter_context(cupy.ExternalStream(handle))
        yield


def allocated_by(first_call: Callable[[], None], second_call: Callable[[], None]) -> int | None:
    """What the first call keeps of PyTorch's memory, and the second needs on top of that.

    The first call's own peak may be a compiler's or an autotuner's.
    """
    # Older garbage must stay where it is, and that of the first call must not count.
    was_collecting = gc.isenabled()
    gc.collect(0)
    gc.disable()
    try:
        before = cuda.memory_allocated() if (cuda := _torch_cuda()) else 0
        first_call()
        gc.collect(0)
        if cuda := _torch_cuda():
            cuda.reset_peak_memory_stats()
        second_call()
        return max(0, int(cuda.max_memory_allocated()) - before) if cuda else None
    finally:
        if was_collecting:
            gc.enable()
