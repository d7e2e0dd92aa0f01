"""Things that open when somebody comes near. Each has one event pending, for the next who will come or go."""

import math
from contextlib import suppress

from protocol.components import Transform, Visual
from protocol.geometry import add, rotate
from protocol.motions import Proximity
from protocol.rides import Riding
from protocol.routes import Lap
from protocol.values import EntityId, Permission, WorldPosition
from world._crowd import range_crossing
from world.core.area import Area
from world.core.entity import Entity, InUse, Parked
from world.core.outcome import Actor, Refusal
from world.core.records import Event
from world.core.tracks import track_of, track_standing_at, triple
from world.core.world import EventRule, World
from world.designs.limits import MAX_VEHICLE_M
from world.designs.motions import Doorway
from world.designs.poses import is_under_way
from world.rules.accounts import is_body
from world.rules.authority import permissions
from world.rules.boarding import riders_of
from world.rules.crossing import SOONEST_TICKS
from world.rules.parts import hold_changes, release_changes

NEARNESS_EVENT = "nearness"
# A crossing is awaited this far past the edge, since a vehicle's track is chords that only come near its path.
_SLACK_M = 0.2
_WIDEST_BODY_M = 1.0


def notice(world: World, door: Entity, identity: EntityId, before: Entity | None) -> None:
    """For a thing whose motion has changed. Everybody else is looked at only if the door may have to move."""
    middle, doorway = _doorway(world, door)
    is_near, crossing = False, None
    if mover := world.entities.get(identity):
        ridden = world.entities.get(mover[Riding].entity) if mover.has(Riding) else None
        mover = ridden if ridden and ridden.is_vehicle else mover
        is_near, crossing = _look_at(world, door, mover, middle, doorway)
    is_held = door.has(InUse) and door[InUse].back_at_ticks is None
    if is_near != is_held and (is_near or (before and _may_have_held(world, before, middle, doorway))):
        review(world, door)
    elif crossing is not None:
        world.schedule.set_if_sooner(NEARNESS_EVENT, door.id, crossing)


def review(world: World, door: Entity, _: Event | None = None) -> None:
    """Opens it or lets it close, and waits for the next crossing."""
    middle, doorway = _doorway(world, door)
    movers = world.entities.movers_near(Area(middle.x, middle.z, middle.x, middle.z).grown(doorway.range_m))
    was_shut = _is_shut(door)
    seen = [_look_at(world, door, mover, middle, doorway) for mover in movers]
    if any(is_near for is_near, _ in seen):
        # It stays shut if it would swing into land that has since been claimed.
        with suppress(Refusal):
            hold_changes(world, door)
    else:
        release_changes(world, door, door[Proximity].close_after_seconds)
    door = world.entities.existing(door.id)
    if was_shut and not _is_shut(door):
        seen = [_look_at(world, door, mover, middle, doorway) for mover in movers]
    if crossings := [ticks for _, ticks in seen if ticks is not None]:
        world.schedule.set(NEARNESS_EVENT, door.id, min(crossings))
    else:
        world.schedule.cancel(NEARNESS_EVENT, door.id)


def will_open_for(world: World, door: Entity, walker: EntityId | None) -> bool:
    body = world.entities.in_memory(walker) if walker else None
    is_waiting = door.has(Proximity) and not door.has(InUse)
    return body is not None and is_waiting and is_body(world, body) and _may_use(world, body, door)


def _may_use(world: World, user: Entity, door: Entity) -> bool:
    return Permission.USE in permissions(world, Actor(user.owner), door)


def _doorway(world: World, door: Entity) -> tuple[WorldPosition, Doorway]:
    doorway, at = world.entities.design(door).doorway, door[Transform]
    assert doorway is not None
    return add(at.position, rotate(at.rotation, doorway.middle)), doorway


def _look_at(
    world: World, door: Entity, mover: Entity, middle: WorldPosition, doorway: Doorway
) -> tuple[bool, int | None]:
    """Whether it keeps the door open now, and when that will next change."""
    if mover.has(Parked) or mover.has(Lap) or not (mover.is_vehicle or is_body(world, mover)):
        return False, None
    users = filter(None, map(world.entities.get, riders_of(mover))) if mover.is_vehicle else [mover]
    if any(_may_use(world, user, door) for user in users):
        range_m = doorway.range_m
    elif doorway.half_width_m and not _is_shut(door):
        range_m = doorway.half_width_m
    else:
        return False, None
    range_m += world.entities.design(mover).placement.reach_m
    is_near = _distance_m(world, mover, middle) <= range_m
    edge_m = range_m + _SLACK_M if is_near else range_m - min(_SLACK_M, range_m / 4)
    crossing = range_crossing(track_standing_at(middle), track_of(mover), edge_m, world.now)
    return is_near, None if crossing is None else max(crossing, world.now + SOONEST_TICKS)


def _may_have_held(world: World, before: Entity, middle: WorldPosition, doorway: Doorway) -> bool:
    size_m = 3 * MAX_VEHICLE_M if before.is_vehicle or before.has(Riding) else _WIDEST_BODY_M
    return _distance_m(world, before, middle) <= doorway.range_m + size_m + 2 * _SLACK_M


def _is_shut(door: Entity) -> bool:
    """Nor on its way there."""
    states = door[Visual].parts
    changed = (states[change.part] for change in door[Proximity].changes if change.part in states)
    return not (door.has(InUse) or any(is_under_way(it.turn) or is_under_way(it.slide) for it in changed))


def _distance_m(world: World, mover: Entity, to: WorldPosition) -> float:
    return math.dist(triple(mover.transform_at(world.now).position), triple(to))


NEARNESS_RULE = EventRule(review)
