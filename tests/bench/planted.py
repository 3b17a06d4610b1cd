"""The project of planted_project/, as a git repository in which commits plant faults."""

import argparse
import json
import shlex
from typing import Any

from gpu_shows import SOURCE, Project


class PlantedProject(Project):
    """A small CMake project, in which each commit may plant a fault."""

    def __init__(self, options: argparse.Namespace, name: str) -> None:
        super().__init__(options, name)
        self.device: str = options.device
        self.take(".", *(SOURCE / "tests/bench/planted_project").iterdir())
        configure = ["cmake", "-S", ".", "-B", "build", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release"]
        configure.append(f"-DCMAKE_PREFIX_PATH={self.prefix}")
        on_host = self.device == "host"
        configure.append("-DON_HOST=ON" if on_host else "-DCMAKE_CUDA_ARCHITECTURES=native")
        build = json.dumps(shlex.join(configure) + " && cmake --build build")
        config = f'build = {build}\nbenchmarks = ["build/bench"]\n'
        (self.path / "perfcheck.toml").write_text(config)
        (self.path / ".gitignore").write_text("build\n")
        self.sound = self.plant("Add the cases")

    def plant(self, subject: str, work: int = 100, faults: str = "", broken: bool = False) -> str:
        planted = f'// {subject}\n#define WORK_PERCENT {work}\n#define FAULTS "{faults}"\n'
        (self.path / "planted.hpp").write_text(planted + "#error planted\n" * broken)
        return self.commit(subject)

    def perfcheck(self, *arguments: object) -> str:
        measures = arguments[0] in ("run", "ab", "bisect", "profile")
        return super().perfcheck(*arguments, *["--device", self.device] * measures)


def answer(project: Project, *arguments: object) -> Any:
    return json.loads(project.perfcheck(*arguments, "--format", "json"))
