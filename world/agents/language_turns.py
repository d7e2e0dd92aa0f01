"""The record of a language-model brain's turn. Each of these is one step."""

from collections import Counter
from collections.abc import Sequence

from attrs import Factory, define, evolve

from protocol.limits import MAX_CHAT_CHARS, TICKS_PER_SECOND
from world.agents.language_tools import employed, situation
from world.agents.thoughts import MOST_TURNS_UNSPOKEN_TO, is_spent, listed_actions, note_thought
from world.core.records import Agent
from world.core.world import World
from world.rules.chat import cleaned
from world.rules.signals import THINK
from world.tools.kit import Reply, Visit

BETWEEN_TURNS_S = 5.0
"""Of real time."""


@define
class Turn:
    heard: tuple[str, ...] = ()
    """The lines that the model was shown."""
    actions: list[str] = Factory(list)
    said: str = ""
    has_had_a_reply: bool = False
    was_woken: bool = False
    """Another turn fell due during this one."""


def open_turn(visit: Visit, turn: Turn) -> Reply:
    agent = employed(visit)
    turn.heard = agent.heard
    with visit.world.step():
        visit.world.put_agent(agent.id, evolve(agent, is_thinking=True))
        visit.world.schedule.cancel(THINK, agent.home)
    return Reply(text=situation(visit, agent))


def note_progress(visit: Visit, turn: Turn) -> Reply:
    """So that a turn that is cut off does not do the same again."""
    agent = employed(visit)
    with visit.world.step():
        visit.world.put_agent(agent.id, evolve(agent, last_actions=listed_actions(turn.actions)))
    return Reply()


def close_turn(visit: Visit, turn: Turn) -> Reply:
    world, agent = visit.world, _counting(employed(visit), turn)
    unanswered = tuple((Counter(agent.heard) - Counter(turn.heard)).elements())
    has_more_to_do = not agent.is_finished and (turn.actions or turn.was_woken)
    said = cleaned(turn.said[:MAX_CHAT_CHARS]) or None
    with world.step():
        _note(world, evolve(agent, heard=unanswered, reasoning=said), turn.actions)
        if is_spent(agent):
            world.schedule.cancel(THINK, agent.home)
        elif unanswered:
            _think_after(world, agent, 0)
        elif has_more_to_do and world.schedule.ticks_of(THINK, agent.home) is None:
            # This includes one whose rest ran out before its turn had closed.
            _think_after(world, agent, BETWEEN_TURNS_S)
    return Reply()


def put_off(visit: Visit, turn: Turn, why: str, wait_s: float) -> Reply:
    """What it had heard is kept for the next attempt."""
    world, agent = visit.world, _counting(employed(visit), turn)
    with world.step():
        _note(world, agent, turn.actions or agent.last_actions, f"{why}; trying again in {wait_s:,.0f} s")
        _think_after(world, agent, wait_s)
    return Reply()


def _counting(agent: Agent, turn: Turn) -> Agent:
    return evolve(agent, turns_unspoken_to=agent.turns_unspoken_to + turn.has_had_a_reply)


def _note(world: World, agent: Agent, actions: Sequence[str], failure: str | None = None) -> None:
    if is_spent(agent):
        words = f"Waiting for a player to speak to it, after {MOST_TURNS_UNSPOKEN_TO} turns."
        agent, failure = evolve(agent, reasoning=words), None
    note_thought(world, agent, actions, failure)


def _think_after(world: World, agent: Agent, real_s: float) -> None:
    ticks = world.now + 1 + round(real_s * max(world.speed, 1) * TICKS_PER_SECOND)
    world.schedule.set(THINK, agent.home, ticks)
