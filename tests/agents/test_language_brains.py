"""The language-model brain, with the real scheduler in this process, a stand-in model and a clock that can jump."""

import json
import socket
import time
from contextlib import asynccontextmanager

import pytest
import trio
import trio.testing

from protocol.actions import DismissAgent
from protocol.messages import Hello
from tests.support.agents import employ, say, summary
from tests.support.stand_in_model import calling, completion, stand_in
from tests.support.worlds import run_for
from world.agents import language_turns, thoughts
from world.agents.employing import brains_of
from world.operating.orders import carry_out
from world.rules.accounts import account_of, sign_in
from world.server.hall import Hall
from world.server.language_brains import LanguageBrains
from world.server.language_settings import LanguageSettings
from world.server.scheduler import Scheduler
from world.server.settings import Settings
from world.server.visitors import Visitors
from world.tools.toolbox import TOOLS

KEY = 'sk-stand/in"secret'
PATIENCE_S = 15
FINISH = calling("agent_finish")


class Office:
    """One agent, Wren, and what it thinks with. It stands in for the workshop's process too."""

    def __init__(self, world, settings):
        self.world, self.jobs = world, []
        self.hall = Hall(world, trio.current_time(), Settings(rate_limits=False))
        self.scheduler, self.brains = Scheduler(self.hall), LanguageBrains(world, settings)
        self.visitors, self._session = Visitors(self.scheduler, self), self.hall.admit(None, False)

    async def run(self, work, *arguments, asker):
        self.jobs.append(work.__name__)
        return work(*arguments)

    async def do(self, function, *arguments, **others):
        return await self.scheduler.do(self._session, lambda _: function(*arguments, **others))

    @property
    def wren(self):
        return summary(self.world, self.agent)

    async def until(self, condition):
        deadline_s = time.monotonic() + PATIENCE_S
        while not await self.scheduler.ask(lambda _: condition()):
            assert time.monotonic() < deadline_s, self.wren
            await trio.sleep(0.002)

    async def after_turn(self, number):
        await self.until(lambda: self.wren.thought_count >= number)
        return self.wren


@pytest.fixture
def clock():
    """Trio runs by it in a test that names it."""
    return trio.testing.MockClock(rate=1)


@pytest.fixture
def working(world, ada, model, caplog):
    @asynccontextmanager
    async def working(url=model.url, key=KEY, faults=0, **settings):
        office = Office(world, LanguageSettings(url, "tiny", key, **settings))
        async with trio.open_nursery() as nursery:
            nursery.start_soon(office.scheduler.run)
            nursery.start_soon(office.visitors.dismiss_the_idle)
            nursery.start_soon(office.brains.run, office.scheduler, office.visitors)
            office.agent = await office.do(employ, ada, "llm", at=(20, 10, 20))
            yield office
            nursery.cancel_scope.cancel()
        assert sum(record.levelname == "ERROR" for record in caplog.records) == faults
        assert "secret" not in caplog.text
        world.commit()
        assert b"secret" not in world.store._db._db.serialize("main")

    return working


def situation(request):
    return json.loads(request["messages"][1]["content"])


