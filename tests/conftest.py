import pytest

from tests.support.worlds import Player, make_world


@pytest.fixture
def world():
    """Flat ground at Y = 10."""
    return make_world()


@pytest.fixture
def player(world):
    return Player(world)
