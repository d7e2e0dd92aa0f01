"""How a design meets the hill: draped over it, standing on a pad, or lying along it."""

import math
from itertools import pairwise

from protocol.components import Movement, Physics, Transform, Visual
from protocol.geometry import about_axis, add, compose, is_upright, rotate
from protocol.values import EntityId, PrimitiveShape, WorldPosition
from world.core.area import design_area
from world.core.catalogue import Design
from world.core.entity import Entity
from world.core.outcome import Actor
from world.core.world import World
from world.designs.placement import PlacedPart, prism_outline
from world.designs.ribbons import Point, centre_line
from world.designs.rides import profile_of
from world.designs.routes import goes_round
from world.designs.solids import yaw_rad
from world.rules.earthworks import cut_pad
from world.rules.land import may_build_on
from world.terrain.pads import Footprint

PAD_HEIGHT_M = 1.0
ON_THE_TERRAIN_M = 2.0
# How near a part may come to the middle of a tree or a rock of scale 1 and leave it standing.
_NATURAL_ROOM_M = 1.0
CLEARING_M = 2 * _NATURAL_ROOM_M
"""As far as that can be, for the largest."""
_ROUNDING_M = 1e-6


def meet_the_hill(
    world: World, builder: Actor, holder: EntityId, design: Design, transform: Transform
) -> Transform:
    """Cuts the pad that a design needs here, if any, and returns how it then stands."""
    at = transform.position
    if (
        design.is_draped
        or Movement.key in design.components
        or Physics.key in design.components
        or profile_of(design.components)
        or goes_round(design.components)
        or abs(at.y - world.space.ground(at.x, at.z)) > ON_THE_TERRAIN_M
        or world.space.is_on_solid(at.x, at.y, at.z)
    ):
        return transform
    footprint = _footprint(design, transform)
    if design.placement.high.y - min(design.placement.low.y, 0) >= PAD_HEIGHT_M - _ROUNDING_M:
        cut_pad(world, builder, holder, footprint, at.y)
        return transform
    return _laid_along_slope(world, footprint, transform)


def clear_the_way(world: World, builder: Actor, design: Design, transform: Transform) -> list[Entity]:
    """Removes, and returns, the trees and rocks that a design would stand in, short of a neighbour's."""
    cleared = [
        entity
        for entity in world.entities.naturals_within(
            design_area(design.placement, transform).grown(CLEARING_M)
        )
        if is_in_the_way(world, entity, design, transform) and may_build_on(world, builder, entity.chunk)
    ]
    for entity in cleared:
        world.remove(entity.id)
    return cleared


def _footprint(design: Design, transform: Transform) -> Footprint:
    if not is_upright(transform.rotation):
        area = design_area(design.placement, transform)
        half_width, half_depth = (area.east - area.west) / 2, (area.north - area.south) / 2
        return Footprint(area.west + half_width, area.south + half_depth, half_width, half_depth, 0.0)
    low, high = design.placement.low, design.placement.high
    middle = WorldPosition((low.x + high.x) / 2, 0.0, (low.z + high.z) / 2)
    centre = add(transform.position, rotate(transform.rotation, middle))
    return Footprint(centre.x, centre.z, high.x - middle.x, high.z - middle.z, yaw_rad(transform.rotation))


def _laid_along_slope(world: World, footprint: Footprint, transform: Transform) -> Transform:
    ground, wide, deep = world.space.ground, footprint.half_width, footprint.half_depth
    across = (ground(*footprint.at(wide, 0)) - ground(*footprint.at(-wide, 0))) / (2 * wide)
    along = (ground(*footprint.at(0, deep)) - ground(*footprint.at(0, -deep))) / (2 * deep)
    sine, cosine = math.sin(footprint.yaw_rad), math.cos(footprint.yaw_rad)
    rise_east, rise_north = across * cosine + along * sine, along * cosine - across * sine
    steepness = math.hypot(rise_east, rise_north)
    if steepness == 0:
        return transform
    tilt = about_axis(
        WorldPosition(-rise_north / steepness, 0.0, rise_east / steepness), math.atan(steepness)
    )
    return transform if is_upright(tilt) else Transform(transform.position, compose(tilt, transform.rotation))


def is_in_the_way(world: World, natural: Entity, design: Design, transform: Transform) -> bool:
    scale, spot, origin = natural[Visual].scale, natural.position, transform.position
    room_m = _NATURAL_ROOM_M * scale
    top = spot.y + world.entities.design(natural).placement.high.y * scale
    if not design.is_draped and (
        origin.y + design.placement.low.y > top
        or origin.y + design.placement.high.y < spot.y - ON_THE_TERRAIN_M
    ):
        return False
    if not is_upright(transform.rotation):
        return design_area(design.placement, transform).grown(room_m).contains(spot.x, spot.z)
    local = Footprint(origin.x, origin.z, 0, 0, yaw_rad(transform.rotation)).local(spot.x, spot.z)
    return any(_comes_within(part, local, room_m) for part in design.placement.parts)


def _comes_within(placed: PlacedPart, spot: Point, room_m: float) -> bool:
    (x, z), low, high = spot, placed.low, placed.high
    if not (low.x - room_m <= x <= high.x + room_m and low.z - room_m <= z <= high.z + room_m):
        return False
    if not is_upright(placed.rotation):
        return True
    part = placed.part
    x, z = Footprint(placed.pivot.x, placed.pivot.z, 0, 0, yaw_rad(placed.rotation)).local(x, z)
    if part.primitive == PrimitiveShape.RIBBON:
        return _distance_to_line((x, z), centre_line(part)) <= part.scale.x / 2 + room_m
    if part.primitive == PrimitiveShape.PRISM:
        ring = prism_outline(part)
        ring.append(ring[0])
        crossings = sum(
            (az > z) != (bz > z) and x < ax + (z - az) * (bx - ax) / (bz - az)
            for (ax, az), (bx, bz) in pairwise(ring)
        )
        return crossings % 2 == 1 or _distance_to_line((x, z), ring) <= room_m
    return abs(x) <= part.scale.x / 2 + room_m and abs(z) <= part.scale.z / 2 + room_m


def _distance_to_line(spot: Point, line: list[Point]) -> float:
    def to_stretch(a: Point, b: Point) -> float:
        run_x, run_z, x, z = b[0] - a[0], b[1] - a[1], spot[0] - a[0], spot[1] - a[1]
        share = min(1.0, max(0.0, (x * run_x + z * run_z) / (run_x * run_x + run_z * run_z)))
        return math.hypot(x - share * run_x, z - share * run_z)

    return min(to_stretch(a, b) for a, b in pairwise(line))
