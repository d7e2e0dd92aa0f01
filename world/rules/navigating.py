"""Journeys that find their way. Most searches end within the action; any other is carried on by an event."""

from collections.abc import Iterator
from contextlib import suppress

from protocol.actions import NavigateEntity
from protocol.components import Journey, Transform
from protocol.limits import TICKS_PER_SECOND
from protocol.values import EntityId, WorldPosition
from world.core.changes import Disturbance
from world.core.entity import Entity, Goal, Onward, Parked, Seeking, Thwarted, Visiting
from world.core.outcome import Actor, Outcome, Refusal
from world.core.records import Event
from world.core.searches import PendingSearch
from world.core.world import EventRule, World
from world.rules.bounds import require_in_world
from world.rules.crossing import SEARCH_EVENT, SOONEST_TICKS, felt_areas, halted, has_yet_to_cross
from world.rules.doors import door_for, open_door
from world.rules.flight import settle
from world.rules.parts import still_by_ticks
from world.rules.rooms.detours import going_round
from world.rules.slicing import Slices, next_slice
from world.rules.walking import (
    controlled,
    footing_now,
    require_able_to_walk,
    require_within_a_journey,
    set_off,
    stand,
)
from world.rules.wayfinding import find_way
from world.rules.ways import Walker, Way, sweep_way

MOST_SEARCHES_PER_OWNER = 64
# In real time. Owners take turns, so all the searches that events carry on have a third of the scheduler.
_BETWEEN_SLICES_S = 0.012
_SLICES_BETWEEN_LOOKS_AT_THE_QUEUE = 8
_FOR_A_SCRIPT_TO_OPEN_TICKS = TICKS_PER_SECOND
_LONGEST_AT_A_DOOR_TICKS = 3 * TICKS_PER_SECOND
_GIVING_WAY_TICKS = TICKS_PER_SECOND // 2
_MOST_MEETINGS = 8
_A_MEETING = "meeting"


def navigate_entity(world: World, actor: Actor, action: NavigateEntity, *, at_once: bool = True) -> Outcome:
    """Without `at_once`, even the first slice of the search is left to an event."""
    entity, to = controlled(world, actor, action.entity), action.destination
    require_able_to_walk(world, entity)
    require_in_world("Destination", to)
    require_within_a_journey(footing_now(world, entity).position, to)
    _seek(world, entity.having(without=(Visiting,)), to, action.run, at_once)
    return Outcome()


def navigate_through_doors(
    world: World, entity: Entity, to: WorldPosition, runs: bool, at_once: bool
) -> None:
    """For one that is able to walk. It stops in front of each door that it may open, opens it, and goes on."""
    require_in_world("that room", to)
    require_within_a_journey(footing_now(world, entity).position, to)
    _seek(world, entity.having(Visiting()), to, runs, at_once)


def navigate_on(world: World, entity: Entity, to: WorldPosition, runs: bool, at_once: bool = True) -> None:
    """For a traveller that has been put off its way. If there is no other, it stands and knows why."""
    try:
        _seek(world, entity, to, runs, at_once)
    except Refusal as refusal:
        _give_up(world, entity, str(refusal))


def give_way(world: World, visitor: Entity) -> None:
    """For one that has met somebody on its way to a room. It stops for a moment, and then goes by."""
    tried, end = (*visitor[Visiting].tried, _A_MEETING), visitor[Journey].waypoints[-1]
    if tried.count(_A_MEETING) > _MOST_MEETINGS:
        _give_up(world, visitor, "others kept getting in the way; try again")
        return
    to = visitor[Onward].destination if visitor.has(Onward) else WorldPosition(end.x, end.y, end.z)
    _wait(world, visitor.having(Visiting(tried)), Seeking(to, world.next_serial(), visitor[Goal].runs))
    world.schedule.set(SEARCH_EVENT, visitor.id, world.now + _GIVING_WAY_TICKS)


def is_busy(entity: Entity) -> bool:
    """Searching or travelling."""
    return entity.has(Seeking) or entity.is_travelling


def why_stopped(entity: Entity) -> str | None:
    """Why its last search failed, if that was after the action had returned. It stands until it is next moved."""
    return entity[Thwarted].reason if entity.has(Thwarted) else None


