"""Finding a way, a slice at a time. Nothing here changes the world, which may change between two slices."""

import math
from collections.abc import Callable
from functools import cache

from attrs import evolve

from protocol.geometry import level_distance
from protocol.limits import MAX_JOURNEY_M
from protocol.values import ChunkId, WorldPosition
from world._route import Search, Verdict
from world._route_probe import Probe
from world._route_taut import goes_straight, pulled_taut
from world._sweep import STEP_M, Obstacle
from world.core.entity import Entity
from world.core.outcome import Refusal
from world.core.residents import FEELING_M
from world.core.tracks import triple
from world.core.world import World
from world.designs.motions import changes_made_by
from world.rules.doors import Door, door_for, parts_moved
from world.rules.nearness import will_open_for
from world.rules.shut_ways import has_uses, might_open, why_shut
from world.rules.slicing import Slicer, Slices
from world.rules.standing import stance_at, why_blocked
from world.rules.ways import Walker, Way, sweep_way

Point = tuple[float, float, float]
Passes = Callable[[str, str, float], bool]

MOST_NODES = 40_000
_WORK_TO_SET_OFF_A_METRE = 30
_MOST_DOORS_TRIED = 4
_MOST_ATTEMPTS = 3
# A search's short edges zigzag, so they may add up to more than the way that is made of them.
_ZIGZAG = 1.1
_THERE_M = 0.002
_SHORT_OF_A_DOOR_M = 0.05
_CLEAR_OF_A_SWING_M = 1.6
_TO_A_LEDGE_M = 3
_BEARINGS_TO_A_LEDGE = 16

_TOO_LONG = f"there is no way there within a journey, which is at most {MAX_JOURNEY_M / 1000:g} km"
_GAVE_UP = f"no way there was found within the search's bound of {MOST_NODES:,} nodes; try somewhere nearer"
_FAILURES = {
    Verdict.START_SHUT_IN: "there is no way out: the traveller is shut in by walls, drops, steep ground or water",
    Verdict.END_SHUT_IN: "there is no way in: Destination is shut in by walls, drops, steep ground or water",
    Verdict.TOO_LONG: _TOO_LONG,
    Verdict.GAVE_UP: _GAVE_UP,
}


def find_way(
    world: World,
    walker: Walker,
    start: Callable[[], WorldPosition],
    to: WorldPosition,
    visitor: Entity | None = None,
) -> Slices[Way]:
    """Raises `Refusal` with the reason. The way that it returns was swept in the same slice.

    `visitor` is the walker, if it opens doors. Its way then ends in front of the first, or
    at a ledge if it can only drop from where it is.
    """
    slicer = Slicer(world)
    finder, reach_m = _Finder(world, walker, slicer, visitor), FEELING_M + walker.design.placement.reach_m
    for _ in range(_MOST_ATTEMPTS):
        here = start()
        corners = yield from finder.corners(here, to)
        if finder.way_off:
            if start() == here:
                return evolve(finder.way_off, onward=to)
            continue
        # Setting off looks for others all along the way.
        yield from slicer.load_along([(here.x, here.z), *((x, z) for x, _, z in corners)], reach_m)
        yield from slicer.make_room(round(_WORK_TO_SET_OFF_A_METRE * level_distance(here, to)))
        way = sweep_way(world, walker, start(), corners)
        if way.metres > MAX_JOURNEY_M:
            raise Refusal(_TOO_LONG)
        if way.is_whole:
            return evolve(way, onward=to, door=finder.door) if finder.ends_at_a_door else way
        yield from slicer.pause()
    raise Refusal("things kept changing across the way while it was being found; try again")


