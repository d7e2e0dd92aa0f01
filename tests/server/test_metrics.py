"""Each figure against a count made some other way."""

import itertools

import pytest

from protocol.messages import MetricsRequest
from tests.support.halls import Peer, Venue
from tests.support.servers import chunks, point
from tests.support.worlds import generated, make_world
from world.server.handlers import HANDLERS

REGION = list(itertools.product(range(4), repeat=2))
MINUTE_S = 60


def figures(peer, *names):
    metrics = peer.ask("metrics", "Metrics")
    return [metrics[name] for name in names]


def place_of(entity):
    return entity["Components"]["transform"]["Position"]


def regions(peer):
    return figures(peer, "RegionsActive", "RegionsDormant", "EntitiesActive", "EntitiesTotal")


def test_a_new_world_has_nothing_but_its_designs(venue):
    ada = venue.join("ada")
    Peer(venue.turns, None)
    metrics = ada.ask("metrics", "Metrics")
    assert metrics.pop("DatabaseWrites") > 0
    assert {name: value for name, value in metrics.items() if value} == {
        "ConnectedClients": 2,
        "Blueprints": len(ada.ask("blueprint_list", "Blueprints")),
        "PlanetName": "Test",
    }


def test_a_region_is_active_while_watched_or_stood_in_and_then_dormant(venue):
    ada, spectator = venue.join("ada"), venue.join()
    for x in (200, 300, 700):
        ada.spawn("Crate", x, 200)
    assert regions(spectator) == [0, 2, 0, 3]
    spectator.watch((1, 1), (2, 2))
    assert regions(spectator) == [1, 1, 2, 3]
    ada.body(720, 200)
    assert regions(spectator) == [2, 0, 4, 4]
    venue.wait(10 * MINUTE_S)
    assert regions(spectator) == [2, 0, 4, 4]
    spectator.unwatch((1, 1), (2, 2))
    assert regions(spectator) == [1, 1, 2, 4]
    ada.hang_up()
    venue.wait(3 * MINUTE_S)
    assert figures(spectator, "RegionsActive", "EntitiesActive", "EntitiesTotal", "LoadedChunks") == [
        0,
        0,
        4,
        0,
    ]


def test_measuring_brings_no_idle_players_body_back_into_memory(venue):
    ada = venue.join("ada")
    body = ada.body(-720, -200)
    venue.wait(2 * MINUTE_S)
    assert regions(ada) == [1, 0, 1, 1]
    assert venue.world.entities.in_memory(body) is None


def test_a_battery_keeps_its_region_operational_until_its_one_event(venue):
    ada = venue.join("ada")
    ada.spawn(ada.design(energy={"CapacityWh": 1, "DrawW": 6}), 200, 200)
    ada.spawn("Crate", 300, 200)
    ada.spawn("Crate", 700, 200)
    names = "RegionsActive", "EntitiesActive", "ScheduledEvents", "EventsProcessed", "BatteriesEmptied"
    venue.wait(599)
    assert figures(ada, *names) == [0, 2, 1, 0, 0]
    venue.wait(2)
    assert figures(ada, *names) == [0, 0, 0, 1, 1]
    assert figures(ada, "SimulationTimeTicks") == [601 * 10_000_000]


def test_a_thing_on_a_border_between_regions_is_counted_once(venue):
    ada = venue.join("ada")
    ada.spawn("Crate", 512, 200)
    ada.watch((3, 1), (4, 1))
    assert regions(ada) == [2, 0, 1, 1]


