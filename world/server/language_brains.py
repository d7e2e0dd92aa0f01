"""Agents that think with a language model. The waiting is done here, and the world is touched only through tools."""

import logging
import math
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import orjson
import trio

from protocol.problems import quoted
from protocol.values import AgentId, agent_owner
from world.agents import language_turns
from world.agents.language_tools import AGENT_TOOLS, BRIEFING, ENDS_A_TURN, Dismissed, call_tool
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
MOST_TURNS_UNSPOKEN_TO = 50
BETWEEN_TURNS_S = 5.0
MOST_RESULT_CHARS = 16_000
_AFTER_A_FAULT_S = 60.0
_TOOLS = [
    {
        "type": "function",
        "function": {"name": it.name, "description": it.description, "parameters": it.schema},
    }
    for it in AGENT_TOOLS.values()
]


class _Hindered(Exception):
    """Its arguments are why, and for how many seconds."""


class LanguageBrains:
    def __init__(self, world: World, settings: LanguageSettings) -> None:
        self._model = LanguageModel(settings)
        self._allowance = Allowance(settings.tokens_per_hour)
        self._requests = trio.Semaphore(REQUESTS_AT_ONCE)
        self._now_due, self._due = trio.open_memory_channel[AgentId](math.inf)
        self._thinking: set[AgentId] = set()
        self._turns_unspoken_to: Counter[AgentId] = Counter()
        world.outside_brains[BRAIN] = self._now_due.send_nowait

    async def run(self, scheduler: Scheduler, visitors: Visitors) -> None:
        async with trio.open_nursery() as nursery:
            async for identity in self._due:
                # A turn that is under way sees to whatever has come up when it closes.
                if identity not in self._thinking:
                    self._thinking.add(identity)
                    nursery.start_soon(self._think, scheduler, visitors, identity)

    async def _think(self, scheduler: Scheduler, visitors: Visitors, identity: AgentId) -> None:
        try:
            agent = await scheduler.ask(lambda hall: hall.world.store.agent(agent_owner(identity)))
            if agent is None:
                raise Dismissed
            turn = _Turn(visitors, agent)
            ending = await self._ending_of(turn)
            # Before the step that may make its next turn due.
            self._thinking.discard(identity)
            await turn.step(ending)
        except Dismissed:
            self._thinking.discard(identity)
            self._turns_unspoken_to.pop(identity, None)

    async def _ending_of(self, turn: "_Turn") -> Callable[[Visit], Reply]:
        try:
            return await self._converse(turn)
        except _Hindered as hindered:
            why, wait_s = hindered.args
        except Dismissed:
            raise
        except Exception:
            log.exception("the turn of the agent %s met a fault", turn.agent.id)
            why, wait_s = "a fault in the server, which has been logged", _AFTER_A_FAULT_S
        return partial(language_turns.put_off, actions=turn.actions, why=why, wait_s=wait_s)

    async def _converse(self, turn: "_Turn") -> Callable[[Visit], Reply]:
        opening = await turn.step(language_turns.open_turn)
        messages: list[Any] = [
            {"role": "system", "content": BRIEFING},
            {"role": "user", "content": opening.text},
        ]
        said, has_chosen_its_time = "", False
        for _ in range(MOST_REQUESTS_IN_A_TURN):
            completion = await self._ask(turn.agent, messages)
            said = completion.text or said
            messages.append(_as_message(completion))
            for call in completion.calls:
                result, refusal = await turn.use(call)
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
                has_chosen_its_time |= call.name in ENDS_A_TURN and refusal is None
            await turn.step(
                partial(language_turns.note_progress, answered=opening.data["heard"], actions=turn.actions)
            )
            if has_chosen_its_time or not completion.calls:
                break
        unspoken = self._turns_unspoken_to
        unspoken[turn.agent.id] = 0 if opening.data["heard"] else unspoken[turn.agent.id] + 1
        is_spent = unspoken[turn.agent.id] >= MOST_TURNS_UNSPOKEN_TO
        return partial(
            language_turns.close_turn,
            actions=turn.actions,
            said=f"Waiting to be spoken to, after {MOST_TURNS_UNSPOKEN_TO} turns. {said}"
            if is_spent
            else said,
            next_s=BETWEEN_TURNS_S if turn.actions and not is_spent else None,
            keeps_its_time=has_chosen_its_time and not is_spent,
        )

    async def _ask(self, agent: Agent, messages: list[Any]) -> Completion:
        allowance = self._allowance
        async with self._requests:
            if hindrance := allowance.hindrance(agent.employer, trio.current_time()):
                raise _Hindered(*hindrance)
            try:
                completion = await self._model.complete(messages, _TOOLS)
            except Unavailable as trouble:
                log.warning("%s", trouble)
                if trouble.may_have_run:
                    allowance.spend(agent.employer, estimated_tokens(messages, _TOOLS), trio.current_time())
                allowance.note_failure(str(trouble), trouble.retry_after_s, now_s := trio.current_time())
                raise _Hindered(*allowance.hindrance(agent.employer, now_s) or ()) from None
        allowance.note_success()
        allowance.spend(agent.employer, completion.tokens, trio.current_time())
        return completion


class _Turn:
    def __init__(self, visitors: Visitors, agent: Agent) -> None:
        self._visitors = visitors
        self.agent = agent
        self.actions: list[str] = []

    async def step(self, change: Callable[[Visit], Reply]) -> Reply:
        def run(visit: Visit) -> Run:
            yield from ()
            return change(visit)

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
        self.actions.append(action_line(f"{call.name[:64]}({quoted(call.arguments)[1:-1]})", refusal))
        return Reply.clipped(result, MOST_RESULT_CHARS), refusal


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
