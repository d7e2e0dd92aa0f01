"""Doing damage and mending it. Each injury has one journal entry for as long as it lasts."""

import math
import zlib
from collections.abc import Collection

from attrs import evolve

from protocol.breaking import Blow, Breakable, Damage, Knockable
from protocol.components import Transform
from protocol.geometry import AXES, rotate
from protocol.limits import TICKS_PER_SECOND
from protocol.values import WorldPosition
from world.core.area import design_area
from world.core.entity import Entity
from world.core.journal import Kind
from world.core.outcome import Actor
from world.core.records import Event
from world.core.world import EventRule, World
from world.rules.signals import listening_for, person, post

MENDING_EVENT = "mending"
KNOCKED = "knocked"
_LOOKS_AGAIN_TICKS = 2 * TICKS_PER_SECOND
# After this it mends anyway, or a car left in the gap would cost events for ever.
_WAITS_TICKS = 60 * TICKS_PER_SECOND
_UNHARMED = Damage()


def injury_of(zone: str | None) -> str:
    """The name by which the journal knows it. The only other is `KNOCKED`."""
    return f"broken:{zone or ''}"


def injuries(thing: Entity) -> dict[str, Blow]:
    damage = thing.get(Damage) or _UNHARMED
    found = {injury_of(blow.zone): blow for blow in damage.broken}
    return found | {KNOCKED: damage.knocked} if damage.knocked else found


def break_off(
    world: World, actor: Actor, thing: Entity, zone: str | None, point: WorldPosition, velocity: WorldPosition
) -> Entity:
    """The caller has checked that it is not broken there already."""
    damage, blow = thing.get(Damage) or _UNHARMED, _blow(world, thing, point, velocity, zone)
    _report(world, actor, thing, injury_of(zone), "broken", zone)
    return _keep(world, thing, evolve(damage, broken=(*damage.broken, blow)))


def knock_over(
    world: World, actor: Actor, thing: Entity, point: WorldPosition, velocity: WorldPosition
) -> Entity:
    if math.hypot(velocity.x, velocity.z) < 1e-6:
        ahead = rotate(thing[Transform].rotation, AXES["z"])
        yaw = math.atan2(ahead.x, ahead.z)
        velocity = WorldPosition(math.sin(yaw), velocity.y, math.cos(yaw))
    _report(world, actor, thing, KNOCKED, "knocked")
    return _keep(world, thing, Damage(knocked=_blow(world, thing, point, velocity, None)))


def mend(world: World, thing: Entity, mended: Collection[str]) -> Entity:
    left = injuries(thing)
    for injury in mended:
        zone = left.pop(injury).zone
        if entry := world.store.journal.latest(thing.id, injury):
            world.forget(entry)
        _tell_scripts(world, thing, f"repaired:{injury}", "repaired", zone)
    knocked = left.pop(KNOCKED, None)
    return _keep(world, thing, Damage(tuple(left.values()), knocked))


def mending_ticks(thing: Entity) -> dict[str, int]:
    """When each injury that mends by itself is due to."""
    breakable, knockable = thing.get(Breakable) or Breakable(), thing.get(Knockable) or Knockable()
    return {
        injury: blow.time_ticks + round(seconds * TICKS_PER_SECOND)
        for injury, blow in injuries(thing).items()
        if (seconds := knockable.stand_after_seconds if injury == KNOCKED else breakable.repair_after_seconds)
    }


def _blow(
    world: World, thing: Entity, point: WorldPosition, velocity: WorldPosition, zone: str | None
) -> Blow:
    seed = zlib.crc32(f"{thing.id} {zone} {world.now}".encode()) >> 1
    return Blow(world.now, seed, point, velocity, zone)


def _report(world: World, actor: Actor, thing: Entity, injury: str, event: str, *details: object) -> None:
    assert actor.owner is not None, "a spectator has leave to damage nothing"
    world.note_deed(actor, Kind.DAMAGED, thing, injury)
    if thing.has_processes:
        _tell_scripts(world, thing, injury, event, person(world, actor.owner), *details)


def _tell_scripts(world: World, thing: Entity, key: str, event: str, *arguments: object) -> None:
    """Only the latest with each key waits, so no number of blows can fill a process's queue."""
    for program in listening_for(world, thing, event):
        post(world, program, key, event, *arguments)


def _keep(world: World, thing: Entity, damage: Damage) -> Entity:
    kept = world.entities.put(
        thing.having(without=(Damage,)) if damage == _UNHARMED else thing.having(damage)
    )
    if due := mending_ticks(kept):
        world.schedule.set(MENDING_EVENT, kept.id, max(min(due.values()), world.now))
    else:
        world.schedule.cancel(MENDING_EVENT, kept.id)
    return kept


def _mend_what_is_due(world: World, thing: Entity, _: Event) -> None:
    due = {injury: ticks for injury, ticks in mending_ticks(thing).items() if ticks <= world.now}
    if due and world.now < min(due.values()) + _WAITS_TICKS and _is_anybody_in_the_gap(world, thing):
        world.schedule.set(MENDING_EVENT, thing.id, world.now + _LOOKS_AGAIN_TICKS)
    else:
        mend(world, thing, due)


def _is_anybody_in_the_gap(world: World, thing: Entity) -> bool:
    area = design_area(world.entities.design(thing).placement, thing[Transform])
    for mover in world.entities.movers_near(area):
        at = mover.transform_at(world.now).position
        if area.grown(world.entities.design(mover).placement.reach_m).contains(at.x, at.z):
            return True
    return False


MENDING_RULE = EventRule(_mend_what_is_due)
