import pytest
from pytest import approx

from protocol.actions import (
    EvictEntity,
    ProgramEntity,
    SetAccess,
    SetPublicAccess,
    StopEntity,
    StopScript,
    TeleportEntity,
)
from protocol.values import Permission
from tests.shipped.handling import choose, lamp_of, options_of, pieces_by_tag, reading, use
from tests.support.machines import machine
from tests.support.sharing import at, claim, players, restarted
from tests.support.worlds import Player, box, make_world, position_of, run_for, run_until_still

FLOOR_M = 0.2
STOREY_S = 3 / 1.4


@pytest.fixture
def lift(player):
    return player.spawn("Lift", (20, 10, 20))


def height(world, entity):
    return position_of(world, entity)[1]


def send(player, lift, floor):
    """Returns the height at which it comes to rest."""
    choose(player, lift, floor)
    run_until_still(player.world)
    return height(player.world, lift)


def test_it_offers_three_floors_and_a_way_out(world, player, lift):
    assert options_of(use(player, lift)) == ["ground", "first", "second", "cancel"]
    assert [send(player, lift, floor) for floor in ("cancel", "second", "first", "ground")] == [
        10,
        16,
        13,
        10,
    ]


def test_it_carries_everybody_on_it_and_nobody_else(world, lift):
    outside, *riders = players(world, "outside", "ann", "bob")
    bodies = [each.body((x, 10, 23)) for each, x in zip(riders, (19.5, 20.5), strict=True)]
    for rider, body, x in zip(riders, bodies, (19.5, 20.5), strict=True):
        assert rider.walk(body, x, 20) == approx((x, 10 + FLOOR_M, 20))
    sender = outside.body((20, 10, 22))
    choose(outside, lift, "second")
    run_for(world, STOREY_S)
    assert [height(world, body) for body in bodies] == approx([13 + FLOOR_M] * 2, abs=0.1)
    assert reading(world, lift, "floor").text == "Going to the second floor"
    run_until_still(world)
    assert [height(world, body) for body in (*bodies, sender)] == approx([16.2, 16.2, 10])
    assert reading(world, lift, "floor").text == "Second floor"


