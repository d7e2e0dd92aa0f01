import math

import pytest
from pytest import approx

from protocol.actions import InspectEntity, MoveEntity, UseEntity
from protocol.components import Group, Interactable, PartChange, PartMotion, PartState, Visual
from protocol.motion import part_value
from protocol.values import WorldPosition
from tests.support.flying import pebble, throw
from tests.support.worlds import Player, box, make_world, position_of, run_for, run_until_still
from world.core.outcome import SPECTATOR

CLEARANCE = 0.1524
SWING_S = 82 / 140


def parts_of(world, entity):
    return world.entities.require(entity)[Visual].parts


def gadget(player, parts, *changes, back_after=None, **others):
    return player.build(*parts, components=[Interactable("Work", 5, changes, back_after)], **others)


def house_and_door(world, player):
    """The doorway is on X = 0, in the wall at Z = 3."""
    house = player.spawn("House", (0, 10, 0))
    [door] = set(world.store.pieces_of(house)) - {house}
    assert world.entities.require(door)[Group].tag == "front_door"
    return door


def test_the_house_is_entered_by_opening_its_door(world, player):
    door, visitor = house_and_door(world, player), Player(world, "visitor")
    body = visitor.body((0, 10, 8))
    assert visitor.walk(body, 0, 0)[2] > 3
    assert "'leaf'" in visitor.refused(MoveEntity(body, WorldPosition(0, 0, 0)))
    assert visitor.do(InspectEntity(door)).affordances[0].label == "Open"
    visitor.do(UseEntity(door))
    assert visitor.walk(body, 0, 0) == approx((0, 10.2, 0))
    assert parts_of(world, door) == {}


def test_a_change_costs_one_event_while_it_stands_and_none_once_it_has_gone_back(world, player):
    door = player.spawn("Door", (0, 10, 0))
    player.do(UseEntity(door))
    assert parts_of(world, door) == {"leaf": PartState(turn=PartMotion("y", 0, 82, 140, 0))}
    for seconds in (0.1, 1, 23.8):
        run_for(world, seconds)
        assert len(world.schedule) == 1
    run_for(world, 0.1 + SWING_S / 2)
    assert part_value(parts_of(world, door)["leaf"].turn, world.now) == approx(41)
    run_until_still(world)
    assert (parts_of(world, door), world.now / 1e7) == ({}, approx(25 + SWING_S))


def test_using_it_again_puts_it_back_from_where_it_is_and_cancels_the_return(world, player):
    door = player.spawn("Door", (0, 10, 0))
    player.do(UseEntity(door))
    run_for(world, 0.25)
    player.do(UseEntity(door))
    assert parts_of(world, door)["leaf"].turn == PartMotion("y", approx(35), 0, 140, world.now)
    run_for(world, 0.1)
    player.do(UseEntity(door))
    assert parts_of(world, door)["leaf"].turn == PartMotion("y", approx(21), 82, 140, world.now)
    player.do(UseEntity(door))
    run_until_still(world)
    assert (parts_of(world, door), world.now / 1e7) == ({}, approx(0.5))


def test_a_thing_that_never_goes_back_stands_open_at_no_cost_through_a_restart(tmp_path):
    world = make_world(path=tmp_path / "world.sqlite")
    player = Player(world)
    hatch = gadget(
        player, [box("lid", (0, 2, 0), (2, 0.2, 2))], PartChange("lid", axis="x", slide_to=3, slide_rate=1)
    )
    player.do(UseEntity(hatch))
    run_until_still(world)
    world.commit()
    world.store.close()

    world = make_world(path=tmp_path / "world.sqlite")
    assert len(world.schedule) == 0
    assert (world.space.surface(0, 50, 0), world.space.surface(3, 50, 0)) == (10, approx(12.1))
    Player(world).do(UseEntity(hatch))
    run_until_still(world)
    assert (world.space.surface(0, 50, 0), world.space.surface(3, 50, 0)) == (approx(12.1), 10)


def test_a_moving_part_and_its_children_count_for_nothing_and_stopped_ones_count_where_they_are(
    world, player
):
    parts = [box("post", (0, 1, 0), (0.2, 2, 0.2)), box("arm", (0, 0, 3), (0.5, 0.2, 2), parent="post")]
    player.do(UseEntity(gadget(player, parts, PartChange("post", turn_to=90, turn_rate=45))))

    def tops():
        return [world.space.surface(x, 50, z) for x, z in ((0, 0), (0, 3), (3, 0))]

    run_for(world, 1.9)
    assert tops() == [10, 10, 10]
    run_for(world, 0.2)
    assert tops() == approx([12, 10, 11.1])


