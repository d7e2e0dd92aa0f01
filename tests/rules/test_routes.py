"""Things that go round by the clock. Expected places come from distance, speed and time."""

import math
from unittest.mock import Mock

import pytest
from attrs import evolve
from pytest import approx

from protocol import actions as a
from protocol._mirror import Mirror
from protocol.blueprints import BlueprintPart
from protocol.codec import decode
from protocol.components import Movement, Physics, Sensor
from protocol.geometry import from_degrees
from protocol.messages import ServerMessage
from protocol.rides import Rideable, Riding
from protocol.routes import Lap, Roam, Route, RoutePoint
from protocol.values import ChunkId, Permission, WorldPosition
from tests.support.griefing import roll_back, timed_world, trust
from tests.support.halls import Peer, Venue
from tests.support.machines import log_of, machine
from tests.support.seating import put, vehicle
from tests.support.tools import Caller
from tests.support.worlds import (
    Player,
    box,
    draft,
    generated,
    grid,
    make_world,
    position_of,
    run_for,
    run_until_still,
)
from world.core.entity import Parked
from world.core.laps import chunks_streaming, unrolled
from world.designs.from_friendly import read_design
from world.designs.to_friendly import describe_design
from world.rules import presence
from world.rules.preparing import prepare
from world.server.streaming import Streaming
from world.storage.invariants import things

BACK = box("back", (0, 0.3, 0), (0.4, 0.6, 0.8), solid=False)


def route(*points, **others):
    return Route(tuple(RoutePoint(*map(float, point)) for point in points), **others)


SQUARE = route((0, 0, 5), (0, 20), (20, 20), (20, 0), speed_meters_per_second=2.0)
"""45 s round."""


def at(x, z, y=10):
    return WorldPosition(float(x), float(y), float(z))


def track(world, entity, seconds, every_s=0.25):
    thing, ticks = world.entities.require(entity), range(0, round(seconds * 1e7), round(every_s * 1e7))
    return [thing.transform_at(world.now + each).position for each in ticks]


def faults_in(world):
    world.commit()
    return list(things.problems(world.store._db._db))


@pytest.fixture
def world():
    return make_world()


@pytest.fixture
def ada(world):
    return Player(world, "ada")


def test_a_route_is_followed_from_where_it_was_built_with_no_events_and_through_a_restart(tmp_path):
    world = make_world(path=tmp_path / "world.sqlite")
    ada = Player(world)
    first = ada.build(BACK, at=(50, 10, 50), yaw=90, components=[SQUARE])
    second = ada.build(BACK, at=(50, 10, 50), components=[evolve(SQUARE, offset_meters=30, mode="shuttle")])
    assert position_of(world, second) == approx((60, 10, 70))
    run_for(world, 4)
    assert position_of(world, first) == approx((50, 10, 50))
    run_for(world, 6 + 45 * 1000)
    assert position_of(world, first) == approx((60, 10, 50)), "its +z is east"
    assert (len(world.schedule), world.counters.events_processed, faults_in(world)) == (0, 0, [])
    assert world.entities.require(second)[Lap].period_ticks == 65e7

    world.commit(even_the_time=True)
    world.store.close()
    world = make_world(path=tmp_path / "world.sqlite")
    run_for(world, 10)
    assert position_of(world, first) == approx((70, 10, 40))
    world.store.close()


def test_a_walker_keeps_to_the_hills_and_a_bird_above_them_and_above_the_sea():
    world = make_world(grid(lambda x, z: 6 + 3 * math.sin(x / 9) - max(0, x - 100) / 2, size_m=160))
    ada, line = Player(world), route((0, 0), (60, 7), mode="shuttle")
    deer = ada.build(BACK, at=(10, world.space.ground(10, 50), 50), components=[line])
    gull = ada.build(BACK, at=(80, 8, 50), components=[evolve(line, altitude_meters=12.0)])
    for point in track(world, deer, 90):
        assert point.y == approx(world.space.ground(point.x, point.z), abs=0.051)
    for point in track(world, gull, 90):
        assert point.y == approx(max(world.space.ground(point.x, point.z), 0) + 12, abs=1.201)
    assert max(point.x for point in track(world, deer, 90)) == approx(70, abs=0.4)

    hare = ada.build(BACK, at=(96, world.space.ground(96, 90), 90), components=[Roam(30)])
    assert min(point.y for point in track(world, hare, 300, 1)) > 0


