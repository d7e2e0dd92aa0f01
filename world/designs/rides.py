"""What a design may say of its `rideable` and its `seats`."""

import enum
import math
from collections import Counter
from collections.abc import Iterator, Mapping

from protocol.actions import SaveBlueprint
from protocol.components import Component, Movement, Physics
from protocol.problems import choices, quoted
from protocol.rides import Rideable, Seats
from protocol.values import ORIGIN, WorldPosition
from world.designs import limits
from world.designs.fields import about, check_identifier, check_number
from world.designs.placement import Placement, place


class Profile(enum.StrEnum):
    CAR = "car"
    BICYCLE = "bicycle"
    SKATEBOARD = "skateboard"
    SCOOTER = "scooter"
    BOAT = "boat"
    PLANE = "plane"


STOOD_ON = frozenset({Profile.SKATEBOARD, Profile.SCOOTER})
REPLACED_BY_A_PROFILE = Movement.key, Physics.key
EXAMPLES = {
    Rideable.key: '{"Profile": "car", "Seat": {"X": 0, "Y": 0.5, "Z": 0}}',
    Seats.key: '{"Places": [{"Name": "left", "Position": {"X": -0.4, "Y": 0.45, "Z": 0}, "YawDegrees": 0}]}',
}


def profile_of(components: Mapping[str, Component | None]) -> str | None:
    """None for whatever is not a vehicle."""
    rideable = components.get(Rideable.key)
    return rideable.profile if isinstance(rideable, Rideable) else None


def hull_plan(placement: Placement) -> tuple[float, float, float, float]:
    """A vehicle's least and greatest X, and the same for Z."""
    low, high, least = placement.low, placement.high, limits.LEAST_HALF_HULL_M
    return min(low.x, -least), max(high.x, least), min(low.z, -least), max(high.z, least)


def check_rideable(rideable: Rideable) -> Iterator[str]:
    if rideable.profile is not None and rideable.profile not in frozenset(Profile):
        yield f"Profile {quoted(rideable.profile)} is unknown; {choices(rideable.profile, Profile)}"


def check_seats(seats: Seats) -> Iterator[str]:
    if len(seats.places) not in limits.SEAT_COUNT:
        yield f"has {len(seats.places):,} places, and must have {limits.SEAT_COUNT}"
        return
    for name, count in Counter(seat.name for seat in seats.places).items():
        yield from about(f"the Name {quoted(name)}", check_identifier(name))
        if count > 1:
            yield f"{count} places have the Name {quoted(name)}"
    for seat in seats.places:
        yield from about(f"the yaw of {quoted(seat.name)}", check_number(seat.yaw_degrees, limits.ANGLE_DEG))
        if seat.sitter is not None:
            yield f"the Sitter of {quoted(seat.name)} is the server's to set, and a design cannot declare it"


def check_fit(design: SaveBlueprint, components: Mapping[str, Component]) -> Iterator[str]:
    """For a design that is otherwise sound, and so can be measured."""
    rideable, seats = components.get(Rideable.key), components.get(Seats.key)
    placement, is_vehicle = place(design.visual.parts), bool(profile_of(components))
    if isinstance(rideable, Rideable):
        yield from about("component rideable: its seat", _check_within(rideable.seat, placement, is_vehicle))
    if is_vehicle:
        yield from about("component rideable: a vehicle", _check_vehicle(design, placement))
    for seat in seats.places if isinstance(seats, Seats) else ():
        yield from about(
            f"component seats: {quoted(seat.name)}", _check_within(seat.position, placement, is_vehicle)
        )


def _check_within(seat: WorldPosition, placement: Placement, is_vehicle: bool) -> Iterator[str]:
    """A seat outside the hull could be carried through a wall. A vehicle's hull grows up to cover its seats."""
    for axis in "xyz":
        low, at, high = (getattr(each, axis) for each in (placement.low, seat, placement.high))
        if axis == "y":
            low, high = min(low, 0.0) if is_vehicle else low, high + limits.SEAT_ABOVE_M
        if not low - limits.ROUNDING_M <= at <= high + limits.ROUNDING_M:
            yield f"is at {axis} {at:,.6g}, outside the design; it must be from {low:.6g} to {high:.6g}"
            return
    if is_vehicle and _is_cut_off(seat, placement):
        yield "is in a corner that is rounded off the hull; move it nearer the middle"


def _is_cut_off(at: WorldPosition, placement: Placement) -> bool:
    """A hull's corners are rounded to a quarter of its shorter side, so those of its box can enter a wall."""
    west, east, south, north = hull_plan(placement)
    radius_m = min(east - west, north - south) / 4
    across_m = max(west + radius_m - at.x, 0, at.x - east + radius_m)
    along_m = max(south + radius_m - at.z, 0, at.z - north + radius_m)
    return math.hypot(across_m, along_m) > radius_m + limits.ROUNDING_M


def _check_vehicle(design: SaveBlueprint, placement: Placement) -> Iterator[str]:
    low, high = placement.low, placement.high
    extent_m = max(-low.x, high.x, -low.y, high.y, -low.z, high.z)
    if extent_m > limits.MAX_VEHICLE_M + limits.ROUNDING_M:
        yield f"may reach {limits.MAX_VEHICLE_M} m from its origin, and this reaches {extent_m:,.6g} m"
    if not (low.x <= 0 <= high.x and low.z <= 0 <= high.z and high.y > 0):
        yield "turns about its origin, which must be under its parts"
    elif _is_cut_off(ORIGIN, placement):
        yield "has its origin in a corner that is rounded off the hull; centre its parts on the origin"
    if design.includes:
        yield "cannot include other designs, which would not travel with it"
    if any(part.draped for part in design.visual.parts):
        yield "cannot have draped parts"
