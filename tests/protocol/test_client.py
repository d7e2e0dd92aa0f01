import socket
import stat
import subprocess
import sys
from pathlib import Path

import pytest
import trio
from attrs import evolve

from protocol import Disconnected, Refused, connect
from protocol._exchange import Exchange
from protocol.actions import InspectEntity, MoveEntity, SpawnBlueprint, TakeBody, TeleportEntity
from protocol.messages import (
    ChatSend,
    Clock,
    ClockRequest,
    EntityDelta,
    PlayerList,
    PlayerListRequest,
    SimulationControl,
    SimulationState,
)
from protocol.values import EMPTY_ID, ChunkId, WorldPosition
from tests.support.lodges import lodge
from tests.support.servers import PATIENCE_S, fresh_name, serving
from tests.support.worlds import box, draft
from world.designs.from_friendly import read_design
from world.designs.shipped import shipped_id

BOT = Path(__file__).parents[2] / "examples/bot.py"
# One cell, 2 m square, with its north-east corner raised 1 m.
CORNER = "ncols 2\nnrows 2\ncellsize 2\n10 11\n10 10\n"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    directory = tmp_path_factory.mktemp("corner")
    (directory / "corner.asc").write_text(CORNER)
    with serving(directory, "--terrain", directory / "corner.asc", "--no-rate-limits") as server:
        yield server.url


def test_the_example_bot_walks_and_comes_back_as_itself(tmp_path):
    def run():
        command = [sys.executable, BOT, server.url]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE_S)

    with serving(tmp_path / "world", "--terrain", "flat") as server:
        first, second = run(), run()
    assert first.stdout.endswith("to WorldPosition(x=3.0, y=10.0, z=0.0)\n"), first.stderr
    assert second.stdout.endswith("to WorldPosition(x=6.0, y=10.0, z=0.0)\n"), second.stderr
    assert stat.S_IMODE((tmp_path / "bot.token").stat().st_mode) == 0o600
    assert len([line for line in BOT.read_text().splitlines() if line]) <= 10


def test_the_types_can_be_used_without_loading_trio():
    check = "import sys, protocol.codec; assert 'trio' not in sys.modules; from protocol import connect"
    subprocess.run([sys.executable, "-c", check], check=True)


async def test_a_token_from_another_world_is_not_overwritten(url, tmp_path):
    name, file = fresh_name(), tmp_path / "token"
    file.write_text("from-another-world")
    async with connect(url, name=name, token_file=file) as client:
        token = client.bootstrap.player.token
    async with connect(url.replace("http", "ws") + "/ws", token_file=file) as client:
        assert client.bootstrap.player.login_name == name
    assert file.read_text().split() == ["from-another-world", "localhost", client.bootstrap.planet_id, token]


@pytest.fixture
def tokens_sent(monkeypatch):
    sent, send = [], Exchange.send

    def noting(exchange, message):
        if token := getattr(message, "token", None):
            sent.append(token)
        send(exchange, message)

    monkeypatch.setattr(Exchange, "send", noting)
    return sent


async def signed_in(url, **how):
    async with connect(url, **how) as client:
        return client.bootstrap.player


async def test_one_token_file_serves_many_worlds_and_names_and_shows_none_anothers(
    url, tmp_path, tokens_sent
):
    name, file = fresh_name(), tmp_path / "token"
    here = await signed_in(url, name=name, token_file=file)
    with serving(tmp_path / "other", "--terrain", "flat") as other:
        there = await signed_in(other.url, name=name, token_file=file)
        assert tokens_sent == []
        assert (await signed_in(url, name=name, token_file=file)).id == here.id
        assert (await signed_in(other.url, token_file=file)).id == there.id
        assert tokens_sent == [here.token, there.token]
    await signed_in(url, name=fresh_name(), token_file=file)
    assert (await signed_in(url, name=name, token_file=file)).id == here.id


async def test_a_token_is_not_sent_to_another_host_that_claims_the_same_world(url, tmp_path, tokens_sent):
    name, file = fresh_name(), tmp_path / "token"
    await signed_in(url, name=name, token_file=file)
    file.write_text(file.read_text().replace("localhost", "elsewhere.invalid"))
    with pytest.raises(Refused, match="is taken"):
        await signed_in(url, name=name, token_file=file)
    assert tokens_sent == []


async def test_a_token_written_by_hand_works_and_is_then_kept_to_its_world(url, tmp_path, tokens_sent):
    name, file = fresh_name(), tmp_path / "token"
    me = await signed_in(url, name=name)
    file.write_text(f"\ufeff{me.token}\r\n", encoding="utf-8")
    assert (await signed_in(url, name=name, token_file=file)).id == me.id
    with serving(tmp_path / "other", "--terrain", "flat") as other:
        assert await signed_in(other.url, token_file=file) is None
    assert tokens_sent == [me.token]


async def test_a_refusal_is_a_plain_exception_in_the_servers_words(url):
    with pytest.raises(Refused, match=f"there is no entity {EMPTY_ID}"):
        async with connect(url) as client:
            await client.act(InspectEntity(EMPTY_ID))
    with pytest.raises(Refused, match="Token"):
        async with connect(url, token="wrong"):
            pass


async def test_no_server_is_a_connection_error():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(Disconnected, match="cannot connect"):
            async with connect(f"127.0.0.1:{deaf.getsockname()[1]}"):
                pass


