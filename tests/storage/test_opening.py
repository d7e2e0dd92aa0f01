import os
from contextlib import closing

import apsw
import pytest

from tests.support.worlds import Player
from world.storage.opening import OpeningError, WorldOptions, open_world

GRID = "ncols 2\nnrows 2\ncellsize 10\n{} 5\n5 5\n"


def info_of(data, **options):
    with open_world(WorldOptions(data, **options), None) as world:
        return world.info


def things_in(data, **options):
    with open_world(WorldOptions(data, **options), None) as world:
        return world.store.count_entities()


def test_a_world_is_made_on_first_use_and_is_the_same_afterwards(tmp_path):
    made = info_of(tmp_path / "a/b")
    assert made.terrain.kind == "generated"
    assert 0 <= made.terrain.seed < 2**31
    assert info_of(tmp_path / "a/b") == info_of(tmp_path / "a/b", seed=made.terrain.seed, terrain="generated")
    assert info_of(tmp_path / "a/b") == made != info_of(tmp_path / "other", terrain="flat")


def test_only_a_new_generated_world_gets_the_village(tmp_path):
    assert things_in(tmp_path / "village", seed=1) == things_in(tmp_path / "village", empty=True) > 0
    assert things_in(tmp_path / "empty", seed=1, empty=True) == things_in(tmp_path / "empty") == 0
    assert things_in(tmp_path / "flat", terrain="flat") == 0


@pytest.mark.parametrize(("options", "words"), [({"seed": 0}, "seed 4"), ({"terrain": "generated"}, "flat")])
def test_a_contradicting_flag_is_refused_and_changes_nothing(tmp_path, options, words):
    made = info_of(tmp_path, seed=4, terrain="flat")
    with pytest.raises(OpeningError, match=words):
        info_of(tmp_path, name="Renamed", **options)
    assert info_of(tmp_path) == made


def test_a_grid_is_compared_by_its_heights_and_needed_only_once(tmp_path):
    for name, text in [("first", GRID.format(5)), ("same", GRID.format("5.0")), ("other", GRID.format(6))]:
        (tmp_path / name).write_text(text)
    made = info_of(tmp_path, terrain=str(tmp_path / "first"))
    (tmp_path / "first").unlink()
    assert info_of(tmp_path) == info_of(tmp_path, terrain=str(tmp_path / "same")) == made
    with pytest.raises(OpeningError, match="a different grid"):
        info_of(tmp_path, terrain=str(tmp_path / "other"))


def test_a_bad_grid_is_named_with_its_line(tmp_path):
    (tmp_path / "bad.asc").write_text(GRID.format("5x"))
    with pytest.raises(OpeningError, match=r"bad\.asc: line 4"):
        info_of(tmp_path / "world", terrain=str(tmp_path / "bad.asc"))
    assert not (tmp_path / "world").exists()


@pytest.mark.parametrize("options", [{"seed": 2**63}, {"name": " "}, {"name": "a\nb"}, {"name": "x" * 65}])
def test_a_seed_or_name_out_of_bounds_is_refused(tmp_path, options):
    with pytest.raises(OpeningError, match=f"--{next(iter(options))}"):
        info_of(tmp_path, **options)


@pytest.mark.parametrize("data", ["file", "file/world"])
def test_a_directory_that_cannot_be_made_is_named(tmp_path, data):
    (tmp_path / "file").touch()
    with pytest.raises(OpeningError, match=data):
        info_of(tmp_path / data)


def test_a_name_is_kept_until_another_is_given(tmp_path):
    names = [info_of(tmp_path, terrain="flat", name=name).name for name in ("First", None, "Second", None)]
    assert names == ["First", "First", "Second", "Second"]


def test_what_was_not_committed_is_dropped(tmp_path):
    with open_world(WorldOptions(tmp_path, terrain="flat"), None) as world:
        builder = Player(world)
        builder.spawn("Crate", (0, 10, 0))
        world.commit()
        builder.spawn("Crate", (5, 10, 0))
    assert things_in(tmp_path) == 1


def test_a_founding_that_fails_leaves_no_world(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("world.rules.founding.lay_village", lambda _: 1 / 0)
        info_of(tmp_path, seed=1)
    assert info_of(tmp_path, seed=2, terrain="flat").terrain.seed == 2


def test_a_newer_generator_is_refused(tmp_path):
    info_of(tmp_path, terrain="flat")
    with closing(apsw.Connection(str(tmp_path / "world.sqlite"))) as db:
        db.execute("UPDATE world SET generator_version = 99")
    with pytest.raises(OpeningError, match=r"generator 99.*upgrade"):
        info_of(tmp_path)


def test_deleting_the_lock_file_lets_no_second_writer_in(tmp_path):
    with open_world(WorldOptions(tmp_path, terrain="flat"), None):
        with pytest.raises(OpeningError, match=f"process {os.getpid()}"):
            info_of(tmp_path)
        (tmp_path / "world.lock").unlink()
        with pytest.raises(OpeningError, match="in use"):
            info_of(tmp_path)
