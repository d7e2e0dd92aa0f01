import random

import pytest
import trio

from protocol import Refused, connect
from protocol.actions import DemolishEntity, MoveEntity, RemoveNatural, SpawnBlueprint, TeleportEntity
from protocol.messages import Clock, ClockRequest, SimulationControl, SimulationState
from protocol.values import ChunkId, PersistenceClass, WorldPosition
from tests.support.servers import action, chunks, fresh_name, joined, point, serving


def subscribe(*pairs):
    return {"type": "chunk_subscribe", "Chunks": chunks(*pairs)}


def unsubscribe(*pairs):
    return {"type": "chunk_unsubscribe", "Chunks": chunks(*pairs)}


@pytest.fixture(scope="module")
def hilly_server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("hills"), "--seed", 7, "--no-rate-limits") as server:
        yield server
        assert "Traceback" not in server.log


async def test_only_a_newly_watched_chunk_gets_a_snapshot(flat_server):
    async with joined(flat_server.url) as wire:
        [snapshot] = await wire.heard(subscribe((20, -1), (20, -1)), subscribe((20, -1)))
        assert len(await wire.heard(unsubscribe((20, -1), (21, 21)), subscribe((20, -1)))) == 1
    assert snapshot == {
        "type": "chunk_snapshot",
        "Chunk": {"X": 20, "Z": -1},
        "DominantBiome": "Grassland",
        "Heightmap": {"Resolution": 65, "Heights": [10] * 65**2, "Biomes": ["Grassland"] * 65**2},
        "Entities": [],
    }


async def test_256_chunks_can_be_watched_and_no_more(flat_server):
    most = [(x, z) for x in range(200, 216) for z in range(16)]
    async with joined(flat_server.url) as wire:
        assert "256" in (await wire.ask(subscribe(*most, (0, 0))))["Message"]
        assert len(await wire.heard(subscribe(*most[1:]))) == 255
        [refusal] = await wire.heard(subscribe(most[0], (0, 0)))
        assert "256" in refusal["Message"]
        [snapshot] = await wire.heard(subscribe(*most))
        assert snapshot["Chunk"] == {"X": 200, "Z": 0}


async def test_a_result_precedes_its_delta_which_only_watchers_get(flat_server):
    async with joined(flat_server.url) as builder, joined(flat_server.url) as other:
        build = action(
            "spawn_blueprint", Blueprint=await builder.design("Crate"), Position=point(3850, 10, 9)
        )
        await builder.heard(subscribe((30, 0)))
        await other.heard(subscribe((30, 0), (31, 0)))
        result, delta = await builder.heard(build)
        assert await other.heard() == [delta]

        await other.heard(unsubscribe((30, 0)))
        crate = result["Entity"]["Id"]
        gone, removal = await builder.heard(action("demolish_entity", Entity=crate, WithContents=True))
        assert await other.heard() == []
    assert delta == {
        "type": "entity_delta",
        "Chunk": {"X": 30, "Z": 0},
        "Updated": [result["Entity"]],
        "Removed": [],
    }
    assert gone["Removed"]
    assert (removal["Updated"], removal["Removed"]) == ([], [crate])


async def test_a_walker_is_announced_over_the_border_before_it_is_removed_behind(flat_server):
    async with joined(flat_server.url) as wire:
        body = (await wire.ask(action("take_body", At=point(6399.9, 10, 9))))["Entity"]["Id"]
        await wire.heard(subscribe((49, 0), (50, 0)))
        await wire.ask(action("move_entity", Entity=body, Destination=point(6400.2, 0, 9)))
        deltas = [await wire.receive() for _ in range(4)]
    told = [
        (each["Chunk"]["X"], [thing["Id"] for thing in each["Updated"]], each["Removed"]) for each in deltas
    ]
    assert told == [(49, [body], []), (50, [body], []), (49, [], [body]), (50, [body], [])]
    assert "journey" not in deltas[-1]["Updated"][0]["Components"]


async def test_a_pad_sends_the_chunk_again(hilly_server):
    async with connect(hilly_server.url, name=fresh_name()) as client:
        await client.watch([ChunkId(0, 0)])
        x, z = max(
            ((x, z) for x in range(20, 110, 10) for z in (20, 108)),
            key=lambda at: abs(client.ground_height(at[0] + 2, at[1]) - client.ground_height(*at)),
        )
        y = client.ground_height(x, z)
        assert client.ground_height(x + 2, z) != y
        await client.act(SpawnBlueprint(await client.design("House"), WorldPosition(x, y, z)))
        await client.ask(ClockRequest(), Clock)
        assert client.ground_height(x + 2, z) == y


VIEW = [ChunkId(x, z) for x in (0, 1) for z in (0, 1)]


async def make_mischief(url, chance):
    """Builds, demolishes, fells, walks and teleports around the corner where the four chunks meet."""
    async with connect(url, name=fresh_name()) as client:
        await client.watch(VIEW)
        body, built, done = (await client.take_body()).id, [], 0
        designs = [await client.design(name) for name in ("House", "Crate", "Street Lamp")]
        while done < 30:
            x, z = chance.uniform(100, 156), chance.uniform(100, 156)
            at = WorldPosition(x, client.ground_height(x, z), z)
            naturals = [
                e.id for e in client.entities.values() if e.persistence_class is PersistenceClass.NATURAL
            ]
            deeds = [
                SpawnBlueprint(chance.choice(designs), at),
                MoveEntity(body, at),
                TeleportEntity(body, at),
            ]
            deeds += [RemoveNatural(chance.choice(naturals))] if naturals else []
            deeds += [DemolishEntity(chance.choice(built), with_contents=True)] if built else []
            try:
                result = await client.act(chance.choice(deeds))
            except Refused as refusal:
                assert "fault" not in str(refusal)
                continue
            built += [result.entity.id] if result.entity else []
            done += 1


async def keep_changing_view(client, chance):
    while True:
        chunk = chance.choice(VIEW)
        await client.unwatch([chunk])
        await client.watch([chunk])


def view_of(client):
    points = [(x, z) for x in range(90, 170, 2) for z in range(90, 170, 2)]
    return dict(client.entities), [client.ground_height(x, z) for x, z in points]


async def test_a_client_that_applies_deltas_matches_a_fresh_snapshot(hilly_server):
    url = hilly_server.url
    async with connect(url) as steady, connect(url) as fickle, connect(url) as fresh:
        await steady.watch(VIEW)
        at_first = view_of(steady)
        await fresh.ask(SimulationControl(50), SimulationState)
        async with trio.open_nursery() as background:
            background.start_soon(keep_changing_view, fickle, random.Random(0))
            async with trio.open_nursery() as nursery:
                for seed in range(4):
                    nursery.start_soon(make_mischief, url, random.Random(seed))
            background.cancel_scope.cancel()
        await fresh.ask(SimulationControl(0), SimulationState)
        for client in (steady, fickle, fresh):
            await client.watch(VIEW)
            await client.ask(ClockRequest(), Clock)
        assert view_of(steady) == view_of(fickle) == view_of(fresh) != at_first
