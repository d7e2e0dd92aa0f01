"""`enter` and `leave`, against arithmetic and against sampling."""

import math
import random

import pytest
from pytest import approx

from protocol import actions as a
from protocol.components import Computer, Movement, Physics, Script, Sensor
from protocol.values import ChunkId
from tests.support.machines import machine, noted, noting
from tests.support.sharing import at, fresh_world
from tests.support.worlds import Player, box, grid, position_of, run_for, run_until_still
from world.rules import presence, sensing

PEBBLE = box("pebble", (0, 0.1, 0), (0.2, 0.2, 0.2), solid=False)


def sensor(player, x, z, *components, range_m=10, y=10):
    eye = machine(player, noting("enter", "leave"), Sensor(range_m), *components, at=(x, y, z))
    run_for(player.world, 1)
    return eye


def mover(player, x, z, *components, y=10):
    return player.build(PEBBLE, at=(x, y, z), components=components or [Movement(2)])


def crossings(player, eye):
    return [(approx(seconds, abs=2e-3), event, seen["id"]) for seconds, event, seen in noted(player, eye)]


@pytest.mark.parametrize("x", [60, 128, 133, -5])
def test_a_walk_enters_and_leaves_at_the_ends_of_its_chord_whatever_the_chunks(player, world, x):
    walker, eye = mover(player, x - 40, 126), sensor(player, x, 132)
    before = world.counters.events_processed
    player.walk(walker, x + 40, 126)
    assert crossings(player, eye) == [(1 + 32 / 2, "enter", walker), (1 + 48 / 2, "leave", walker)]
    assert world.counters.events_processed - before <= 5
    assert len(world.schedule) == 0


def test_a_throw_leaves_upward_and_comes_back(player, world):
    ball, eye = mover(player, 0, 0, Physics(10, restitution=0)), sensor(player, 0, 0, range_m=15)
    player.do(a.ThrowEntity(ball, at(0, 0, 20)))
    run_until_still(world)
    # 20 t - 5 t² is 15 at 1 s and at 3 s.
    assert crossings(player, eye) == [(0.002, "enter", ball), (2, "leave", ball), (4, "enter", ball)]


def test_appearing_and_vanishing_count_at_once(player, guest, world):
    eye = sensor(player, 0, 0)
    body = guest.body((3, 10, 0))
    for x in (4, 900, 5):
        run_for(world, 1)
        guest.do(a.TeleportEntity(body, at(x, 0)))
    presence.leave(world, guest.actor.owner)
    run_for(world, 70)
    presence.arrive(world, guest.actor.owner)
    run_for(world, 1)
    guest.do(a.DemolishEntity(body, with_contents=True))
    times = zip((1, 3, 4, 64, 74, 75), ("enter", "leave") * 3, strict=True)
    assert crossings(player, eye) == [(*each, body) for each in times]
    assert {seen["name"] for *_, seen in noted(player, eye)} == {"guest"}


def test_a_prediction_goes_when_the_walker_stops_short(player, world):
    walker, eye = mover(player, -40, 0), sensor(player, 0, 0)
    player.set_off(walker, 40, 0)
    run_for(world, 10)
    player.do(a.StopEntity(walker))
    assert (len(world.schedule), noted(player, eye)) == (0, [])


def test_a_moving_sensor_passes_what_stands_and_what_comes_toward_it(player, world):
    post, walker = mover(player, 300, 6), mover(player, 400, 0)
    eye = sensor(player, 0, 0, Movement(8))
    player.set_off(eye, 500, 0)
    run_for(world, 10)
    player.set_off(walker, 0, 0)
    run_until_still(world)
    assert crossings(player, eye) == [
        (1 + 292 / 8, "enter", post),
        (1 + 308 / 8, "leave", post),
        (11 + 310 / 10, "enter", walker),
        (11 + 330 / 10, "leave", walker),
    ]


@pytest.mark.parametrize("weight", [[], [Physics()]])
def test_a_sensor_that_sets_off_loads_no_land_far_along_beside_its_way(player, world, weight):
    eye = sensor(player, 64, 64, Movement(), *weight, range_m=128)
    player.set_off(eye, 2000, 64)
    run_for(world, 1)
    assert ChunkId(1, 1) in world.entities._recalled
    assert ChunkId(9, 1) not in world.entities._recalled


