"""`stillworld serve --llm-url`, as an operator runs it."""

import json
import signal

import trio

from tests.support.servers import PATIENCE_S, action, joined, serving
from tests.support.stand_in_model import calling, completion, stand_in

KEY = "sk-stand-in-secret"


async def until(condition):
    with trio.fail_after(PATIENCE_S):
        while not condition():  # noqa: ASYNC110 - another thread makes it so
            await trio.sleep(0.01)


async def test_a_turn_outlasts_a_kill_and_the_key_goes_only_to_the_model(tmp_path, model, monkeypatch):
    monkeypatch.setenv("STILLWORLD_LLM_KEY", KEY)
    flags, seen = ("--terrain", "flat", "--llm-model", "tiny", "--llm-url"), []

    def note_what_is_kept(server):
        seen.extend(
            [
                server.log,
                *(file.read_bytes().decode("latin-1") for file in tmp_path.iterdir() if file.is_file()),
            ]
        )

    with serving(tmp_path, *flags, model.url) as server:
        async with joined(server.url) as wire:
            assert wire.bootstrap["Brains"] == ["city", "dummy", "surveyor", "llm"]
            model.will_say(
                completion(KEY, ("world_build", {"design": "Crate", "x": 5, "z": 5})),
                calling("world_say", text=f"It is {KEY}"),
            )
            told = await wire.heard(action("create_agent", Name="Wren", Brain="llm", Goals=["build a crate"]))
            await until(lambda: len(model.requests) == 3)
            told += await wire.heard({"type": "agent_list_request"})
            assert [each["Text"] for each in told if each["type"] == "chat"] == ["It is [key]"]
            assert told[-1]["Agents"][0]["State"] == "Thinking"
            seen.append(json.dumps([wire.bootstrap, told]))
        server.kill()
        note_what_is_kept(server)

    with stand_in() as second, serving(tmp_path, *flags, second.url) as server:
        await until(lambda: second.requests)
        built, _ = json.loads(second.requests[0]["messages"][1]["content"])["lastTurn"]["did"]
        assert built.startswith("world_build(")
        assert server.json("/metrics")["EntitiesTotal"] == 3
        assert server.stop(signal.SIGINT) == 0
        assert "Traceback" not in server.log
        note_what_is_kept(server)
    assert {request["key"] for request in model.requests + second.requests} == {f"Bearer {KEY}"}
    assert not [text for text in seen if "secret" in text]
