"""Telling a machine's processes what has happened. Each signal waits, stored, as an errand until it is run."""

import math
from typing import Any

from attrs import evolve

from protocol.components import Growth, Journey
from protocol.geometry import level_distance
from protocol.problems import quoted
from protocol.values import OwnerId, WorldPosition
from world.core.changes import Disturbance
from world.core.computing import ERRAND_EVENT, Errand, Program
from world.core.entity import Embodies, Entity, Goal, Leap, Mind, Seeking, Thwarted
from world.core.outcome import Refusal
from world.core.records import Agent
from world.core.tracks import can_move
from world.core.world import World
from world.rules.accounts import agent_of, scripts_are_held, somebody_of
from world.rules.authority import name_of
from world.rules.crossing import SOONEST_TICKS

MOST_WAITING = 128
MOST_WAITING_FROM_ONE = 32
MOST_HEARD = 8
THINK = "think"
"""A script's errand, and the scheduled event of a brain outside the world."""
_REACHED_M = 0.01


def signal(
    world: World, machine: Entity, sender: str, event: str, *arguments: Any, to_one: bool = False
) -> bool:
    """For what others do to a machine, each of which counts. Returns whether anything is listening."""
    programs = listening_for(world, machine, event)[: 1 if to_one else None]
    if programs and scripts_are_held(world, machine.owner):
        return False
    for program in programs:
        senders = world.store.machines.senders(machine.id, program.pid)
        if len(senders) >= MOST_WAITING or senders.count(sender) >= MOST_WAITING_FROM_ONE:
            raise Refusal(f"{name_of(world, machine)} is busy with all that it has been sent; try later")
    for program in programs:
        post(world, program, None, event, *arguments, sender=sender)
    return bool(programs)


def remind(world: World, machine: Entity, event: str, *arguments: Any) -> None:
    """For what happens to the machine itself, or to an agent's body. Only the latest of each kind waits."""
    for program in listening_for(world, machine, event):
        post(world, program, event, event, *arguments)
    if machine.has(Embodies):
        remind(world, world.entities.existing(machine[Embodies].home), event, *arguments)
        if event in ("arrived", "landed"):
            _rouse(world, machine)


def _rouse(world: World, body: Entity) -> None:
    """An agent thinks when its body stops, or is no more."""
    agent = agent_of(world, body.owner)
    if agent and not agent.is_finished and world.entities.get(agent.home):
        think_at(world, agent, world.now)


def address(world: World, agent: Agent, sender: str, words: str, event: str, *arguments: Any) -> None:
    """For a line or a question that is meant for an agent. A script gets the event, and any other brain the words."""
    home = world.entities.get(agent.home)
    if home is None:
        raise Refusal(f"the agent {quoted(agent.name)} has been dismissed")
    if home[Mind].is_outside:
        # Only a person buys it more turns, or two agents could keep each other talking for ever.
        turns = 0 if sender.startswith("player:") else agent.turns_unspoken_to
        heard = (*agent.heard, words)[-MOST_HEARD:]
        world.put_agent(agent.id, evolve(agent, heard=heard, turns_unspoken_to=turns))
        world.schedule.set_if_sooner(THINK, home.id, world.now + SOONEST_TICKS)
    else:
        signal(world, home, sender, event, *arguments)


def think_at(world: World, agent: Agent, ticks: int) -> None:
    """In place of whenever it was next to think."""
    home = world.entities.existing(agent.home)
    if home[Mind].is_outside:
        world.schedule.set(THINK, home.id, max(ticks, world.now + SOONEST_TICKS))
    for program in listening_for(world, home, THINK):
        post(world, program, THINK, THINK, ticks=ticks)


def post(
    world: World,
    program: Program,
    key: str | None,
    event: str,
    *arguments: Any,
    ticks: int = 0,
    sender: str = "",
) -> None:
    """Whatever a script causes comes a moment later, so that scripts can never hold time still."""
    serial, ticks = world.next_serial(), max(ticks, world.now + SOONEST_TICKS * world.is_within_script)
    keep(
        world,
        Errand(program.machine, program.pid, key or str(serial), ticks, serial, event, arguments, sender),
    )


