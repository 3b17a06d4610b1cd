#!/usr/bin/env python3
"""Shows `run` and `compare` on a real GPU, and exits 1 if a target is missed."""

import argparse
import shutil
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from gpu_shows import PIECES, SOURCE, Project, level_ns, run_shows, say, target, with_verdict
from nsight_readings import kernel_durations_ns, traced_suite

SUM_KERNEL = "kernels/gpu/sum.cu"
KERNELS = {
    "add/cub": {"transform_kernel"},
    "add/tuned": {"add_vectors"},
    "add/": {"add_elements"},
    "dot/textbook": {"dot_by_tree"},
    "dot/tuned": {"dot_vectors"},
    "sum/textbook": {"sum_neighbours"},
    "sum/tuned": {"sum_vectors"},
    "/cub/": {"DeviceReduceKernel", "DeviceReduceSingleTileKernel"},
    "/bare_copies/": set(),
    "roundtrip/": {"increment_elements"},
    "streams/": {"add_elements"},
}


def sanitizers(options: argparse.Namespace) -> bool:
    project = Project(options, "sanitizers")
    listing = project.output(options.prefix / "bin/perfcheck-suite", "--benchmark_list_tests")
    names = [line.split("/iterations")[0] for line in listing.split() if "/cpu/" not in line]
    once = "verify=1 hold=0 samples=1"
    jobs = {"memcheck of the suite": ["memcheck", *project.steered_suite(names, once)]}
    # racecheck is slow and takes one core. The large and batched cases repeat the others' kernels.
    for name in names:
        if int(name.split("/")[2]) < 1 << 27 and "batched" not in name:
            jobs[f"racecheck of {name}"] = ["racecheck", *project.steered_suite([name], once)]
    if options.kernel_tests:
        for tool in ("memcheck", "racecheck"):
            jobs[f"{tool} of the kernels' tests"] = [tool, str(options.kernel_tests)]

    def is_clean(title: str) -> bool:
        flags = ["--error-exitcode=9", "--target-processes=all", "--tool"]
        result = project.call("compute-sanitizer", *flags, *jobs[title])
        if result.returncode != 0:
            say(result.stdout[-3000:])
        summary = result.stdout.splitlines()[-1].strip("= ")
        return target(f"{title}: {summary}", "clean", result.returncode == 0)

    with ThreadPoolExecutor() as pool:
        return all(list(pool.map(is_clean, jobs)))


def unchanged_nights(project: Project, count: int) -> bool:
    project.perfcheck("run")
    outcomes: Counter[str] = Counter()
    verdicts: Counter[str] = Counter()
    for night in range(count):
        project.commit(f"Night {night}")
        project.perfcheck("run")
        comparison = project.compare()
        outcomes[comparison["outcome"]] += 1
        verdicts.update(case["verdict"] for case in comparison["cases"])
    say(f"       verdicts: {dict(verdicts)}")
    return target(f"{count} unchanged runs: {dict(outcomes)}", "none red", outcomes["fail"] == 0)


def allow_extra_blocks(project: Project) -> None:
    """Blocks past the input work on a spare array. Both sides get this, as it costs time."""
    project.replace(SUM_KERNEL, "__global__", "__device__ int spare[1 << 20];\n__global__")
    project.replace(
        SUM_KERNEL,
        "const std::size_t i = thread_index();",
        "std::size_t i = thread_index();\nif (i >= count) values = spare, i -= count;",
    )


def slower_sum(project: Project) -> bool:
    project.git("switch", "--quiet", "--create", "slower-sum")
    project.replace(SUM_KERNEL, "<<<blocks_for(count,", "<<<blocks_for(count * 103 / 100,")
    project.commit("Give the sum kernel 3% more work")
    project.perfcheck("run")
    say(project.perfcheck("compare", "--baseline", "main"))
    comparison = project.compare()
    named = with_verdict(comparison, "regressed")
    met = comparison["outcome"] == "fail" and named == ["sum/textbook/20000000"]
    return target(f"3% more work: {comparison['outcome']}, naming {named}", "that case alone", met)


def broken_cases(project: Project) -> bool:
    project.take("cases", PIECES / "broken.cu")
    project.commit("Add two broken cases")
    project.perfcheck("run", "--rounds", 2, "--timeout", "3s")
    *_, before, run = project.runs()
    failed = {name: case["message"] for name, case in run.items() if case["status"] == "failed"}
    stored = sum(len(case["rounds"]) == 2 for case in run.values())
    met = set(failed) == {"illegal_address", "never_ends"} and stored == len(before)
    return target(f"{failed}; {stored} others stored", "both failed, the rest stored", met)


def nights(options: argparse.Namespace) -> bool:
    project = Project(options, "nights")
    shutil.copytree(SOURCE / "kernels", project.path / "kernels")
    allow_extra_blocks(project)
    project.take_cases(*(SOURCE / "cases").iterdir())
    return all(
        [unchanged_nights(project, options.nights), slower_sum(project), broken_cases(project)]
    )


def accuracy(options: argparse.Namespace) -> bool:
    project = Project(options, "accuracy")
    project.perfcheck("run", "--filter", "^(add|dot|sum)/(textbook|oversized_grid|tuned)/")
    [run] = project.runs()
    met = True
    for name, [kernel_ns] in kernel_durations_ns(project, list(run)).items():
        error_ns = level_ns(run[name]) - kernel_ns
        figure = f"{name}: {kernel_ns / 1e3:.2f} µs in Nsight Compute, {error_ns / 1e3:+.2f} µs"
        met &= target(figure, "1.5 µs or 1%", abs(error_ns) <= max(1500, kernel_ns / 100))
    return met


def ranges(options: argparse.Namespace) -> bool:
    kernels, inner_ranges = traced_suite(Project(options, "ranges"))
    right = 0
    for name, inside in inner_ranges.items():
        phases = {"set-up", "warm-up", "settle", "measure", "sample"}
        phases |= set() if "/bare_copies/" in name else {"check"}
        if inside == phases and kernels[name] == next(KERNELS[k] for k in KERNELS if k in name):
            right += 1
        else:
            say(f"       {name}: {inside}, {kernels[name]}")
    figure = f"{right} of {len(inner_ranges)} cases hold their phases and their own kernels"
    return target(figure, "all", 0 < right == len(inner_ranges))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--kernel-tests",
        type=lambda text: SOURCE.joinpath(text),
        help="kernels_gpu_tests, to sanitize as well",
    )
    parser.add_argument("--nights", type=int, default=10, help="of unchanged code")
    sys.exit(run_shows(parser, [sanitizers, nights, accuracy, ranges]))
