"""Getting on and off, and going along."""

import math

import pytest
from pytest import approx

from protocol import actions as a
from protocol.components import Computer, Movement, Physics, Script, Transform
from protocol.geometry import AXES, is_upright, rotate
from protocol.rides import Drive, Rideable, Riding, Seat, Seats
from protocol.values import Permission, WorldPosition
from tests.support.disks import box_glb, disk_files, place
from tests.support.installing import add_disk
from tests.support.machines import machine, refusal_of, result_of
from tests.support.seating import TWO_SEATS, aboard, bench, pen, put, ridden_by, tram, vehicle
from tests.support.sharing import at, claim, fresh_world, players, refused_unchanged
from tests.support.tools import Caller
from tests.support.worlds import Player, box, draft, grid, position_of, run_for, run_until_still

SHORE = grid(lambda x, z: min(max((x - 40) * -0.5, -3), 2), size_m=128)
"""Dry to the west of x = 40."""


@pytest.fixture
def world():
    return fresh_world()


@pytest.fixture
def ada(world):
    return Player(world, "ada")


def test_a_sitter_takes_the_nearest_free_seat_and_gets_up_in_front_of_it(world, ada):
    pew, bo = put(ada, bench(), 20, 20, yaw=90), Player(world, "bo")
    first, second = ada.body((18, 10, 19)), bo.body((22, 10, 18))
    assert ada.do(a.BoardEntity(pew)).entity[Riding].seat == "right", "from behind, over its own back"
    assert bo.do(a.BoardEntity(pew)).entity[Riding].seat == "left"
    assert position_of(world, first) == approx((20, 10.45, 19.5))
    assert aboard(world, pew) == [second, first]
    assert world.schedule.first() is None

    x, y, z = position_of(world, ada.do(a.LeaveEntity(pew)).entity.id)
    assert 20.5 < x < 21 and (y, z) == approx((10, 19.5))
    assert aboard(world, pew) == [second]
    bo.do(a.BoardEntity(pew, "right"))
    assert [seat.sitter for seat in world.entities.existing(pew)[Seats].places] == [None, second]


@pytest.mark.parametrize("kind", [a.MoveEntity, a.NavigateEntity, a.ThrowEntity])
def test_a_sitter_gets_up_to_go_unless_the_order_is_refused(world, ada, kind):
    pew, body = put(ada, bench(), 20, 20), ada.body((20, 10, 22))
    ada.do(a.BoardEntity(pew))
    refused_unchanged(ada, kind(body, at(90_000, 20)))
    ada.do(kind(body, at(0, 5, 3) if kind is a.ThrowEntity else at(20, 25)))
    assert aboard(world, pew) == []
    run_until_still(world)
    assert position_of(world, body)[1] == 10 and position_of(world, body)[2] > 22


def test_a_sitter_gets_up_to_jump(world, ada):
    pew, body = put(ada, bench(), 20, 20), ada.body((20, 10, 22))
    ada.do(a.BoardEntity(pew))
    ada.do(a.JumpEntity(body))
    assert aboard(world, pew) == [] and world.entities.existing(body).is_flying
    assert position_of(world, body)[2] > 20.5


def test_one_who_may_not_drive_takes_a_passengers_seat_and_goes_along(world, ada):
    car, bo = put(ada, vehicle("car", TWO_SEATS), 20, 100), Player(world, "bo")
    driver, passenger = ada.body((17, 10, 100)), bo.body((23, 10, 100))
    assert bo.do(a.BoardEntity(car)).entity[Riding].seat == "right"
    ada.do(a.BoardEntity(car))
    assert "somebody else is driving" in bo.refused(a.SteerEntity(car, 1))
    ada.do(a.SteerEntity(car, 1))
    run_for(world, 5)
    ada.do(a.StopEntity(driver))
    run_until_still(world)
    x, _, z = position_of(world, car)
    assert z > 128
    assert position_of(world, passenger) == approx((x + 0.5, 10.45, z))
    assert position_of(world, driver) == approx((x - 0.5, 10.45, z + 1))


def test_a_seat_indoors_is_no_way_through_the_walls_of_its_own_design(world, ada):
    seats = Seats((Seat("chair", WorldPosition(1.5, 0.45, 0.0), 90),))
    room = put(ada, draft(*pen(2, 2), components=[seats]), 20, 20)
    body = ada.body((23, 10, 20))
    assert "part 'east'" in ada.refused(a.BoardEntity(room))
    ada.do(a.TeleportEntity(body, at(19, 20)))
    ada.do(a.BoardEntity(room))
    assert position_of(world, ada.do(a.LeaveEntity()).entity.id)[0] < 22