class _Finder:
    def __init__(self, world: World, walker: Walker, slicer: Slicer, visitor: Entity | None) -> None:
        self._world = world
        self._walker = walker
        self._slicer = slicer
        self._visitor = visitor
        self.ends_at_a_door = False
        self.door: tuple[str, ...] = ()
        self.way_off: Way | None = None

    def corners(self, start: WorldPosition, to: WorldPosition) -> Slices[list[Point]]:
        world, walker = self._world, self._walker
        self.ends_at_a_door, self.door, self.way_off = False, (), None
        yield from self._slicer.load([ChunkId.containing(to.x, to.z)])
        stance = stance_at(world, walker.design, to.x, to.y, to.z, walker.own)
        if stance.obstacle:
            raise Refusal(f"nobody can stand at Destination: {why_blocked(world, walker.design, stance)}")
        if level_distance(start, to) < _THERE_M and abs(start.y - stance.y) <= STEP_M:
            return []
        ends = triple(start), (to.x, stance.y, to.z)
        if self._visitor and (through := (yield from self._through_doors(*ends))) is not None:
            return through
        found, search = yield from self._search(walker, *ends, MAX_JOURNEY_M)
        if isinstance(found, Verdict):
            may_open = not self._visitor and any(map(self._opens_itself, search.things_met))
            if may_open and (approach := (yield from self._through_doors(*ends))):
                return approach
            door = yield from self._door_in_the_way(search.things_met, *ends)
            if self._visitor and walker.falls and found == Verdict.START_SHUT_IN and not door:
                self.way_off = yield from self._off_a_ledge(*ends)
                if self.way_off:
                    return []
            raise Refusal(door or _FAILURES[found])
        if (
            search.probe.has_swum
            and not stance.in_water
            and (way := sweep_way(world, walker, start, found)).in_water
        ):
            # Any water makes the whole journey a swim, so a dry way may be much longer and still be quicker.
            longest_m = min(way.metres * max(walker.speed(False) / walker.speed(True), 1), MAX_JOURNEY_M)
            dry, _ = yield from self._search(walker._replace(swims=False), *ends, longest_m)
            if not isinstance(dry, Verdict):
                drier = sweep_way(world, walker, start, dry)
                return dry if drier.metres <= longest_m else found
        return found

    def _search(
        self,
        walker: Walker,
        start: Point,
        end: Point,
        longest_m: float,
        passes: Passes | None = None,
    ) -> Slices[tuple[list[Point] | Verdict, Search]]:
        """The corners that follow `start`, or why there are none."""
        probe = self._probe(walker, passes)
        search = Search(probe, start, end, longest_m * _ZIGZAG, MOST_NODES)
        if (yield from self._slicer.run(probe, goes_straight(probe, start, end))):
            return [end], search
        verdict = yield from self._slicer.run(probe, _to_a_verdict(search))
        if verdict != Verdict.FOUND:
            return verdict, search
        return (yield from self._slicer.run(probe, pulled_taut(probe, search.way)))[1:], search

    def _probe(self, walker: Walker, passes: Passes | None = None) -> Probe:
        return Probe(
            self._world.space, walker.design.height_m, walker.swims, walker.falls, walker.own, passes
        )

    def _opens_itself(self, thing: str) -> Entity | None:
        entity = self._world.entities.in_memory(thing)
        return entity if entity and will_open_for(self._world, entity, self._walker.own) else None

    def _door_to_open(self, thing: str, part: str) -> Door | None:
        entity = self._world.entities.in_memory(thing)
        return door_for(self._world, self._visitor, entity, part) if entity and self._visitor else None

    def _passes_as_a_door(self, thing: str, part: str, height_m: float) -> bool:
        if door := self._opens_itself(thing):
            return part in parts_moved(self._world, door, changes_made_by(door.components))
        # A hatch that is underfoot may be needed as a floor.
        return height_m > STEP_M and self._door_to_open(thing, part) is not None

    def _off_a_ledge(self, start: Point, end: Point) -> Slices[Way | None]:
        """Straight to the nearest brink below which it would not be shut in again."""
        world, walker, passes = self._world, self._walker, cache(self._passes_as_a_door)
        ways = {each: way for each in range(_BEARINGS_TO_A_LEDGE) if (way := self._way_off(start, each))}
        for bearing in sorted(ways, key=lambda each: ways[each].metres):
            x, y, z, _ = ways[bearing].points[-1]
            landing = x, stance_at(world, walker.design, x, y, z, walker.own).y, z
            found, _search = yield from self._search(walker, landing, end, MAX_JOURNEY_M, passes)
            # The world may have changed during that search.
            if found != Verdict.START_SHUT_IN and (way := self._way_off(start, bearing)):
                return way
        return None

    def _way_off(self, start: Point, bearing: int) -> Way | None:
        (x, y, z), angle = start, math.tau * bearing / _BEARINGS_TO_A_LEDGE
        to_x, to_z = x + _TO_A_LEDGE_M * math.sin(angle), z + _TO_A_LEDGE_M * math.cos(angle)
        leg = self._walker.walk(self._world, x, y, z, to_x, to_z, False)
        if leg.obstacle != Obstacle.LEDGE or len(leg.points) == 1:
            return None
        return Way(leg.points, (len(leg.points) - 1,), leg.in_water, True, ends_at_a_ledge=True)

    def _through_doors(self, start: Point, end: Point) -> Slices[list[Point] | None]:
        """The corners as far as the first door on a way through those that will open, or None if there is no way."""
        world, passes = self._world, cache(self._passes_as_a_door)
        found, _ = yield from self._search(self._walker, start, end, MAX_JOURNEY_M, passes)
        if isinstance(found, Verdict):
            return None
        points = [start]
        for to_x, _, to_z in found:
            leg = self._walker.walk(world, *points[-1], to_x, to_z, False)
            points.append(leg.points[-1][:3])
            if leg.obstacle:
                return self._up_to_the_door(points, leg.thing or "", leg.part or "")
        return found

    def _up_to_the_door(self, points: list[Point], thing: str, part: str) -> list[Point] | None:
        door = None if self._opens_itself(thing) else self._door_to_open(thing, part)
        if door is None and not self._opens_itself(thing):
            return None
        self.ends_at_a_door, self.door = True, (thing, part) if door else ()
        back_m = (
            min(_CLEAR_OF_A_SWING_M, door.range_m / 2 + _SHORT_OF_A_DOOR_M) if door else _SHORT_OF_A_DOOR_M
        )
        corners = _short_of(points, back_m)
        if corners:
            # The ground there may be higher or lower than at the door.
            last = self._walker.walk(
                self._world, *[points[0], *corners][-2], corners[-1][0], corners[-1][2], False
            )
            corners[-1] = last.points[-1][:3]
        return corners

    def _door_in_the_way(self, things_met: set[str], start: Point, end: Point) -> Slices[str | None]:
        """Searches again through whatever using a thing might move, and names the first such part on that way."""
        world, walker = self._world, self._walker
        in_memory = world.entities.in_memory
        if not any(has_uses(world, thing) for thing in filter(None, map(in_memory, things_met))):
            return None

        kept_shut: set[str] = set()

        def passes(thing: str, part: str, height_m: float) -> bool:
            entity = in_memory(thing)
            return entity is not None and thing not in kept_shut and might_open(world, entity, part, height_m)

        door = None
        for _ in range(_MOST_DOORS_TRIED):
            found, _search = yield from self._search(walker, start, end, MAX_JOURNEY_M, cache(passes))
            if isinstance(found, Verdict):
                break
            met = self._probe(walker).first_met([start, *found])
            thing = in_memory(met[0]) if met else None
            if met is None or thing is None or not has_uses(world, thing):
                break
            door = why_shut(world, thing, met[1], was_tried=self._visitor is not None)
            # If there is a way without this one too, it was only standing about.
            kept_shut.add(thing.id)
        return door


def _to_a_verdict(search: Search) -> Slices[Verdict]:
    while not (verdict := search.run()):
        yield
    return Verdict(verdict)


def _short_of(points: list[Point], back_m: float) -> list[Point]:
    """The corners that follow the first point, ending so far before the last."""
    *corners, end = points
    while corners:
        start = corners.pop()
        if (metres := math.hypot(end[0] - start[0], end[2] - start[2])) > back_m + _THERE_M:
            share = 1 - back_m / metres
            stop = start[0] + (end[0] - start[0]) * share, end[1], start[2] + (end[2] - start[2]) * share
            return [*corners, start, stop][1:]
        end, back_m = start, max(back_m - metres, 0.0)
    return []
