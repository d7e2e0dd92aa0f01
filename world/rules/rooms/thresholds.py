"""Entering and leaving. Every change of motion comes to `review`, so no way in goes unjudged."""

from attrs import evolve

from protocol.limits import TICKS_PER_SECOND
from protocol.routes import Lap
from protocol.values import EntityId
from world.core.changes import Disturbance
from world.core.entity import Admittance, Entity, Parked, Within
from world.core.laps import Lapper
from world.core.records import Event
from world.core.rooms import Place, layout_of, places_of
from world.core.world import EventRule, World
from world.designs.layout import Layout
from world.rules.boarding.places import riders_of
from world.rules.crossing import abandon_motion
from world.rules.rooms.conditions import (
    NOWHERE,
    first_refusal,
    is_exempt,
    label_of,
    lack_of,
    reason_for,
    walks,
    wants_an_answer,
    whereabouts,
    why_unfit,
)
from world.rules.rooms.foreseeing import bounds_of, crossings_ahead
from world.rules.rooms.telling import ENTERED, LEFT, REFUSED, ask, tell
from world.rules.rooms.turning_back import turn_back

THRESHOLD_EVENT = "threshold"
ASKED_AHEAD_TICKS = TICKS_PER_SECOND // 4
ANSWER_STANDS_TICKS = 5 * TICKS_PER_SECOND
MOST_RELOCATIONS = 3
"""In a minute, by all buildings together, of somebody who has not asked for it."""
_A_MINUTE_TICKS = 60 * TICKS_PER_SECOND
_ANY_LAP = Lapper.AFOOT | Lapper.ALOFT


def follow_changes(world: World, disturbance: Disturbance) -> None:
    entities = world.entities
    for identity, before in disturbance.housed.items():
        for walker in _walkers_near(world, before, entities.get(identity)):
            _enclose(world, entities.existing(walker), identity)
    for identity, before in disturbance.moved.items():
        if entities.may_meet_rooms(identity):
            review(world, entities.existing(identity), before)


def _enclose(world: World, walker: Entity, building: EntityId) -> None:
    """Whoever a room is put round is in it unasked, since building gives no leave to move anybody."""
    known = whereabouts(walker).rooms
    here = [it for it in _rooms_holding(world, walker) if it.building.id == building or label_of(it) in known]
    _look_ahead(world, _note(world, walker, here, relocated=False))


def review(world: World, walker: Entity, before: Entity | None = None) -> None:
    """Turns it back or tells of where it now is, and looks ahead to its next threshold."""
    if not walks(walker) or walker.has(Parked):
        world.schedule.cancel(THRESHOLD_EVENT, walker.id)
        return
    here = _rooms_holding(world, walker)
    if here and (refused := first_refusal(world, walker, walker.transform_at(world.now).position)):
        place, words = refused
        if turn_back(world, walker, before, place, reason_for(place, words)):
            # Its motion has changed, so it is reviewed again within this step.
            tell(world, world.entities.existing(walker.id), REFUSED, place, words)
            return
    if here or walker.has(Within):
        walker = _note(world, walker, here, relocated=False)
    _look_ahead(world, walker)


def note_relocation(world: World, walker: Entity) -> None:
    """Counts it as let into the rooms that it has been put in."""
    within = evolve(whereabouts(walker), relocated_ticks=(*lately_relocated(world, walker), world.now))
    _note(world, world.entities.put(walker.having(within)), _rooms_holding(world, walker), relocated=True)


def lately_relocated(world: World, walker: Entity) -> tuple[int, ...]:
    times = whereabouts(walker).relocated_ticks[-MOST_RELOCATIONS:]
    return tuple(ticks for ticks in times if world.now - ticks < _A_MINUTE_TICKS)


def answer(world: World, walker: Entity, place: Place, admits: bool, words: str | None = None) -> None:
    within = whereabouts(walker)
    given = {label_of(place): Admittance(admits, world.now + ANSWER_STANDS_TICKS, words)}
    world.entities.put(walker.having(evolve(within, answers=_standing(world, within) | given)))


def _rooms_holding(world: World, walker: Entity) -> list[Place]:
    return [place for place in places_of(world, walker) if not place.building.is_travelling]


