"""Finding somewhere to stand beside a ride or a seat."""

import math
from collections.abc import Iterator

from protocol.components import Transform
from protocol.geometry import AXES, about_axis, add, rotate
from protocol.limits import WORLD_REACH_M
from protocol.rides import Rideable, Riding
from protocol.values import WorldPosition, WorldRotation
from world._sweep import STEP_M
from world.core.entity import Entity
from world.core.world import World
from world.designs.placement import Placement
from world.rules.boarding.passage import Passage
from world.rules.rooms.conditions import first_refusal
from world.rules.standing import stance_at

_ELBOW_ROOM_M = 0.2
_FURTHER_OUT_M = (0.0, 1.0, 2.5)
_ALONG_A_SIDE_M = (0.0, -1.0, 1.0, -2.5, 2.5)
_FROM_A_SEAT_M = (0.3, 0.8, 1.5)
_TURNS_FROM_AHEAD_DEG = (0, -45, 45, -90, 90, -135, 135, 180)
_CLIMB_OUT_M = 1.0
_UNDER_THE_SEAT_M = 0.05
_HAIR_M = 0.01


def find_exit(world: World, rider: Entity, thing: Entity) -> Transform | None:
    """The nearest dry place, or else water for one who swims."""
    design, place = world.entities.design(rider), rider[Riding]
    passage, room_m = Passage(world, rider, thing, place), design.placement.reach_m + _ELBOW_ROOM_M
    if thing.has(Rideable):
        frame, spots = passage.frame, _round_a_ride(world.entities.design(thing).placement, place, room_m)
        heights = frame.position.y, frame.position.y + _CLIMB_OUT_M
    else:
        frame, spots = passage.seat, _round_a_seat(room_m)
        # The floor comes before the top of the bench.
        heights = frame.position.y - STEP_M - _UNDER_THE_SEAT_M, frame.position.y
    facing, wet = upright(frame.rotation), None
    around = [add(frame.position, rotate(facing, spot)) for spot in spots]
    for y in heights:
        for at in around:
            if max(abs(at.x), abs(at.z)) > WORLD_REACH_M:
                continue
            stance = stance_at(world, design, at.x, y, at.z, rider.id)
            if stance.obstacle or (wet and stance.in_water) or not passage.is_level_with(stance.y):
                continue
            there = WorldPosition(at.x, stance.y, at.z)
            if passage.why_closed(there) is None and first_refusal(world, rider, there) is None:
                if not stance.in_water:
                    return Transform(there, facing)
                wet = Transform(there, facing)
    return wet


def place_to_drop(world: World, vehicle: Entity, seat: WorldPosition) -> WorldPosition:
    """The seat, unless it is in a wall or beyond one, and then the origin.

    A seat stays level while the hull pitches over things, and may be lower than what is driven on.
    """
    origin = vehicle.transform_at(world.now).position
    start = origin.x, max(seat.y, origin.y + _HAIR_M), origin.z
    # A level arc, a second long.
    line = world.flights.arc(
        start, (seat.x - origin.x, 0.0, seat.z - origin.z), _HAIR_M, _HAIR_M, own=vehicle.id
    )
    at = seat if line.seconds > 1 else origin
    return WorldPosition(at.x, max(seat.y, origin.y), at.z)


def upright(rotation: WorldRotation) -> WorldRotation:
    """A bench may lie along a slope, and whoever gets up from it does not."""
    ahead = rotate(rotation, AXES["z"])
    return about_axis(AXES["y"], math.atan2(ahead.x, ahead.z))


def _round_a_ride(box: Placement, place: Riding, room_m: float) -> Iterator[WorldPosition]:
    """Outside its bounds, nearest the seat first, so that a long thing is left beside the seat."""
    seat = place.offset
    for further_m in _FURTHER_OUT_M:
        out_m = room_m + further_m
        left, right, back, front = (
            box.low.x - out_m,
            box.high.x + out_m,
            box.low.z - out_m,
            box.high.z + out_m,
        )
        ring = [(x, min(max(seat.z + by, back), front)) for by in _ALONG_A_SIDE_M for x in (left, right)]
        ring += [(x, z) for z in (back, front) for x in (seat.x, left, right)]
        for x, z in sorted(dict.fromkeys(ring), key=lambda spot: math.dist(spot, (seat.x, seat.z))):
            yield WorldPosition(x, 0.0, z)


def _round_a_seat(room_m: float) -> Iterator[WorldPosition]:
    for further_m in _FROM_A_SEAT_M:
        for turn in map(math.radians, _TURNS_FROM_AHEAD_DEG):
            yield WorldPosition(
                (room_m + further_m) * math.sin(turn), 0.0, (room_m + further_m) * math.cos(turn)
            )
