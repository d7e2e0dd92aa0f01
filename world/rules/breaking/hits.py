"""Whether something that runs into a solid part breaks it, knocks it over, or meets a wall."""

import math

from attrs import frozen

from protocol.breaking import Breakable, Damage, Knockable, Zone, parts_gone
from protocol.components import Computer, Group, Transform
from protocol.geometry import add, rotate, seen_from
from protocol.values import WORLD_OWNER, Permission, WorldPosition
from world.core.entity import Entity, IncludedBy
from world.core.outcome import Actor
from world.core.world import World
from world.rules.authority import permissions
from world.rules.breaking.damage import break_off, knock_over
from world.rules.contacts import Vector, dot

KEPT_THROUGH_A_BREAK = 0.75
KEPT_THROUGH_A_KNOCK = 0.9
_MAY_DAMAGE = Permission.HANDLE | Permission.DESTROY
# A blow from above tips nothing over.
_SIDEWAYS_NORMAL_Y = 0.7
_ROUNDING_M_PER_S = 1e-6


@frozen
class Hit:
    thing: str | None
    """A solid's name, as a kernel gives it."""
    part: str | None
    at: Vector
    """Of the one that hits."""
    velocity: Vector
    normal: Vector
    size_m: float = math.inf
    """The longest side of a thing that is thrown, rolls or falls."""

    def is_as_fast_as(self, speed: float | None) -> bool:
        return -dot(self.velocity, self.normal) >= (speed or 0.0) - _ROUNDING_M_PER_S


def is_fragile(world: World, name: str | None) -> bool:
    thing = name and world.entities.in_memory(name)
    return bool(thing and (thing.has(Breakable) or thing.has(Knockable)))


def answering_for(world: World, mover: Entity) -> Actor:
    """One that a script could have sent may be going by its designer's will, and one of the world's by anybody's."""
    piece: Entity | None = mover
    while piece:
        # A script that has ended may have left the throttle open.
        if piece.has(Computer) and piece[Computer].processes:
            return Actor(mover.owner, piece.id)
        piece = _includer_of(world, piece)
    return Actor(mover.owner, mover.id if mover.owner == WORLD_OWNER else None)


def _includer_of(world: World, piece: Entity) -> Entity | None:
    if piece.has(IncludedBy):
        return world.entities.get(piece[IncludedBy].piece)
    group = piece.get(Group)
    return world.entities.get(group.root) if group and group.root != piece.id else None


def strike(world: World, actor: Actor, hit: Hit) -> float | None:
    """The share of its speed with which the hitter goes on, or None if it has met a wall."""
    thing = _yielding_to(world, actor, hit)
    if thing is None:
        return None
    rule, velocity = _rule_for(thing, hit), WorldPosition(*hit.velocity)
    if rule and hit.is_as_fast_as(rule.min_speed_meters_per_second):
        zone = rule.name if isinstance(rule, Zone) else None
        break_off(world, actor, thing, zone, _point_of(world, thing, hit), velocity)
        return KEPT_THROUGH_A_BREAK
    if _tips(thing, hit):
        knock_over(world, actor, thing, _point_of(world, thing, hit), velocity)
        return KEPT_THROUGH_A_KNOCK
    return None


def would_knock_over(world: World, actor: Actor, hit: Hit) -> bool:
    thing = _yielding_to(world, actor, hit)
    return thing is not None and _tips(thing, hit)


def push(world: World, actor: Actor, hit: Hit) -> bool:
    """As `strike`, for a walker, who breaks nothing."""
    thing = _yielding_to(world, actor, hit)
    if thing is None or not _tips(thing, hit):
        return False
    knock_over(world, actor, thing, _point_of(world, thing, hit), WorldPosition(*hit.velocity))
    return True


def _yielding_to(world: World, actor: Actor, hit: Hit) -> Entity | None:
    thing = world.entities.in_memory(hit.thing or "") if is_fragile(world, hit.thing) else None
    if thing is None or not permissions(world, actor, thing) & _MAY_DAMAGE:
        return None
    # A leg is solved ahead, and may end at a part that has gone since.
    damage = thing.get(Damage)
    return None if damage and (damage.knocked or hit.part in parts_gone(thing[Breakable], damage)) else thing


def _rule_for(thing: Entity, hit: Hit) -> Breakable | Zone | None:
    breakable = thing.get(Breakable)
    if breakable is None or hit.size_m < (breakable.min_size_meters or 0.0):
        return None
    if not breakable.zones:
        return breakable
    return next((zone for zone in breakable.zones if hit.part in zone.parts), None)


def _tips(thing: Entity, hit: Hit) -> bool:
    knockable = thing.get(Knockable)
    is_sideways = abs(hit.normal[1]) < _SIDEWAYS_NORMAL_Y
    return knockable is not None and is_sideways and hit.is_as_fast_as(knockable.min_speed_meters_per_second)


def _point_of(world: World, thing: Entity, hit: Hit) -> WorldPosition:
    """The nearest to the hitter, in the box around the part."""
    origin, turn = thing.position, thing[Transform].rotation
    placed = next(it for it in world.entities.design(thing).placement.parts if it.part.id == hit.part)
    own = seen_from(origin, turn, WorldPosition(*hit.at))
    nearest = (
        min(max(getattr(own, axis), getattr(placed.low, axis)), getattr(placed.high, axis)) for axis in "xyz"
    )
    return add(origin, rotate(turn, WorldPosition(*nearest)))
