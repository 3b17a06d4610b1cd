"""What the two Nsight profilers say of the bundled suite, read without perfcheck's own readers."""

import csv
import shutil
import sqlite3
import statistics
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from gpu_shows import Project

KERNELS_BY_CASE = """
SELECT DISTINCT case_name.value, kernel_name.value
FROM CUPTI_ACTIVITY_KIND_KERNEL kernel
JOIN StringIds kernel_name ON kernel_name.id = kernel.shortName
JOIN CUPTI_ACTIVITY_KIND_RUNTIME launch USING (correlationId)
JOIN NVTX_EVENTS range ON launch.start BETWEEN range.start AND range.end
JOIN StringIds case_name ON case_name.id = range.textId
WHERE case_name.value LIKE '%/%' AND kernel_name.value NOT LIKE 'perfcheck%'
"""
RANGES_BY_CASE = """
SELECT DISTINCT case_name.value, inner_name.value
FROM NVTX_EVENTS range
JOIN StringIds case_name ON case_name.id = range.textId
JOIN NVTX_EVENTS inside ON inside.start > range.start AND inside.end < range.end
JOIN StringIds inner_name ON inner_name.id = inside.textId
WHERE case_name.value LIKE '%/%' AND inside.domainId = range.domainId
"""


def kernel_durations_ns(project: Project, names: Sequence[str]) -> dict[str, list[float]]:
    """Nsight Compute's median duration of each of a case's kernels, with the caches flushed."""
    flags = ["--clock-control", "none", "--cache-control", "all", "--target-processes", "all"]
    flags += ["--nvtx", "--nvtx-include", "perfcheck@sample/", "--csv", "--print-units", "base"]
    flags += ["--metrics", "gpu__time_duration.sum"]
    printed = project.output(
        "ncu", *flags, *project.steered_suite(names, "verify=0 hold=0 samples=9 paced=0")
    )
    durations: dict[str, dict[str, list[float]]] = {name: defaultdict(list) for name in names}
    for row in csv.DictReader(line for line in printed.splitlines() if line.startswith('"')):
        ranges = " ".join(row.values())
        name = next(name for name in names if f":{name}:" in ranges)
        durations[name][row["Kernel Name"]].append(float(row["Metric Value"].replace(",", "")))
    return {
        name: [statistics.median(times) for times in by_kernel.values()]
        for name, by_kernel in durations.items()
    }


def traced_suite(project: Project) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """The kernels and the ranges that Nsight Systems sees under each case."""
    beside_ncu = Path("/opt/nvidia/nsight-compute").glob("*/host/target-linux-x64/nsys")
    nsys = shutil.which("nsys") or max(beside_ncu)
    flags = ["--trace=cuda,nvtx", "--sample=none", "--cpuctxsw=none", "--cuda-graph-trace=node"]
    suite = [project.prefix / "bin/perfcheck-suite", "--benchmark_filter=-/cpu/"]
    project.output(nsys, "profile", *flags, "--export=sqlite", "--output=suite", *suite)
    export = sqlite3.connect(project.path / "suite.sqlite")

    def by_case(query: str) -> dict[str, set[str]]:
        found = defaultdict(set)
        for case, name in export.execute(query):
            found[case].add(name)
        return found

    return by_case(KERNELS_BY_CASE), by_case(RANGES_BY_CASE)
