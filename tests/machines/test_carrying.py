import pytest
from pytest import approx

from protocol import actions as a
from protocol.components import Movement
from protocol.values import Permission
from tests.support.machines import attempt, machine, refusal_of, result_of
from tests.support.sharing import at, claim
from tests.support.worlds import Player, box, position_of, run_for, run_until_still

DECK = box("deck", (0, 0.1, 0), (4, 0.2, 4))
ALL_ABOARD = "for _, who in ipairs(world.riders()) do assert(world.carry(who)) end "
UP = "assert(world.move(60, 20, 60)) "


@pytest.fixture
def deck(player):
    return machine(player, "", Movement(2), at=(60, 10, 60), parts=[DECK])


@pytest.fixture
def rider(guest, deck):
    return guest.body((61, 10.2, 60))


def run(player, entity, source):
    assert attempt(player, entity, source) is None


def close_land(holder, *chunk):
    claim(holder, chunk)
    holder.do(a.SetPublicAccess(Permission.NONE, at=at(chunk[0] * 128, chunk[1] * 128)))


@pytest.mark.parametrize("source", [ALL_ABOARD + UP, UP + ALL_ABOARD], ids=["carry first", "move first"])
def test_a_rider_goes_up_with_it_and_stands_on_it_there(player, guest, world, deck, rider, source):
    run(player, deck, source)
    for second in range(1, 5):
        run_for(world, 1)
        assert position_of(world, rider) == approx((61, 10.2 + 2 * second, 60))
    assert "being carried" in guest.refused(a.MoveEntity(rider, at(0, 0)))
    assert "being carried" in guest.refused(a.StopEntity(rider))
    run_until_still(world)
    assert (position_of(world, rider), world.now) == (approx((61, 20.2, 60)), 5 * 10**7)
    assert guest.walk(rider, 59, 60) == approx((59, 20.2, 60))


def test_only_a_person_who_stood_on_it_is_carried(player, world, deck, rider):
    bystander, crate = player.body((63, 10, 60)), player.spawn("Ball", (59, 10.2, 60))
    for other in (bystander, crate):
        assert "stood on it" in refusal_of(player, deck, f"world.carry('{other}')")
    run(player, deck, UP)
    run_for(world, 0.05)
    assert "stood on it" in refusal_of(player, deck, f"world.carry('{rider}')")
    run_until_still(world)
    assert position_of(world, rider) == approx((61, 10, 60))


def test_a_rider_can_always_teleport_off(player, guest, world, deck, rider):
    run(player, deck, ALL_ABOARD + UP)
    run_for(world, 1)
    guest.do(a.TeleportEntity(rider, at(5, 5)))
    assert "stood on it" in refusal_of(player, deck, f"world.carry('{rider}')")
    run(player, deck, "world.move(60, 30, 60)")
    run_until_still(world)
    assert position_of(world, rider) == (5, 10, 5)


@pytest.mark.parametrize(
    ("source", "height"),
    [("world.stop()", 14.2), ("world.move(60, 12, 60)", 12.2), ("world.teleport(90, 10, 90)", 10)],
)
def test_a_rider_follows_a_change_of_plan_or_falls(player, guest, world, deck, rider, source, height):
    run(player, deck, ALL_ABOARD + UP)
    run_for(world, 2)
    run(player, deck, source)
    run_until_still(world)
    assert guest.walk(rider, 61, 61) == approx((61, height, 61))


def test_a_rider_falls_when_the_carrier_is_demolished(player, world, deck, rider):
    run(player, deck, ALL_ABOARD + UP)
    run_for(world, 2)
    player.do(a.DemolishEntity(deck))
    run_for(world, 0.5)
    assert position_of(world, rider)[1] == approx(14.2 - 9.81 / 2 * 0.5**2)
    run_until_still(world)
    assert position_of(world, rider) == approx((61, 10, 60))


def test_a_level_ride_keeps_the_riders_place_across_a_border(player, world, deck, rider):
    run(player, deck, ALL_ABOARD + "world.move(60, 10, 160)")
    run_for(world, 40)
    assert position_of(world, rider) == approx((61, 10.2, 140))
    run_until_still(world)
    assert position_of(world, rider) == approx((61, 10.2, 160))


def test_nobody_rides_into_a_claim_where_they_may_not_appear(player, world, deck, rider):
    close_land(player, 0, 1)
    assert result_of(player, deck, f"world.carry('{rider}'), world.move(60, 10, 160)") == [True, True]
    run_until_still(world)
    assert (position_of(world, rider), position_of(world, deck)) == (approx((61, 10, 60)), (60, 10, 160))


def test_carry_says_why_somebody_may_not_come(player, deck, rider):
    close_land(player, 0, 1)
    assert "needs Teleport" in attempt(player, deck, "world.move(60, 10, 160) " + ALL_ABOARD)


def test_a_rider_is_set_down_when_the_carrier_turns_toward_a_closed_claim(player, world, deck, rider):
    close_land(player, 0, 1)
    run(player, deck, ALL_ABOARD + "world.move(60, 10, 100)")
    run_for(world, 5)
    player.walk(deck, 60, 160)
    assert position_of(world, rider) == approx((61, 10, 70))


def test_a_lift_serves_visitors_on_its_owners_closed_claim_and_a_strangers_does_not(
    player, guest, world, deck, rider
):
    close_land(player, 0, 0)
    run(player, deck, ALL_ABOARD + UP)
    run_until_still(world)
    assert position_of(world, rider) == approx((61, 20.2, 60))
    other = machine(guest, "", Movement(), at=(130, 10, 30))
    guest.walk(other, 100, 30)
    assert "Teleport" in refusal_of(guest, other, "world.move(100, 20, 30)")


def test_an_overhanging_deck_lowers_nobody_into_a_neighbours_claim(player, guest, world):
    deck = machine(player, "", Movement(2), at=(127, 10, 60), parts=[DECK])
    rider = guest.body((128.5, 10.2, 60))
    close_land(Player(world, "neighbour"), 1, 0)
    assert "needs Teleport" in attempt(player, deck, "world.move(127, 20, 60) " + ALL_ABOARD)
    assert position_of(world, rider) == approx((128.5, 10.2, 60))


@pytest.mark.parametrize("early", [True, False])
def test_a_carrier_that_teleports_leaves_its_riders_behind(player, world, deck, rider, early):
    carry, away = (
        f"world.carry('{rider}') ",
        "assert(world.teleport(9000, 10, 0)) assert(world.move(9000, 20, 0)) ",
    )
    run(player, deck, carry + away if early else away + carry)
    run_until_still(world)
    assert position_of(world, rider) == approx((61, 10, 60))
