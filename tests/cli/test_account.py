import json

import trio

from protocol.client import connect
from tests.support.servers import serving
from tests.support.terminal import terminal


async def name_of(url, token):
    async with connect(url, token=token) as client:
        return client.bootstrap.player.login_name


def test_accounts_are_made_before_while_and_after_the_world_is_served(tmp_path):
    def add(name, *flags):
        return terminal("account", "add", name, "--data", tmp_path / "w", *flags)

    before = add("ada", "--json")
    assert f"no world in {tmp_path / 'w'}, so a new one has been made" in before.err
    with serving(tmp_path / "w") as server:
        during = json.loads(add("bo", "--json").out)
        assert during["http"] == {
            "url": f"{server.url}/mcp",
            "headers": {"Authorization": f"Bearer {during['token']}"},
        }
        assert trio.run(name_of, server.url, json.loads(before.out)["token"]) == "ada"
        assert trio.run(name_of, server.url, during["token"]) == "bo"
        taken = [add("ada")]
        server.kill()  # Which leaves its address in the note.
    taken.append(add("bo"))
    for result, name in zip(taken, ["ada", "bo"], strict=True):
        assert (result.status, result.out) == (1, "")
        assert result.err == f"stillworld: the name '{name}' is taken; choose another\n"
    after = add("cy")
    assert (after.status, after.err) == (0, "")
    assert '"mcpServers"' in after.out


def test_a_bad_name_founds_no_world(tmp_path):
    result = terminal("account", "add", "a\x1b[2J", "--data", tmp_path / "w")
    assert "printable" in result.err
    assert list(tmp_path.iterdir()) == []
