"""Cases of known length and faulty ones, in PyTorch and CuPy, for gpu/test_python_cases.py."""

import time

import cupy
import torch
import triton

import perfcheck

SOURCE = r"""
extern "C" __global__ void spin(long long nanoseconds) {
  long long start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)); while (now - start < nanoseconds);
}
extern "C" __global__ void fault() { *(int*)8 = 1; }
"""
module = cupy.RawModule(code=SOURCE)
kernel = module.get_function("spin")
side = cupy.cuda.Stream(non_blocking=True)
x = torch.randn(1024, 1024, device="cuda", requires_grad=True)


def spin():
    kernel((1,), (1,), (cupy.int64(100_000),))


def on_side():
    with side:
        spin()


def waiting():
    spin()
    torch.cuda.synchronize()


def slow_host():
    time.sleep(0.001)
    spin()


perfcheck.measure("spin/default", spin)
perfcheck.measure("spin/escaping", on_side)
perfcheck.measure("spin/given", spin, stream=side)
with side:
    perfcheck.measure("spin/current", spin)
perfcheck.measure("spin/batched", spin, batched=10)
perfcheck.measure("spin/waiting", waiting)
perfcheck.measure("spin/slow_host", slow_host)
perfcheck.measure("escaping_batch", on_side, batched=10)
perfcheck.measure("host", lambda: time.sleep(0.02))
perfcheck.measure("wrong", spin, check=lambda: False)
perfcheck.measure("fault", lambda: module.get_function("fault")((1,), (1,), ()))
perfcheck.measure("copy", lambda: x.detach().clone())
perfcheck.measure("product/batched", lambda: x.detach() @ x.detach(), batched=True)
perfcheck.measure("product/given", lambda: x @ x, stream=torch.cuda.Stream())
triton.testing.do_bench(lambda: x.square().sum().backward(), grad_to_none=[x])
triton.testing.do_bench_cudagraph(lambda: torch.relu(x.detach()))
triton.testing.do_bench_cudagraph(lambda: torch.dropout(x.detach(), 0.5, True))
