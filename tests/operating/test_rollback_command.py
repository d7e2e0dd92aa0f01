"""`stillworld rollback`, on a world that is running and on one that is not."""

import json

from tests.support.servers import action, chunks, joined, point, run_command, serving
from tests.support.terminal import terminal


async def done(wire, name, **fields):
    result = next(
        each for each in await wire.heard(action(name, **fields)) if each["type"] == "action_result"
    )
    assert not result.get("Error"), result
    return result


async def test_a_watcher_sees_a_rollback_and_the_rest_is_done_with_the_server_stopped(tmp_path):
    with serving(tmp_path, "--terrain", "flat", "--empty") as server:
        async with joined(server.url) as griefer, joined(server.url) as victim:
            name, design = griefer.bootstrap["Player"]["LoginName"], await victim.design("Cottage")

            async def build(wire, x):
                built = await done(wire, "spawn_blueprint", Blueprint=design, Position=point(x, 10, 30))
                return built["Entity"]["Id"]

            house, shed = await build(victim, 10), await build(victim, 50)
            for thing in (house, shed):
                await done(victim, "set_access", To=name, Permissions="Destroy", Entity=thing)
                await done(griefer, "demolish_entity", Entity=thing)
            eyesore, newer = await build(griefer, 30), await build(victim, 50)
            await victim.heard({"type": "chunk_subscribe", "Chunks": chunks((0, 0))})

            dry = terminal("rollback", name, "--since", "1h", "--dry-run", "--data", tmp_path)
            assert "would undo" in dry.out and await victim.heard() == []
            real = run_command("rollback", name, "--since", "1h", "--data", tmp_path)
            assert real.returncode == 0 and real.stdout.splitlines()[1:-1] == dry.out.splitlines()[1:-1]
            assert "taken down" in real.stdout and f"({newer}) has since been built there" in real.stdout
            deltas = [each for each in await victim.heard() if each["type"] == "entity_delta"]
            assert house in {thing["Id"] for delta in deltas for thing in delta["Updated"]}
            assert eyesore in {thing for delta in deltas for thing in delta["Removed"]}
        server.kill()
        assert "Traceback" not in server.log
    forced = json.loads(
        terminal("rollback", name, "--since", "1h", "--force", "--json", "--data", tmp_path).out
    )
    assert (forced["undone"]["taken_down"], forced["forced"], forced["left_alone"]) == (0, 1, [])
    assert "nothing to undo" in terminal("rollback", name, "--since", "1h", "--data", tmp_path).out
    assert terminal("check", "--data", tmp_path).status == 0
    for mistake, cause in ((("nobody", "--since", "1h"), "no account"), ((name, "--since", "1"), "--since")):
        refused = terminal("rollback", *mistake, "--data", tmp_path)
        assert refused.status and cause in refused.err
