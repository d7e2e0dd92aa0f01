"""However a ride ends, nobody is left stuck, and no seat is left taken."""

from types import SimpleNamespace

import pytest
from attrs import evolve
from pytest import approx

from protocol import actions as a
from protocol.components import Computer, Movement
from protocol.rides import Drive, Rideable, Riding
from protocol.values import Permission, WorldPosition
from tests.support.agents import employ, summary
from tests.support.disks import box_glb, disk_files, place
from tests.support.installing import add_disk
from tests.support.seating import aboard, bench, pen, put, ridden_by, tram, vehicle
from tests.support.sharing import at, claim, fresh_world, players, restarted
from tests.support.worlds import Player, box, draft, grid, make_world, position_of, run_for, run_until_still
from world.core.entity import Parked
from world.core.outcome import Actor
from world.core.tracks import triple
from world.operating.orders import carry_out
from world.rules import presence
from world.storage.checking import check_world


def scene(kind):
    """Bo is aboard a thing of Ada's, on Cy's land. If it can be, it is under way."""
    world = fresh_world()
    ada, bo, cy = players(world, "ada", "bo", "cy")
    claim(cy, (0, 0))
    cy.do(a.SetPublicAccess(~Permission.NONE, at=at(60, 60)))
    thing, body = put(ada, kind(), 60, 60), bo.body((60, 10, 63))
    ada.do(a.SetPublicAccess(Permission.CONTROL | Permission.USE, entity=thing))
    bo.do(a.BoardEntity(thing))
    if kind is vehicle:
        bo.do(a.SteerEntity(thing, 0.5))
    elif kind is tram:
        ada.set_off(thing, 60, 80)
    run_for(world, 1)
    return SimpleNamespace(world=world, ada=ada, bo=bo, cy=cy, thing=thing, body=body)


def a_disk_appears(s):
    x, _, z = position_of(s.world, s.thing)
    hall = place("hall", x, z, model="models/hall.glb")
    add_disk(s.world, disk_files([hall], {"hall.glb": box_glb(12, 6, 12)}), force=True)


ENDINGS = {
    "demolished": lambda s: s.ada.do(a.DemolishEntity(s.thing)),
    "removed": lambda s: carry_out(s.world, "remove", subject=s.thing, force=True),
    "rolled back": lambda s: carry_out(s.world, "rollback", name="ada", since_s=3600),
    "evicted": lambda s: s.cy.do(a.EvictEntity(s.thing)),
    "rider evicted": lambda s: s.cy.do(a.EvictEntity(s.body)),
    "rider teleported": lambda s: s.bo.do(a.TeleportEntity(s.body, s.world.terrain.spawn)),
    "closed to the public": lambda s: s.ada.do(a.SetPublicAccess(Permission.NONE, entity=s.thing)),
    "rider parked": lambda s: (presence.leave(s.world, s.bo.actor.owner), run_for(s.world, 61)),
    "a disk appears": a_disk_appears,
}


@pytest.mark.parametrize(
    ("kind", "ending"),
    [
        *((vehicle, ending) for ending in ENDINGS),
        *((bench, ending) for ending in ("demolished", "evicted", "rider evicted", "a disk appears")),
        *((tram, ending) for ending in ("rolled back", "rider teleported", "rider parked")),
    ],
)
def test_the_rider_ends_on_its_feet_and_the_seat_is_free(kind, ending):
    s = scene(kind)
    was = position_of(s.world, s.body)
    ENDINGS[ending](s)
    assert ridden_by(s.world, s.body) is None
    assert s.world.entities.get(s.thing) is None or aboard(s.world, s.thing) == []
    run_until_still(s.world, 200)
    body = s.world.entities.existing(s.body)
    assert body.position.y == approx(10) and not body.is_travelling
    assert body.has(Parked) == (ending == "rider parked")
    if ending in ("demolished", "removed", "rolled back", "evicted"):
        assert (body.position.x, body.position.z) == approx(was[::2])


