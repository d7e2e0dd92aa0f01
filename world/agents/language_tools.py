"""What a language-model brain is told, and the tools that it has beyond those of MCP."""

from collections.abc import Mapping
from typing import Any

import orjson
from attrs import evolve, frozen

from protocol.limits import MAX_CHAT_CHARS, MAX_NAME_CHARS, TICKS_PER_SECOND
from world.agents.employing import MOST_GOALS
from world.agents.thoughts import completing, finish, remembering
from world.core.outcome import Refusal
from world.core.records import Agent
from world.designs.limits import Bounds
from world.designs.words import word
from world.rules.accounts import agent_of, is_banned
from world.rules.authority import login_name
from world.rules.signals import think_at
from world.tools.describing import news
from world.tools.guides import INSTRUCTIONS
from world.tools.kit import Away, Reply, Run, Tool, Visit
from world.tools.toolbox import TOOLS, begin
from world.workshop.pictures import draw_views

BRIEFING = (
    f"{INSTRUCTIONS} You are an agent in this world, with a body of your own, employed to pursue your goals. "
    "You work in turns, and keep nothing between them but your memory, so use agent_remember for ids and for how far "
    "you have got. You see no pictures. What is said to you comes at the start of your next turn, so "
    "never wait for chat. End a turn with one sentence on what you did and why. "
    "Call agent_complete for each goal that is met, and agent_finish when there is nothing more to do."
)


@frozen
class Remember:
    key: str = word("What the note is about.", most=MAX_NAME_CHARS)
    text: str = word("The note. Empty forgets it.", "", most=MAX_CHAT_CHARS)


@frozen
class Complete:
    goal: int = word("Its number.", bounds=Bounds(1, MOST_GOALS))


@frozen
class Rest:
    seconds: float = word("Of the world's time.", bounds=Bounds(1, 30 * 24 * 3600))


@frozen
class Nothing:
    pass


def remember(visit: Visit, asked: Remember) -> Reply:
    """Writes a note that you are shown at the start of every turn. Anybody can read it."""
    return _keep(visit, remembering(employed(visit), asked.key, asked.text))


def complete(visit: Visit, asked: Complete) -> Reply:
    """Marks one of your goals as met. Check first that it really is."""
    return _keep(visit, completing(employed(visit), asked.goal))


def rest(visit: Visit, asked: Rest) -> Reply:
    """Ends this turn, and has your next after a while, or sooner if somebody speaks to you."""
    reply = _keep(visit, evolve(employed(visit), is_finished=False))
    with visit.world.step():
        think_at(visit.world, employed(visit), visit.world.now + round(asked.seconds * TICKS_PER_SECOND))
    return reply


def stop_working(visit: Visit, _: Nothing) -> Reply:
    """Ends your work. You have no more turns unless somebody speaks to you."""
    with visit.world.step():
        finish(visit.world, employed(visit))
    return Reply({"ok": True})


ENDS_A_TURN = ("agent_rest", "agent_finish")
AGENT_TOOLS: Mapping[str, Tool] = {
    **TOOLS,
    "agent_remember": Tool("agent_remember", remember, Remember),
    "agent_complete": Tool("agent_complete", complete, Complete),
    "agent_rest": Tool("agent_rest", rest, Rest),
    "agent_finish": Tool("agent_finish", stop_working, Nothing),
}


def _without_lengths(schema: Any) -> Any:
    """llama.cpp makes a grammar of a schema, and cannot count so far. The tools check lengths themselves."""
    if isinstance(schema, dict):
        return {
            key: _without_lengths(each)
            for key, each in schema.items()
            if key not in ("maxLength", "maxItems")
        }
    return [_without_lengths(each) for each in schema] if isinstance(schema, list) else schema


OFFERED = [
    {
        "type": "function",
        "function": {
            "name": it.name,
            "description": it.description,
            "parameters": _without_lengths(it.schema),
        },
    }
    for it in AGENT_TOOLS.values()
]
"""The tools, as a request has them."""


def employed(visit: Visit) -> Agent:
    agent = agent_of(visit.world, visit.require_token())
    if agent is None or agent.is_dismissed:
        raise Dismissed("the agent has been dismissed")
    if is_banned(visit.world, agent.owner):
        raise Dismissed("the agent's employer is banned")
    return agent


class Dismissed(Refusal):
    """Its turn ends at once."""


def call_tool(visit: Visit, name: str, arguments: Mapping[str, Any]) -> Run:
    """A tool can wait, and the agent can be dismissed meanwhile, so that is checked at every step."""
    unseen = {"map": False} if name == "world_look" else {}
    result: Any = None
    run = begin(visit, name, {**arguments, **unseen}, AGENT_TOOLS)
    while True:
        employed(visit)
        try:
            step = run.send(result)
        except StopIteration as finished:
            reply: Reply = finished.value
            return reply
        # The model is sent no pictures, so none are drawn.
        result = {} if isinstance(step, Away) and step.work is draw_views else (yield step)


def situation(visit: Visit, agent: Agent) -> str:
    return orjson.dumps(
        {
            "you": agent.name,
            "employer": login_name(visit.world, agent.employer),
            "goals": [
                {"number": n, "goal": each.name, "met": each.completed}
                for n, each in enumerate(agent.goals, 1)
            ],
            "memory": agent.memory,
            "lastTurn": {"said": agent.reasoning, "did": agent.last_actions},
            "saidToYou": agent.heard,
            **news(visit),
        }
    ).decode()


def _keep(visit: Visit, agent: Agent) -> Reply:
    with visit.world.step():
        visit.world.put_agent(agent.id, agent)
    return Reply({"ok": True})