async def test_a_whole_job_is_done_with_the_tools_of_mcp_and_no_picture_is_drawn(world, model, working):
    part = {"id": "pole", "shape": "cube", "y": 1, "width": 1, "height": 2, "depth": 1}
    post = {"name": "Post", "type": "post", "parts": [part]}
    model.will_say(
        completion("", ("world_look", {}), ("world_preview_design", post), ("world_create_design", post)),
        calling("world_build", design="Post", x=30, z=30),
        completion("", ("agent_remember", {"key": "post", "text": "up"}), ("agent_complete", {"goal": 1})),
        completion("It is up.", ("agent_finish", {})),
    )
    async with working() as office:
        it = await office.after_turn(1)
    assert (it.state, it.reasoning, it.memory, it.goals[0].completed) == (
        "Finished",
        "It is up.",
        {"post": "up"},
        True,
    )
    assert [line[-4:] for line in it.last_actions] == [": ok"] * 7
    assert (world.store.count_entities(f"agent:{it.id}"), len(world.schedule)) == (3, 0)
    assert set(office.jobs) == {"read_design", "review_report"}
    first, *_, last = model.requests
    assert (first["path"], first["model"], first["key"]) == ("/v1/chat/completions", "tiny", f"Bearer {KEY}")
    assert {tool["function"]["name"] for tool in first["tools"]} > set(TOOLS)
    assert "maxLength" not in json.dumps(first["tools"]), "llama.cpp cannot make a grammar of it"
    assert situation(first)["goals"] == [{"number": 1, "goal": "do the work", "met": False}]
    assert [each["tool_call_id"] for each in last["messages"][3:6]] == ["call-0", "call-1", "call-2"]


async def test_a_malformed_reply_is_a_failure_that_is_tried_again(model, working, clock):
    malformed = [
        b"<html>",
        b"\xff\xfe",
        [],
        {"choices": []},
        {"choices": [{"message": None}]},
        {"choices": [{"message": {"content": 7}}]},
        {"choices": [{"message": {"tool_calls": [{"function": {"name": 7}}]}}]},
        {"choices": [{"message": {"tool_calls": "yes"}}]},
        completion("\ud800"),
        completion("", ("world_look", "[" * 900 + "]" * 900)),
        completion("x" * (5 << 20)),
    ]
    model.will_say(*malformed, FINISH)
    async with working(tokens_per_hour=10**9, timeout_s=3600) as office:
        for number in range(1, len(malformed) + 1):
            it = await office.after_turn(number)
            assert (it.state, it.thought_count) == ("Failed", number)
            assert "malformed reply" in it.reasoning
            clock.jump(901)
        assert (await office.after_turn(len(malformed) + 1)).state == "Finished"


async def test_a_bad_call_is_refused_to_the_model_and_on_the_record(model, working):
    bad = {
        "not JSON": ("world_look", "{range: "),
        "must be a JSON object": ("world_look", "[1]"),
        "there is no tool": ("world_lok", {}),
        "surrogate": ("world_say", {"text": "\ud800"}),
        "range": ("world_look", {"range": "far"}),
        "only an account": (
            "world_act",
            {"action": "create_agent", "fields": {"name": "b", "brain": "llm", "goals": ["g"]}},
        ),
        "may change its speed": ("world_act", {"action": "simulation_control", "fields": {"speed": 0}}),
    }
    model.will_say(completion("", *bad.values()), FINISH)
    async with working() as office:
        it = await office.after_turn(1)
    asked, *told = model.requests[1]["messages"][2:]
    assert all(isinstance(json.loads(call["function"]["arguments"]), dict) for call in asked["tool_calls"])
    for words, result, line in zip(bad, told, it.last_actions[:-1], strict=True):
        assert words in result["content"].partition("Refused: ")[2]
        assert words in line.partition("refused: ")[2]


async def test_the_looser_spellings_of_some_servers_are_read(model, working):
    call = {"function": {"name": "agent_remember", "arguments": {"key": "x", "text": "box"}}}
    message = {"content": [{"type": "text", "text": "Noted."}], "tool_calls": [call]}
    model.will_say({"error": "use max_completion_tokens"}, status=400)
    model.will_say({"choices": [{"message": message}]}, FINISH)
    async with working(key="x") as office:
        it = await office.after_turn(1)
    assert (it.memory, it.reasoning) == ({"x": "box"}, "Noted.")
    assert ["max_tokens" in request for request in model.requests] == [True, False, False]