def test_a_seat_inside_a_wall_cannot_be_taken(ada):
    ada.build(box("wall", (0, 1.5, 0), (10, 3, 0.4)), at=(20, 10, 20))
    pew = put(ada, bench(), 20, 20)
    ada.body((20, 10, 22))
    assert "inside part 'wall'" in ada.refused(a.BoardEntity(pew))


def test_a_mesh_is_not_crossed_either_way(world, ada):
    wall = place("wall", 20, 20, model="models/wall.glb")
    add_disk(world, disk_files([wall], {"wall.glb": box_glb(0.2, 3, 30)}))
    car, body = put(ada, vehicle(), 21.3, 20), ada.body((18, 10, 20))
    assert "the building" in ada.refused(a.BoardEntity(car))
    ada.do(a.TeleportEntity(body, at(24, 20)))
    ada.do(a.BoardEntity(car))
    assert position_of(world, ada.do(a.LeaveEntity()).entity.id)[0] > 20.1


def test_a_boat_is_left_for_the_bank_or_else_the_water_and_never_through_a_deck():
    world = fresh_world(SHORE)
    ada = Player(world)
    near, far = (put(ada, vehicle("boat"), x, 20, y=7) for x in (42.6, 60))
    assert position_of(world, far) == (60, 0, 20)
    assert "open water" in ada.refused(a.SpawnBlueprint(ada.do(vehicle()).design.id, at(60, 40, 0)))
    body = ada.body((38, 1, 20))
    ada.do(a.BoardEntity(near))
    assert position_of(world, ada.do(a.LeaveEntity()).entity.id)[0] <= 40

    ada.build(box("deck", (30, -0.6, 0), (20, 0.2, 20)), at=(30, 3, 20), components=[Movement()])
    ada.do(a.TeleportEntity(body, at(62, 20, 2.5)))
    assert "deck is in the way" in ada.refused(a.BoardEntity(far))
    ada.do(a.TeleportEntity(body, at(62, 20, 0)))
    ada.do(a.BoardEntity(far))
    assert position_of(world, ada.do(a.LeaveEntity()).entity.id)[1] == 0


def test_a_vehicle_cuts_no_pad_and_whoever_leaves_a_tilted_seat_is_upright():
    world = fresh_world(SHORE)
    ada, before = Player(world), world.space.ground(39, 20)
    car = put(ada, vehicle(), 38, 20, y=1.3)
    assert world.space.ground(39, 20) == before
    assert is_upright(world.entities.existing(car)[Transform].rotation)
    assert position_of(world, car) == approx((38, 1, 20))
    log = put(ada, draft(box("log", (0, 0.225, 0), (2, 0.45, 0.5)), components=[TWO_SEATS]), 38, 30, y=1)
    ada.body((38, 1, 32))
    assert not is_upright(ada.do(a.BoardEntity(log)).entity[Transform].rotation)
    assert is_upright(ada.do(a.LeaveEntity()).entity[Transform].rotation)


def _offset_from(world, thing, body):
    frame = world.entities.existing(thing).transform_at(world.now)
    right = rotate(frame.rotation, AXES["x"])
    seat = frame.position.x + 2 * right.x, frame.position.y + 0.3, frame.position.z + 2 * right.z
    return math.dist(seat, position_of(world, body))


def test_a_passenger_keeps_its_seat_round_corners_over_borders_and_through_the_air(world, ada):
    ada.build(box("wall", (0, 1.5, 0), (8, 3, 0.4)), at=(20, 10, 125))
    ride, body = put(ada, tram(Movement(2), Physics(restitution=0.5)), 20, 120), ada.body((24, 10, 120))
    ada.do(a.BoardEntity(ride))
    for order, most_m in (
        (a.NavigateEntity(ride, at(20, 132)), 1e-4),
        (a.ThrowEntity(ride, at(3, 3, 9)), 0.021),
    ):
        ada.do(order)
        assert world.entities.existing(body).is_travelling
        while world.entities.existing(ride).is_travelling:
            run_for(world, 0.23)
            assert _offset_from(world, ride, body) < most_m
            if order.tag == "throw_entity" and position_of(world, ride)[1] > 10.1:
                assert "in flight" in ada.refused(a.LeaveEntity())
    assert ridden_by(world, body) == ride and world.schedule.first() is None


def test_a_passenger_goes_up_with_a_lift_and_cannot_step_out_between_floors(world, ada):
    ride = put(ada, tram(Movement(2), Computer()), 20, 20)
    body = ada.body((24, 10, 20))
    ada.do(a.BoardEntity(ride))
    assert result_of(ada, ride, "world.move(20, 20, 20), world.riders()[1].id") == [True, body]
    run_until_still(world)
    assert position_of(world, body) == approx((22, 20.3, 20))
    assert "all sides" in ada.refused(a.LeaveEntity())


