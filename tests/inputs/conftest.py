import pytest


@pytest.fixture
def repo(repo):
    # Python takes two sources of one size and one second for the same.
    repo.env |= {"PERFCHECK_DEVICE": "host", "PYTHONDONTWRITEBYTECODE": "1"}
    return repo