def test_a_wall_turns_it_back_and_it_goes_round_again_once_the_wall_is_down(world, ada):
    walker = ada.build(BACK, at=(50, 10, 50), components=[SQUARE])
    lap = world.entities.require(walker)[Lap]
    ada.build(box("post", (0, 1, 0), (0.2, 2, 0.2)), at=(50.8, 10, 60))
    assert world.entities.require(walker)[Lap] is lap
    run_for(world, 7)
    ada.build(box("deck", (0, 0.15, 0), (4, 0.3, 4)), at=(70, 10, 60))
    assert world.entities.require(walker)[Lap].start_time_ticks == lap.start_time_ticks
    assert max(point.y for point in track(world, walker, 45)) == approx(10.3)

    walls = [ada.build(box("wall", (0, 1, 0), (0.2, 2, 4)), at=(60, 10, z)) for z in (50, 70)]
    assert position_of(world, walker) == approx((50, 10, 54))
    assert 59 < max(point.x for point in track(world, walker, 200)) < 59.9
    assert "wall" in world.entities.require(walker)[Lap].blocked
    lap = world.entities.require(walker)[Lap]
    ada.build(box("post", (0, 1, 0), (0.2, 2, 0.2)), at=(49.2, 10, 66))
    assert world.entities.require(walker)[Lap] is lap
    for wall in walls:
        ada.do(a.DemolishEntity(wall))
    assert world.entities.require(walker)[Lap].blocked is None
    assert position_of(world, walker) == approx((50, 10, 54))

    ada.build(box("rock", (0, 1, 0), (3, 2, 3)), at=(50, 10, 54))
    assert all(max(abs(it.x - 50), abs(it.z - 54)) >= 1.5 for it in track(world, walker, 200))
    assert (len(world.schedule), faults_in(world)) == (0, [])


def test_a_bus_keeps_its_timetable_and_is_seen_from_every_chunk_of_its_line(world, ada):
    line = route((0, 0, 10), (300, 0, 10), speed_meters_per_second=10.0, mode="shuttle")
    bus = ada.build(BACK, at=(50, 10, 50), components=[line, Rideable(None, WorldPosition(0, 0.6, 0.2))])
    lap, bo = world.entities.require(bus)[Lap], Player(world, "bo")
    body = bo.body((52, 10, 50))
    ada.do(a.ClaimLand((ChunkId(1, 0),)))
    ada.do(a.SetPublicAccess(Permission.NONE, at=at(200, 50)))
    assert "Teleport" in bo.refused(a.BoardEntity(bus))
    assert "Teleport" in bo.refused(
        a.SpawnBlueprint(bo.design(BACK, components=[evolve(line, altitude_meters=3.0)]), at(50, 60))
    )
    ada.do(a.SetPublicAccess(Permission.TELEPORT, at=at(200, 50)))
    bo.do(a.BoardEntity(bus))
    run_for(world, 25)
    assert position_of(world, body) == approx((200.2, 10.6, 50))
    for chunk in (ChunkId(x, 0) for x in range(3)):
        assert {each.id for each in world.entities.streamed_with(chunk)} == {bus, body}
    assert chunks_streaming(world.entities.require(bus)) == {ChunkId(x, 0) for x in range(3)}
    assert faults_in(world) == []

    run_for(world, 20)
    bo.do(a.LeaveEntity())
    assert math.dist(position_of(world, body), (350, 10, 50)) < 2
    assert world.entities.require(bus)[Lap] == lap
    bo.do(a.BoardEntity(bus))
    run_for(world, 10)
    ada.do(a.StopEntity(bus))
    run_for(world, 10)
    assert position_of(world, body) == approx((299.8, 10.6, 50))
    ada.do(a.ResumeRoute(bus))
    run_for(world, 1)
    assert abs(position_of(world, body)[0] - 300) == approx(10.2)
    ada.do(a.DemolishEntity(bus))
    run_for(world, 5)
    assert not world.entities.require(body).has(Riding)
    assert (position_of(world, body)[1], faults_in(world)) == (approx(10), [])


