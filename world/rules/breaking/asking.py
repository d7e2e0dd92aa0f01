"""Breaking and repairing a thing by asking to."""

import math

from protocol.actions import BreakEntity, RepairEntity
from protocol.breaking import Breakable, Damage, Knockable
from protocol.components import Transform
from protocol.geometry import add, rotate, scaled
from protocol.limits import MAX_THROW_M_PER_S
from protocol.problems import choices, quoted
from protocol.values import ORIGIN, Permission, WorldPosition
from world.core.entity import Access, Entity
from world.core.outcome import DONE, Actor, Outcome, Refusal
from world.core.tracks import triple
from world.core.world import World
from world.designs.envelope import around
from world.rules.authority import ON_ANY_THING, name_of, permissions, require_permission
from world.rules.breaking.damage import break_off, injuries, injury_of, knock_over, mend


def break_entity(world: World, actor: Actor, action: BreakEntity) -> Outcome:
    thing, velocity = world.entities.require(action.entity), action.velocity or ORIGIN
    require_permission(world, actor, thing, Permission.DESTROY)
    name = name_of(world, thing)
    if not (speed := math.hypot(*triple(velocity))) <= MAX_THROW_M_PER_S:
        raise Refusal(f"Velocity is {speed:.6g} m/s, and a blow is at most {MAX_THROW_M_PER_S:g} m/s")
    _require_zone(world, thing, action.zone)
    if breakable := thing.get(Breakable):
        named = [action.zone] if action.zone or not breakable.zones else [it.name for it in breakable.zones]
        standing = [zone for zone in named if injury_of(zone) not in injuries(thing)]
        if not standing:
            raise Refusal(f"{name} is already broken{' there' if action.zone else ''}")
        for zone in standing:
            thing = break_off(world, actor, thing, zone, _middle_of(world, thing, zone), velocity)
    elif not thing.has(Knockable):
        raise Refusal(f"{name} is neither breakable nor knockable; demolish_entity takes it down")
    elif thing.has(Damage):
        raise Refusal(f"{name} is already knocked over")
    else:
        knock_over(world, actor, thing, _middle_of(world, thing, None), velocity)
    return DONE


def repair_entity(world: World, actor: Actor, action: RepairEntity) -> Outcome:
    thing = world.entities.require(action.entity)
    if not may_repair(permissions(world, actor, thing)):
        require_permission(world, actor, thing, Permission.HANDLE)
    _require_zone(world, thing, action.zone)
    mended = [injury for injury, blow in injuries(thing).items() if action.zone in (None, blow.zone)]
    if not mended:
        raise Refusal(f"{name_of(world, thing)} is not damaged{' there' if action.zone else ''}")
    mend(world, thing, mended)
    return DONE


def may_repair(held: Permission) -> bool:
    return bool(held & (Permission.HANDLE | Permission.MODIFY | Permission.DESTROY))


def open_to_anybody(world: World, thing: Entity) -> None:
    """For the village's: anybody may run into it or mend it, and nobody take it away."""
    world.entities.put(thing.having(Access(ON_ANY_THING | Permission.HANDLE)))


def _require_zone(world: World, thing: Entity, zone: str | None) -> None:
    names = [it.name for it in (thing.get(Breakable) or Breakable()).zones]
    if zone is not None and zone not in names:
        known = choices(zone, names) if names else "it has none"
        raise Refusal(f"{name_of(world, thing)} has no zone {quoted(zone)}; {known}")


def _middle_of(world: World, thing: Entity, zone: str | None) -> WorldPosition:
    placed = world.entities.design(thing).placement.parts
    if zone:
        [parts] = [it.parts for it in thing[Breakable].zones if it.name == zone]
        placed = tuple(it for it in placed if it.part.id in parts)
    middle = scaled(add(*around((it.low, it.high) for it in placed)), 0.5)
    return add(thing.position, rotate(thing[Transform].rotation, middle))
