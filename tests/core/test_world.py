"""Undo, regions, and a restored world's future."""

import random

import pytest
from pytest import approx

from protocol.actions import DemolishEntity, MoveEntity, SpawnBlueprint, StopEntity, TakeBody
from protocol.components import Journey
from protocol.geometry import from_degrees
from protocol.values import ChunkId, WorldPosition
from tests.support.worlds import (
    Player,
    box,
    generated,
    grid,
    make_world,
    position_of,
    run_for,
    run_until_still,
)
from world.core.entities import Entities
from world.designs.shipped import shipped_id
from world.rules import building, walking

WALL = box("wall", (0, 1.5, 0.15), (20, 3, 0.3))
AROUND_THE_SPAWN = [ChunkId(x, z) for x in (-1, 0, 1) for z in (-1, 0, 1)]


def all_there_is(world):
    heights = [world.ground.of(chunk).heights_mm.tobytes() for chunk in AROUND_THE_SPAWN]
    entities = [(e.id, e.components) for e in world.entities.touching(AROUND_THE_SPAWN)]
    return heights, entities, sorted(world.store.events()), world.schedule.first()


def fail(*_):
    raise RuntimeError("a bug")


def test_a_rule_that_fails_half_way_changes_nothing(monkeypatch):
    world = make_world(grid(lambda x, z: 10 + x / 10))
    player = Player(world)
    player.set_off(player.body((50, 15, 10)), 50, 100)
    before = all_there_is(world)
    world.take_news()
    monkeypatch.setattr(building, "describe", fail)

    outcome = world.perform(player.actor, SpawnBlueprint(shipped_id("House"), WorldPosition(50, 15, 50)))

    assert "nothing was changed" in outcome.error
    assert world.counters.actions_failed == 1
    assert all_there_is(world) == before
    assert world.space.surface(52, 100, 50) == approx(15.2)
    assert not world.take_news().entities


def test_a_failed_event_is_dropped_and_its_motion_stopped(world, player, monkeypatch):
    body = player.body((120, 10, 10))
    player.set_off(body, 200, 10)
    monkeypatch.setattr(walking, "follow_journey", fail)
    world.advance(10**10)
    assert (world.counters.events_failed, len(world.schedule)) == (1, 0)
    assert not world.entities.require(body).has(Journey)
    assert position_of(world, body) == approx((128, 10, 10))


def test_advancing_can_be_cut_into_turns(world):
    for number in range(5):
        player = Player(world, f"player {number}")
        player.set_off(player.body((10 + 5 * number, 10, 10)), 10 + 5 * number, 20)
    assert [world.advance(10**9, most_events=2) for _ in range(3)] == [False, False, True]
    assert world.now == 10**9


def test_opening_a_world_loads_no_region(tmp_path):
    make_world(generated(1), tmp_path / "world.sqlite", village=True).store.close()
    world = make_world(path=tmp_path / "world.sqlite")
    assert len(world.ground) == 0
    assert world.entities.count_streamed_with(ChunkId(0, 0)) == 0
    assert any(entity.entity_type == "house" for entity in world.entities.streamed_with(ChunkId(0, 0)))


def test_an_unwatched_region_leaves_memory_and_its_solids_still_count(world, player):
    player.build(WALL, at=(50, 10, 30))
    player.build(WALL, at=(5000, 10, 30))
    body = player.body((50, 10, 10))
    world.regions.watch(ChunkId(39, 0))
    run_for(world, 61)
    world.commit()
    assert world.entities.count_streamed_with(ChunkId(0, 0)) == 0
    assert world.entities.count_streamed_with(ChunkId(39, 0)) == 1
    assert player.walk(body, 50, 60)[2] == approx(30 - 0.1524)


def test_watching_one_chunk_does_not_keep_its_whole_region_for_ever(world, player, monkeypatch):
    monkeypatch.setattr("world.core.regions.MOST_UNWATCHED_CHUNKS", 29)
    player.build(WALL, at=(200, 10, 30))
    body, watched = player.body((200, 10, 10)), [ChunkId(0, 0), ChunkId(4, 0)]
    for chunk in watched:
        world.regions.watch(chunk)
    run_for(world, 61)
    everywhere = [ChunkId(x, z) for x in range(8) for z in range(4)]
    for chunk in everywhere[:-1]:
        world.entities.populate(chunk)
    world.commit()
    assert len(world.ground) == 31
    world.entities.populate(everywhere[-1])
    world.commit()
    assert len(world.ground) < 31 and all(map(world.entities.is_populated, [*watched, everywhere[-1]]))
    assert world.entities.count_streamed_with(ChunkId(1, 0)) == 0
    assert player.walk(body, 200, 60)[2] == approx(30 - 0.1524)


def test_a_journey_that_is_not_in_memory_is_still_planned_again(world, player):
    body = player.body((50, 10, 10))
    player.set_off(body, 50, 1900)
    run_for(world, 61)
    world.commit()
    assert world.entities.count_streamed_with(ChunkId(0, 0)) == 0
    player.build(WALL, at=(50, 10, 1500))
    run_until_still(world)
    assert position_of(world, body)[2] == approx(1500 - 0.1524)


def test_building_reads_only_the_chunks_around_it(world, player, monkeypatch):
    populated, populate = set(), Entities.populate
    monkeypatch.setattr(
        Entities, "populate", lambda self, chunk: populated.add(chunk) or populate(self, chunk)
    )
    player.spawn("House", (64, 10, 64))
    assert populated == {ChunkId(0, 0)}


def play(world, seed, turns):
    """The same seed asks for the same things, whatever became of them before."""
    players = [Player(world, f"player {number}") for number in range(3)]
    for turn in turns:
        chance = random.Random(seed * 1000 + turn)
        player = chance.choice(players)
        x, z = chance.uniform(0, 150), chance.uniform(0, 150)
        there = WorldPosition(x, world.space.ground(x, z), z)
        body = player.do(TakeBody()).entity.id
        owned = sorted(set(world.store.owned_by(player.actor.owner)) - {body})
        design = shipped_id(chance.choice(["House", "Crate", "Street Lamp"]))
        options = [MoveEntity(body, there)] * 3 + [SpawnBlueprint(design, there, from_degrees(x))] * 3
        options += [StopEntity(body), DemolishEntity(chance.choice(owned or [body]), with_contents=True)]
        world.perform(player.actor, chance.choice(options))
        run_for(world, chance.uniform(0, 6))
    assert world.counters.actions_failed == 0


@pytest.mark.parametrize("seed", [1, 2])
def test_a_restored_world_has_the_same_future(tmp_path, seed):
    unbroken = make_world(generated(seed))
    play(unbroken, seed, range(80))
    for start in range(0, 80, 20):
        restored = make_world(generated(seed), tmp_path / "world.sqlite")
        play(restored, seed, range(start, start + 20))
        restored.commit(even_the_time=True)
        state = all_there_is(restored)
        restored.store.close()
    assert unbroken.store.count_entities() > 10
    assert state == all_there_is(unbroken)


def test_a_long_walk_that_is_stopped_early_loads_only_the_ground_near_by(world, player):
    player.build(WALL, at=(50, 10, 30))
    player.set_off(player.body((50, 10, 10)), 50, 2000)
    assert len(world.ground) == 1
