"""The record of a language-model brain's turn. Each of these is one step."""

from collections.abc import Sequence

from attrs import evolve

from protocol.limits import MAX_CHAT_CHARS, TICKS_PER_SECOND
from world.agents.language_tools import employed, situation
from world.agents.thoughts import listed_actions, note_thought
from world.rules.chat import cleaned
from world.rules.signals import THINK
from world.tools.kit import Reply, Visit


def open_turn(visit: Visit) -> Reply:
    agent = employed(visit)
    with visit.world.step():
        visit.world.put_agent(agent.id, evolve(agent, is_thinking=True))
    return Reply({"heard": agent.heard}, text=situation(visit, agent))


def note_progress(visit: Visit, answered: Sequence[str], actions: Sequence[str]) -> Reply:
    """So that a turn that is cut off does not do the same again, or answer the same words twice."""
    agent = employed(visit)
    heard = tuple(line for line in agent.heard if line not in answered)
    with visit.world.step():
        visit.world.put_agent(agent.id, evolve(agent, heard=heard, last_actions=listed_actions(actions)))
    return Reply()


def close_turn(
    visit: Visit, actions: Sequence[str], said: str, next_s: float | None, keeps_its_time: bool
) -> Reply:
    """`next_s` is in real seconds, and None waits to be spoken to. `keeps_its_time` is for one that chose when."""
    world, agent = visit.world, employed(visit)
    with world.step():
        note_thought(world, evolve(agent, reasoning=cleaned(said)[:MAX_CHAT_CHARS] or None), actions)
        if agent.heard:
            _think_after(visit, 0)
        elif not keeps_its_time:
            _think_after(visit, None if agent.is_finished else next_s)
    return Reply()


def put_off(visit: Visit, actions: Sequence[str], why: str, wait_s: float) -> Reply:
    agent = employed(visit)
    with visit.world.step():
        failure = f"{why}; trying again in {wait_s:,.0f} s"
        note_thought(visit.world, agent, actions or agent.last_actions, failure)
        _think_after(visit, wait_s)
    return Reply()


def _think_after(visit: Visit, real_s: float | None) -> None:
    world, home = visit.world, employed(visit).home
    if real_s is None:
        world.schedule.cancel(THINK, home)
    else:
        world.schedule.set(
            THINK, home, world.now + 1 + round(real_s * max(world.speed, 1) * TICKS_PER_SECOND)
        )