def see_search_through(world: World, identity: EntityId) -> Iterator[None]:
    """For whoever has just ordered a search and waits for its end. Yields between slices, and raises `Refusal`."""
    search = world.searches.get(identity)
    # A script's event that was undone can leave a search that nothing is waiting on.
    if search is None or world.entities.existing(identity).get(Seeking) != search.seeking:
        return
    while world.searches.get(identity) is search:
        yield
        if world.searches.get(identity) is search:
            with world.step():
                _take_slice(world, world.entities.existing(identity), search)
    if not search.has_succeeded:
        raise Refusal(search.failure or "the search for a way was called off by something else that moved it")


def follow_changes(world: World, disturbance: Disturbance) -> None:
    """Sweeps the rest of each way again that comes near a change, and looks for another where it is cut."""
    for identity in disturbance.moved.keys() & world.searches.keys():
        _forget_if_called_off(world, identity)
    if not disturbance.areas:
        return
    felt, at_once = felt_areas(disturbance), True
    for entity in world.entities.movers_near(*felt):
        goal = entity.get(Goal)
        if goal is None or not goal.corners or not has_yet_to_cross(world, entity, felt):
            continue
        if onward := entity.get(Onward):
            navigate_on(world, entity, onward.destination, goal.runs, at_once)
            at_once = False
        elif not _keeps_its_way(world, entity, goal):
            end = entity[Journey].waypoints[-1]
            navigate_on(world, entity, WorldPosition(end.x, end.y, end.z), goal.runs, at_once)
            at_once = False


def _keeps_its_way(world: World, entity: Entity, goal: Goal) -> bool:
    walker, waypoints = Walker.of(world, entity), entity[Journey].waypoints
    passed = max((corner for corner in goal.corners[:-1] if waypoints[corner].ticks <= world.now), default=0)
    planned = [(point.x, point.y, point.z) for point in waypoints]
    ahead = [planned[corner] for corner in goal.corners if corner > passed]
    # The same sweeps give the same numbers, so this tells exactly whether the change matters.
    way = sweep_way(world, walker, WorldPosition(*planned[passed]), ahead)
    is_as_dry = entity[Journey].swimming or not way.in_water
    if is_as_dry and [point[:3] for point in way.points] == planned[passed:]:
        return True
    way = sweep_way(world, walker, footing_now(world, entity).position, ahead)
    if not way.is_whole or (way.in_water and not entity[Journey].swimming):
        return False
    _take(world, entity, way, goal.runs)
    return True


def _seek(world: World, entity: Entity, to: WorldPosition, runs: bool, at_once: bool) -> None:
    """Raises `Refusal` before it has changed anything."""
    slices = _slices(world, entity, to)
    if at_once and (way := next_slice(slices)):
        _take(world, entity, way, runs)
        return
    for identity in world.searches.of(entity.owner):
        _forget_if_called_off(world, identity)
    if len(set(world.searches.of(entity.owner)) - {entity.id}) >= MOST_SEARCHES_PER_OWNER:
        raise Refusal(
            f"{MOST_SEARCHES_PER_OWNER} things of this owner's are already looking for a way; try again later"
        )
    seeking = Seeking(to, world.next_serial(), runs)
    world.searches.enter(entity.id, PendingSearch(entity.owner, seeking, slices))
    world.schedule.set(SEARCH_EVENT, _wait(world, entity, seeking).id, world.now + SOONEST_TICKS)


def _slices(world: World, entity: Entity, to: WorldPosition) -> Slices[Way]:
    def start() -> WorldPosition:
        return footing_now(world, world.entities.existing(entity.id)).position

    def find() -> Slices[Way]:
        return find_way(world, Walker.of(world, entity), start, to, entity if entity.has(Visiting) else None)

    return going_round(world, entity.id, to, find)


def _carry_on(world: World, entity: Entity, _: Event) -> None:
    seeking = entity.get(Seeking)
    if seeking is None:
        if entity.has(Visiting) and entity[Visiting].door and entity.has(Onward):
            _open_and_wait(world, entity, entity[Onward].destination, entity[Goal].runs)
        return
    search = world.searches.get(entity.id)
    if search is None or search.seeking != seeking:
        search = PendingSearch(entity.owner, seeking, _slices(world, entity, seeking.destination))
        world.searches.enter(entity.id, search)
    # An owner's searches go one at a time, which bounds the memory that they hold.
    first = world.searches.of(entity.owner)[0]
    _forget_if_called_off(world, first)
    turns = 1 if first == entity.id else _SLICES_BETWEEN_LOOKS_AT_THE_QUEUE
    rest_s = world.searches.rest_s(entity.owner)
    wait_s = (rest_s + _BETWEEN_SLICES_S * turns * world.searches.count_owners()) * max(world.speed, 1)
    world.schedule.set(SEARCH_EVENT, entity.id, world.now + round(wait_s * TICKS_PER_SECOND))
    if first == entity.id and not rest_s:
        _take_slice(world, entity, search)


