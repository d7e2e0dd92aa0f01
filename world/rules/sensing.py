"""What a sensor finds. Coming into range and leaving it are predicted from motion, a pair of things at a time."""

import heapq
import math
from typing import Any

from protocol.components import Journey, Sensor
from protocol.limits import TICKS_PER_SECOND
from protocol.motions import Proximity
from protocol.rides import Drive
from protocol.routes import Lap
from protocol.values import EntityId, WorldPosition
from world._crowd import range_crossing
from world.core.area import Area
from world.core.changes import Disturbance
from world.core.computing import Program, Shelf
from world.core.entity import Entity, Parked
from world.core.laps import unrolled
from world.core.outcome import Refusal
from world.core.plain import plain_from, plain_text
from world.core.tracks import apart_m, areas_ahead, can_move, motion_end_ticks, track_of, triple
from world.core.world import World
from world.rules import nearness
from world.rules.accounts import is_body
from world.rules.authority import name_of
from world.rules.signals import listening_for, post, thing

SENSED_EVENTS = ("enter", "leave", "moved")
SURVEY = "survey"
"""An errand to find the things worth following, for a sensor that has started or set off."""
FOLLOW = "follow"
"""An errand to look at one of them."""
MOST_FOLLOWED = 256
"""Of the things that one survey finds, the nearest."""
MOST_IN_RANGE = 1024
"""While a machine has been told of this many, no more enter."""
MOST_ERRANDS_BEHIND = 2048
"""Past this, one survey stands for all that has moved, so that passers-by cannot fill the disk."""
_CHORDS_LEAD_TICKS = TICKS_PER_SECOND // 10
_STRIDE_M = 32
_STRIDES_SURVEYED = 4


def scan(world: World, machine: Entity, entity_type: str | None, range_m: float) -> list[dict[str, Any]]:
    """Nearest first."""
    if not machine.has(Sensor):
        raise Refusal(f"{name_of(world, machine)} has no sensor component")
    return things_near(
        world, machine.transform_at(world.now).position, machine[Sensor], entity_type, range_m, machine.id
    )


def things_near(
    world: World,
    at: WorldPosition,
    sensor: Sensor,
    entity_type: str | None,
    range_m: float,
    own: EntityId | None,
) -> list[dict[str, Any]]:
    range_m = min(max(range_m, 0.0), sensor.range_meters)
    found = [
        (distance_m, other.id, other)
        for other in world.entities.touching(Area(at.x, at.z, at.x, at.z).grown(range_m).chunks())
        if entity_type in (None, other.entity_type) and other.id != own and not other.has(Parked)
        if (distance_m := math.dist(triple(at), triple(other.transform_at(world.now).position))) <= range_m
    ]
    nearest = heapq.nsmallest(sensor.max_results, found)
    return [thing(world, other) | {"distance": distance_m} for distance_m, _, other in nearest]


def alert_sensors(world: World, disturbance: Disturbance) -> None:
    """Only leaves errands, so that the work is done in the time of whoever owns the sensor."""
    for identity, before in disturbance.moved.items():
        after = world.entities.get(identity)
        if after and after.sensed_range_m:
            for program in listening_for(world, after, *SENSED_EVENTS):
                post(world, program, SURVEY, SURVEY)
        if after and after.has(Proximity):
            nearness.review(world, after)
        if not world.entities.may_be_sensed(identity):
            continue
        states = [each for each in (before, after) if each and can_move(each) and not each.has(Lap)]
        sensors = world.entities.sensors_around(states) if states else []
        areas = [area for each in states for area in _ahead(world, each)] if sensors else []
        for machine in sensors:
            if machine.has(Proximity):
                nearness.notice(world, machine, identity, before)
            if machine.id != identity and machine.sensed_range_m and _may_sense(machine, areas):
                for program in listening_for(world, machine, *SENSED_EVENTS):
                    if world.store.machines.count_errands(machine.id, program.pid) < MOST_ERRANDS_BEHIND:
                        _follow(world, program, identity)
                    else:
                        post(world, program, SURVEY, SURVEY)


def _may_sense(machine: Entity, areas: list[Area]) -> bool:
    """For a sensor that is on its way, sharing a chunk is reason enough to look."""
    at = machine.position
    sensed = Area(at.x, at.z, at.x, at.z).grown(machine.sensed_range_m)
    return machine.is_travelling or any(map(sensed.overlaps, areas))