def test_a_passenger_is_not_swung_over_land_that_is_closed_to_it(world):
    ada, holder = players(world, "ada", "holder")
    claim(holder, (1, 0))
    holder.do(a.SetPublicAccess(Permission.NONE, at=at(130, 20)))
    ride, body = put(ada, tram(), 120, 20), ada.body((120, 10, 23))
    ada.do(a.BoardEntity(ride))
    ada.set_off(ride, 127, 60)
    run_until_still(world)
    assert position_of(world, body) == approx((122, 10, 20))
    assert aboard(world, ride) == []


def test_the_buttons_follow_who_may_sit_where(world, ada):
    car, bo = put(ada, vehicle("car", TWO_SEATS), 20, 20), Player(world, "bo")
    ada.body((17, 10, 20)), bo.body((23, 10, 20))

    def buttons(player):
        offered = player.do(a.InspectEntity(car)).affordances
        return {
            each.label: each.settled for each in offered if each.action in ("board_entity", "leave_entity")
        }

    assert buttons(ada) == {"Drive": {"Entity": car}, "Sit": {"Entity": car, "Seat": "left"}}
    assert buttons(bo) == {"Sit": {"Entity": car}}
    body = ada.do(a.BoardEntity(car)).entity.id
    assert buttons(ada) == {"Get out": {"Entity": body}}


def test_a_robot_boards_drives_and_leaves_from_lua(world, ada):
    car = put(ada, vehicle(), 20, 20)
    robot = machine(ada, "", Movement(1), Physics(), at=(17, 10, 20))
    assert "needs Control" in refusal_of(ada, robot, f"world.board('{car}')")
    ada.do(a.SetAccess(f"entity:{robot}", Permission.CONTROL, entity=car))
    assert "not driving" in refusal_of(ada, robot, f"world.steer(1, 0, 0, '{car}')")
    assert result_of(ada, robot, f"world.board('{car}'), world.position().aboard") == [True, car]
    assert "is driving" in refusal_of(ada, robot, "world.navigate(30, 10, 30)")
    assert result_of(ada, robot, "world.steer(1), world.boost()") == [True, True]
    run_for(world, 1)
    assert result_of(ada, robot, "world.position().speed")[0] > 3
    assert "only a bicycle" in refusal_of(ada, robot, "world.jump()")
    assert result_of(ada, robot, "world.stop()") == [True]
    run_until_still(world)
    assert result_of(ada, robot, "world.leave(), world.move(0, 0, 0, nil, true)") == [True, True]
    assert result_of(ada, robot, "world.position().aboard") == [None]
    start = position_of(world, robot)
    run_for(world, 1)
    assert math.dist(start, position_of(world, robot)) > 1.2


def test_a_vehicles_script_steers_it_until_somebody_takes_the_wheel(world, ada):
    program = Computer(), Script("/main.lua", auto_start=True)
    car = put(ada, vehicle("car", *program, scripts={"/main.lua": "world.steer(0.2, 1)"}), 20, 20)
    ada.body((17, 10, 20))
    run_for(world, 0.5)
    assert world.entities.existing(car)[Drive].throttle == 0.2
    ada.do(a.BoardEntity(car))
    run_until_still(world, 100)
    assert "somebody else is driving" in refusal_of(ada, car, "world.steer(1)")


def test_a_model_sees_a_ride_drives_it_stops_and_gets_out(world):
    model = Caller(world)
    car, pew = put(model, vehicle(), 20, 20), put(model, bench(), 14, 20)
    model.body((17, 10, 20))
    seen = model.call("world_look", map=False)
    assert (
        "Free to board: 'Pew' (seat); 'Plain car' (car)" in seen["words"] or "(car); 'Pew'" in seen["words"]
    )
    assert {each["entity"]: each.get("ride") for each in seen["things"]} == {
        car: {"as": "car", "taken": False},
        pew: None,
    }
    assert "world_board" in model.refusal("world_drive", throttle=1)
    assert model.call("world_board", entity=pew, seat="left")["aboard"]["seat"] == "left"
    assert model.call("world_move", x=17, z=22, run=True)["arrived"]

    model.call("world_board", entity=car)
    assert "aboard it as a driver" in model.call("world_look", map=False)["words"]
    assert "is driving" in model.refusal("world_move", x=0, z=0)
    assert model.call("world_drive", throttle=1, seconds=1, boost=True, stop=False)["speed"] > 3
    stopped = model.call("world_drive", throttle=1, steer=0.3, seconds=2)
    assert stopped["metresFromStart"] > 10 and not stopped["moving"] and stopped["facing"] > 5
    left = model.call("world_leave")
    assert "aboard" not in left and left["standingOn"] == {"what": "ground"}
    assert world.entities.existing(car)[Rideable].rider is None