def keep(world: World, errand: Errand) -> None:
    world.machines.errands[errand.machine, errand.pid, errand.key] = errand
    world.schedule.set_if_sooner(ERRAND_EVENT, errand.machine, errand.ticks)


def drop(world: World, program: Program, key: str) -> None:
    world.machines.errands[program.machine, program.pid, key] = None


def listening_for(world: World, machine: Entity, *events: str) -> list[Program]:
    programs = world.store.machines.programs_of(machine.id) if machine.has_processes else []
    return [program for program in programs if any(map(program.may_want, events))]


def announce_stops(world: World, disturbance: Disturbance) -> None:
    for identity, before in disturbance.moved.items():
        machine = before and (before.has_processes or before.has(Embodies)) and world.entities.get(identity)
        if before and before.has(Embodies) and not machine:
            _rouse(world, before)
        if not (before and machine):
            continue
        was_under_way = before.has(Journey) or before.has(Seeking)
        if before.has(Leap):
            _announce_a_leaps_end(world, before, machine)
            continue
        if machine.has(Seeking) or _onward(machine):
            continue
        if was_under_way and machine.has(Thwarted):
            remind(world, machine, "arrived", place(world, machine), False, machine[Thwarted].reason)
        elif before.has(Seeking) and not machine.has(Journey):
            to, at = before[Seeking].destination, machine.position
            remind(world, machine, "arrived", place(world, machine), level_distance(at, to) <= _REACHED_M)
        elif before.has(Journey) and not machine.has(Journey):
            goal, at = before.get(Goal) or before[Journey].waypoints[-1], machine.position
            is_at_height = before.has(Goal) or abs(before[Journey].waypoints[-1].y - at.y) <= _REACHED_M
            has_reached = is_at_height and math.hypot(goal.x - at.x, goal.z - at.z) <= _REACHED_M
            remind(world, machine, "arrived", place(world, machine), has_reached)
        elif before.is_flying and not machine.is_travelling:
            remind(world, machine, "landed", place(world, machine))


def _announce_a_leaps_end(world: World, before: Entity, machine: Entity) -> None:
    """A jump does not end a journey, so `arrived` waits until the walker is going no further."""
    if not machine.is_flying:
        remind(world, machine, "landed", place(world, machine))
    if (to := _onward(before)) and not (_onward(machine) or machine.has(Journey) or machine.has(Seeking)):
        why = [machine[Thwarted].reason] if machine.has(Thwarted) else []
        has_reached = not why and level_distance(machine.position, to) <= _REACHED_M
        remind(world, machine, "arrived", place(world, machine), has_reached, *why)


def _onward(entity: Entity) -> WorldPosition | None:
    leap = entity.get(Leap)
    return leap.onward if leap and leap.ledge_ticks is None else None


def place(world: World, entity: Entity) -> dict[str, Any]:
    at = entity.transform_at(world.now).position
    return {"x": at.x, "y": at.y, "z": at.z}


def person(world: World, owner: OwnerId) -> dict[str, Any]:
    """A script's `who`. The name is the login name, since a display name can be anybody's."""
    somebody = somebody_of(world, owner)
    who: dict[str, Any] = {"owner": owner, "name": somebody.name if somebody else owner}
    if isinstance(somebody, Agent):
        who["agent"] = True
    return who | {"body": somebody.body} if somebody and somebody.body else who


def thing(world: World, entity: Entity) -> dict[str, Any]:
    """What a script is told of an entity. For somebody's body, it is their `who` as well."""
    described = {"id": entity.id, "type": entity.entity_type, "owner": entity.owner, **place(world, entity)}
    if entity.has(Growth):
        described["growing"] = True
    who = person(world, entity.owner) if can_move(entity) else {}
    return described | (who if who.get("body") == entity.id else {"name": world.entities.design(entity).name})