async def test_tasks_get_their_own_answers_through_errors_and_cancellations(url):
    async def keep_asking(nonce):
        for _ in range(5):
            with pytest.raises(Refused, match="spectator"):
                await client.ask(ChatSend("hi"), Clock)
            with trio.move_on_after(0):
                await client.ask(PlayerListRequest(), PlayerList)
            assert (await client.ask(ClockRequest(nonce), Clock)).nonce == nonce

    async with connect(url) as client, trio.open_nursery() as nursery:
        for nonce in range(10):
            nursery.start_soon(keep_asking, nonce)


async def test_an_oversized_action_is_refused_and_the_client_goes_on(url):
    async with connect(url, name=fresh_name()) as client:
        with pytest.raises(Refused, match="4 MiB"):
            await client.act(draft(name="x" * 5_000_000))
        assert (await client.take_body()).id


async def test_walking_ends_short_of_a_wall_and_the_clock_places_a_walker(url):
    async with connect(url, name=fresh_name()) as client:
        body = (await client.act(TakeBody(at=WorldPosition(-50, 10, -50)))).entity.id
        wall = (await client.act(draft(box("wall", (0, 1, 0), (10, 2, 1))))).design.id
        await client.act(SpawnBlueprint(wall, WorldPosition(-50, 10, -49)))
        assert (await client.walk_to(-50, 0)).z == pytest.approx(-49.5 - 0.1524, abs=0.002)

        await client.act(MoveEntity(body, WorldPosition(-50, 0, -120)))
        await trio.sleep(0.05)
        paused = await client.ask(SimulationControl(0), SimulationState)
        walker = (await client.act(InspectEntity(body))).entity
        [me] = [row for row in (await client.ask(PlayerListRequest(), PlayerList)).players if row.is_you]
        assert client.now() == paused.simulation.simulation_time_ticks
        assert client.position_of(walker) == me.position
        await client.ask(SimulationControl(1), SimulationState)
        await trio.sleep(0.05)
        assert client.now() >= paused.simulation.simulation_time_ticks + 500_000


async def test_navigating_goes_round_a_wall_or_says_why_it_cannot(url):
    async with connect(url, name=fresh_name()) as client:
        await client.act(TakeBody(at=WorldPosition(-70, 10, -50.4)))
        wall = (await client.act(draft(box("wall", (0, 1, 0), (0.4, 2, 0.2))))).design.id
        await client.act(SpawnBlueprint(wall, WorldPosition(-70, 10, -50)))
        assert await client.navigate_to(-70, 10, -49.6) == WorldPosition(-70, 10, -49.6)
        with pytest.raises(Refused, match="inside part 'wall'"):
            await client.navigate_to(-70, 10, -50)


async def test_going_to_a_room_waits_through_the_opening_of_a_door(url):
    async with connect(url, name=fresh_name()) as client:
        await client.act(TakeBody(at=WorldPosition(-198, 10, -195)))
        plan = read_design(lodge()).draft
        doors = tuple(evolve(each, blueprint=shipped_id("Door")) for each in plan.includes)
        design = (await client.act(evolve(plan, includes=doors))).design.id
        await client.act(SpawnBlueprint(design, WorldPosition(-200, 10, -200)))
        assert (await client.describe_place()).nearby[0].entrances[0].door == "shut"
        place = await client.go_to_room(exit="front_door", run=True)
        assert (place.room, place.on_its_way, place.stopped_by) == ("hall", False, None)


async def test_the_ground_is_cut_from_south_west_to_north_east(url):
    async with connect(url) as client:
        await client.watch([ChunkId(0, 0), ChunkId(-1, -1)])
        heights = [client.ground_height(*at) for at in [(1, 1), (1.5, 0.5), (0.5, 1.5), (2, 2), (-1e-20, -5)]]
        assert heights == pytest.approx([10.5, 10.25, 10.25, 11, 10])
        await client.unwatch([ChunkId(0, 0)])
        with pytest.raises(LookupError):
            client.ground_height(1, 1)


async def test_a_refused_watch_changes_nothing(url):
    async with connect(url) as client:
        with pytest.raises(Refused, match="100 km"):
            await client.watch([ChunkId(0, 0), ChunkId(9999, 0)])
        await client.watch([ChunkId(0, 0)])
        assert client.ground_height(0, 0) == 10


async def test_a_design_of_ones_own_comes_before_the_worlds_and_a_strangers_after(url):
    async with connect(url, name=fresh_name()) as author, connect(url) as other:
        shipped = await author.design("Crate")
        own = (await author.act(draft(box("a", (0, 1, 0), (1, 1, 1)), name="Crate"))).design.id
        assert (await author.design("Crate"), await other.design("Crate")) == (own, shipped)
        with pytest.raises(LookupError):
            await other.design("Unheard of")


async def test_messages_that_are_ignored_neither_block_nor_pile_up(url):
    async with connect(url, name=fresh_name()) as client:
        body = (await client.act(TakeBody(at=WorldPosition(-500, 10, -9)))).entity
        await client.watch([ChunkId(-4, -1)])
        for _ in range(300):
            await client.act(TeleportEntity(body.id, WorldPosition(-500, 10, -9)))
        await client.ask(ClockRequest(), Clock)
        oldest = await client.receive()
        assert isinstance(oldest, EntityDelta)
        assert oldest.updated[0].version == client.entities[body.id].version - 255 == body.version + 45