def test_a_walker_leaves_its_route_and_finds_its_way_back(world, ada):
    robot = ada.build(BACK, at=(40, 10, 50), components=[Movement(2), Physics()])
    ada.do(a.SetRoute(robot, route((50, 50), (50, 70), mode="Shuttle")))
    run_for(world, 10)
    assert position_of(world, robot) == approx((50, 10, 60))
    assert ada.walk(robot, 30, 60) == approx((30, 10, 60))
    ada.build(box("wall", (0, 1, 0), (0.2, 2, 8)), at=(40, 10, 60))
    ada.do(a.ResumeRoute(robot))
    ada.set_off(robot, 20, 60)
    run_until_still(world)
    assert not world.entities.require(robot).has(Lap), "it was sent elsewhere on its way back"
    ada.do(a.ResumeRoute(robot))
    run_until_still(world)
    assert position_of(world, robot) == approx((50, 10, 60))
    run_for(world, 1)
    assert position_of(world, robot) == approx((50, 10, 62))
    ada.do(a.SetRoute(robot))
    assert "no route" in ada.refused(a.ResumeRoute(robot))
    assert not world.entities.require(robot).is_travelling

    for bad, words in [
        (route((0, 0)), "2 to 64 Points"),
        (route((0, 0), (0, 0)), "0 m long"),
        (route((0, 0), (1500, 0)), "3,000 m long"),
        (route((0, 0, -1), (9, 0)), "WaitSeconds"),
        (route((9000, 0), (9009, 0)), "at most 2 km"),
        (evolve(SQUARE, mode="lop"), "loop"),
        (evolve(SQUARE, altitude_meters=3.0), "weight"),
        (evolve(SQUARE, speed_meters_per_second=9.0), "only 2"),
    ]:
        assert words in ada.refused(a.SetRoute(robot, bad))
    assert "no movement" in ada.refused(a.SetRoute(ada.build(BACK), SQUARE))


def test_a_patrol_is_woken_by_people_and_not_by_crates_or_other_patrols(world, ada):
    script = """
        events.on("enter", function(who) print("enter", who.name) end)
        events.on("leave", function(who) print("leave", who.name) end)
        assert(world.follow { points = { { x = 50, z = 50 }, { x = 50, z = 90, wait = 2 } }, mode = "shuttle" })
    """
    guard = machine(ada, script, Movement(2), Physics(), Sensor(5), at=(50, 10, 50))
    ada.spawn("Crate", (52, 10, 70))
    ada.build(BACK, at=(49, 10, 60), components=[SQUARE])
    run_for(world, 1)
    events = world.counters.events_processed
    run_for(world, 42 * 10 - 1)
    assert (world.counters.events_processed, log_of(ada, guard)) == (events, [])

    bo = Player(world, "bo")
    bo.body((53, 10, 80))
    run_for(world, 12.9)
    assert log_of(ada, guard) == []
    run_for(world, 0.2)
    assert log_of(ada, guard) == ["enter\tbo"], "4 m short of him, at 2 m/s"
    run_for(world, 42)
    assert len(log_of(ada, guard)) == 5


@pytest.mark.parametrize("drives", [False, True])
def test_an_animal_flees_within_its_habitat_and_settles_again(world, ada, drives):
    deer = ada.build(BACK, at=(60, 10, 60), components=[Roam(12, 0.05, 6, 5, 4)])
    body = ada.body((60, 10, 30))
    assert len({(it.x, it.z) for it in track(world, deer, 600, 10)}) > 20
    assert len(world.schedule) == 0
    lap = world.entities.require(deer)[Lap]
    if drives:
        car = put(ada, vehicle(), 61.5, 30)
        ada.do(a.BoardEntity(car))
        ada.do(a.SteerEntity(car, 0.4))
    else:
        ada.set_off(body, 60, 60)
    while world.entities.require(deer)[Lap] is lap:
        world.advance(world.schedule.first().ticks)
    mover = car if drives else body
    assert math.dist(position_of(world, deer), position_of(world, mover)) == approx(6, abs=0.05)
    ada.do(a.StopEntity(mover))
    scared_from = position_of(world, mover)
    run_for(world, 0.9)
    assert math.dist(position_of(world, deer), scared_from) > 9
    run_until_still(world)
    assert all(math.hypot(it.x - 60, it.z - 60) <= 12 + 1e-6 for it in track(world, deer, 3000, 5))
    run_for(world, 10)
    assert len({(it.x, it.z) for it in track(world, deer, 600, 10)}) > 20
    assert faults_in(world) == []


