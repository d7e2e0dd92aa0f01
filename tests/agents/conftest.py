import pytest

from tests.support.sharing import fresh_world
from tests.support.stand_in_model import stand_in
from tests.support.worlds import Player


@pytest.fixture
def world():
    """Flat ground at Y = 10."""
    return fresh_world()


@pytest.fixture
def ada(world):
    return Player(world, "ada")


@pytest.fixture
def bob(world):
    return Player(world, "bob")


@pytest.fixture
def model():
    with stand_in() as model:
        yield model
