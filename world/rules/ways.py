"""A way: straight legs that are swept one after another, and make one journey."""

from collections.abc import Iterable
from typing import NamedTuple

from attrs import frozen

from protocol.components import Movement, Physics
from protocol.values import EntityId, WorldPosition
from world._sweep import STEP_M, Walk
from world.core.catalogue import Design
from world.core.entity import Entity
from world.core.world import World
from world.designs.limits import SPEED_M_PER_S

SWIM_SHARE_OF_WALK = 0.45
RUN_TIMES_WALK = 3


class Walker(NamedTuple):
    design: Design
    own: EntityId | None
    movement: Movement
    swims: bool
    falls: bool

    @classmethod
    def of(cls, world: World, entity: Entity) -> "Walker":
        design = world.entities.design(entity)
        return cls(design, entity.id, entity[Movement], design.swims, entity.has(Physics))

    def speed(self, in_water: bool) -> float:
        return speed_of(self.movement, in_water)

    def walk(
        self, world: World, x: float, y: float, z: float, to_x: float, to_z: float, slides: bool = True
    ) -> Walk:
        height_m = self.design.height_m
        return world.sweeper.walk(x, y, z, to_x, to_z, height_m, self.swims, self.own, self.falls, slides)


@frozen
class Way:
    points: list[tuple[float, float, float, float]]
    """As in a `Walk`, up to the start of any leg that is cut."""
    corners: tuple[int, ...]
    """Which of the points end a leg."""
    in_water: bool
    is_whole: bool
    """False if a leg met something, or came out on another storey."""
    onward: WorldPosition | None = None
    """Where its walker is bound, if this only leads to a door that will open, or to a ledge."""
    door: tuple[str, ...] = ()
    """That door's thing and part, if the walker must open it."""
    ends_at_a_ledge: bool = False

    @property
    def metres(self) -> float:
        return self.points[-1][3]


def speed_of(movement: Movement, in_water: bool, runs: bool = False) -> float:
    speed = movement.max_speed_meters_per_second
    if in_water:
        return movement.swim_speed_meters_per_second or speed * SWIM_SHARE_OF_WALK
    return min(speed * RUN_TIMES_WALK, SPEED_M_PER_S.most) if runs else speed


def sweep_way(
    world: World, walker: Walker, start: WorldPosition, corners: Iterable[tuple[float, float, float]]
) -> Way:
    points, in_water = [(start.x, start.y, start.z, 0.0)], False
    ends: list[int] = []
    for to_x, to_y, to_z in corners:
        x, y, z, metres = points[-1]
        leg = walker.walk(world, x, y, z, to_x, to_z)
        if leg.obstacle or abs(leg.points[-1][1] - to_y) > STEP_M:
            return Way(points, tuple(ends), in_water, False)
        if len(leg.points) > 1:
            points += [(x, y, z, metres + along_m) for x, y, z, along_m in leg.points[1:]]
            ends.append(len(points) - 1)
            in_water |= leg.in_water
    return Way(points, tuple(ends), in_water, True)
