import pytest

from tests.support.servers import action, chunks, dial, fresh_name, joined, point


async def test_a_spectator_is_told_about_the_world_and_has_no_player(flat_server):
    async with dial(flat_server.url) as wire:
        bootstrap = await wire.hello()
        refusal = await wire.ask(action("take_body"))
    expected = {
        "type": "world_bootstrap",
        "ProtocolVersion": 1,
        "PlanetName": "A <b>",
        "Seed": 5,
        "RegionSizeMeters": 512,
        "ChunkSizeMeters": 128,
        "SeaLevelMeters": 0,
        "SpawnPosition": point(0, 10, 0),
        "Player": None,
        "Brains": ["city", "dummy", "surveyor"],
    }
    assert bootstrap.items() >= expected.items()
    assert refusal["Success"] is False


async def test_the_token_is_sent_once_and_proves_the_account(flat_server):
    name = fresh_name()
    async with dial(flat_server.url) as wire:
        first = (await wire.hello(LoginName=name, DisplayName="Ada"))["Player"]
        body = (await wire.ask(action("take_body")))["Entity"]["Id"]
    async with dial(flat_server.url) as wire:
        again = (await wire.hello(LoginName=name.upper(), Token=first["Token"]))["Player"]
    assert first["WasRegistered"]
    assert again == {
        "Id": first["Id"],
        "LoginName": name,
        "DisplayName": "Ada",
        "WasRegistered": False,
        "OwnedEntities": [body],
    }
    assert first["Token"] not in flat_server.log


async def test_a_wrong_token_is_refused_and_may_be_corrected(flat_server):
    async with joined(flat_server.url) as owner, dial(flat_server.url) as wire:
        player = owner.bootstrap["Player"]
        assert "Token" in (await wire.hello(LoginName=player["LoginName"], Token="wrong"))["Message"]
        assert "Token" in (await wire.hello(LoginName=player["LoginName"]))["Message"]
        assert "hello" in (await wire.ask(action("take_body")))["Error"]
        accepted = await wire.hello(LoginName=player["LoginName"], Token=player["Token"])
        assert accepted["Player"]["Id"] == player["Id"]
        assert await owner.heard() == []


@pytest.mark.parametrize("others", [{}, {"Novelty": True}])
async def test_another_protocol_version_is_refused_and_registers_nobody(flat_server, others):
    name = fresh_name()
    async with dial(flat_server.url) as wire:
        refusal = await wire.hello(ProtocolVersion=2, LoginName=name, **others)
        assert refusal["Message"].startswith("ProtocolVersion must be 1")
        assert (await wire.hello(LoginName=name))["Player"]["WasRegistered"]


async def test_nothing_is_served_before_hello(flat_server):
    request = action("take_body")
    async with dial(flat_server.url) as wire:
        error = await wire.ask({"type": "chunk_subscribe", "Chunks": chunks((0, 0))})
        result = await wire.ask(request)
    assert (error["type"], error["Message"]) == ("error", "send hello before chunk_subscribe")
    assert (result["type"], result["RequestId"]) == ("action_result", request["RequestId"])
    assert result["Success"] is False


async def test_a_spectator_may_sign_in_but_an_account_may_not_change(flat_server):
    name = fresh_name()
    async with dial(flat_server.url) as wire:
        await wire.hello()
        assert (await wire.hello(LoginName=name))["Player"]["LoginName"] == name
        assert "already said hello" in (await wire.hello(LoginName=fresh_name()))["Message"]
        assert (await wire.ask(action("take_body")))["Success"]


async def test_a_clients_name_cannot_forge_a_line_of_the_log(flat_server):
    async with dial(flat_server.url) as wire:
        await wire.hello(LoginName=fresh_name(), ClientName="x\nFORGED \x1b[31m" + "y" * 1000)
    [line] = [line for line in flat_server.log.splitlines() if "FORGED" in line]
    assert "registered" in line
    assert "\x1b" not in line
    assert len(line) < 300


async def test_the_player_list_shows_bodies_views_and_the_asker(flat_server):
    async with joined(flat_server.url) as walker, dial(flat_server.url) as watcher:
        body = (await walker.ask(action("take_body", At=point(-500, 10, 0))))["Entity"]["Id"]
        await walker.ask(action("move_entity", Entity=body, Destination=point(-500, 0, 100)))
        await watcher.hello(ClientName="Window")
        *_, listed = await watcher.heard(
            {"type": "chunk_subscribe", "Chunks": chunks((40, 0), (41, 0))}, {"type": "player_list_request"}
        )
        await walker.ask(action("stop_entity", Entity=body))
    [me] = [row for row in listed["Players"] if row["IsYou"]]
    [other] = [row for row in listed["Players"] if row["Body"] == body]
    assert (me["LoginName"], me["ClientName"], me["SubscribedChunks"]) == (None, "Window", 2)
    assert me["Position"] == point(41 * 128, 10, 64)
    assert other["LoginName"] == walker.bootstrap["Player"]["LoginName"]
    assert other["Position"]["X"] == -500
    assert 0 < other["Position"]["Z"] < 100