def test_a_lap_ends_with_eviction_or_absence_and_comes_back_with_a_rollback():
    world = timed_world()
    ada, griefer = Player(world, "ada"), Player(world, "griefer")
    tram, deer = (ada.build(BACK, at=(50, 10, 50), components=[habit]) for habit in (SQUARE, Roam()))
    for thing in (tram, deer):
        trust(ada, griefer, thing)
        griefer.do(a.DemolishEntity(thing))
    roll_back(world)
    assert all(world.entities.require(thing).has(Lap) for thing in (tram, deer))

    griefer.do(a.ClaimLand((ChunkId(0, 0),)))
    run_for(world, 10)
    griefer.do(a.EvictEntity(tram))
    run_for(world, 100)
    x, _, z = position_of(world, tram)
    assert ChunkId.containing(x, z) != ChunkId(0, 0)

    body = ada.body((200, 10, 50))
    ada.do(a.SetRoute(body, route((200, 50), (200, 90))))
    presence.leave(world, ada.actor.owner)
    run_until_still(world)
    assert (world.entities.existing(body).has(Parked), faults_in(world)) == (True, [])

    with world.step():
        world.entities.put(world.entities.require(deer).having(without=(Route,)))
    assert faults_in(world) == [f"thing {deer} is on a lap, and has no route"]


def test_a_watcher_of_any_chunk_of_a_long_lap_keeps_sight_of_it(world, ada, monkeypatch):
    mirror, streaming, watcher = Mirror(), Streaming(world), Mock(watching=set())
    monkeypatch.setattr("world.server.streaming.tell_each", lambda _, frame: hear(frame))

    def hear(frame):
        mirror.apply_delta(decode(frame[frame.index(b'{"type"') :], ServerMessage))

    def is_seen(thing):
        streaming.publish(world.take_news())
        return thing in mirror.entities

    for x in (1, 2):
        streaming.watch(watcher, ChunkId(x, 0))
    bus = ada.build(BACK, at=(50, 10, 50), components=[route((0, 0), (300, 0), speed_meters_per_second=10.0)])
    assert is_seen(bus)
    ada.do(a.SetRoute(bus, route((50, 50), (200, 50), speed_meters_per_second=10.0)))
    assert is_seen(bus), "one of the two chunks still holds it"
    ada.do(a.StopEntity(bus))
    assert not is_seen(bus)


def test_a_model_sets_a_route_and_waits_for_the_next_stop(world):
    caller = Caller(world)
    body = caller.body((0, 10, 0))
    points = [{"x": 0, "z": 0}, {"x": 0, "z": 7, "waitSeconds": 30}]
    caller.call("world_act", action="set_route", fields={"entity": body, "route": {"points": points}})
    reply = caller.call("world_wait", **{"for": "arrival"})
    assert (reply["timedOut"], reply["position"]) == (False, {"x": 0, "y": 10, "z": 7})


def test_the_friendly_words_go_both_ways_and_are_bounded():
    def design(**capability):
        return {"name": "Gull", "parts": [{"id": "a", "shape": "cube"}], "capability": capability}

    flight = {
        "points": [{"x": 1, "wait": 2}, {"z": 9}],
        "speed": 4.5,
        "altitude": 12,
        "mode": "shuttle",
        "offset": 6,
    }
    roam = {"radius": 5, "speed": 1, "fleeRange": 3, "fleeSpeed": 6, "settleAfter": 9}
    for capability in ({"route": flight}, {"roam": roam}):
        assert describe_design(read_design(design(**capability)).draft)["capability"] == capability
    for capability, words in [
        ({"route": flight, "roam": roam}, "its own route"),
        ({"roam": roam, "rideable": {"profile": "car"}}, "driven"),
        ({"roam": {"radius": 65}}, "1 to 64"),
        ({"route": {"points": [{}] * 65}}, "limit is 64"),
    ]:
        assert words in "".join(read_design(design(**capability)).problems)


def test_a_change_among_many_laps_solves_a_few_at_once_and_the_rest_soon_after(world, ada):
    design = ada.design(BACK, components=[SQUARE])
    herd = [ada.spawn(design, (50, 10, 50)) for _ in range(24)]
    body = ada.body((48, 10, 55))
    ada.do(a.SetRoute(body, route((48, 55), (48, 65))))

    def cut():
        laps = (world.entities.require(each).get(Lap) for each in (body, *herd))
        return [bool(lap and lap.blocked) for lap in laps]

    ada.build(box("wall", (0, 1, 0), (8, 2, 0.2)), at=(50, 10, 60))
    assert cut()[0] and sum(cut()) == 16
    stopped, demolished = [each for each, is_cut in zip(herd, cut()[1:], strict=True) if not is_cut][:2]
    ada.do(a.StopEntity(stopped))
    ada.do(a.DemolishEntity(herd.pop(herd.index(demolished))))
    run_for(world, 0.03)
    assert (sum(cut()), len(world.schedule), faults_in(world)) == (23, 0, [])