def survey(world: World, machine: Entity, program: Program) -> None:
    """A long journey is surveyed a part at a time, so that no one event loads all the land along it."""
    strides = _ahead(world, machine)
    if len(strides) > _STRIDES_SURVEYED and machine.has(Journey):
        # Any two strides together are longer than one may be.
        seconds = _STRIDES_SURVEYED // 2 * _STRIDE_M / machine[Journey].speed_meters_per_second
        post(world, program, SURVEY, SURVEY, ticks=world.now + int(seconds * TICKS_PER_SECOND))
        del strides[_STRIDES_SURVEYED:]
    sensed = [area.grown(machine.sensed_range_m) for area in strides]
    near = [
        other
        for other in world.entities.movers_near(*sensed)
        if other.id != machine.id and _is_noticed(world, machine, other)
    ]
    nearest = heapq.nsmallest(MOST_FOLLOWED, near, key=lambda other: apart_m(machine, other, world.now))
    noted = (key.partition(" ") for key in world.store.machines.note_sizes(machine.id, Shelf.IN_RANGE))
    within = [EntityId(identity) for pid, _, identity in noted if int(pid) == program.pid]
    for identity in dict.fromkeys([*within, *(other.id for other in nearest)]):
        _follow(world, program, identity)


def look_at(
    world: World, machine: Entity, program: Program, identity: EntityId
) -> tuple[str, dict[str, Any]] | None:
    """Predicts the pair's next crossing. Returns the event, if there is one, and what it is about."""
    key, other = f"{program.pid} {identity}", world.entities.get(identity)
    on_entering = world.store.machines.note(machine.id, Shelf.IN_RANGE, key)
    is_within = False
    if other and _is_noticed(world, machine, other):
        is_within = apart_m(machine, other, world.now) <= machine.sensed_range_m
        tracks = track_of(machine, world.now), track_of(other), machine.sensed_range_m
        crossing = range_crossing(*tracks, world.now)
        if (machine.has(Drive) or other.has(Drive)) and is_within == (on_entering is not None):
            # A vehicle's track is chords, which may cross a little before it does.
            lately = range_crossing(*tracks, world.now - _CHORDS_LEAD_TICKS)
            if lately is not None and lately <= world.now:
                crossing = world.now + _CHORDS_LEAD_TICKS // 4
        if crossing is None and machine.has(Lap) and other.is_travelling:
            # Only so much of a lap was looked at.
            seen_until = unrolled(machine[Lap], world.now).end_time_ticks
            crossing = seen_until if motion_end_ticks(other) > seen_until else None
        if crossing is not None:
            # A tick later, so that rounding cannot leave it short of the edge.
            _follow(world, program, identity, crossing + 1)
    if is_within == (on_entering is not None):
        return ("moved", thing(world, other)) if other and is_within and program.may_want("moved") else None
    if is_within and len(world.store.machines.note_sizes(machine.id, Shelf.IN_RANGE)) >= MOST_IN_RANGE:
        return None
    seen = thing(world, other) if other else plain_from(on_entering or "{}")
    world.machines.notes[machine.id, Shelf.IN_RANGE, key] = plain_text(seen) if is_within else None
    return "enter" if is_within else "leave", seen


def _is_noticed(world: World, machine: Entity, other: Entity) -> bool:
    """Nothing may come and go on every lap for ever. A player's body is parked when they go away."""
    if other.has(Parked) or other.has(Lap):
        return False
    if not machine.has(Lap) or other.is_travelling:
        return True
    return other.owner.startswith("player:") and is_body(world, other)


def _follow(world: World, program: Program, identity: EntityId, ticks: int = 0) -> None:
    post(world, program, f"{FOLLOW} {identity}", FOLLOW, identity, ticks=ticks)


def _ahead(world: World, entity: Entity) -> list[Area]:
    """A journey over hills has a waypoint every metre, and a sensor has no use for such detail."""
    strides: list[Area] = []
    for area in areas_ahead(entity, world.now):
        joined = area.joined(strides[-1]) if strides else None
        if joined and max(joined.east - joined.west, joined.north - joined.south) <= _STRIDE_M:
            strides[-1] = joined
        else:
            strides.append(area)
    return strides
