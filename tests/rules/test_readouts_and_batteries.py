import pytest
from pytest import approx

from protocol.actions import DemolishEntity, MoveEntity, SetReadout, TeleportEntity
from protocol.components import Energy, Movement, Readout, ReadoutChange, Readouts
from protocol.gauges import charge_wh, given_value
from tests.designs.drafts import draft
from tests.support.sharing import at, chest, fresh_world, refused_unchanged, restarted
from tests.support.worlds import Player, box, make_world, position_of, run_for, run_until_still


@pytest.fixture
def world():
    return fresh_world()


def show(player, thing, key="note", **fields):
    player.do(SetReadout(thing, key, ReadoutChange(**fields)))


def shown(world, thing):
    readouts = world.entities.require(thing).get(Readouts)
    return readouts.by_key if readouts else {}


def robot(player, capacity_wh, draw_w):
    abilities = [Movement(2), Energy(capacity_wh, draw_w)]
    return player.build(box("a", (0, 0.5, 0), (1, 1, 1)), at=(5, 10, 5), components=abilities)


def test_a_countdown_runs_from_the_clock_with_no_event_and_stops_at_its_limit(world, player):
    thing = chest(player, 5, 5)
    run_for(world, 100)
    show(player, thing, value=60, rate_per_second=-2, limit=0)
    assert len(world.schedule) == 0
    run_for(world, 10)
    show(player, thing, label="left")
    for seconds, value in ((0, 40), (5, 30), (1000, 0)):
        run_for(world, seconds)
        assert given_value(shown(world, thing)["note"], world.now) == value


@pytest.mark.parametrize(
    ("rate", "limit", "value"), [(2, None, 25), (2, 8, 8), (2, 1, 5), (-2, 9, 5), (None, 0, 5)]
)
def test_a_number_moves_toward_its_limit_and_never_jumps_to_it(rate, limit, value):
    assert given_value(Readout(value=5, rate_per_second=rate, limit=limit, as_of_ticks=0), 10**8) == value


def test_a_change_keeps_what_it_does_not_mention_and_a_reading_left_with_nothing_goes(world, player):
    thing = chest(player, 5, 5)
    show(player, thing, text="open", label="shop", colour="#0f0", order=2)
    show(player, thing, text="shut", label="")
    assert shown(world, thing) == {"note": Readout(text="shut", colour="#0f0", order=2, as_of_ticks=0)}
    show(player, thing, value=0, clear=True)
    assert shown(world, thing) == {"note": Readout(value=0, as_of_ticks=0)}
    show(player, thing, clear=True)
    show(player, thing, "other", text="hi")
    show(player, thing, "other", text="")
    assert not world.entities.require(thing).has(Readouts)


@pytest.mark.parametrize(
    ("key", "fields", "words"),
    [
        ("Note", {"text": "a"}, "lower-case"),
        ("n0", {"kind": "dial"}, "bar or text"),
        ("n0", {"source": "energy"}, "no energy component"),
        ("n0", {"source": "luck"}, "Source must be"),
        ("n0", {"colour": "red"}, "Colour"),
        ("n0", {"text": "x" * 129}, "128"),
        ("n0", {"text": "a\x1b[2J"}, "Text"),
        ("n0", {"value": 1, "rate_per_second": 1e300}, "RatePerSecond"),
        ("ninth", {"text": "a"}, "at most 8"),
    ],
)
def test_a_bad_reading_is_refused_by_its_cause(player, key, fields, words):
    thing = chest(player, 5, 5)
    for number in range(8):
        show(player, thing, f"n{number}", text="a")
    assert words in refused_unchanged(player, SetReadout(thing, key, ReadoutChange(**fields)))


def test_what_a_design_shows_is_on_everything_built_from_it(world, player):
    components = {"energy": {"CapacityWh": 10}, "readouts": {"battery": {"kind": "bar", "source": "energy"}}}
    thing = player.spawn(player.do(draft(components=components)).design.id, (5, 10, 5))
    show(player, thing, "battery", label="charge")
    assert shown(world, thing) == {"battery": Readout("bar", "energy", "charge", as_of_ticks=0)}


def test_a_battery_running_flat_is_one_event_even_across_a_restart(tmp_path):
    world = make_world(path=tmp_path / "w")
    run_for(world, 50)
    thing = robot(Player(world), capacity_wh=10, draw_w=20)
    run_for(world, 900)
    world = restarted(world, tmp_path / "w")
    assert charge_wh(world.entities.require(thing)[Energy], world.now) == approx(5)
    run_until_still(world)
    assert (world.now / 1e7, world.entities.require(thing)[Energy].charge_wh) == (approx(1850), 0)
    assert (world.counters.events_processed, world.counters.batteries_emptied) == (1, 1)


def test_a_flat_battery_ends_the_journey_and_allows_no_other(world, player):
    thing = robot(player, capacity_wh=1, draw_w=360)
    assert player.walk(thing, 105, 5) == approx((25, 10, 5))
    for action in (MoveEntity(thing, at(0, 0)), TeleportEntity(thing, at(0, 0))):
        assert "flat" in refused_unchanged(player, action)
    assert position_of(world, thing) == approx((25, 10, 5))


def test_a_battery_that_cannot_run_flat_costs_no_event(world, player):
    robot(player, capacity_wh=10, draw_w=0)
    player.do(DemolishEntity(robot(player, capacity_wh=10, draw_w=20)))
    assert len(world.schedule) == 0
