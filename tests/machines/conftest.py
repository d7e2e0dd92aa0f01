import pytest

from tests.support.sharing import fresh_world
from tests.support.worlds import Player


@pytest.fixture
def world():
    """Flat ground at Y = 10."""
    return fresh_world()


@pytest.fixture
def guest(world):
    return Player(world, "guest")
