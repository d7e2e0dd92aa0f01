import pytest

from tests.support.halls import Venue
from world.storage.opening import WorldOptions, open_world


@pytest.fixture
def no_shipped_designs(monkeypatch):
    """Validating them is most of the time that opening a small world takes."""
    monkeypatch.setattr("world.rules.founding.stock_catalogue", lambda _: None)


@pytest.fixture
def data(tmp_path, no_shipped_designs):
    """A closed world, in which Ada has built one box."""
    with open_world(WorldOptions(tmp_path / "data", terrain="flat"), None) as world:
        ada = Venue(world).join("Ada")
        ada.spawn(ada.design(), 5, 5)
        ada.hang_up()
    return tmp_path / "data"
