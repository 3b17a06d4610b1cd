import subprocess

import pytest

from sandbox import PERFCHECK, TEST_PROGRAMS


@pytest.fixture(autouse=True, scope="session")
def _gpu():
    if (
        not (TEST_PROGRAMS / "gpu_faults").exists()
        or subprocess.run([PERFCHECK, "doctor"], capture_output=True).returncode == 2
    ):
        pytest.skip("needs a GPU")