def test_a_crowd_does_not_stop_it(world, player, lift):
    crowd = players(world, *(f"rider{number}" for number in range(70)))
    bodies = [each.body((19.1 + n % 10 * 0.2, 10.2, 19.1 + n // 10 * 0.3)) for n, each in enumerate(crowd)]
    assert send(player, lift, "first") == 13
    assert sum(height(world, body) > 13 for body in bodies) == 24


def test_calls_made_on_the_way_are_served_in_turn_with_a_wait_at_each(world, player, lift):
    for floor in ("second", "ground", "second", "first"):
        choose(player, lift, floor)
    stays = []
    for _ in range(40):
        run_for(world, 1)
        stays.append(height(world, lift))
    stops = [y for y in stays if y in (10, 13, 16)]
    assert list(dict.fromkeys(stops)) == [16, 10, 13] and stays[-1] == 13
    assert stops.count(16) == stops.count(10) == 5
    assert world.schedule.first() is None


def test_a_ride_and_the_queue_outlast_a_restart(tmp_path):
    world = make_world(path=tmp_path / "world.sqlite")
    player = Player(world)
    lift, body = player.spawn("Lift", (20, 10, 20)), player.body((20, 10.2, 20))
    choose(player, lift, "second")
    choose(player, lift, "first")
    world = restarted(world, tmp_path / "world.sqlite", player)
    run_for(world, 2 * STOREY_S + 1)
    assert height(world, body) == approx(16.2)
    run_until_still(world)
    assert height(world, body) == approx(13.2)


def test_it_picks_up_after_arriving_while_its_script_was_stopped(world, player, lift):
    choose(player, lift, "second")
    choose(player, lift, "first")
    player.do(StopScript(lift, 1))
    run_until_still(world)
    player.do(ProgramEntity(lift, "/lift.lua"))
    run_until_still(world)
    assert height(world, lift) == 13


def test_halted_between_floors_it_goes_on(world, player, lift):
    choose(player, lift, "second")
    run_for(world, 1)
    player.do(StopEntity(lift))
    run_until_still(world)
    assert height(world, lift) == 16


@pytest.mark.parametrize("after_s", [1, 20], ids=["riding", "at rest"])
def test_teleported_it_counts_floors_from_its_new_place(world, player, lift, after_s):
    player.build(box("stage", (0, 0.5, 0), (8, 1, 8)), at=(60, 10, 60))
    choose(player, lift, "second")
    run_for(world, after_s)
    player.do(TeleportEntity(lift, at(60, 60, y=11)))
    body = player.body((60, 11.2, 60))
    assert (send(player, lift, "first"), height(world, body)) == approx((14, 14.2))
    assert send(player, lift, "ground") == approx(11)


@pytest.mark.parametrize("name", ["Lift", "Lift Tower"])
def test_evicted_from_an_upper_floor_it_still_serves_all_three(world, player, visitor, name):
    claim(visitor, (0, 0))
    visitor.do(SetAccess("builder", Permission.BUILD, at=at(20, 20)))
    built = player.spawn(name, (20, 10, 20))
    lift = pieces_by_tag(world, built).get("lift", built)
    assert send(player, lift, "second") == 16
    visitor.do(SetAccess("builder", Permission.BUILD, granting=False, at=at(20, 20)))
    visitor.do(EvictEntity(built))
    assert min(position_of(world, lift)[::2]) < 0
    assert [send(player, lift, floor) for floor in ("first", "ground", "second")] == approx([13, 10, 16])


@pytest.mark.parametrize("rise_m", [-1.5, 1.5])
def test_it_comes_down_to_ground_that_has_moved(world, player, lift, rise_m):
    choose(player, lift, "second")
    player.build(box("mist", (0, 1, 0), (8, 2, 8), solid=False), at=(20, 10 + rise_m, 20))
    run_until_still(world)
    assert send(player, lift, "ground") == approx(10 + rise_m) == world.space.ground(20, 20)
    body = player.body((20, 10 + rise_m, 23))
    player.walk(body, 20, 20)
    assert (send(player, lift, "first"), height(world, body)) == approx((13, 13.2))


def test_it_starts_afresh_when_its_ground_floor_is_buried(world, player, lift):
    choose(player, lift, "second")
    for y in (11.5, 13):
        player.build(box("mist", (0, 1, 0), (8, 2, 8), solid=False), at=(20, y, 20))
    run_until_still(world)
    assert [send(player, lift, floor) for floor in ("ground", "first")] == approx([13, 16])


def test_built_in_mid_air_it_keeps_its_own_ground_floor(world, player):
    lift = player.spawn("Lift", (40, 15, 20))
    assert [send(player, lift, floor) for floor in ("first", "ground")] == [18, 15]


def test_a_tower_evicted_in_mid_ride_takes_its_car_along(world, player, visitor):
    claim(visitor, (0, 0))
    visitor.do(SetAccess("builder", Permission.BUILD, at=at(20, 20)))
    tower = player.spawn("Lift Tower", (20, 10, 20))
    lift = pieces_by_tag(world, tower)["lift"]
    choose(player, lift, "second")
    run_for(world, 1)
    visitor.do(EvictEntity(tower))
    run_until_still(world)
    assert min(position_of(world, lift)[::2]) < 0
    assert send(player, lift, "first") == approx(13)


def test_it_keeps_its_floors_while_the_land_is_closed_to_it(world, player, visitor, lift, said):
    send(player, lift, "second")
    claim(visitor, (0, 0))
    visitor.do(SetPublicAccess(Permission.USE, at=at(20, 20)))
    assert send(player, lift, "ground") == 16 and "Teleport" in said[0]
    visitor.do(SetPublicAccess(Permission.TELEPORT, at=at(20, 20)))
    assert send(player, lift, "first") == 13


def test_a_button_calls_the_nearest_lift_to_its_own_floor_and_is_lit_until_it_comes(
    world, player, visitor, lift
):
    other, button = player.spawn("Lift", (25, 16, 22)), visitor.spawn("Call Button", (21, 15.6, 22))
    use(visitor, button)
    lit = lamp_of(world, button)
    run_for(world, 2 * STOREY_S - 0.2)
    assert lamp_of(world, button) == lit
    run_for(world, 0.5)
    assert lamp_of(world, button) != lit
    assert height(world, lift) == height(world, other) == 16


def test_a_button_says_when_there_is_no_lift(world, player, said):
    use(player, player.spawn("Call Button", (21, 10, 22)))
    assert said == ["There is no lift near enough to call."] and world.schedule.first() is None


def test_other_messages_are_ignored(world, player, lift):
    machine(
        player,
        f"for _, m in ipairs({{ 1, {{}}, 'done' }}) do assert(world.send('{lift}', m)) end",
        at=(0, 16, 0),
    )
    run_until_still(world)
    assert height(world, lift) == 10


@pytest.mark.parametrize(("floor", "y"), [("first", 13.2), ("second", 16.2)])
def test_a_towers_landing_meets_the_car_is_railed_and_has_a_button(world, player, visitor, floor, y):
    pieces = pieces_by_tag(world, player.spawn("Lift Tower", (20, 10, 20)))
    body = visitor.body((20, 10, 26))
    assert visitor.walk(body, 20, 18.7) == approx((20, 10.2, 18.7))
    send(visitor, pieces["lift"], floor)
    assert [world.space.surface(20, y, 19.7 + cm / 100) for cm in range(21)] == approx([y] * 21)
    for beyond in ((20, 30), (30, 21), (10, 21), (22, 10), (18, 10)):
        visitor.walk(body, 20, 21)
        visitor.walk(body, min(max(beyond[0], 18), 22), 21)
        assert visitor.walk(body, *beyond)[1] == approx(y)
    visitor.walk(body, 18, 21)
    visitor.walk(body, 20, 21)
    assert send(player, pieces["lift"], "ground") == 10
    use(visitor, pieces[f"{floor}_button"])
    run_until_still(world)
    assert visitor.walk(body, 20, 18.7) == approx((20, y, 18.7))
