import re

import pytest

from bench.browser import CHROMIUM, Browser
from reports import stored_nights


@pytest.fixture(scope="session")
def eventful(tmp_path_factory):
    return stored_nights.eventful_repository(tmp_path_factory.mktemp("eventful"))


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    return stored_nights.hostile_folder(tmp_path_factory.mktemp("hostile"))


@pytest.fixture(scope="session")
def tuning(tmp_path_factory):
    return stored_nights.tuning_repository(tmp_path_factory.mktemp("tuning"))


@pytest.fixture(scope="session")
def tuning_page(tuning):
    return stored_nights.written_page(tuning)


@pytest.fixture(scope="session")
def training(tmp_path_factory):
    return stored_nights.training_repository(tmp_path_factory.mktemp("training"))


@pytest.fixture(scope="session")
def training_page(training):
    return stored_nights.written_page(training)


@pytest.fixture(scope="session")
def chromium():
    if CHROMIUM is None:
        pytest.skip("needs chromium")
    started = Browser(CHROMIUM)
    yield started
    started.close()


@pytest.fixture
def browser(chromium):
    """Any test fails if a script does, or if the page asks for anything but itself."""
    chromium.problems.clear()
    chromium.requests.clear()
    chromium.resize(1280, 900)
    chromium.prefer("light")
    yield chromium
    chromium.evaluate("localStorage.clear()")
    assert chromium.problems == []
    assert [url for url in chromium.requests if not re.match(r"file:.*\.html\?|data:", url)] == []
