import gc

import pytest

from tests.support.shipped_once import remember_shipped_designs
from tests.support.worlds import Player, make_world


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The garbage collector would otherwise go through every module and every test, again and again."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(scope="session", autouse=True)
def _shipped_designs_checked_once():
    with pytest.MonkeyPatch.context() as monkeypatch:
        remember_shipped_designs(monkeypatch.setattr)
        yield


@pytest.fixture
def world():
    """Flat ground at Y = 10."""
    return make_world()


@pytest.fixture
def player(world):
    return Player(world)
