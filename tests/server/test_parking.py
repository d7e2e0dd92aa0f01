"""The bodies of players who are away."""

import pytest

from tests.support.halls import Venue
from tests.support.servers import action, chunks, dial, point, serving
from tests.support.worlds import grid, make_world


def place_of(peer, entity):
    return peer.components(entity)["transform"]["Position"]


def is_seen(venue, entity):
    return entity in venue.join().watch((0, 0))


def test_a_body_goes_a_minute_after_its_player_and_returns_with_them(venue):
    ada, bob = venue.join("ada"), venue.join("bob")
    body = ada.body(9, 9)
    before = bob.watch((0, 0))[body]
    ada.hang_up()
    venue.wait(59.9)
    assert bob.heard() == []
    venue.wait(0.2)
    assert [(each["Updated"], each["Removed"]) for each in bob.heard()] == [([], [body])]
    assert not is_seen(venue, body)
    assert "away" in bob.attempt("inspect_entity", Entity=body)["Error"]

    ada = venue.join("ada")
    [after] = bob.heard()[0]["Updated"]
    assert (after["Id"], after["Components"]) == (body, before["Components"])
    assert after["Version"] > before["Version"]
    assert ada.do("take_body")["Entity"] == after


@pytest.mark.parametrize(("away_s", "gets_past"), [(1, False), (61, True)])
@pytest.mark.parametrize("is_solid", [False, True])
def test_a_parked_body_is_in_nobodys_way(venue, away_s, gets_past, is_solid):
    ada, bob = venue.join("ada"), venue.join("bob")
    ada.body(9, 9, Blueprint=ada.design(movement={}) if is_solid else None)
    walker = bob.body(9, 5)
    ada.hang_up()
    venue.wait(away_s)
    bob.do("move_entity", Entity=walker, Destination=point(9, 0, 13))
    venue.wait(10)
    assert (place_of(bob, walker)["Z"] > 9) == gets_past


def test_the_minute_starts_when_the_last_window_closes_and_afresh_after_each_visit(venue):
    first, second = venue.join("ada"), venue.join("ada")
    body = first.body(9, 9)
    first.hang_up()
    venue.wait(600)
    second.hang_up()
    venue.wait(50)
    assert is_seen(venue, body)
    venue.join("ada").hang_up()
    venue.wait(50)
    assert is_seen(venue, body)
    venue.wait(11)
    assert not is_seen(venue, body)


def test_a_body_finishes_its_journey_before_it_is_parked(venue):
    ada = venue.join("ada")
    body = ada.body(9, 1)
    ada.do("move_entity", Entity=body, Destination=point(9, 0, 1 + 1.4 * 90))
    ada.hang_up()
    venue.wait(89)
    assert is_seen(venue, body)
    venue.wait(2)
    assert not is_seen(venue, body)
    assert place_of(venue.join("ada"), body) == pytest.approx(point(9, 10, 127))


def test_a_body_whose_long_journey_is_cut_short_is_parked_within_a_minute(venue):
    ada, bob = venue.join("ada"), venue.join("bob")
    body = ada.body(9, 1)
    ada.do("move_entity", Entity=body, Destination=point(9, 0, 1900))
    ada.hang_up()
    venue.wait(70)
    bob.spawn(bob.design((20, 3, 1)), 9, 105)
    venue.wait(5)
    assert "journey" not in bob.components(body)
    venue.wait(60)
    assert not is_seen(venue, body)


@pytest.mark.parametrize("level", [10.5, 13.5])
@pytest.mark.parametrize("has_weight", [True, False])
def test_a_body_returns_on_the_ground_as_it_now_is(level, has_weight):
    venue = Venue(make_world(grid(lambda x, z: 12, size_m=16)))
    ada, bob = venue.join("ada"), venue.join("bob")
    body = ada.body(42, 40, y=12, Blueprint=None if has_weight else ada.design(movement={}))
    ada.hang_up()
    venue.wait(61)
    bob.spawn(bob.design((1, 3, 1)), 41, 41, y=level)
    ada = venue.join("ada")
    venue.wait(5)
    assert place_of(ada, body) == pytest.approx(point(42, level, 40))


def test_a_weightless_body_returns_on_the_floor_that_it_stood_on(venue):
    ada = venue.join("ada")
    ada.spawn(ada.design((4, 3, 4)), 9, 9)
    body = ada.body(9, 9, y=13, Blueprint=ada.design(movement={}))
    ada.hang_up()
    venue.wait(61)
    assert place_of(venue.join("ada"), body) == point(9, 13, 9)


async def test_parking_survives_sigkill_even_for_somebody_who_was_connected(tmp_path):
    async def take_body(wire, name, x):
        token = (await wire.hello(LoginName=name))["Player"]["Token"]
        return token, (await wire.ask(action("take_body", At=point(x, 10, 9))))["Entity"]["Id"]

    async def watch(wire):
        await wire.hello()
        snapshot = await wire.ask({"type": "chunk_subscribe", "Chunks": chunks((0, 0))})
        return [entity["Id"] for entity in snapshot["Entities"]]

    async def hurry_to_a_removal(wire):
        await wire.ask({"type": "simulation_control", "Speed": 50})
        removed = (await wire.receive())["Removed"]
        await wire.ask({"type": "simulation_control", "Speed": 0})
        return removed

    with serving(tmp_path, "--terrain", "flat") as server:
        async with dial(server.url) as bob, dial(server.url) as watcher:
            _, bobs = await take_body(bob, "bob", 20)
            async with dial(server.url) as ada:
                token, adas = await take_body(ada, "ada", 9)
                await watch(watcher)
            assert await hurry_to_a_removal(watcher) == [adas]
            server.kill()
    with serving(tmp_path) as server:
        async with dial(server.url) as ada, dial(server.url) as watcher:
            assert await watch(watcher) == [bobs]
            assert await hurry_to_a_removal(watcher) == [bobs]
            await ada.hello(Token=token)
            assert [entity["Id"] for entity in (await watcher.receive())["Updated"]] == [adas]
