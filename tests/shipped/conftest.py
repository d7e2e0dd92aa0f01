import pytest

from tests.support.sharing import fresh_world
from tests.support.worlds import Player


@pytest.fixture
def world():
    """Flat ground at Y = 10, where no script may fail."""
    world = fresh_world()
    yield world
    assert world.counters.lua_errors == 0


@pytest.fixture
def visitor(world):
    return Player(world, "visitor")


@pytest.fixture
def said(world, monkeypatch):
    lines = []
    monkeypatch.setattr(world, "say", lambda speech: lines.append(speech.line.text))
    return lines
