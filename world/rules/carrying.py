"""Going straight up or down, and taking people along."""

from attrs import evolve

from protocol.components import Journey, Movement, Transform, Waypoint
from protocol.geometry import add, rotate, seen_from
from protocol.limits import MAX_JOURNEY_M, TICKS_PER_SECOND
from protocol.motion import journey_rotation
from protocol.rides import Riding
from protocol.values import ChunkId, EntityId, Permission, WorldPosition
from world.core.area import chunks_near, design_area
from world.core.changes import Disturbance
from world.core.entity import Carried, Carrying, Entity
from world.core.outcome import Actor, Refusal
from world.core.tracks import areas_ahead
from world.core.world import World
from world.rules.accounts import is_body
from world.rules.authority import name_of, permissions, require_permission
from world.rules.bounds import require_in_world
from world.rules.crossing import halted
from world.rules.siting import ON_THE_TERRAIN_M
from world.rules.standing import support_under
from world.rules.walking import controlled, follow_journey, require_able_to_travel, require_own_feet, stand

_MAY_BE_THERE = Permission.BUILD | Permission.TELEPORT


def rise(world: World, actor: Actor, identity: EntityId, y: float) -> None:
    """For a thing without weight. Nothing stops it on the way, so it passes through the floors that it serves."""
    entity = controlled(world, actor, identity)
    require_able_to_travel(world, entity)
    require_own_feet(world, entity)
    here = entity.transform_at(world.now)
    at, speed = here.position, entity[Movement].max_speed_meters_per_second
    require_in_world("the destination", evolve(at, y=y))
    if abs(y - at.y) > MAX_JOURNEY_M:
        raise Refusal(f"a journey is at most {MAX_JOURNEY_M / 1000:g} km")
    if y < min(at.y, world.space.ground(at.x, at.z) - ON_THE_TERRAIN_M):
        raise Refusal(f"that is more than {ON_THE_TERRAIN_M:g} m under the ground")
    # Otherwise anybody could come down through the roof of a locked house.
    chunk, owner = ChunkId.containing(at.x, at.z), Actor(entity.owner)
    if not permissions(world, owner, chunk) & _MAY_BE_THERE:
        raise Refusal(
            f"going straight up or down needs its owner to have Teleport on {name_of(world, chunk)}"
        )
    end_ticks = world.now + max(1, round(abs(y - at.y) / speed * TICKS_PER_SECOND))
    points = Waypoint(at.x, at.y, at.z, world.now), Waypoint(at.x, y, at.z, end_ticks)
    follow_journey(
        world, halted(world, entity).having(here, Journey(world.now, end_ticks, speed, False, points))
    )


def riders_on(world: World, carrier: Entity) -> dict[EntityId, WorldPosition]:
    """The bodies that stand on a thing or are carried by it, and where in its frame."""
    if carrier.is_travelling:
        return {rider.id: offset for rider, offset in _still_aboard(world, carrier)}
    area = design_area(world.entities.design(carrier).placement, carrier[Transform])
    riders = {}
    for body in world.entities.movers_near(area):
        at = body.transform_at(world.now).position
        is_afoot = not (body.is_flying or body.has(Carried) or body.has(Riding) or body.id == carrier.id)
        support = is_afoot and support_under(world, at)
        if (
            support
            and isinstance(support[0], Entity)
            and support[0].id == carrier.id
            and is_body(world, body)
        ):
            riders[body.id] = seen_from(carrier.position, carrier[Transform].rotation, at)
    return riders


def carry(world: World, carrier: Entity, identity: EntityId, offset: WorldPosition) -> None:
    """For a carrier that has only just set off, and somebody who stood on it then."""
    rider, riders = (
        world.entities.require(identity),
        carrier[Carrying].riders if carrier.has(Carrying) else {},
    )
    if rider.get(Carried) == Carried(carrier.id) or rider.has(Riding):
        return
    require_own_feet(world, carrier)
    carrier = world.entities.put(carrier.having(Carrying({**riders, identity: offset})))
    _take_along(world, carrier, rider, offset)


def follow_carriers(world: World, disturbance: Disturbance) -> None:
    """Riders go wherever their carrier now goes, and are set down when it stops or is taken away."""
    for identity, before in disturbance.moved.items():
        if before is None or not before.has(Carrying):
            continue
        carrier = world.entities.get(identity)
        if carrier and not carrier.has(Journey):
            world.entities.put(carrier.having(without=(Carrying,)))
        for rider, offset in _still_aboard(world, before):
            if carrier and carrier.has(Journey) and _may_ride(world, carrier, rider, offset):
                _take_along(world, carrier, rider, offset)
            else:
                stand(world, rider, rider.transform_at(world.now))


def _still_aboard(world: World, carrier: Entity) -> list[tuple[Entity, WorldPosition]]:
    riders = carrier[Carrying].riders if carrier.has(Carrying) else {}
    found = ((world.entities.get(EntityId(identity)), offset) for identity, offset in riders.items())
    return [
        (rider, offset)
        for rider, offset in found
        if rider and rider.get(Carried) == Carried(carrier.id) and not rider.has(Riding)
    ]


def _riding(world: World, carrier: Entity, rider: Entity, offset: WorldPosition) -> Entity:
    journey, points = carrier[Journey], []
    for point in journey.waypoints:
        rotation = journey_rotation(journey, point.ticks - 1, carrier[Transform].rotation)
        at = add(WorldPosition(point.x, point.y, point.z), rotate(rotation, offset))
        points.append(Waypoint(at.x, at.y, at.z, point.ticks))
    return rider.having(evolve(journey, swimming=False, waypoints=tuple(points)), Carried(carrier.id))


def _may_ride(world: World, carrier: Entity, rider: Entity, offset: WorldPosition) -> bool:
    try:
        require_leave_to_ride(world, _riding(world, carrier, rider, offset), carrier)
    except Refusal:
        return False
    return True


def require_leave_to_ride(world: World, riding: Entity, carrier: Entity) -> None:
    """Only the carrier's own way is swept, so a rider far out on it could be taken through a wall."""
    points = carrier[Journey].waypoints if carrier.has(Journey) else ()
    is_upright = bool(points) and all((point.x, point.z) == (points[0].x, points[0].z) for point in points)
    for point in riding[Journey].waypoints:
        require_in_world("the ride", WorldPosition(point.x, point.y, point.z))
    for chunk in sorted(chunks_near(areas_ahead(riding, world.now))):
        # A lift serves anybody where its owner may be, but its deck may overhang somebody else's roof.
        if not (is_upright and permissions(world, Actor(carrier.owner), chunk) & _MAY_BE_THERE):
            require_permission(world, Actor(riding.owner), chunk, Permission.TELEPORT)


def _take_along(world: World, carrier: Entity, rider: Entity, offset: WorldPosition) -> None:
    riding = _riding(world, carrier, halted(world, rider), offset)
    require_leave_to_ride(world, riding, carrier)
    follow_journey(world, riding)
