import stat
import threading
from contextlib import closing

import apsw
import pytest

from protocol.actions import DemolishEntity
from tests.support.worlds import Player, make_world
from world.core.store import StoreError
from world.storage.backups import copy_world


@pytest.fixture
def world(tmp_path):
    (tmp_path / "data").mkdir()
    world = make_world(path=tmp_path / "data/world.sqlite")
    Player(world).spawn("Crate", (0, 10, 0))
    world.commit()
    yield world
    world.store.close()


def things_in(path):
    with closing(apsw.Connection(str(path), apsw.SQLITE_OPEN_READONLY)) as db:
        return db.execute("SELECT count(*) FROM entities").get


def test_a_copy_of_an_open_world_is_one_private_file_of_what_was_committed(world, tmp_path):
    Player(world, "bo").spawn("Crate", (5, 10, 0))
    copy_world(tmp_path / "data", tmp_path / "copy")
    assert things_in(tmp_path / "copy") == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["copy", "data"]
    assert stat.S_IMODE((tmp_path / "copy").stat().st_mode) == 0o600


def test_copying_a_closed_world_leaves_it_as_it_was(world, tmp_path):
    world.store.close()
    before = (tmp_path / "data/world.sqlite").read_bytes()
    copy_world(tmp_path / "data", tmp_path / "copy")
    assert things_in(tmp_path / "copy") == 1
    assert [path.read_bytes() for path in (tmp_path / "data").iterdir()] == [before]


def test_a_copy_made_amid_commits_is_of_one_moment(world, tmp_path):
    builder = Player(world, "bo")
    copies = [tmp_path / f"copy{number}" for number in range(5)]
    copying = threading.Thread(target=lambda: [copy_world(tmp_path / "data", copy) for copy in copies])
    copying.start()
    while copying.is_alive():
        crate = builder.spawn("Crate", (5, 10, 0))
        world.commit()
        builder.do(DemolishEntity(crate))
        world.commit()
    for copy in copies:
        with closing(apsw.Connection(str(copy))) as db:
            assert db.execute("SELECT entity_count FROM progress").get == things_in(copy)


def test_a_damaged_world_does_not_replace_a_good_copy(world, tmp_path):
    world.store.close()
    copy_world(tmp_path / "data", tmp_path / "copy")
    good, path = (tmp_path / "copy").read_bytes(), tmp_path / "data/world.sqlite"
    with closing(apsw.Connection(str(path))) as db:
        page = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'presence'").get
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))
    with pytest.raises(StoreError, match="is damaged"):
        copy_world(tmp_path / "data", tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == good
    assert sorted(path.name for path in tmp_path.iterdir()) == ["copy", "data"]
