"""Where props stand, and what bodies and builders then meet."""

import math

import numpy as np
import pytest
import shapely

from protocol.actions import DemolishEntity, MoveEntity, NavigateEntity, TeleportEntity
from protocol.geometry import rotate
from protocol.values import ChunkId, WorldPosition
from tests.installing.samples import MODELS, houses, is_blocked, snapshots, structure
from tests.support.installing import add_disk, remove_disk
from tests.support.tools import Caller
from tests.support.worlds import Player, box, grid, make_world, position_of, run_for, run_until_still
from world.core import meshes
from world.disks.glb import read_triangles
from world.importers.surroundings import Surroundings

SLOPE = grid(lambda x, z: 10 + x / 10, cell_m=64)


def tops(world, *points):
    return [round(world.space.surface(x, 100, z) - 10, 3) for x, z in points]


@pytest.mark.parametrize(
    ("yaw_deg", "long_arm", "short_arm"),
    [(0, (8, 0), (0, -5)), (90, (0, -8), (-5, 0)), (-90, (0, 8), (5, 0))],
)
def test_a_structure_is_turned_clockwise_and_never_mirrored(yaw_deg, long_arm, short_arm):
    world = make_world()
    add_disk(world, structure("ell", 0, 0, yaw_deg=yaw_deg))
    opposite = [(-x, -z) for x, z in (long_arm, short_arm)]
    assert tops(world, long_arm, short_arm, *opposite) == [0.5, 3, 0, 0]
    [shown] = snapshots(world)
    drawn = rotate(shown.rotation, WorldPosition(0, 0, -5))
    assert (drawn.x, drawn.z) == pytest.approx(short_arm, abs=1e-6)


def test_offset_scale_and_ground_point():
    world = make_world(SLOPE)
    words = {"offset_m": {"x": 10, "z": 20}, "ground_m": {"x": 0, "y": 0.5, "z": 5}, "visible_m": 77}
    add_disk(world, structure("ell", 100, 100, scale_m=2, yaw_deg=90, **words))
    [shown] = snapshots(world)
    # The ground point is 10 m west of the origin, and 1 m above it.
    assert (shown.position.x, shown.position.y, shown.position.z) == pytest.approx((110, 19, 80))
    assert (shown.model, shown.scale_m, shown.visible_m) == ("disk:sample:models/ell.glb", 2, 77)
    assert world.space.surface(100, 100, 80) == pytest.approx(25)


def test_bodies_meet_the_collision_model_and_nothing_at_sea():
    world = make_world()
    add_disk(world, structure("block", 0, 0, collision="models/ell.glb"))
    add_disk(world, structure("ring", 500, 0, disk="fleet", at_sea=True, scale_m=4))
    assert tops(world, (8, 0), (-3, 3), (656, 0)) == [0.5, 0, 0]
    temple, ship = snapshots(world)
    assert temple.has_mesh and temple.radius_m >= 10
    assert (ship.position.y, ship.has_mesh, ship.colliders) == (0, False, ())


def test_a_building_is_sunk_into_the_lowest_ground_and_faces_its_bearing():
    world = make_world(SLOPE)
    item = {"x": 10, "z": 20, "yaw_deg": 90, "scale": [1, 2, 0.5], "footprint": [12, 4]}
    add_disk(world, houses(item, x=100, z=100))
    [shown] = snapshots(world)
    assert (shown.position.x, shown.position.y, shown.position.z) == pytest.approx((110, 19.8, 80))
    assert rotate(shown.rotation, WorldPosition(0, 0, -1)).x == pytest.approx(1)
    assert (shown.scale_m, shown.scale_xyz, shown.visible_m) == (2, WorldPosition(1, 2, 0.5), 400)
    assert sorted((each.x, each.z, each.radius_m) for each in shown.colliders) == [
        (110, z, 2) for z in (76, 80, 84)
    ]


def test_round_colliders():
    world = make_world()
    add_disk(world, houses(*({"footprint": each} for each in ([6, 6], [6, 7], [1, 1], [40, 1]))))
    radii = [[each.radius_m for each in shown.colliders] for shown in snapshots(world)]
    assert radii == [[3], [3, 3], [1], [1] * 4]


@pytest.mark.parametrize(("files", "name"), [(houses({}), "block"), (structure(), "temple")])
def test_a_building_stops_a_walk_and_is_named(files, name):
    world = make_world()
    add_disk(world, files)
    ada = Player(world)
    body = ada.body((50, 10, 30))
    assert 45 < ada.walk(body, 50, 50)[2] < 46
    assert f"the building '{name}'" in ada.refused(MoveEntity(body, WorldPosition(50, 0, 50)))
    assert f"inside the building '{name}'" in ada.refused(TeleportEntity(body, WorldPosition(50, 10, 46.1)))
    ada.do(NavigateEntity(body, WorldPosition(50, 10, 70)))
    run_until_still(world)
    assert position_of(world, body) == pytest.approx((50, 10, 70))