def _note(world: World, walker: Entity, here: list[Place], *, relocated: bool) -> Entity:
    was, labels = whereabouts(walker), [label_of(place) for place in here]
    gone = {label: _place_of(world, label) for label in was.rooms if label not in labels}
    # A thing that is moving keeps whoever was in it until it stops.
    labels += [label for label, place in gone.items() if place and place.building.is_travelling]
    entered = [place for place in reversed(here) if label_of(place) not in was.rooms]
    buildings = {label.partition(" ")[0] for label in labels}
    passed = [label for label in was.passed if label.partition(" ")[0] in buildings]
    passed += [label_of(place) for place in entered if place.room.condition]
    # A yes is for one entry.
    answers = {label: each for label, each in _standing(world, was).items() if label not in labels}
    unadmitted = [label for label in was.unadmitted if label in labels and not relocated]
    unadmitted += [label_of(it) for it in entered if not relocated and why_unfit(world, walker, it)]
    times = lately_relocated(world, walker)
    now = Within(tuple(labels), tuple(dict.fromkeys(passed)), answers, times, tuple(unadmitted))
    if now == was:
        return walker
    walker = world.entities.put(walker.having(without=(Within,)) if now == NOWHERE else walker.having(now))
    for label, place in gone.items():
        if place and label not in labels:
            tell(world, walker, LEFT, place, relocated=relocated)
    for place in entered:
        tell(world, walker, ENTERED, place, relocated=relocated)
    return walker


def _look_ahead(world: World, walker: Entity) -> None:
    buildings = [
        (building, layout)
        for building in (world.entities.rooms_around(walker.id, world.now) if walker.is_travelling else ())
        if (layout := _rooms_watched(world, walker, building))
    ]
    ahead = crossings_ahead(walker, buildings, world.now, ASKED_AHEAD_TICKS) if buildings else []
    if not ahead:
        world.schedule.cancel(THRESHOLD_EVENT, walker.id)
        return
    due = ahead[0].ticks
    for crossing in ahead:
        if crossing.into and wants_an_answer(world, walker, crossing.into, crossing.ticks):
            if crossing.ticks - ASKED_AHEAD_TICKS > world.now:
                due = min(due, crossing.ticks - ASKED_AHEAD_TICKS)
            elif lack_of(world, walker, crossing.into) is None:
                # It is no until the script says otherwise, which also keeps it from being asked twice.
                pending = {label_of(crossing.into): Admittance(False, crossing.ticks + ASKED_AHEAD_TICKS)}
                within = whereabouts(walker)
                walker = world.entities.put(
                    walker.having(evolve(within, answers={**within.answers, **pending}))
                )
                ask(world, walker, crossing.into)
    if world.schedule.ticks_of(THRESHOLD_EVENT, walker.id) != due:
        world.schedule.set(THRESHOLD_EVENT, walker.id, due)


def _rooms_watched(world: World, walker: Entity, building: Entity) -> Layout | None:
    layout = None if building.is_travelling else layout_of(world, building)
    if layout is None or not walker.has(Lap):
        return layout
    # A lap has no end, so only a room that might stop it is worth an event.
    return None if is_exempt(world, walker, building) else layout.guarded


def _standing(world: World, within: Within) -> dict[str, Admittance]:
    return {label: each for label, each in within.answers.items() if each.until_ticks >= world.now}


def _place_of(world: World, label: str) -> Place | None:
    identity, _, name = label.partition(" ")
    building = world.entities.get(EntityId(identity))
    layout = world.entities.design(building).layout if building else None
    return Place(building, layout.rooms[name]) if building and layout else None


def _walkers_near(world: World, *states: Entity | None) -> list[EntityId]:
    """Of a building, as it was and as it is."""
    areas = [
        bounds_of(state, layout)
        for state in states
        if state and not state.is_travelling and (layout := world.entities.design(state).layout)
    ]
    lapping = world.entities.lapping_near(areas, _ANY_LAP)
    near = [it.id for it in (*world.entities.movers_near(*areas), *lapping) if walks(it)]
    return sorted({*near, *(rider for thing in lapping for rider in riders_of(thing))})


def _reach_threshold(world: World, walker: Entity, _: Event) -> None:
    review(world, walker)


THRESHOLD_RULE = EventRule(_reach_threshold, abandon_motion)