def test_claims_designs_watchers_and_writes_are_counted(venue):
    ada, bob = venue.join("ada"), venue.join("bob")
    designs, writes = figures(ada, "Blueprints", "DatabaseWrites")
    ada.do("claim_land", Chunks=chunks((0, 0), (1, 0), (1, 0), (2, 0)))
    bob.do("claim_land", Chunks=chunks((5, 5)))
    assert not bob.attempt("claim_land", Chunks=chunks((6, 6), (0, 0)))["Success"]
    assert figures(ada, "Claims", "ClaimedChunks") == [2, 4]
    ada.do("release_land", Chunks=chunks((1, 0)))
    bob.do("release_land", Chunks=chunks((5, 5)))
    ada.design()
    assert figures(ada, "Claims", "ClaimedChunks") == [1, 2]
    assert figures(ada, "Blueprints", "DatabaseWrites") == [designs + 1, writes + 5]
    ada.watch((0, 0), (1, 0))
    bob.watch((0, 0))
    assert figures(ada, "SubscribedChunks", "LoadedChunks") == [3, 2]


def test_a_failed_event_is_counted_apart(monkeypatch):
    venue = Venue()
    ada = venue.join("ada")
    ada.spawn(ada.design(energy={"CapacityWh": 1, "DrawW": 3600}), 9, 9)
    monkeypatch.setattr("world.rules.energy.evolve", lambda *_, **__: 1 / 0)
    venue.world.advance(2 * 10_000_000)
    assert figures(ada, "EventsFailed", "EventsProcessed", "BatteriesEmptied") == [1, 0, 0]


def test_an_unwatched_wood_collapses_to_a_summary_and_comes_back_the_same():
    venue = Venue(make_world(generated(7)))
    ada = venue.join("ada")
    wood = ada.watch(*REGION)
    trees = (entity for entity in wood.values() if entity["Type"] == "tree")
    # Felling beside the border would load the next region.
    felled = min(trees, key=lambda tree: max(abs(place_of(tree)[axis] - 256) for axis in "XZ"))
    ada.do("remove_natural", Entity=wood.pop(felled["Id"])["Id"])
    wooded = len({(at["X"] // 128, at["Z"] // 128) for at in map(place_of, wood.values())})
    names = "ChunksAggregated", "LoadedChunks", "GrownToMaturity"
    assert (regions(ada), figures(ada, *names)) == ([1, 0, len(wood), len(wood)], [0, 16, 0])

    ada.unwatch(*REGION)
    venue.wait(2 * MINUTE_S)
    # The felled tree's sprouting is still to come, so the region is operational.
    assert (regions(ada), figures(ada, *names)) == ([0, 0, len(wood), len(wood)], [wooded, 0, 0])
    assert ada.watch(*REGION) == wood
    ada.unwatch(*REGION)
    venue.wait(27.9 * MINUTE_S)
    assert figures(ada, "EntitiesTotal", "GrownToMaturity") == [len(wood) + 1, 0]
    venue.wait(2 * MINUTE_S)
    assert (regions(ada), figures(ada, *names)) == ([0, 1, 0, len(wood) + 1], [wooded, 0, 1])
    assert ada.watch(*REGION) == wood | {felled["Id"]: felled}


@pytest.mark.parametrize("grow", ["things", "accounts"])
def test_the_work_of_measuring_does_not_grow_with_the_dormant_world(monkeypatch, grow):
    venue = Venue(limits_rates=False)
    ada = venue.join("ada")
    ada.do("move_entity", Entity=ada.body(200, 200), Destination=point(200, 0, 1900))
    connection, steps = venue.world.store._db._db, []

    def measure(*arguments, handle=HANDLERS[MetricsRequest]):
        counter = itertools.count()
        connection.set_progress_handler(lambda: next(counter) < 0, 1)
        handle(*arguments)
        connection.set_progress_handler(None)
        steps.append(next(counter))

    monkeypatch.setitem(HANDLERS, MetricsRequest, measure)
    for batch in range(2):
        for number in range(100):
            if grow == "things":
                ada.spawn("Crate", -600 - 600 * batch - 3 * number, 200)
            else:
                venue.join(f"visitor {batch} {number}").hang_up()
        venue.wait(2 * MINUTE_S)
        assert figures(ada, "EntitiesActive") == [1]
    # Reading a row takes SQLite at least one instruction.
    assert steps[0] > 0
    assert steps[1] - steps[0] < 100
