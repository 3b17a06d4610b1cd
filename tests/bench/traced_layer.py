#!/usr/bin/env python3
"""A PyTorch layer that ends in a Triton kernel, as a user's script would be: for tracing."""

import argparse

import torch
import triton
import triton.language as tl

WIDTH = 4096


@triton.jit  # type: ignore[misc]
def normalize_rows(source, result, width: tl.constexpr):  # type: ignore[no-untyped-def]
    places = tl.program_id(0) * width + tl.arange(0, width)
    row = tl.load(source + places).to(tl.float32)
    row = tl.exp(row - tl.max(row, axis=0))
    tl.store(result + places, row / tl.sum(row, axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warps", type=int, default=8)
    warps = parser.parse_args().warps
    torch.manual_seed(1)
    layer = torch.nn.TransformerEncoderLayer(512, 8, 2048, batch_first=True, device="cuda")
    tokens = torch.randn(8, 256, 512, device="cuda")
    rows = torch.randn(1024, WIDTH, device="cuda")
    normalized = torch.empty_like(rows)
    for _ in range(20):
        with torch.cuda.nvtx.range("forward"):
            loss = layer(tokens).square().mean()
            normalize_rows[(len(rows),)](rows, normalized, WIDTH, num_warps=warps)
        with torch.cuda.nvtx.range("backward"):
            loss.backward()
        torch.cuda.synchronize()


if __name__ == "__main__":
    main()
