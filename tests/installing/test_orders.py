"""Adding, replacing and removing a disk, and what becomes of whatever is there."""

import logging
import shutil
from contextlib import closing

import apsw
import pytest

from protocol.actions import ClaimLand, RemoveNatural
from protocol.components import Growth
from protocol.limits import SEA_LEVEL_M
from protocol.values import ChunkId
from tests.installing.samples import MODELS, houses, is_blocked, rows, snapshots, structure
from tests.support.disks import disk_files, place
from tests.support.installing import add_disk, prepared, remove_disk
from tests.support.worlds import (
    Player,
    box,
    generated,
    grid,
    make_world,
    position_of,
    run_for,
    run_until_still,
)
from world.core.area import Area
from world.core.outcome import Refusal
from world.core.store import StoreError
from world.operating.disks import adding
from world.operating.orders import begin, carry_out
from world.rules import presence
from world.storage.invariants import broken_invariants
from world.storage.opening import WorldOptions, open_world

GRAVEYARD = place("graves", 200, 200, scenery="graveyard")


def test_the_same_disk_changes_nothing_and_a_changed_one_replaces_it():
    world = make_world()
    empty = rows(world)
    assert add_disk(world, houses({}, places=[GRAVEYARD]))["outcome"] == "added"
    added = rows(world)
    assert add_disk(world, houses({}, places=[GRAVEYARD]))["outcome"] == "unchanged"
    assert rows(world) == added and is_blocked(world, 50, 50)
    assert add_disk(world, houses({"x": 20}, places=[GRAVEYARD]))["outcome"] == "replaced"
    assert [len(rows(world)[table]) for table in added] == [len(each) for each in added.values()]
    assert is_blocked(world, 70, 50) and not is_blocked(world, 50, 50)
    assert remove_disk(world)["scenery"] > 50
    assert rows(world) == empty and not is_blocked(world, 70, 50)
    with pytest.raises(Refusal, match="has no disk 'sample'; it has none"):
        remove_disk(world)


def test_the_first_disk_with_astronomy_decides_even_once_it_has_changed():
    world = make_world()
    for disk, sky in (("plain", None), ("old", -2699), ("new", 3000), ("old", -699)):
        add_disk(world, disk_files(id=disk, **({"astronomy": {"year": sky}} if sky else {})))
    assert world.props.astronomy.year == -699
    assert [each["sets_the_sky"] for each in carry_out(world, "list_disks")["disks"]] == [False, True, False]
    remove_disk(world, "old")
    assert world.props.astronomy.year == 3000


def test_a_missing_model_is_left_out_and_logged(caplog):
    world = make_world()
    with caplog.at_level(logging.WARNING):
        add_disk(world, houses({"model": "models/lost.glb"}, {}))
    assert len(snapshots(world)) == 1 and "models/lost.glb" in caplog.records[0].part


def test_players_things_and_claims_are_named_and_never_lost():
    world = make_world()
    ada = Player(world, "ada")
    shed = ada.build(box("wall", (0, 1, 0), (2, 2, 2)), at=(52, 10, 52), name="Shed")
    ada.do(ClaimLand((ChunkId(1, 0),)))
    before = rows(world)
    with pytest.raises(Refusal, match=r"'Shed' of 'ada', at \(52, 52\); the claim of 'ada'.*--force"):
        add_disk(world, houses({}, {"x": 100}))
    assert rows(world) == before
    assert len(add_disk(world, houses({}, {"x": 100}), force=True)["stands_on"]) == 2
    # What already stood there asks for no more leave, and nor does a wall that only goes round.
    add_disk(world, houses({"z": 30}, {}, {"x": 100}))
    add_disk(world, structure("ring", disk="walls"))
    remove_disk(world)
    assert world.entities.get(shed) and world.store.claim_over(ChunkId(1, 0))


@pytest.mark.parametrize("files", [houses({}), structure()])
def test_bodies_make_way_and_journeys_stop_short(files):
    world = make_world()
    ada, bo, cy = (Player(world, name) for name in ("ada", "bo", "cy"))
    parked = cy.body((49, 10, 50))
    presence.leave(world, cy.actor.owner)
    run_for(world, 61)
    inside, walker = ada.body((51, 10, 50)), bo.body((50, 10, 10))
    bo.set_off(walker, 50, 90)
    assert add_disk(world, files)["moved_aside"] == 2
    run_until_still(world)
    presence.arrive(world, cy.actor.owner)
    for body in (inside, parked):
        x, y, z = position_of(world, body)
        assert y == 10 and 4.3 < max(abs(x - 50), abs(z - 50)) < 7
    assert position_of(world, walker)[2] < 46


@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_body_falls_when_its_building_goes(is_replaced):
    world = make_world()
    add_disk(world, structure())
    body = Player(world).body((50, 14, 50))
    add_disk(world, structure(visible_m=5))
    assert position_of(world, body) == (50, 14, 50)
    add_disk(world, structure(x=5000)) if is_replaced else remove_disk(world)
    run_until_still(world)
    assert position_of(world, body) == pytest.approx((50, 10, 50))