async def test_an_error_is_reported_by_its_status_alone_and_waited_out(model, working, clock):
    with stand_in() as elsewhere:
        errors = [
            (429, {}, "is busy (HTTP 429); trying again in 2 s"),
            (429, {"Retry-After": 30}, "is busy (HTTP 429); trying again in 30 s"),
            (500, {"Retry-After": "soon"}, "failed (HTTP 500); trying again in 8 s"),
            (401, {}, "refused the key (HTTP 401); trying again in 16 s"),
            (307, {"Location": elsewhere.url}, "failed (HTTP 307); trying again in 32 s"),
        ]
        for status, headers, _ in errors:
            model.will_say({"error": f"bad key {KEY}"}, status=status, headers=headers)
        async with working() as office:
            for number, (*_, words) in enumerate(errors, 1):
                it = await office.after_turn(number)
                assert (it.state, it.reasoning) == ("Failed", f"the language model {words}")
                assert len(model.requests) == number
                clock.jump(33)
        assert not elsewhere.requests


async def test_an_echoed_key_is_blotted_out(model, working):
    escaped = json.dumps({"key": "k", "text": KEY}).replace("/", "\\/")
    model.will_say(completion(f"I saw {KEY}", ("agent_remember", escaped), (KEY, {}), ("agent_finish", {})))
    async with working() as office:
        it = await office.after_turn(1)
    assert (it.reasoning, it.memory) == ("I saw [key]", {"k": "[key]"})


async def test_a_refused_connection_is_a_failure(working):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        async with working(f"http://127.0.0.1:{unheard.getsockname()[1]}/v1") as office:
            assert "cannot be reached" in (await office.after_turn(1)).reasoning


async def test_the_world_goes_on_while_the_model_is_slow_and_then_it_times_out(bob, model, working, clock):
    async with working() as office:
        await office.until(lambda: model.requests)
        assert await office.do(bob.spawn, "Crate", (0, 10, 0))
        assert office.wren.state == "Thinking"
        clock.jump(180)
        assert "did not answer within 180 s" in (await office.after_turn(1)).reasoning


async def test_a_spent_budget_stops_requests_until_the_hour_is_up(model, working, clock):
    model.will_say(completion("", ("world_look", {}), tokens=500), FINISH)
    async with working(tokens_per_hour=1000) as office:
        assert "budget" in (await office.after_turn(1)).reasoning
        assert len(model.requests) == 1
        clock.jump(3601)
        assert (await office.after_turn(2)).state == "Finished"


async def test_a_turn_that_outgrows_the_model_ends_without_a_failure(model, working):
    model.will_say(calling("world_look"))
    model.will_say({"error": "too long"}, status=400)
    async with working() as office:
        assert (await office.after_turn(1)).state == "Waiting"


async def test_nothing_is_done_for_an_agent_dismissed_in_mid_turn(world, ada, model, working):
    async with working() as office:
        await office.until(lambda: model.requests)
        await office.do(ada.do, DismissAgent(office.agent))
        model.will_say(calling("world_build", design="Crate", x=5, z=5))
        await office.until(lambda: not office.brains._turns)
    assert (world.store.count_entities(), len(world.schedule), len(model.requests)) == (0, 0, 1)


async def test_no_line_is_lost_to_a_turn_under_way_or_to_a_failure(world, bob, model, working, clock):
    with world.step():
        sign_in(world, Hello(1, token="bob-token", login_name="bob", display_name="ada"), "")
    async with working() as office:
        await office.until(lambda: model.requests)
        await office.do(say, bob, "yes", "Wren")
        model.will_say(FINISH)
        await office.until(lambda: len(model.requests) == 2)
        await office.do(say, bob, "yes", "Wren")
        model.will_say(completion("Once."), calling("world_look"))
        model.will_say({}, status=500)
        await office.after_turn(3)
        model.will_say(completion("Twice."))
        clock.jump(3)
        assert (await office.after_turn(4)).state == "Finished"
    assert [situation(each)["saidToYou"] for each in model.requests] == [
        [],
        *[["'bob' says to you: yes"]] * 4,
    ]