def test_a_part_that_has_turned_off_the_vertical_is_tipped(world, player):
    bridge = gadget(player, [box("deck", (0, 1, 0), (2, 0.2, 6))], PartChange("deck", axis="x", turn=-40))
    player.do(UseEntity(bridge))
    assert (world.space.surface(0, 50, 0), len(world.schedule)) == (10, 0)


def test_solid_visible_and_colour_change_at_once_and_come_back(world, player):
    change = PartChange("wall", solid=False, visible=False, colour="#f00")
    wall = gadget(player, [box("wall", (0, 1, 0), (4, 2, 0.2))], change, back_after=3)
    player.do(UseEntity(wall))
    assert parts_of(world, wall) == {"wall": PartState(False, False, "#f00")}
    assert world.space.surface(0, 50, 0) == 10
    run_for(world, 3)
    assert (parts_of(world, wall), world.space.surface(0, 50, 0)) == ({}, 12)


def test_a_part_that_spins_costs_nothing_and_comes_home_the_short_way(world, player):
    mill = gadget(
        player, [box("sails", (0, 3, 0), (4, 0.2, 0.2))], PartChange("sails", axis="z", turn_rate=-100)
    )
    player.do(UseEntity(mill))
    run_for(world, 37)
    assert (part_value(parts_of(world, mill)["sails"].turn, world.now), len(world.schedule)) == (-3700, 0)
    player.do(UseEntity(mill))
    run_until_still(world)
    assert world.now / 1e7 == approx(38)


def test_a_part_that_slides_into_another_chunk_counts_there_once_its_own_has_left_memory(world, player):
    arm = gadget(
        player, [box("arm", (0, 1, 0), (1, 2, 1))], PartChange("arm", axis="x", slide=40), at=(500, 10, 50)
    )
    player.do(UseEntity(arm))
    run_for(world, 61)
    world.commit()
    assert world.space.surface(540, 50, 50) == 12


def test_a_door_that_shuts_across_a_journey_stops_it(world, player):
    door, body = player.spawn("Door", (0, 10, 50)), player.body((0, 10, 0))
    player.do(UseEntity(door))
    assert player.walk(body, 0, 60)[2] == approx(50 - 0.03 - CLEARANCE)


def test_a_door_that_opens_ahead_of_a_journey_lets_it_through(world, player):
    door, body = player.spawn("Door", (0, 10, 10)), player.body((0, 10, 0))
    player.set_off(body, 0, 20)
    run_for(world, 3)
    player.do(UseEntity(door))
    run_until_still(world)
    assert position_of(world, body) == (0, 10, 20)


def test_a_door_that_shuts_across_a_roll_stops_it(world, player):
    door, stone = player.spawn("Door", (0, 10, 10)), pebble(player, (0, 10, 0), rolling_resistance=0.01)
    player.do(UseEntity(door))
    throw(player, stone, 0, 0, 3)
    run_for(world, 1)
    player.do(UseEntity(door))
    run_until_still(world)
    assert position_of(world, stone)[2] == approx(9.97, abs=1e-3)


@pytest.mark.parametrize("way_out", [0, 8])
@pytest.mark.parametrize("off_centre", [0, 0.02])
def test_a_door_that_shuts_on_somebody_leaves_them_able_to_walk_out(world, player, way_out, off_centre):
    door = house_and_door(world, player)
    player.do(UseEntity(door))
    body = player.body((0, 10, world.entities.require(door).position.z + off_centre))
    run_until_still(world)
    assert player.walk(body, 0, way_out)[2] == way_out


def test_a_trapdoor_drops_whatever_is_on_it(world, player):
    trap = gadget(
        player, [box("flap", (0, 4, 0), (3, 0.2, 3))], PartChange("flap", axis="x", turn_to=90, turn_rate=9)
    )
    body = player.body((0, 14.1, 0))
    player.do(UseEntity(trap))
    run_for(world, math.sqrt(2 * 4.1 / 9.81) + 0.01)
    assert position_of(world, body) == (0, 10, 0)


def test_somebody_else_s_thing_is_used_from_within_its_range_and_your_own_from_anywhere(world, player):
    lever = gadget(player, [box("lever", (0, 0.5, 0), (0.2, 1, 0.2))], PartChange("lever", visible=False))
    plain, visitor = player.build(box("post", (0, 0.5, 0), (0.2, 1, 0.2))), Player(world, "visitor")
    assert "take_body" in visitor.refused(UseEntity(lever))
    assert "spectator" in world.perform(SPECTATOR, UseEntity(lever)).error
    for thing, range_m in ((lever, 5), (plain, 8)):
        visitor.body((range_m + 0.2, 10, 0))
        assert f"within {range_m} m" in visitor.refused(UseEntity(thing))
        visitor.body((range_m, 10, 0))
        visitor.do(UseEntity(thing))
    player.do(UseEntity(lever))
    assert parts_of(world, lever) == {}
