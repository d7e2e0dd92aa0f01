"""What an agent's thought leaves on record, whatever kind of brain had it."""

from collections.abc import Sequence

from attrs import evolve

from protocol.components import Journey
from protocol.limits import MAX_CHAT_CHARS, MAX_NAME_CHARS
from protocol.problems import quoted
from protocol.snapshots import AgentSummary
from protocol.values import EMPTY_ID, EntityId, WorldPosition
from world.core.computing import State
from world.core.entity import Entity, Mind, Seeking
from world.core.outcome import Refusal
from world.core.records import Agent, Event
from world.core.world import EventRule, World
from world.rules.accounts import agent_of, body_of, is_banned, scripts_are_held
from world.rules.chat import cleaned, one_line
from world.rules.navigating import is_busy
from world.rules.programs import unstopped
from world.rules.signals import THINK, drop, listening_for

MOST_MEMORIES = 32
MOST_TURNS_UNSPOKEN_TO = 50
"""For a brain outside the world, whose turns cost the operator."""
MOST_ACTIONS_LISTED = 16
_LONGEST_ACTION_CHARS = 300


def note_thought(world: World, agent: Agent, actions: Sequence[str], failure: str | None = None) -> None:
    world.counters.thoughts += 1
    thought = evolve(
        agent,
        thought_count=agent.thought_count + 1,
        last_actions=listed_actions(actions),
        failure=failure and cleaned(failure)[:MAX_CHAT_CHARS],
        is_thinking=False,
    )
    world.put_agent(agent.id, thought)


def listed_actions(actions: Sequence[str]) -> tuple[str, ...]:
    """A refusal is never crowded out by what succeeded."""
    listed = list(actions)
    if len(listed) > MOST_ACTIONS_LISTED:
        kept = sorted(range(len(listed)), key=lambda index: listed[index].endswith(": ok"))[
            : MOST_ACTIONS_LISTED - 1
        ]
        listed = [*(listed[index] for index in sorted(kept)), f"and {len(listed) - len(kept)} more"]
    return tuple(cleaned(action)[:_LONGEST_ACTION_CHARS] for action in listed)


def action_line(what: str, refusal: str | None) -> str:
    return f"{what}: ok" if refusal is None else f"{what}: refused: {refusal}"


def remembering(agent: Agent, key: str, text: str | None) -> Agent:
    """None forgets."""
    key, memory = one_line("the key", key, MAX_NAME_CHARS), dict(agent.memory)
    if text:
        memory[key] = one_line("the memory", text)
    else:
        memory.pop(key, None)
    if len(memory) > MOST_MEMORIES:
        raise Refusal(f"an agent has room for {MOST_MEMORIES} memories; forget one first")
    return evolve(agent, memory=memory)


def completing(agent: Agent, goal: int | str) -> Agent:
    """By its name, or its place from 1."""
    found = [number for number, each in enumerate(agent.goals, 1) if goal in (number, each.name)]
    if not found:
        raise Refusal(f"it has no goal {quoted(str(goal))}")
    goals = (
        evolve(each, completed=each.completed or number in found)
        for number, each in enumerate(agent.goals, 1)
    )
    return evolve(agent, goals=tuple(goals))


def finish(world: World, agent: Agent) -> None:
    """It thinks no more unless it is spoken to."""
    world.put_agent(agent.id, evolve(agent, is_finished=True))
    world.schedule.cancel(THINK, agent.home)
    for program in world.store.machines.programs_of(agent.home):
        drop(world, program, THINK)


def is_spent(agent: Agent) -> bool:
    return agent.turns_unspoken_to >= MOST_TURNS_UNSPOKEN_TO


def resume_turns(world: World, brain: str) -> None:
    """For a server that is starting: a turn that was cut off is had again, and so is one that found no model."""
    with world.step():
        for agent in world.store.agents():
            if agent.brain == brain and (agent.is_thinking or agent.failure):
                world.put_agent(agent.id, evolve(agent, is_thinking=False))
                world.schedule.set(THINK, agent.home, world.now)


def summaries(world: World) -> tuple[AgentSummary, ...]:
    return tuple(summary_of(world, agent) for agent in world.store.agents())


def summary_of(world: World, agent: Agent) -> AgentSummary:
    home, body = world.entities.existing(agent.home), body_of(world, agent.owner)
    waits_for_body = bool(body and is_busy(body)) and _heeds_its_body(world, agent, home)
    journey, seeking = (body.get(Journey), body.get(Seeking)) if body else (None, None)
    end = journey.waypoints[-1] if journey else None
    destination = WorldPosition(end.x, end.y, end.z) if end else seeking.destination if seeking else None
    due = (_appointment_ticks(world, agent, home), end.ticks if end and waits_for_body else None)
    next_ticks = min((ticks for ticks in due if ticks is not None), default=None)
    return AgentSummary(
        id=agent.id,
        name=agent.name,
        brain=agent.brain,
        employer=agent.employer,
        state=_state(agent, home, next_ticks is not None or waits_for_body),
        thought_count=agent.thought_count,
        next_think_time_ticks=next_ticks,
        body=body.id if body else EntityId(EMPTY_ID),
        home=home.id,
        position=(body or home).transform_at(world.now).position,
        destination=destination,
        goals=agent.goals,
        memory=agent.memory,
        reasoning=agent.failure or agent.reasoning,
        last_actions=agent.last_actions,
    )


def _heeds_its_body(world: World, agent: Agent, home: Entity) -> bool:
    """Whether its brain will run when its body stops."""
    if home[Mind].is_outside:
        return not (agent.is_finished or is_spent(agent))
    events = ("arrived", "landed", *(() if agent.is_finished else (THINK,)))
    return not scripts_are_held(world, agent.owner) and bool(listening_for(world, home, *events))


def _appointment_ticks(world: World, agent: Agent, home: Entity) -> int | None:
    if home[Mind].is_outside:
        return None if is_spent(agent) else world.schedule.ticks_of(THINK, home.id)
    errand = None if scripts_are_held(world, agent.owner) else world.store.machines.first_errand(home.id)
    return errand.ticks if errand else None


def _state(agent: Agent, home: Entity, is_expecting: bool) -> str:
    if agent.is_thinking:
        return "Thinking"
    if agent.failure or any(process.state == State.FAILED for process in unstopped(home)):
        return "Failed"
    return "Finished" if agent.is_finished else "Waiting" if is_expecting else "Idle"


def _hand_over(world: World, home: Entity, _: Event) -> None:
    agent = agent_of(world, home.owner)
    assert agent is not None
    if is_spent(agent) or is_banned(world, agent.owner):
        return
    if brain := world.outside_brains.get(agent.brain):
        # In the step that uses up the event, so that no crash can come between them.
        world.put_agent(agent.id, evolve(agent, is_thinking=True))
        brain(agent.id)
    else:
        note_thought(world, agent, (), f"this server no longer offers the brain {quoted(agent.brain)}")


THINK_RULE = EventRule(_hand_over)