async def test_a_rest_is_kept_even_if_it_runs_out_within_its_own_turn(model, working, clock):
    model.will_say(
        completion("", ("agent_rest", {"seconds": 1}), ("world_wait", {"for": "time", "seconds": 9}))
    )
    model.will_say(calling("agent_rest", seconds=1000), FINISH)
    async with working() as office:
        await office.until(lambda: office.wren.last_actions)
        clock.jump(2)
        await office.until(lambda: office.wren.next_think_time_ticks is None)
        for number, jump_s in enumerate((45, 6), 1):
            await trio.testing.wait_all_tasks_blocked()
            clock.jump(jump_s)
            assert (await office.after_turn(number)).state == "Waiting"
        # Its session is closed meanwhile, for being idle.
        clock.jump(900)
        await office.until(lambda: len(office.hall.sessions) == 1)
        assert office.wren.thought_count == 2
        clock.jump(101)
        assert (await office.after_turn(3)).state == "Finished"


async def test_two_agents_cannot_keep_each_other_talking(world, ada, model, working, monkeypatch):
    def retort(request):
        other = "Tern" if situation(request)["you"] == "Wren" else "Wren"
        return completion(
            "", ("world_say", {"text": "No, you.", "to": other}), ("agent_rest", {"seconds": 1})
        )

    monkeypatch.setattr(thoughts, "MOST_TURNS_UNSPOKEN_TO", 3)
    async with working() as office:
        await office.do(employ, ada, "llm", name="Tern")
        model.will_say(*[retort] * 20)
        await office.until(lambda: {each.state for each in thoughts.summaries(world)} == {"Idle"})
        await office.until(lambda: not len(world.schedule))
        assert len(model.requests) == 2 * 3
        assert "Waiting for a player" in office.wren.reasoning
        await office.do(say, ada, "Go on.", "Wren")
        await office.after_turn(4)


async def test_a_fault_in_closing_a_turn_does_not_stop_the_server(ada, model, working, clock, monkeypatch):
    close_turn = language_turns.close_turn
    monkeypatch.setattr(language_turns, "close_turn", lambda *_: 1 / 0)
    model.will_say(completion("Hm."), FINISH)
    async with working(faults=1) as office:
        assert "a fault in the server" in (await office.after_turn(1)).reasoning
        monkeypatch.setattr(language_turns, "close_turn", close_turn)
        clock.jump(61)
        assert (await office.after_turn(2)).state == "Finished"


def test_an_agent_whose_model_is_no_longer_offered_says_so_and_resumes_when_it_is(world, ada):
    due = []
    world.outside_brains["llm"] = due.append
    agent = employ(ada, "llm")
    run_for(world, 1)
    del world.outside_brains["llm"]
    thoughts.resume_turns(world, "llm")
    run_for(world, 1)
    it = summary(world, agent)
    assert (it.state, it.reasoning) == ("Failed", "this server no longer offers the brain 'llm'")
    assert ("llm" in brains_of(world), len(world.schedule)) == (False, 0)
    world.outside_brains["llm"] = due.append
    thoughts.resume_turns(world, "llm")
    run_for(world, 1)
    assert due == [agent, agent]


async def test_a_ban_ends_a_turn_under_way_and_lifting_it_begins_another(model, working, world, ada):
    name = account_of(world, ada.actor.owner).name
    async with working() as office:
        await office.until(lambda: model.requests)
        await office.do(carry_out, world, "set_banned", name=name, to=True)
        model.will_say(calling("agent_remember", key="too", text="late"))
        await office.until(lambda: not office.brains._turns)
        assert (office.wren.memory, office.wren.state, len(model.requests)) == ({}, "Idle", 1)
        await office.do(carry_out, world, "set_banned", name=name, to=False)
        model.will_say(FINISH)
        assert (await office.after_turn(1)).state == "Finished"
