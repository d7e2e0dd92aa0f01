import gc

import pytest

from tests.support.shipped_once import remember_shipped_designs
from tests.support.worlds import Player, make_world


def pytest_collection_finish():
    """A full collection would otherwise go through every module and every test, again and again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _shipped_designs_checked_once():
    with pytest.MonkeyPatch.context() as monkeypatch:
        remember_shipped_designs(monkeypatch)
        yield


@pytest.fixture
def world():
    """Flat ground at Y = 10."""
    return make_world()


@pytest.fixture
def player(world):
    return Player(world)