def test_scenery_keeps_out_of_buildings_water_claims_and_things():
    world = make_world(grid(lambda x, z: 5 if z > 96 else -60, cell_m=32))
    ada = Player(world)
    ada.do(ClaimLand((ChunkId(0, 1),)))
    ada.build(box("wall", (0, 1, 0), (12, 2, 12)), at=(160, 5, 160))
    places = [place("town", 140, 150, scenery="town"), place("walls", 170, 170, model="models/ring.glb")]
    report = add_disk(world, disk_files(places, MODELS))
    assert report["scenery_left_out"].keys() == {
        "inside a building",
        "in water",
        "on claimed land",
        "where something is built",
    }
    built = [world.entities.existing(each).position for each in world.store.disks.traces("sample").things]
    [walls] = world.props.within(Area(0, 0, 256, 256))
    assert all(walls.distance(at.x, at.z) > 0 and at.y >= SEA_LEVEL_M for at in built)
    assert any(max(abs(at.x - 170), abs(at.z - 170)) < 38 for at in built), "the walls only go round these"
    assert not any(at.x < 128 and at.z > 128 for at in built)
    remove_disk(world)
    assert world.store.count_entities() == 1


@pytest.fixture(scope="module")
def tree():
    world = make_world(generated(1))
    spawn = world.terrain.spawn
    near = world.entities.naturals_within(Area(spawn.x, spawn.z, spawn.x + 200, spawn.z + 200))
    return next(each for each in near if each.entity_type == "tree")


@pytest.mark.parametrize("state", ["unseen", "seen", "felled", "growing"])
def test_a_tree_gives_way_and_grows_back(tree, state):
    world = make_world(generated(1))
    if state == "seen":
        assert world.entities.get(tree.id)
    elif state != "unseen":
        Player(world).do(RemoveNatural(tree.id))
        run_for(world, 700 if state == "growing" else 1)
        run_for(world, 61)
        world.commit()
    add_disk(world, houses({}, x=tree.position.x, z=tree.position.z))
    run_until_still(world)
    assert world.entities.get(tree.id) is None
    remove_disk(world)
    run_until_still(world)
    assert not world.entities.existing(tree.id).has(Growth)


def test_a_fault_at_the_last_moment_leaves_the_old_disk_whole(tree, monkeypatch):
    world, (x, z) = make_world(generated(1)), (tree.position.x, tree.position.z)
    add_disk(world, houses({"x": 300}, x=x, z=z, astronomy={"year": 1}))
    before = rows(world, but=("progress", "disk_data"))

    def fail(*_):
        assert is_blocked(world, x + 2, z) and not is_blocked(world, x + 300, z)
        raise ZeroDivisionError

    monkeypatch.setattr(adding, "build_scenery", fail)
    with pytest.raises(ZeroDivisionError):
        add_disk(world, houses({}, x=x, z=z))
    assert rows(world, but=("progress", "disk_data")) == before
    assert world.props.astronomy.year == 1 and world.entities.get(tree.id)
    assert is_blocked(world, x + 300, z) and not is_blocked(world, x + 2, z)


def test_what_happens_between_the_pieces_of_an_order_counts():
    world = make_world()
    ada = Player(world)
    with prepared(houses({})) as name:
        work = begin(world, "add_disk", {"prepared": name, "force": False})
        while not rows(world)["disk_data"]:
            next(work)
        assert not snapshots(world)
        ada.do(ClaimLand((ChunkId(0, 0),)))
        with pytest.raises(Refusal, match="the claim of 'builder'"):
            list(work)
        assert not rows(world)["disk_data"]

        work = begin(world, "add_disk", {"prepared": name, "force": True})
        while len(rows(world)["disk_data"]) < 3:
            next(work)
        add_disk(world, disk_files(id="other"))
        list(work)
    assert len(rows(world)["disk_data"]) == len(houses({})) + 1


@pytest.fixture(scope="module")
def sound_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("sound") / "world.sqlite"
    world = make_world(path=path)
    add_disk(world, structure())
    world.commit()
    world.store.close()
    return path


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        ("UPDATE disk_data SET data = x'00'", "is not what it was"),
        ("DELETE FROM disk_files WHERE path = 'disk.yaml'", "does not have the files that it was added with"),
        ("DELETE FROM props", "does not have the 1 props"),
        ("UPDATE props SET west = west + 1", "prop sample:0 disagrees"),
        ("UPDATE props SET shape = '['", "prop sample:0 cannot be read"),
        ("UPDATE disk_traces SET traces = '7'", "cannot be read"),
        ("DELETE FROM disks", "there are props of disk sample, which is missing"),
    ],
)
def test_check_finds_a_spoilt_disk(sound_file, tmp_path, spoil, problem):
    with closing(apsw.Connection(str(shutil.copy(sound_file, tmp_path)))) as db:
        db.execute(spoil)
        assert any(problem in each for each in broken_invariants(db))
    if "x'00'" in spoil or "shape" in spoil:
        with open_world(WorldOptions(tmp_path), None) as world, pytest.raises(StoreError, match="damaged"):
            world.space.surface(50, 100, 50)