def test_a_thing_that_is_teleported_leaves_its_passenger_behind():
    s = scene(tram)
    s.ada.do(a.TeleportEntity(s.thing, at(20, 20)))
    run_until_still(s.world)
    assert position_of(s.world, s.body) == approx((62, 10, 62))
    assert aboard(s.world, s.thing) == []


def test_a_vehicle_brakes_as_soon_as_its_driver_drops_off_and_keeps_the_seat_for_a_while():
    s = scene(vehicle)
    presence.leave(s.world, s.bo.actor.owner)
    run_for(s.world, 3)
    assert not s.world.entities.existing(s.thing).has(Drive)
    presence.arrive(s.world, s.bo.actor.owner)
    run_for(s.world, 120)
    s.bo.do(a.SteerEntity(s.thing, 1))


def test_a_pilot_who_drops_off_is_not_parked_until_the_plane_has_landed():
    world = make_world()
    ada = Player(world)
    plane, body = put(ada, vehicle("plane"), 0, 0), ada.body((3, 10, 0))
    ada.do(a.BoardEntity(plane))
    ada.do(a.SteerEntity(plane, 1, 0.5, 1))
    run_for(world, 40)
    presence.leave(world, ada.actor.owner)
    run_for(world, 61)
    assert position_of(world, plane)[1] > 20 and ridden_by(world, body) == plane
    run_until_still(world, 200)
    pilot = world.entities.existing(body)
    assert pilot.has(Parked) and triple(pilot.position) == approx(position_of(world, plane), abs=15)


def test_an_empty_vehicle_brakes_when_its_owner_drops_off_unless_it_has_a_computer():
    world = make_world()
    ada = Player(world)
    plain, robot = put(ada, vehicle(), 0, 0), put(ada, vehicle("car", Computer()), 100, 0)
    for car in (plain, robot):
        ada.do(a.SteerEntity(car, 0.3, 1))
    run_for(world, 2)
    presence.leave(world, ada.actor.owner)
    run_for(world, 3)
    assert [world.entities.existing(car).has(Drive) for car in (plain, robot)] == [False, True]


def test_a_seat_below_the_wheels_drops_nobody_through_a_roof():
    world = make_world()
    ada = Player(world)
    ada.build(box("roof", (0, 3, 0), (20, 0.2, 20)))
    low = draft(box("keel", (0, -1, 0), (2, 4, 4)), components=[Rideable("car", WorldPosition(0, -2.5, 0))])
    car, body = put(ada, low, 0, 0, y=13.1), ada.body((3, 13.1, 0))
    ada.do(a.BoardEntity(car))
    ada.do(a.DemolishEntity(car))
    run_until_still(world)
    assert position_of(world, body)[1] == approx(13.1)


def test_a_nose_that_is_lifted_over_a_house_by_a_ridge_drops_nobody_inside_it():
    world = make_world(
        grid(lambda x, z: max(1 if z < 22 else 3, 7 - abs(z - 22) * (0.5 if z < 22 else 1)), size_m=64)
    )
    ada = Player(world)
    ada.build(*pen(4, 4), box("roof", (0, 3, 0), (8.4, 0.2, 8.4)), at=(30, 3, 32), components=[Movement()])
    long = draft(
        box("pole", (0, 0.5, 7.5), (1, 1, 17)), components=[Rideable("car", WorldPosition(0, 1, 15.5))]
    )
    car, body = put(ada, long, 30, 4, y=1), ada.body((32, 1, 4))
    ada.do(a.BoardEntity(car))
    ada.do(a.SteerEntity(car, 0.1))
    while position_of(world, body)[2] < 29.2 and world.entities.existing(car).has(Drive):
        run_for(world, 0.2)
    assert position_of(world, body)[2] > 29
    ada.do(a.DemolishEntity(car))
    run_until_still(world)
    assert position_of(world, body)[2] < 28