def test_a_lap_swerves_round_a_tree_and_keeps_its_timetable():
    world = make_world(generated(1))
    ada, home = Player(world), ChunkId.containing(world.terrain.spawn.x, world.terrain.spawn.z)
    trees = [it.position for it in world.entities.streamed_with(evolve(home, x=home.x + 1))][:12]
    line = route((0, 0, 3), (0, 10), speed_meters_per_second=2.0, mode="shuttle")
    design, swerved = ada.design(BACK, components=[line]), 0
    for tree in trees:
        deer = ada.spawn(design, (tree.x, world.space.ground(tree.x, tree.z - 5), tree.z - 5))
        lap = world.entities.require(deer)[Lap]
        if lap.blocked is None:
            swerved += max(abs(it.x - tree.x) for it in lap.waypoints) > 0.5
            assert lap.period_ticks == approx(13e7, abs=100)
            assert min(math.hypot(it.x - tree.x, it.z - tree.z) for it in track(world, deer, 13, 0.05)) > 0.3
    assert (swerved >= 10, faults_in(world)) == (True, [])


def test_what_one_lap_or_one_build_may_cost_is_bounded(world, ada):
    shiver = route(*[(number % 2 / 100, 0) for number in range(64)], speed_meters_per_second=50.0)
    assert "at least 1 s" in ada.refused(draft(BACK, components=[shiver]))
    slowed = ada.build(BACK, components=[evolve(shiver, speed_meters_per_second=0.6)])
    assert len(unrolled(world.entities.require(slowed)[Lap], 0).waypoints) < 600

    far = ada.design(BACK, components=[route((0, 0), (0, 2000), mode="shuttle")])
    spokes = [BlueprintPart(far, rotation=from_degrees(yaw)) for yaw in range(0, 360, 30)]
    assert "128 chunks" in ada.refused(a.SpawnBlueprint(ada.design(BACK, includes=tuple(spokes)), at(0, 0)))
    flock = (BlueprintPart(world.entities.require(slowed).blueprint),) * 8
    flocks = ada.design(BACK, includes=(BlueprintPart(ada.design(BACK, includes=flock)),) * 9)
    assert "4,096 points" in ada.refused(a.SpawnBlueprint(flocks, at(0, 0)))
    assert not world.entities.is_populated(ChunkId(0, 15))
    list(prepare(world, ada.actor, a.SpawnBlueprint(far, at(50, 50))))
    assert world.entities.is_populated(ChunkId(0, 15))


def test_a_long_lap_is_sent_again_to_whoever_stops_watching_one_of_its_chunks(world, ada):
    bus = ada.build(BACK, at=(50, 10, 50), components=[route((0, 0), (300, 0))])
    ada.build(BACK, at=(200, 10, 90), components=[SQUARE])
    watcher = Peer(Venue(world).turns)
    watcher.watch((0, 0), (1, 0))
    [delta] = watcher.heard({"type": "chunk_unsubscribe", "Chunks": [{"X": 1, "Z": 0}]})
    assert (delta["Chunk"], [each["Id"] for each in delta["Updated"]]) == ({"X": 0, "Z": 0}, [bus])


def test_closing_land_stops_what_flies_over_it_and_puts_passengers_off(world, ada):
    bo, cy, line = Player(world, "bo"), Player(world, "cy"), route((0, 0, 5), (100, 0), mode="shuttle")
    ada.do(a.ClaimLand((ChunkId(1, 0),)))
    flown, seat = evolve(line, altitude_meters=0.0), Rideable(None, WorldPosition(0, 0.6, 0))
    ferry, own_ferry = (who.build(BACK, at=(100, 10, 20), components=[flown]) for who in (bo, ada))
    bus, body = bo.build(BACK, at=(100, 10, 40), components=[line, seat]), cy.body((101, 10, 40))
    cy.do(a.BoardEntity(bus))

    def lapping_after(public):
        ada.do(a.SetPublicAccess(public, at=at(200, 50)))
        run_for(world, 0.01)
        return [world.entities.require(each).has(Lap) for each in (ferry, own_ferry, bus, body)]

    assert lapping_after(Permission.TELEPORT) == [True] * 4
    assert lapping_after(Permission.NONE) == [False, True, True, False]
    assert "Teleport" in bo.refused(a.ResumeRoute(ferry))
    assert (len(world.schedule), faults_in(world)) == (0, [])