def test_a_sensor_whose_region_has_left_memory_still_senses(player, world):
    walker, eye = mover(player, 4000, 60), sensor(player, 5000, 60)

    def unload():
        run_for(world, 61)
        world.commit()
        assert world.entities.count_streamed_with(ChunkId(39, 0)) == 0

    unload()
    player.set_off(walker, 5005, 60)
    unload()
    run_until_still(world)
    unload()
    player.do(a.TeleportEntity(walker, at(0, 0)))
    assert crossings(player, eye) == [(62 + 990 / 2, "enter", walker), (62 + 1005 / 2 + 61, "leave", walker)]


@pytest.mark.parametrize("seed", range(4))
def test_what_a_sensor_has_been_told_is_what_sampling_finds(seed):
    rng, world = random.Random(seed), fresh_world(grid(lambda x, z: 10 + math.sin(x / 7) + math.cos(z / 5)))
    player = Player(world)

    def somewhere():
        x, z = rng.uniform(100, 156), rng.uniform(100, 156)
        return {"x": x, "z": z, "y": world.space.ground(x, z)}

    spots = [somewhere() for _ in range(6)]
    things = [mover(player, each["x"], each["z"], Movement(9), Physics(), y=each["y"]) for each in spots[1:]]
    eye = sensor(player, spots[0]["x"], spots[0]["z"], Movement(6), range_m=20, y=spots[0]["y"])
    samples = []
    for _ in range(40):
        thing, velocity = rng.choice([eye, *things]), at(rng.uniform(-8, 8), rng.uniform(-8, 8), 12)
        to = at(**somewhere())
        kinds = [a.MoveEntity(thing, to)] * 3 + [a.TeleportEntity(thing, to), a.ThrowEntity(thing, velocity)]
        world.perform(player.actor, rng.choice([*kinds, a.StopEntity(thing)]))
        for _ in range(8):
            run_for(world, 0.1)
            here = position_of(world, eye)
            samples += [(world.now / 1e7, each, math.dist(here, position_of(world, each))) for each in things]
        run_for(world, 0.01)
    told = noted(player, eye)
    assert len(told) > 10
    for seconds, thing, distance_m in samples:
        events = [event for when, event, seen in told if seen["id"] == thing and when <= seconds]
        assert events == (["enter", "leave"] * 99)[: len(events)]
        assert abs(distance_m - 20) < 0.1 or len(events) % 2 == (distance_m < 20)


def test_passers_by_cannot_pile_up_errands_for_a_sensor_that_is_behind(player, guest, world, monkeypatch):
    monkeypatch.setattr(sensing, "MOST_ERRANDS_BEHIND", 8)
    failing_once = "if world.time() < 1 then error('not yet') end "
    eye = machine(player, failing_once + noting("enter", "leave"), Sensor(10))
    design = guest.design(PEBBLE, components=[Movement()])
    for _ in range(30):
        guest.do(a.DemolishEntity(guest.spawn(design, (1, 10, 1))))
    stays = guest.spawn(design, (1, 10, 1))
    assert world.store.machines.count_errands(eye, 1) == 9
    run_until_still(world)
    assert crossings(player, eye) == [(1.002, "enter", stays)]


def test_a_sensor_keeps_track_of_only_so_many_things(player, monkeypatch):
    monkeypatch.setattr(sensing, "MOST_IN_RANGE", 3)
    eye = sensor(player, 0, 0)
    things = [mover(player, x, 0) for x in range(5)]
    assert [identity for *_, identity in crossings(player, eye)] == things[:3]


def test_a_walk_costs_nothing_more_for_a_sensor_that_is_far_or_stopped(player, world, monkeypatch):
    stopped, walker = sensor(player, 5, 5), mover(player, 20, 0)
    sensor(player, 900, 0)
    player.do(a.StopScript(stopped, 1))
    monkeypatch.setattr(sensing, "areas_ahead", None)
    monkeypatch.setattr(world.store.machines, "programs_of", None)
    assert player.walk(walker, 0, 0) == (0, 10, 0)


def test_a_parked_body_is_not_heard(player, world):
    design = player.design(
        PEBBLE,
        components=[Movement(), Computer(), Script("/main.lua", True)],
        scripts={"/main.lua": "world.sleep(61) print(world.say('boo'))"},
    )
    player.do(a.TakeBody(design))
    presence.leave(world, player.actor.owner)
    run_until_still(world)
    assert (world.counters.lua_executions, world.take_news().speech) == (2, [])
