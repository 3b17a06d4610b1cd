"""A Triton suite as its author would write it, with no word of perfcheck. A show edits it."""

import json

import torch
import triton
import triton.language as tl

BLOCKS = [256, 1024, 2048, 4096]
SCRATCH = 1000


@triton.autotune([triton.Config({"block": block}) for block in BLOCKS], key=["count"])
@triton.jit  # type: ignore[misc]
def add_kernel(x, y, out, count, block: tl.constexpr):  # type: ignore[no-untyped-def]
    places = tl.program_id(0) * block + tl.arange(0, block)
    inside = places < count
    tl.store(out + places, tl.load(x + places, inside) + tl.load(y + places, inside), inside)


@triton.jit  # type: ignore[misc]
def softmax_kernel(x, out, width: tl.constexpr):  # type: ignore[no-untyped-def]
    places = tl.program_id(0) * width + tl.arange(0, width)
    row = tl.load(x + places)
    powers = tl.exp(row - tl.max(row))
    tl.store(out + places, powers / tl.sum(powers))


def add(x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    out = torch.empty_like(x)
    add_kernel[lambda meta: (triton.cdiv(len(x), meta["block"]),)](x, y, out, len(x))
    return out


def softmax(x: torch.Tensor) -> torch.Tensor:
    out = torch.empty_like(x)
    softmax_kernel[(len(x),)](x, out, x.shape[1])
    return out


def plot(name: str, sizes: list[int], lines: list[str]) -> object:
    return triton.testing.Benchmark(["n"], sizes, "line", lines, lines, name, {"plot": name})


times_ms: dict[str, float] = {}


def speed(n: int, line: str, plot: str) -> float:
    torch.manual_seed(1)
    if plot == "add":
        x, y = torch.randn(2, n, device="cuda")
        calls = {"triton": lambda: add(x, y), "torch": lambda: x + y}
    elif plot == "softmax":
        x = torch.randn(4096, n, device="cuda")
        calls = {"triton": lambda: softmax(x), "torch": lambda: x.softmax(-1)}
    else:
        x = torch.randn(n, n, device="cuda", dtype=torch.bfloat16)

        def with_scratch() -> object:
            return torch.empty(SCRATCH << 20, device="cuda", dtype=torch.uint8), x @ x

        calls = {"torch": with_scratch}
    time_ms = times_ms[f"{plot}/{line}/n={n}"] = float(triton.testing.do_bench(calls[line]))
    return time_ms


plots = [
    plot("add", [1 << 21, 1 << 23, 1 << 25], ["triton", "torch"]),
    plot("softmax", [1024, 2048, 4096, 8192], ["triton", "torch"]),
    plot("product", [2048, 4096], ["torch"]),
]
triton.testing.perf_report(plots)(speed).run()
print(json.dumps(times_ms))
