"""The operator's commands, on a world that is running and on one that is not."""

import json
import socket
import stat

import pytest
from trio_websocket import ConnectionClosed

from tests.support.servers import action, chunks, dial, joined, point, serving
from tests.support.terminal import terminal
from world.cli.remote import ServerError, call_tool
from world.storage.operator_socket import SOCKET_FILE, socket_address
from world.storage.scheduled_backups import take_next


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Longer than a socket's address can be."""
    return tmp_path_factory.mktemp("operating") / ("long-" * 25)


@pytest.fixture(scope="module")
def server(data):
    with serving(data, "--terrain", "flat") as server:
        yield server
        assert "Traceback" not in server.log


def order(data, *arguments):
    result = terminal(*arguments, "--data", data)
    assert result.status == 0, result.err
    return result.out


async def test_a_ban_shuts_the_socket_and_mcp_at_once(server, data):
    async with joined(server.url) as wire:
        name, token = (wire.bootstrap["Player"][key] for key in ("LoginName", "Token"))
        call_tool(server.url, token, "world_list", {"what": "players"})
        assert order(data, "ban", name) == f"Banned {name}.\n"
        with pytest.raises(ConnectionClosed, match="banned"):
            await wire.receive()
    with pytest.raises(ServerError, match="banned"):
        call_tool(server.url, token, "world_list", {"what": "players"})
    assert "already" in order(data, "ban", name)
    order(data, "unban", name)
    call_tool(server.url, token, "world_list", {"what": "players"})


async def test_a_new_token_works_on_both_doors_and_the_old_on_neither(server, data):
    old = json.loads(order(data, "account", "add", "forgetful", "--json"))["token"]
    call_tool(server.url, old, "world_list", {"what": "players"})
    new = json.loads(order(data, "account", "reset-token", "forgetful", "--json"))["token"]
    call_tool(server.url, new, "world_list", {"what": "players"})
    with pytest.raises(ServerError):
        call_tool(server.url, old, "world_list", {"what": "players"})
    async with dial(server.url) as wire:
        assert [(await wire.hello(Token=token))["type"] for token in (old, new)] == [
            "error",
            "world_bootstrap",
        ]
    assert old not in server.log and new not in server.log


async def test_a_watcher_sees_a_removal_and_status_sees_the_watcher(server, data):
    async with joined(server.url) as wire:
        name = wire.bootstrap["Player"]["LoginName"]
        *_, built = await wire.heard(
            action("claim_land", Chunks=chunks((-1, 0))),
            action("spawn_blueprint", Blueprint=await wire.design("Door"), Position=point(-9, 10, 9)),
        )
        await wire.heard({"type": "chunk_subscribe", "Chunks": chunks((-1, 0))})
        assert "1 thing" in order(data, "remove", built["Entity"]["Id"])
        assert (await wire.receive())["Removed"] == [built["Entity"]["Id"]]
        assert order(data, "unclaim", "--at", "-9,9") == f"Released 1 chunk held by '{name}'.\n"
        status = json.loads(order(data, "status", "--json"))
        assert (status["running"], status["process"], status["url"]) == (True, server.process.pid, server.url)
        assert name in status["online"] and name in order(data, "status")


def test_the_channel_is_private_and_survives_nonsense(server, data):
    assert stat.S_IMODE((data / SOCKET_FILE).stat().st_mode) == 0o600
    for nonsense, words in (
        (b"\xff\n", "not an order"),
        (b'{"order": "x", "arguments": {}}\n', "knows no order"),
    ):
        with socket.socket(socket.AF_UNIX) as line:
            with socket_address(data) as address:
                line.connect(address)
            line.sendall(nonsense)
            assert words in json.loads(line.makefile().read())["refusal"]
    assert order(data, "invite").startswith(f"{server.url}/#invite=")


def test_bytes_that_are_no_text_get_one_line(server, data):
    result = terminal("remove", "caf\udce9", "--data", data)
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert "cannot be written as utf-8" in result.err


def test_orders_given_before_and_after_a_crash_stand(tmp_path):
    for name in ("ada", "[bold]bo:smile:"):
        order(tmp_path, "account", "add", name)
    assert order(tmp_path, "mute", "ada") == "Muted ada.\n"
    with serving(tmp_path) as server:
        order(tmp_path, "ban", "ada")
        server.kill()
    assert order(tmp_path, "account", "operator", "[bold]bo:smile:").endswith("is now an operator.\n")
    assert [line.split() for line in order(tmp_path, "account", "list").splitlines()[1:]] == [
        ["[bold]bo:smile:", *"0000", "operator"],
        ["ada", *"0000", "banned,", "muted"],
    ]
    backup, status = take_next(tmp_path, tmp_path / "backups", keep=1), order(tmp_path, "status")
    assert "not running" in status and str(backup) in status
    (tmp_path / "stillworld.toml").write_text('public_url = "https://world.example/"')
    assert order(tmp_path, "invite").startswith("https://world.example/#invite=")
    assert '"https://world.example/mcp"' in order(tmp_path, "account", "reset-token", "ada")
    (tmp_path / "stillworld.toml").write_text('host = "::1"\nport = 9000')
    assert order(tmp_path, "invite").startswith("http://[::1]:9000/#invite=")


@pytest.mark.parametrize(
    "command", ["status", "invite", "ban ada", "account list", "remove x", "unclaim ada"]
)
def test_a_mistyped_directory_founds_no_world(tmp_path, command):
    result = terminal(*command.split(), "--data", tmp_path / "typo")
    assert (result.status, result.err.count("\n"), list(tmp_path.iterdir())) == (1, 1, [])
    assert "no world in" in result.err
