"""Agents that think with a language model. The waiting is done here, and the world is touched only through tools."""

import logging
import math
from collections.abc import Callable
from functools import partial
from typing import Any

import orjson
import trio

from protocol.problems import quoted
from protocol.values import AgentId, agent_owner
from world.agents import language_turns
from world.agents.language_tools import BRIEFING, ENDS_A_TURN, OFFERED, Dismissed, call_tool
from world.agents.language_turns import Turn
from world.agents.thoughts import action_line
from world.core.outcome import Refusal
from world.core.records import Agent
from world.core.world import World
from world.server.language_allowance import Allowance
from world.server.language_model import Completion, LanguageModel, ToolCall, Unavailable, estimated_tokens
from world.server.language_settings import BRAIN, LanguageSettings
from world.server.scheduler import Scheduler
from world.server.visitors import Visitors
from world.tools.kit import Reply, Run, Visit

log = logging.getLogger(__name__)

REQUESTS_AT_ONCE = 2
MOST_REQUESTS_IN_A_TURN = 12
MOST_RESULT_CHARS = 16_000
_AFTER_A_FAULT_S = 60.0
_TOO_LONG = (400, 413)


class _Hindered(Exception):
    """Its arguments are why, and for how many seconds."""


class LanguageBrains:
    def __init__(self, world: World, settings: LanguageSettings) -> None:
        self._model = LanguageModel(settings)
        self._allowance = Allowance(settings.tokens_per_hour)
        self._requests = trio.Semaphore(REQUESTS_AT_ONCE)
        self._now_due, self._due = trio.open_memory_channel[AgentId](math.inf)
        self._turns: dict[AgentId, Turn] = {}
        world.outside_brains[BRAIN] = self._now_due.send_nowait

    async def run(self, scheduler: Scheduler, visitors: Visitors) -> None:
        async with trio.open_nursery() as nursery:
            async for identity in self._due:
                if identity in self._turns:
                    self._turns[identity].was_woken = True
                else:
                    self._turns[identity] = Turn()
                    nursery.start_soon(self._think, scheduler, visitors, identity)

    async def _think(self, scheduler: Scheduler, visitors: Visitors, identity: AgentId) -> None:
        """Nothing escapes, since that would stop the server."""
        turn = self._turns[identity]
        try:
            try:
                agent = await scheduler.ask(lambda hall: hall.world.store.agent(agent_owner(identity)))
                if agent is None:
                    return
                hands = _Hands(visitors, agent, turn)
                ending = await self._ending_of(hands)
            finally:
                # Before the step that may make its next turn due.
                del self._turns[identity]
            try:
                await hands.step(ending)
            except Dismissed:
                raise
            except Exception:
                await hands.step(_after_a_fault(identity))
        except Dismissed:
            pass
        except Exception:
            log.exception("the turn of the agent %s could not be closed", identity)

    async def _ending_of(self, hands: "_Hands") -> Callable[[Visit, Turn], Reply]:
        try:
            await self._converse(hands)
            return language_turns.close_turn
        except _Hindered as hindered:
            why, wait_s = hindered.args
            return partial(language_turns.put_off, why=why, wait_s=wait_s)
        except Dismissed:
            raise
        except Exception:
            return _after_a_fault(hands.agent.id)

    async def _converse(self, hands: "_Hands") -> None:
        turn, opening = hands.turn, await hands.step(language_turns.open_turn)
        messages: list[Any] = [
            {"role": "system", "content": BRIEFING},
            {"role": "user", "content": opening.text},
        ]
        for _ in range(MOST_REQUESTS_IN_A_TURN):
            completion = await self._ask(hands.agent, turn, messages)
            if completion is None:
                break
            turn.said, turn.has_had_a_reply = completion.text or turn.said, True
            messages.append(_as_message(completion))
            is_over = not completion.calls
            for call in completion.calls:
                result, refusal = await hands.use(call)
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
                is_over |= call.name in ENDS_A_TURN and refusal is None
                await hands.step(language_turns.note_progress)
            if is_over:
                break
        # Not after each reply, or an endpoint that fails every second request would never be left alone.
        self._allowance.note_success()

    async def _ask(self, agent: Agent, turn: Turn, messages: list[Any]) -> Completion | None:
        """None when the turn has outgrown the model, which is no reason to hold up other agents."""
        allowance = self._allowance
        async with self._requests:
            if hindrance := allowance.hindrance(agent.employer, trio.current_time()):
                raise _Hindered(*hindrance)
            try:
                completion = await self._model.complete(messages, OFFERED)
            except Unavailable as trouble:
                log.warning("%s", trouble)
                if trouble.status in _TOO_LONG and turn.has_had_a_reply:
                    return None
                if trouble.may_have_run:
                    allowance.spend(agent.employer, estimated_tokens(messages, OFFERED), trio.current_time())
                allowance.note_failure(str(trouble), trouble.retry_after_s, now_s := trio.current_time())
                raise _Hindered(*allowance.hindrance(agent.employer, now_s) or ()) from None
        allowance.spend(agent.employer, completion.tokens, trio.current_time())
        return completion


class _Hands:
    """How one turn touches the world."""

    def __init__(self, visitors: Visitors, agent: Agent, turn: Turn) -> None:
        self._visitors = visitors
        self.agent = agent
        self.turn = turn

    async def step(self, change: Callable[[Visit, Turn], Reply]) -> Reply:
        def run(visit: Visit) -> Run:
            yield from ()
            return change(visit, self.turn)

        return await self._visitors.call(self.agent, False, run)

    async def use(self, call: ToolCall) -> tuple[str, str | None]:
        """What to tell the model, and the refusal if that is what it is."""
        refusal = None
        try:
            arguments = orjson.loads(call.arguments)
            if not isinstance(arguments, dict):
                raise Refusal("the arguments must be a JSON object")
            reply = await self._visitors.call(
                self.agent, False, lambda visit: call_tool(visit, call.name, arguments)
            )
            result = reply.text or orjson.dumps(reply.data).decode()
        except Dismissed:
            raise
        except (Refusal, orjson.JSONDecodeError) as error:
            refusal = str(error) if isinstance(error, Refusal) else f"the arguments are not JSON: {error}"
            result = f"Refused: {refusal}"
        self.turn.actions.append(action_line(f"{call.name[:64]}({quoted(call.arguments)[1:-1]})", refusal))
        return Reply.clipped(result, MOST_RESULT_CHARS), refusal


def _after_a_fault(agent: AgentId) -> Callable[[Visit, Turn], Reply]:
    log.exception("the turn of the agent %s met a fault", agent)
    why = "a fault in the server, which has been logged"
    return partial(language_turns.put_off, why=why, wait_s=_AFTER_A_FAULT_S)


def _as_message(completion: Completion) -> dict[str, Any]:
    """Arguments that are not JSON go back empty, since some servers parse them again and would refuse the lot."""
    calls = [
        {
            "id": each.id,
            "type": "function",
            "function": {"name": each.name, "arguments": _valid(each.arguments)},
        }
        for each in completion.calls
    ]
    return {"role": "assistant", "content": completion.text} | ({"tool_calls": calls} if calls else {})


def _valid(arguments: str) -> str:
    try:
        return arguments if isinstance(orjson.loads(arguments), dict) else "{}"
    except orjson.JSONDecodeError:
        return "{}"
