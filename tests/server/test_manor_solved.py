"""A stranger solves the Manor in words, and a model through MCP, while a spectator sees them walk."""

import math
from contextlib import asynccontextmanager
from itertools import pairwise

import pytest
import trio

from protocol import messages
from protocol.actions import SpawnBlueprint
from protocol.client import connect
from protocol.codec import component
from protocol.components import Journey, Transform
from protocol.limits import TICKS_PER_SECOND
from protocol.motion import journey_position
from protocol.values import ChunkId, WorldPosition
from tests.support.mcp_clients import calling, new_token
from tests.support.servers import COMMAND, PATIENCE_S, serving

SOLVED = "You have solved the manor."
SITE = WorldPosition(14, 10, -12)
WALKTHROUGH = """\
Go to the Manor
go study
use the stairs
open trunk
go kit
pick up the lantren
go hall
upstairs
use lantern on the trunk
take all
i
run study
sign book
x book
drop key on the desk
say found it
"""


@pytest.fixture
def server(tmp_path):
    with serving(tmp_path / "world", "--terrain", "flat") as running:
        yield running


@asynccontextmanager
async def watched(server):
    """Builds the manor, and afterwards insists that one body got to each of its rooms on foot."""
    async with connect(server.url, name="builder") as builder:
        manor = (await builder.act(SpawnBlueprint(await builder.design("Manor"), SITE))).entity.id
        await builder.ask(messages.SimulationControl(10), messages.SimulationState)
    seen = []

    async def keep_watch():
        while True:
            if isinstance(delta := await watcher.receive(), messages.EntityDelta):
                seen.extend(it for it in delta.updated if it.type == "character")

    async with connect(server.url) as watcher, trio.open_nursery() as nursery:
        await watcher.watch(ChunkId(x, z) for x in (-1, 0) for z in (-1, 0))
        nursery.start_soon(keep_watch)
        yield manor
        nursery.cancel_scope.cancel()
    assert len({it.id for it in seen}) == 1
    trail = [component(seen[0], Transform).position]
    journeys = list(dict.fromkeys(filter(None, (component(it, Journey) for it in seen))))
    for last, journey in pairwise([None, *journeys]):
        # A lid that comes to rest nearby has a journey planned again before it has ended.
        at = journey_position(last, journey.start_time_ticks) if last else trail[0]
        assert math.dist(xyz(at), xyz(journey.waypoints[0])) < 0.05
        for a, b in pairwise(journey.waypoints):
            assert math.hypot(b.x - a.x, b.z - a.z) <= 5 * (b.ticks - a.ticks) / TICKS_PER_SECOND
        trail += journey.waypoints
    inside = [(it.x - SITE.x, it.y - SITE.y) for it in trail if abs(it.z - SITE.z) < 4]
    assert any(-6 < x < -2.5 and y < 1 for x, y in inside), "the kitchen"
    assert any(1 < y < 2 for _, y in inside) and any(y == pytest.approx(3) for _, y in inside), "the stairs"
    assert 2.5 < inside[-1][0] < 6 and inside[-1][1] < 1, "the study"


def xyz(point):
    return point.x, point.y, point.z


async def test_the_text_client_solves_the_manor(server, tmp_path):
    command = [COMMAND, "play", "--url", server.url, "--name", "ada", "--token-file", tmp_path / "tokens"]
    async with watched(server):
        with trio.fail_after(PATIENCE_S):
            played = await trio.run_process(command, stdin=WALKTHROUGH.encode(), capture_stdout=True)
    turns = [turn.split("\n", 1) for turn in played.stdout.decode().split("\n> ")[1:]]
    told = dict(turns)
    assert list(told) == WALKTHROUGH.splitlines()
    assert (
        told["Go to the Manor"].startswith("Hall (Manor)")
        and "up to Loft (stairs)" in told["Go to the Manor"]
    )
    assert told["go study"] == "[Manor] The study door is locked."
    assert "too dark" in told["open trunk"]
    assert "At the kitchen table: lantern." in told["go kit"]
    assert told["take all"] == "Taken: brass key." and "lantern, brass key" in told["i"]
    assert told["run study"].startswith("Study (Manor)")
    assert SOLVED in told["sign book"] and "ada" in told["x book"]
    assert told["drop key on the desk"] == "Left at the desk: brass key."
    assert told["say found it"] == 'ada says, "found it"\n'


async def test_a_model_solves_the_manor_through_mcp(server):
    async with watched(server) as manor, calling(server, await new_token(server)) as model:

        async def go(room):
            reply = await model.call("world_go_to_room", room=room)
            assert reply["arrived"] and reply["place"]["room"] == room, reply
            return reply["place"]

        await model.call("world_act", action="take_body")
        assert [it["name"] for it in (await model.call("world_describe_place"))["nearby"]] == ["Manor"]
        locked_out = await model.call("world_go_to_room", room="study")
        assert not locked_out["arrived"] and locked_out["place"]["room"] == "hall"
        [lantern] = (await go("kitchen"))["lying"]
        await model.call("world_act", action="pick_up_item", fields={"item": lantern["item"]["id"]})
        [trunk] = (await go("loft"))["features"]
        await model.call("world_use", entity=manor, feature=trunk["name"])
        [key] = (await model.call("world_describe_place"))["lying"]
        await model.call("world_act", action="pick_up_item", fields={"item": key["item"]["id"]})
        await go("study")
        signed = await model.call("world_use", entity=manor, feature="book")
        assert SOLVED in signed["prompts"][0]["question"]
