"""Finding a way, a slice at a time. Nothing here changes the world, which may change between two slices."""

from collections.abc import Callable
from functools import cache

from attrs import evolve

from protocol.components import Interactable, PartChange
from protocol.features import Features
from protocol.geometry import level_distance
from protocol.limits import MAX_JOURNEY_M
from protocol.values import ChunkId, WorldPosition
from world._route import Search, Verdict
from world._route_probe import Probe
from world._route_taut import goes_straight, pulled_taut
from world._sweep import STEP_M
from world.core.entity import Entity
from world.core.outcome import Refusal
from world.core.residents import FEELING_M
from world.core.tracks import triple
from world.core.world import World
from world.designs.motions import changes_made_by
from world.rules.authority import name_of
from world.rules.features import feature_moving
from world.rules.nearness import will_open_for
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

_TOO_LONG = f"there is no way there within a journey, which is at most {MAX_JOURNEY_M / 1000:g} km"
_GAVE_UP = f"no way there was found within the search's bound of {MOST_NODES:,} nodes; try somewhere nearer"
_FAILURES = {
    Verdict.START_SHUT_IN: "there is no way out: the traveller is shut in by walls, drops, steep ground or water",
    Verdict.END_SHUT_IN: "there is no way in: Destination is shut in by walls, drops, steep ground or water",
    Verdict.TOO_LONG: _TOO_LONG,
    Verdict.GAVE_UP: _GAVE_UP,
}


def find_way(
    world: World, walker: Walker, start: Callable[[], WorldPosition], to: WorldPosition
) -> Slices[Way]:
    """Raises `Refusal` with the reason. The way that it returns was swept in the same slice."""
    slicer = Slicer(world)
    finder, reach_m = _Finder(world, walker, slicer), FEELING_M + walker.design.placement.reach_m
    for _ in range(_MOST_ATTEMPTS):
        here = start()
        corners = yield from finder.corners(here, to)
        # Setting off looks for others all along the way.
        yield from slicer.load_along([(here.x, here.z), *((x, z) for x, _, z in corners)], reach_m)
        yield from slicer.make_room(round(_WORK_TO_SET_OFF_A_METRE * level_distance(here, to)))
        way = sweep_way(world, walker, start(), corners)
        if way.metres > MAX_JOURNEY_M:
            raise Refusal(_TOO_LONG)
        if way.is_whole:
            return evolve(way, onward=to) if finder.ends_at_a_door else way
        yield from slicer.pause()
    raise Refusal("things kept changing across the way while it was being found; try again")


class _Finder:
    def __init__(self, world: World, walker: Walker, slicer: Slicer) -> None:
        self._world = world
        self._walker = walker
        self._slicer = slicer
        self.ends_at_a_door = False

    def corners(self, start: WorldPosition, to: WorldPosition) -> Slices[list[Point]]:
        world, walker = self._world, self._walker
        self.ends_at_a_door = False
        yield from self._slicer.load([ChunkId.containing(to.x, to.z)])
        stance = stance_at(world, walker.design, to.x, to.y, to.z, walker.own)
        if stance.obstacle:
            raise Refusal(f"nobody can stand at Destination: {why_blocked(world, walker.design, stance)}")
        if level_distance(start, to) < _THERE_M and abs(start.y - stance.y) <= STEP_M:
            return []
        ends = triple(start), (to.x, stance.y, to.z)
        found, search = yield from self._search(walker, *ends, MAX_JOURNEY_M)
        if isinstance(found, Verdict):
            if approach := (yield from self._to_a_door_that_opens(search.things_met, *ends)):
                self.ends_at_a_door = True
                return approach
            door = yield from self._door_in_the_way(search.things_met, *ends)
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

    def _to_a_door_that_opens(self, things_met: set[str], start: Point, end: Point) -> Slices[list[Point]]:
        """The corners as far as the first such door on a way through them, or none."""
        world, walker = self._world, self._walker

        def opening(thing: str) -> Entity | None:
            entity = world.entities.in_memory(thing)
            return entity if entity and will_open_for(world, entity, walker.own) else None

        def passes(thing: str, part: str, _height_m: float) -> bool:
            door = opening(thing)
            return door is not None and part in _parts_moved(world, door)

        if not any(map(opening, things_met)):
            return []
        found, _ = yield from self._search(walker, start, end, MAX_JOURNEY_M, cache(passes))
        if isinstance(found, Verdict):
            return []
        corners: list[Point] = []
        for to_x, _, to_z in found:
            x, y, z = corners[-1] if corners else start
            leg = walker.walk(world, x, y, z, to_x, to_z)
            corners.append(leg.points[-1][:3])
            if leg.obstacle:
                (stop_x, stop_y, stop_z), metres = corners.pop(), leg.points[-1][3]
                if metres > _SHORT_OF_A_DOOR_M:
                    share = 1 - _SHORT_OF_A_DOOR_M / metres
                    corners.append((x + (stop_x - x) * share, stop_y, z + (stop_z - z) * share))
                break
        return corners

    def _door_in_the_way(self, things_met: set[str], start: Point, end: Point) -> Slices[str | None]:
        """Searches again through whatever using a thing might move, and names the first such part on that way."""
        world, walker = self._world, self._walker
        in_memory = world.entities.in_memory
        if not any(_has_uses(world, thing) for thing in filter(None, map(in_memory, things_met))):
            return None

        kept_shut: set[str] = set()

        def passes(thing: str, part: str, height_m: float) -> bool:
            entity = in_memory(thing)
            return entity is not None and thing not in kept_shut and _may_open(world, entity, part, height_m)

        door = None
        for _ in range(_MOST_DOORS_TRIED):
            found, _search = yield from self._search(walker, start, end, MAX_JOURNEY_M, cache(passes))
            if isinstance(found, Verdict):
                break
            met = self._probe(walker).first_met([start, *found])
            thing = in_memory(met[0]) if met else None
            if met is None or thing is None or not _has_uses(world, thing):
                break
            door = f"the way is shut by part '{met[1]}' of {name_of(world, thing)} ({thing.id}), which can be used"
            if feature := feature_moving(world.entities.design(thing), met[1]):
                door += f" as its feature '{feature.name}'"
            # If there is a way without this one too, it was only standing about.
            kept_shut.add(thing.id)
        return door


def _to_a_verdict(search: Search) -> Slices[Verdict]:
    while not (verdict := search.run()):
        yield
    return Verdict(verdict)


def _has_uses(world: World, thing: Entity) -> bool:
    return thing.has(Interactable) or Features.key in world.entities.design(thing).components


def _may_open(world: World, thing: Entity, part: str, height_m: float) -> bool:
    if not _has_uses(world, thing):
        return False
    # What a script will move cannot be known. Its floors are kept, since the way may need them.
    is_scripted = thing.has(Interactable) and thing.has_processes
    return part in _parts_moved(world, thing) or (is_scripted and height_m > STEP_M)


def _parts_moved(world: World, thing: Entity) -> set[str]:
    changes = changes_made_by(world.entities.design(thing).components)
    moved = {it.part for it in changes if it.solid is False or _moves(it)}
    for placed in world.entities.design(thing).placement.parts if moved else ():
        if placed.part.parent in moved:
            moved.add(placed.part.id)
    return moved


def _moves(change: PartChange) -> bool:
    return any(each is not None for each in (change.turn, change.turn_to, change.slide, change.slide_to))
