"""The way between a seat and the ground beside it, which never crosses a wall, a deck or a mesh."""

import math

from protocol.driving import rider_transform
from protocol.geometry import level_distance
from protocol.rides import Rideable, Riding
from protocol.values import WorldPosition
from world._sweep import STEP_M, Sweeper
from world.core.entity import Entity
from world.core.world import World
from world.designs.placement import PlacedPart
from world.rules.boarding.places import HEIGHT_REACH_M
from world.rules.standing import why_blocked

# A seat's back and arms are no obstacle to its sitter. The walls of a house that has a seat in it are.
_FURNITURE_NEAR_M = 1.0
_FURNITURE_ABOVE_M = 1.2
_STOOPING_M = 1.0
_HAIR_M = 0.02


class Passage:
    """A straight walk or swim, in either direction, between some place and the surface under a seat."""

    def __init__(self, world: World, rider: Entity, thing: Entity, place: Riding) -> None:
        self._world, self._rider = world, rider
        self._design, ridden = world.entities.design(rider), world.entities.design(thing)
        self.frame = thing.transform_at(world.now)
        self.seat = rider_transform(self.frame, place)
        parts = ridden.placement.parts
        passed = {each.part.id for each in parts if thing.has(Rideable) or _is_furniture(each, place.offset)}
        self._sweeper = Sweeper(world.space, lambda name, part, _: name == thing.id and part in passed)
        self._height_m = self._design.height_m
        at = self.seat.position
        if thing.is_vehicle:
            self._height_m = min(self._height_m, max(ridden.height_m, _STOOPING_M))
            self._foot = self._surface_under(self.frame.position)
        else:
            # Feet would step up on to whatever is a little above the seat.
            self._foot = self._surface_under(WorldPosition(at.x, at.y - STEP_M + _HAIR_M, at.z))

    def is_level_with(self, y: float) -> bool:
        """With any of the thing from its base to the seat."""
        low, high = sorted((self.frame.position.y, self.seat.position.y))
        return low - HEIGHT_REACH_M <= y <= high + HEIGHT_REACH_M

    def why_buried(self) -> str | None:
        """Whoever is inside a wall may walk out on either side, so a seat in one would be a way through."""
        foot = self._foot
        height_m = max(self.seat.position.y - foot.y, 0.0) + _HAIR_M
        stance = self._sweeper.stand(foot.x, foot.y, foot.z, height_m, True, self._rider.id)
        is_inside = stance.obstacle and stance.normal == (0, 0)
        return why_blocked(self._world, self._design, stance) if is_inside else None

    def why_closed(self, place: WorldPosition) -> str | None:
        """Going down a drop can be walked, and so stands for climbing it too."""
        place = self._surface_under(place)
        reason = self._why_not_walked(place, self._foot)
        return reason and self._why_not_walked(self._foot, place) and reason

    def _why_not_walked(self, start: WorldPosition, end: WorldPosition) -> str | None:
        y = start.y
        if level_distance(start, end) > 0:
            walk = self._sweeper.walk(
                start.x, y, start.z, end.x, end.z, self._height_m, True, self._rider.id, slides=False
            )
            if walk.obstacle:
                return why_blocked(self._world, self._design, walk)
            y = walk.points[-1][1]
        return None if abs(y - end.y) <= STEP_M else "a floor or a deck is in the way"

    def _surface_under(self, at: WorldPosition) -> WorldPosition:
        stance = self._sweeper.stand(at.x, at.y, at.z, self._height_m, True, self._rider.id)
        return WorldPosition(at.x, stance.y, at.z)


def _is_furniture(placed: PlacedPart, seat: WorldPosition) -> bool:
    low, high = placed.low, placed.high
    away_m = math.hypot(max(low.x - seat.x, 0, seat.x - high.x), max(low.z - seat.z, 0, seat.z - high.z))
    return away_m <= _FURNITURE_NEAR_M and _HAIR_M < high.y - seat.y <= _FURNITURE_ABOVE_M
