"""What a design may say of its `rideable` and its `seats`."""

import enum
from collections import Counter
from collections.abc import Iterator, Mapping

from protocol.actions import SaveBlueprint
from protocol.components import Component, Movement, Physics
from protocol.problems import choices, quoted
from protocol.rides import Rideable, Seats
from protocol.values import WorldPosition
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


def profile_of(components: Mapping[str, Component | None]) -> str | None:
    """None for whatever is not a vehicle."""
    rideable = components.get(Rideable.key)
    return rideable.profile if isinstance(rideable, Rideable) else None


def check_rideable(rideable: Rideable, components: Mapping[str, Component | None]) -> Iterator[str]:
    if rideable.profile is None:
        return
    if rideable.profile not in frozenset(Profile):
        yield f"Profile {quoted(rideable.profile)} is unknown; {choices(rideable.profile, Profile)}"
    for kind, words in ((Movement, "walk"), (Physics, "be thrown")):
        if kind.key in components:
            yield f"Profile moves it already, so it cannot also {words}; leave out its {kind.key}"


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
    placement = place(design.visual.parts)
    if isinstance(rideable, Rideable):
        yield from about("component rideable: its seat", _check_within(rideable.seat, placement))
        if rideable.profile:
            yield from about("component rideable: a vehicle", _check_vehicle(design, placement))
    for seat in seats.places if isinstance(seats, Seats) else ():
        yield from about(f"component seats: {quoted(seat.name)}", _check_within(seat.position, placement))


def _check_within(seat: WorldPosition, placement: Placement) -> Iterator[str]:
    """A seat outside the hull could be carried through a wall."""
    for axis in "xyz":
        low, at, high = (getattr(each, axis) for each in (placement.low, seat, placement.high))
        above_m = limits.SEAT_ABOVE_M if axis == "y" else 0.0
        if not low - limits.ROUNDING_M <= at <= high + above_m + limits.ROUNDING_M:
            yield f"is at {axis} {at:,.6g}, outside the design, whose parts span {low:.6g} to {high:.6g}"


def _check_vehicle(design: SaveBlueprint, placement: Placement) -> Iterator[str]:
    low, high = placement.low, placement.high
    extent_m = max(-low.x, high.x, -low.y, high.y, -low.z, high.z)
    if extent_m > limits.MAX_VEHICLE_M + limits.ROUNDING_M:
        yield f"may reach {limits.MAX_VEHICLE_M} m from its origin, and this reaches {extent_m:,.6g} m"
    if not (low.x <= 0 <= high.x and low.z <= 0 <= high.z and high.y > 0):
        yield "turns about its origin, which must be under its parts"
    if design.includes:
        yield "cannot include other designs, which would not travel with it"
    if any(part.draped for part in design.visual.parts):
        yield "cannot have draped parts"