def test_solids_leave_memory_with_their_chunks_and_come_back():
    world = make_world()
    add_disk(world, houses({}, x=512, z=512))
    add_disk(world, structure(x=512, z=0, disk="other"))
    for _ in range(2):
        assert is_blocked(world, 511, 511) and is_blocked(world, 513, 513)
        assert tops(world, (511, -1), (513, 1)) == [4, 4]
        world.regions.watch(ChunkId(4, 0))
        run_for(world, 61)
        world.commit()
        assert list(world.props._standing) == ["other:0"] and tops(world, (513, 1)) == [4]
        world.regions.unwatch(ChunkId(4, 0))
        run_for(world, 61)
        world.commit()
        assert not (world.props._standing or world.props._meshes._in_use)


def test_only_the_latest_idle_meshes_are_kept_and_none_of_a_disk_that_has_gone(monkeypatch):
    monkeypatch.setattr(meshes, "MOST_IDLE_TRIANGLES", 24)
    world, read = make_world(), []
    add_disk(world, structure("block"))
    add_disk(world, structure("ell", x=5000, disk="other"))
    monkeypatch.setattr(meshes, "read_triangles", lambda data: read.append(data) or read_triangles(data))
    for x in (50, 50, 5000, 5000, 50):
        assert tops(world, (x, 47)) != [0]
        run_for(world, 61)
        world.commit()
    assert read == [MODELS[name] for name in ("block.glb", "ell.glb", "block.glb")]
    remove_disk(world, "other")
    remove_disk(world)
    assert not world.props._meshes._idle


def test_an_offset_of_three_numbers_raises_a_structure():
    world = make_world()
    add_disk(world, structure(offset_m=[1, 2, 3]))
    assert [each.position for each in snapshots(world)] == [WorldPosition(51, 12, 47)]


def test_opening_a_world_and_walking_far_away_read_no_prop(tmp_path):
    world = make_world(path=tmp_path / "world.sqlite")
    add_disk(world, houses({}, x=5000))
    world.commit()
    world.store.close()
    world = make_world(path=tmp_path / "world.sqlite")
    world.store.disks.index = world.store.disks.props = world.store.disks.file = None
    ada = Player(world)
    assert ada.walk(ada.body((0, 10, 0)), 300, 0) == pytest.approx((300, 10, 0))
    world.store.close()


def test_the_ground_under_a_prop_stays_until_it_has_gone():
    world = make_world(SLOPE)
    ada, wall = Player(world), box("wall", (0, 1, 0), (4, 2, 4))
    before = ada.build(wall, at=(100, 21.5, 100))
    padded_m = world.space.ground(104, 100)
    add_disk(world, houses({"footprint": [4, 4]}, x=106, z=100))
    ada.do(DemolishEntity(before))
    ada.do(DemolishEntity(ada.build(wall, at=(111, 19.5, 100))))
    after = ada.build(wall, at=(106, 19, 105))
    assert world.space.ground(104, 100) == padded_m > 20.5
    ada.do(DemolishEntity(after))
    remove_disk(world)
    assert world.space.ground(104, 100) == pytest.approx(20.4) and not world.store.pads(ChunkId(0, 0))


def test_a_language_model_is_told_of_buildings():
    world = make_world()
    add_disk(world, houses({"x": 20}, {"x": 90}))
    add_disk(world, structure(disk="other"))
    caller = Caller(world)
    caller.body((50, 14, 50))
    seen = caller.call("world_look")
    assert seen["standingOn"] == {"what": "building", "name": "temple"}
    assert [(each["name"], each["distance"]) for each in seen["buildings"]] == [("temple", 0), ("block", 16)]
    assert "B 'block' 16 m east" in seen["words"]
    with_buildings = caller.pictures
    remove_disk(world)
    caller.call("world_look")
    assert caller.pictures != with_buildings
    assert math.isclose(seen["buildings"][0]["top"], 14)


def test_an_import_keeps_its_doorways_clear_of_a_building():
    world = make_world()
    add_disk(world, houses({}))
    surroundings = Surroundings(world, [shapely.box(55, 46, 63, 54)])
    doorsteps = np.array([shapely.box(53, 49, 54.9, 51), shapely.box(63.1, 49, 65, 51)])
    assert surroundings.are_clear(doorsteps).tolist() == [False, True]
