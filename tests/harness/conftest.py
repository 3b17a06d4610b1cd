import pytest

from sandbox import TEST_PROGRAMS


@pytest.fixture
def with_card(repo, tmp_path):
    """A repository in which perfcheck finds a card, though nothing can run on it."""
    for name in ("libcuda.so.1", "libnvidia-ml.so.1"):
        (tmp_path / name).symlink_to(TEST_PROGRAMS / "liblisted_card.so")
    repo.env["LD_LIBRARY_PATH"] = str(tmp_path)
    return repo
