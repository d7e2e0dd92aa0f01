"""Nothing with weight rests inside the ground, a solid or a mesh, or under water if it floats."""

import math
from collections.abc import Iterator

from protocol.components import Movement, Physics
from protocol.limits import SEA_LEVEL_M, WORLD_REACH_M
from protocol.values import WorldPosition
from world._sweep import STEP_M, Stance
from world.core.catalogue import Design
from world.core.entity import Entity
from world.core.world import World
from world.rules.standing import stance_at

_SIDESTEPS_M = [0.02, 0.1, 0.2, 0.4, 0.8]
# Thinner than the thinnest part, so it cannot take a walker to the other side of one.
_OFF_THE_FACE_M = 2e-5
_FEET_M = 0.01
_BEARINGS = [(east, north) for east in (-1, 0, 1) for north in (-1, 0, 1) if east or north]
_BEARINGS.sort(key=lambda way: math.hypot(*way))


def lifted_clear(world: World, entity: Entity, at: WorldPosition) -> WorldPosition:
    """The nearest free place to `at`: up a step, a little to one side, or else on top of what buries it."""
    physics, design = entity[Physics], world.entities.design(entity)

    def lowest_at(x: float, z: float) -> float:
        return max(at.y, world.space.ground(x, z), SEA_LEVEL_M if physics.floats else at.y)

    at = WorldPosition(at.x, lowest_at(at.x, at.z), at.z)
    if entity.has(Movement):
        return _walker_clear(world, entity, at)
    # Whatever stands on a thing with solids is level with its head, and must not be taken to bury it.
    height_m = _FEET_M if design.has_solid_parts else design.height_m

    def buried_to(x: float, y: float, z: float) -> float | None:
        return world.flights.buried_to(x, y, z, height_m, entity.id)

    top = buried_to(at.x, at.y, at.z)
    if top is None:
        return at
    # One that only touches a face is moved off it, however low the solid.
    is_a_step = top <= at.y + STEP_M and buried_to(at.x, top, at.z) is None
    for x, z in _around(at, [_OFF_THE_FACE_M, *([] if is_a_step else _SIDESTEPS_M)]):
        aside = WorldPosition(x, lowest_at(x, z), z)
        if buried_to(x, aside.y, z) is None and _is_open_between(world, entity, at, aside):
            return aside
    if _has_solids_underneath(design):
        return at
    return _on_top(world, entity, WorldPosition(at.x, top, at.z), height_m)


def is_walled_in(world: World, entity: Entity, at: WorldPosition, stance: Stance) -> bool:
    """Whether a walker is inside a mesh. That stops it from both sides, so it cannot walk out."""
    height_m = world.entities.design(entity).height_m
    return _is_inside(stance) and world.flights.is_in_a_mesh(at.x, max(at.y, stance.y), at.z, height_m)


def _is_inside(stance: Stance) -> bool:
    return stance.thing is not None and stance.normal == (0, 0)


def _on_top(world: World, entity: Entity, at: WorldPosition, height_m: float) -> WorldPosition:
    top = at.y
    while (higher := world.flights.buried_to(at.x, top, at.z, height_m, entity.id)) is not None:
        top = higher
    return WorldPosition(at.x, top, at.z)


def steps_up(world: World, entity: Entity, at: WorldPosition) -> bool:
    """Whether a walker takes a top within a step of it. One with solids must not climb on to what it carries."""
    design = world.entities.design(entity)
    if not design.has_solid_parts:
        return True
    is_buried = world.flights.buried_to(at.x, at.y, at.z, _FEET_M, entity.id) is not None
    return is_buried and not _has_solids_underneath(design)


def _has_solids_underneath(design: Design) -> bool:
    """Two things with solids under their own origins could bury each other for ever."""
    return any(placed.part.solid and placed.low.y < -_FEET_M for placed in design.placement.parts)


def _is_open_between(world: World, entity: Entity, start: WorldPosition, end: WorldPosition) -> bool:
    """Whether a sidestep meets nothing but what it starts inside. It is tried as a level arc, a second long."""
    origin = start.x, max(start.y, end.y) + _FEET_M, start.z
    velocity = end.x - start.x, 0.0, end.z - start.z
    return world.flights.arc(origin, velocity, _FEET_M, _FEET_M, own=entity.id).seconds > 1


def _walker_clear(world: World, entity: Entity, at: WorldPosition) -> WorldPosition:
    """A walker walks out of a solid by itself. So one that has landed on a face is moved off it, not left in it."""
    design = world.entities.design(entity)

    def stance_of(x: float, z: float) -> Stance:
        return stance_at(world, design, x, at.y, z, entity.id)

    x, z = at.x, at.z
    if _is_inside(stance := stance_of(x, z)):
        if free := next(
            (spot for spot in _around(at, [_OFF_THE_FACE_M]) if not _is_inside(stance_of(*spot))), None
        ):
            x, z = free
        elif is_walled_in(world, entity, at, stance):
            return _on_top(world, entity, WorldPosition(x, max(at.y, stance.y), z), design.height_m)
    reach_m = STEP_M if steps_up(world, entity, at) else 0.0
    return WorldPosition(x, max(at.y, world.flights.floor(x, at.y + reach_m, z, entity.id)), z)


def _around(at: WorldPosition, distances_m: list[float]) -> Iterator[tuple[float, float]]:
    for distance_m in distances_m:
        for east, north in _BEARINGS:
            x, z = at.x + east * distance_m, at.z + north * distance_m
            if max(abs(x), abs(z)) <= WORLD_REACH_M:
                yield x, z
