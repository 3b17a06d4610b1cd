"""Small CUDA sources, compiled in a sandbox, for the tests of `diff`."""

import shutil

import pytest

needs_cuda_tools = pytest.mark.skipif(
    not all(map(shutil.which, ["nvcc", "cuobjdump", "nvdisasm"])),
    reason="needs nvcc, cuobjdump and nvdisasm on PATH",
)

SCALE = "__global__ void scale(float* p) { p[threadIdx.x] *= 2; }\n"


def mix(attribute=""):
    """A kernel that wants some 60 registers."""
    return f"""
__global__ void {attribute} mix(float* p, int n) {{
  float a[48];
  _Pragma("unroll") for (int i = 0; i < 48; ++i) a[i] = p[i * n + threadIdx.x];
  for (int k = 0; k < n; ++k) {{
    _Pragma("unroll") for (int i = 0; i < 48; ++i) a[i] = a[i] * a[(i + 7) % 48] + k;
  }}
  _Pragma("unroll") for (int i = 0; i < 48; ++i) p[i * n + threadIdx.x] = a[i];
}}
"""


SPILLING_MIX = mix("__launch_bounds__(1024, 2)")


def targets(*architectures):
    return [f"-gencode=arch=compute_{each},code=sm_{each}" for each in architectures]


def compile_cuda(sandbox, output, source, *flags):
    """Without flags, a cubin for sm_90."""
    path = sandbox.write(f"{output}.cu", source)
    sandbox.call("nvcc", path, "-o", output, *(flags or ["-cubin", "-arch=sm_90"]))
    return output


def statuses(diff):
    return {(each["name"], each["arch"]): each["status"] for each in diff["kernels"]}


def make_library_project(repo):
    """A benchmark without kernels, which loads a library that has them. Returns the commit."""
    build = (
        "mkdir -p out && nvcc -arch=sm_90 -shared -Xcompiler -fPIC -cudart none kernels.cu "
        "-o out/libkernels.so && c++ main.cpp -o out/bench -Lout -Wl,--no-as-needed -lkernels "
        "-Wl,--allow-shlib-undefined,-rpath,\\$ORIGIN"
    )
    return repo.commit(
        {
            "perfcheck.toml": f"build = '{build}'\nbenchmarks = ['out/bench']\n",
            ".gitignore": "out/\n",
            "main.cpp": "int main() {}\n",
            "kernels.cu": SCALE + mix(),
        }
    )