def _take_slice(world: World, entity: Entity, search: PendingSearch) -> None:
    try:
        if entity.has(Parked):
            raise Refusal("its player went away")
        way = next_slice(search.slices)
    except Refusal as refusal:
        search.failure = str(refusal)
        _give_up(world, entity, search.failure)
    except Exception:
        # A generator that has raised cannot go on.
        world.searches.pop(entity.id)
        raise
    else:
        if way is None:
            return
        search.has_succeeded = True
        _take(world, entity, way, search.seeking.runs)
    world.searches.pop(entity.id)


def _take(world: World, entity: Entity, way: Way, runs: bool) -> None:
    (x, y, z, _), (end_x, _, end_z, _) = way.points[0], way.points[-1]
    here = Transform(WorldPosition(x, y, z), entity.transform_at(world.now).rotation)
    if visit := entity.get(Visiting):
        entity = entity.having(Visiting(visit.tried, way.door))
    if way.door and way.onward and not way.corners:
        _open_and_wait(world, entity, way.onward, runs)
    elif way.corners and (to := way.onward):
        set_off(world, entity, here, way, Goal(to.x, to.z, way.corners, runs))
        world.entities.put(world.entities.existing(entity.id).having(Onward(to)))
    elif way.corners:
        set_off(world, entity, here, way, Goal(end_x, end_z, way.corners, runs))
    elif is_busy(entity) or entity.has(Thwarted):
        stand(world, entity, here)
    if visit and way.corners:
        _keep_visiting(world, entity)


def _keep_visiting(world: World, entity: Entity) -> None:
    """For one that has just set off. It comes to any door just before its journey would end."""
    walking = world.entities.existing(entity.id)
    if journey := walking.get(Journey):
        world.entities.put(walking.having(entity[Visiting]))
        if entity[Visiting].door:
            due = max(journey.end_time_ticks - SOONEST_TICKS, world.now)
            world.schedule.set(SEARCH_EVENT, entity.id, due)


def _open_and_wait(world: World, entity: Entity, to: WorldPosition, runs: bool) -> None:
    """Whether or not the door opens, the rest of the way is then looked for."""
    (identity, part), tried, until = entity[Visiting].door, entity[Visiting].tried, world.now
    thing = world.entities.get(EntityId(identity))
    if door := thing and door_for(world, entity, thing, part):
        tried += (door.name,)
        with suppress(Refusal):
            open_door(world, entity, door)
            until += _FOR_A_SCRIPT_TO_OPEN_TICKS if door.is_scripted else 0
            until = max(until, still_by_ticks(world.entities.existing(door.thing.id)))
    _wait(world, entity.having(Visiting(tried)), Seeking(to, world.next_serial(), runs))
    world.schedule.set(
        SEARCH_EVENT, entity.id, min(until, world.now + _LONGEST_AT_A_DOOR_TICKS) + SOONEST_TICKS
    )


def _wait(world: World, entity: Entity, state: Seeking | Thwarted) -> Entity:
    """Stands it where it has got to. If that is in the air it falls, which ends any search."""
    visit = [Visiting(entity[Visiting].tried)] if entity.has(Visiting) and isinstance(state, Seeking) else []
    waiting = world.entities.put(halted(world, entity).having(footing_now(world, entity), state, *visit))
    if Walker.of(world, waiting).falls and entity.has(Journey):
        settle(world, waiting)
    return waiting


def _give_up(world: World, entity: Entity, reason: str) -> None:
    _wait(world, entity, Thwarted(reason))


def _forget_if_called_off(world: World, identity: EntityId) -> None:
    entity = world.entities.get(identity)
    if entity is None or entity.get(Seeking) != world.searches[identity].seeking:
        world.searches.pop(identity)


def _abandon(world: World, entity: Entity, _: Event) -> None:
    _give_up(world, entity, "the search for a way failed through a fault in the server")


SEARCH_RULE = EventRule(_carry_on, _abandon)
