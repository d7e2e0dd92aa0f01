"""Doors that open when somebody comes near."""

from pytest import approx

from protocol.actions import (
    BoardEntity,
    DemolishEntity,
    NavigateEntity,
    SetAccess,
    SetPublicAccess,
    TeleportEntity,
    ThrowEntity,
    UseEntity,
)
from protocol.components import PartChange
from protocol.motions import Proximity
from protocol.values import Permission, WorldPosition
from tests.support.vehicles import Vehicle
from tests.support.worlds import Player, box, make_world, position_of, run_for, run_until_still
from world.core.entity import InUse


def gate(owner, at=(0, 10, 0), yaw=0, range_m=4.0):
    near = Proximity((PartChange("leaf", axis="y", slide_to=3, slide_rate=3),), range_m, 1.0)
    return owner.build(box("leaf", (0, 1, 0), (4, 2, 0.1)), components=[near], at=at, yaw=yaw)


def is_open(world, door):
    return world.entities.existing(door).has(InUse)


def test_it_opens_at_its_range_from_another_chunk_and_shuts_behind_even_after_a_restart(tmp_path):
    world = make_world(path=tmp_path / "world.sqlite")
    door, guest = gate(Player(world), (130, 10, 50), 90), Player(world, "guest")
    body = guest.body((120, 10, 50))
    assert world.schedule.first() is None
    guest.set_off(body, 140, 50)
    run_for(world, 5.6 / 1.4)
    assert not is_open(world, door)
    world.commit(even_the_time=True)
    world.store.close()

    world = make_world(path=tmp_path / "world.sqlite")
    run_for(world, 0.5 / 1.4)
    assert is_open(world, door)
    run_for(world, 9)
    assert not is_open(world, door)
    run_until_still(world)
    assert position_of(world, body) == approx((140, 10, 50))


def test_it_opens_only_for_those_with_use_and_never_shuts_on_anybody():
    world = make_world()
    owner, stranger = Player(world), Player(world, "stranger")
    door = gate(owner)
    owner.do(SetPublicAccess(entity=door, permissions=Permission.INSPECT))
    owner.do(ThrowEntity(owner.spawn("Ball", (1, 10, -6)), WorldPosition(0, 0, 4)))
    body, own = stranger.body((0, 10, -8)), owner.body((0, 10, 9))
    assert stranger.walk(body, 0, 5)[2] < 0 and not is_open(world, door)

    owner.do(TeleportEntity(own, WorldPosition(1, 10, 3)))
    owner.do(UseEntity(door))
    assert stranger.walk(body, 0, 0)[2] == approx(0)
    owner.do(DemolishEntity(own, with_contents=True))
    run_until_still(world)
    assert is_open(world, door)
    stranger.walk(body, 0, -3)
    assert not is_open(world, door)

    owner.do(SetAccess(entity=door, to="stranger", permissions=Permission.USE))
    stranger.do(UseEntity(door))
    assert is_open(world, door)


def test_a_driven_car_goes_through_at_full_speed_and_an_empty_one_does_not():
    world = make_world()
    driver = Player(world)
    doors = [gate(driver, (x, 10, 100), range_m=0.5) for x in (0, 30)]
    car, empty = Vehicle(driver, "car"), Vehicle(driver, "car", (30, 10, 0))
    driver.body((2, 10, 0))
    driver.do(BoardEntity(car.id))
    empty.steer(1)
    car.steer(1, seconds=8)
    assert car.at[2] == approx(28 * 8 - 28**2 / 18, abs=10) and car.speed == approx(28, abs=0.5)
    assert empty.at[2] < 100 and not any(is_open(world, door) for door in doors)


def test_the_sliding_door_lets_a_stranger_through():
    world = make_world()
    door, guest = Player(world).spawn("Sliding Door", (0, 10, 0), 45), Player(world, "guest")
    assert guest.walk(guest.body((-5, 10, -5)), 5, 5) == approx((5, 10, 5))
    assert not is_open(world, door)


def test_a_way_is_found_through_two_doors_in_turn_by_whoever_may_use_them():
    world = make_world()
    owner, guest = Player(world), Player(world, "guest")
    walls = [box(f"side_{n}", (x, 1.5, 8), (0.2, 3, 16.4)) for n, x in enumerate((-2.1, 2.1))]
    owner.build(*walls, box("back", (0, 1.5, 16), (4.4, 3, 0.2)), at=(20, 10, 20))
    doors = [owner.spawn("Sliding Door", (20, 10, z)) for z in (20, 28)]
    body = guest.body((30, 10, 30))
    guest.do(NavigateEntity(body, WorldPosition(21, 10, 34)))
    run_until_still(world)
    assert position_of(world, body) == approx((21, 10, 34)) and not any(is_open(world, it) for it in doors)
    owner.do(SetPublicAccess(entity=doors[1], permissions=Permission.INSPECT))
    assert "shut in" in guest.refused(NavigateEntity(body, WorldPosition(30, 10, 30)))
