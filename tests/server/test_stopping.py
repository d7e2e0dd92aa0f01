import contextlib
import re
import resource
import signal
import sys
from pathlib import Path

import pytest
import trio

from protocol import Disconnected, connect
from protocol.actions import InspectEntity, MoveEntity, SpawnBlueprint, TakeBody
from protocol.codec import component
from protocol.components import Journey
from protocol.messages import Clock, ClockRequest, SimulationControl, SimulationState
from protocol.values import ChunkId, WorldPosition
from tests.support.servers import PATIENCE_S, serving
from world.storage.opening import WorldOptions, open_world

FLAT = ("--terrain", "flat", "--no-rate-limits")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and prlimit")


async def build_until_cut_off(client, acknowledged, after_each=lambda: None):
    crate = await client.design("Crate")

    async def build_a_row(z):
        with contextlib.suppress(Disconnected):
            for x in range(1000):
                result = await client.act(SpawnBlueprint(crate, WorldPosition(2 * x, 10, z)))
                acknowledged.append(result.entity)
                after_each()

    async with trio.open_nursery() as nursery:
        for z in range(20, 60, 2):
            nursery.start_soon(build_a_row, z)


async def test_sigkill_amid_builds_loses_nothing_and_a_journey_goes_on(tmp_path):
    account, acknowledged = {"name": "ada", "token_file": tmp_path / "token"}, []
    with serving(tmp_path / "world", *FLAT) as server:
        async with connect(server.url, **account) as ada, connect(server.url) as watcher:
            await watcher.watch([ChunkId(0, 0)])
            body = (await ada.act(TakeBody(at=WorldPosition(9, 10, -9)))).entity.id
            await ada.act(MoveEntity(body, WorldPosition(9, 0, -159)))
            journey = component((await ada.act(InspectEntity(body))).entity, Journey)
            await build_until_cut_off(ada, acknowledged, lambda: len(acknowledged) == 300 and server.kill())

    assert 300 <= len(acknowledged) < 400
    assert watcher.entities
    with serving(tmp_path / "world", *FLAT) as server:
        async with connect(server.url, **account) as ada:
            await ada.watch([ChunkId(0, 0), ChunkId(0, -1), ChunkId(0, -2)])
            for entity in (*acknowledged, *watcher.entities.values()):
                assert ada.entities[entity.id] == entity
            assert component(ada.entities[body], Journey) == journey
            assert journey.start_time_ticks < ada.now() < journey.end_time_ticks
            await ada.ask(SimulationControl(50), SimulationState)
            with trio.fail_after(PATIENCE_S):
                while component(ada.entities[body], Journey):
                    await ada.receive()
            assert ada.position_of(ada.entities[body]) == WorldPosition(9, 10, -159)


@on_linux
async def test_a_full_disk_stops_the_server_with_no_false_acknowledgement(tmp_path):
    account, acknowledged = {"name": "ada", "token_file": tmp_path / "token"}, []
    with serving(tmp_path / "world", *FLAT) as server:
        most_bytes = (tmp_path / "world/world.sqlite-wal").stat().st_size + 1_000_000
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
        async with connect(server.url, **account) as ada:
            await build_until_cut_off(ada, acknowledged)
            with pytest.raises(Disconnected, match="storage failed"):
                await ada.take_body()
        assert server.process.wait(PATIENCE_S) == 1
        assert server.log.splitlines()[-1].startswith("stillworld: stopped, because storage failed")
        assert "Traceback" not in server.log

    assert acknowledged
    with serving(tmp_path / "world", *FLAT) as server:
        async with connect(server.url, **account) as ada:
            assert set(ada.bootstrap.player.owned_entities) == {entity.id for entity in acknowledged}


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
async def test_a_clean_stop_tells_clients_and_keeps_the_clock(tmp_path, how):
    with serving(tmp_path, *FLAT, afresh=how == signal.SIGINT) as server:
        async with connect(server.url) as client:
            await client.ask(SimulationControl(50), SimulationState)
            await trio.sleep(0.3)
            last_heard = (await client.ask(ClockRequest(), Clock)).simulation
            assert await trio.to_thread.run_sync(server.stop, how) == 0
            with pytest.raises(Disconnected, match="the server is stopping"):
                await client.receive()
        assert (server.process.stdout.read(), server.log) == ("", "")
    assert [path.name for path in tmp_path.iterdir()] == ["world.sqlite"]

    with open_world(WorldOptions(tmp_path), None) as world:
        assert world.now >= last_heard.simulation_time_ticks
        assert world.speed == 50


@on_linux
async def test_a_world_at_rest_never_wakes(tmp_path):
    def wakings():
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        return re.search(r"^voluntary_ctxt_switches:\s*(\d+)", status, re.MULTILINE)[1]

    with serving(tmp_path, *FLAT, afresh=True) as server:
        async with connect(server.url, name="ada") as ada:
            await ada.watch([ChunkId(0, 0)])
            await ada.walk_to(0, 0.1)
            await trio.sleep(0.5)
            before = wakings()
            await trio.sleep(1.5)
            assert wakings() == before