def test_a_driver_who_is_walled_in_is_still_parked():
    s = scene(vehicle)
    presence.leave(s.world, s.bo.actor.owner)
    run_for(s.world, 3)
    s.cy.build(*pen(1.1, 2.1), at=position_of(s.world, s.thing))
    run_for(s.world, 125)
    assert s.world.entities.existing(s.body).has(Parked) and aboard(s.world, s.thing) == []


@pytest.mark.parametrize("is_dismissed", [True, False], ids=["dismissed", "banned"])
def test_the_car_of_an_agent_that_can_no_longer_steer_stops(is_dismissed):
    world = fresh_world()
    ada = Player(world)
    agent = employ(ada, script="", at=(20, 10, 20))
    car, as_agent = (
        put(ada, vehicle(), *position_of(world, summary(world, agent).body)[::2]),
        Actor(f"agent:{agent}"),
    )
    ada.do(a.SetPublicAccess(Permission.CONTROL, entity=car))
    for action in (a.BoardEntity(car), a.SteerEntity(car, 1, 1)):
        assert world.perform(as_agent, action).error is None
    if is_dismissed:
        ada.do(a.DismissAgent(agent))
    else:
        carry_out(world, "set_banned", name="builder", to=True)
    run_until_still(world, 100)
    assert bool(aboard(world, car)) != is_dismissed


def test_what_a_rollback_brings_back_is_empty():
    s = scene(bench)
    s.ada.do(a.SetAccess("cy", Permission.DESTROY, entity=s.thing))
    s.cy.do(a.DemolishEntity(s.thing))
    carry_out(s.world, "rollback", name="cy", since_s=3600)
    assert aboard(s.world, s.thing) == []
    s.bo.do(a.BoardEntity(s.thing))


@pytest.mark.parametrize("design", [vehicle(), tram(Movement())], ids=["car", "tram"])
def test_a_rider_goes_up_with_the_ground(design):
    world = fresh_world()
    ada = Player(world)
    unsolid = tuple(evolve(part, solid=False) for part in design.visual.parts)
    thing = put(ada, evolve(design, visual=evolve(design.visual, parts=unsolid)), 20, 20)
    body = ada.body((20, 10, 23))
    seat_m = ada.do(a.BoardEntity(thing)).entity[Riding].offset.y
    ada.build(box("marquee", (0, 2, 0), (12, 4, 12), solid=False), at=(20, 11.5, 20))
    assert (position_of(world, thing)[1], position_of(world, body)[1]) == approx((11.5, 11.5 + seat_m))
    assert ridden_by(world, body) == thing


def test_a_restart_keeps_everybody_aboard_and_check_finds_a_seat_that_disagrees(tmp_path):
    path = tmp_path / "world.sqlite"
    world = make_world(path=path)
    ada, bo = players(world, "ada", "bo")
    car, ride = put(ada, vehicle(), 20, 20), put(bo, tram(), 60, 20)
    driver, passenger = ada.body((17, 10, 20)), bo.body((60, 10, 23))
    presence.arrive(world, ada.actor.owner)
    ada.do(a.BoardEntity(car)), ada.do(a.SteerEntity(car, 1))
    bo.do(a.BoardEntity(ride)), bo.set_off(ride, 60, 60)
    run_for(world, 2)
    before = position_of(world, driver)

    world = restarted(world, path, ada, bo)
    assert position_of(world, driver) == approx(before) and world.entities.existing(car).has(Drive)
    run_for(world, 30)
    assert not world.entities.existing(car).has(Drive)
    assert (ridden_by(world, driver), position_of(world, passenger)) == (car, approx((62, 10.3, 60)))
    world.commit()
    assert not check_world(path)

    rows = world.store._db.rows
    rows(
        "UPDATE entities SET components = json_set(components, '$.rideable.Rider', ?) WHERE id = ?",
        driver,
        ride,
    )
    world.note_written(), world.commit()
    found = " ".join(check_world(path))
    assert f"keeps a seat for {driver}" in found and f"is aboard {ride}, which has no such seat" in found
    assert world.entities.existing(car)[Rideable].rider == driver
