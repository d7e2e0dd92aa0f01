"""The figures of the six kinds of vehicle, and the hull that a design has as one. Metres and seconds throughout."""

from weakref import WeakKeyDictionary

from attrs import frozen

from protocol.rides import Rideable, Seats
from world._hull import Hull
from world.core.catalogue import Design
from world.designs.rides import STOOD_ON, hull_plan


@frozen
class Profile:
    top_speed: float
    reverse_speed: float
    acceleration: float
    braking: float
    coasting: float
    """How fast it slows on the level with no throttle."""
    grip: float
    """The most sideways acceleration, which widens its turns as it speeds up."""
    turning_radius: float
    step: float
    steepest: float = 1.0
    hop_speed: float = 0.0
    boosts: bool = False
    leaves_crests: bool = False
    floats: bool = False
    flies: bool = False


PROFILES = {
    "car": Profile(28, 8, 9, 20, 5, 15, 5, 0.35, boosts=True, leaves_crests=True),
    "bicycle": Profile(11, 2, 4.5, 10, 1.6, 8, 2.2, 0.3, 0.8, hop_speed=4.2),
    "skateboard": Profile(8, 1.5, 3.5, 7, 1, 6, 2, 0.2, 0.7, hop_speed=4.5),
    "scooter": Profile(9, 2, 4, 9, 1.3, 7, 1.8, 0.25, 0.7, hop_speed=3.8),
    "boat": Profile(14, 4, 4, 6, 2, 7, 6, 0.35, hop_speed=3.1, floats=True),
    "plane": Profile(45, 3, 8, 12, 3, 22, 8, 0.35, 0.6, flies=True),
}

_SEATED_M = 1.0
_STANDING_M = 1.8
_WADES_M = 0.5
_LEAST_DRAUGHT_M = 0.2


@frozen
class Chassis:
    profile: Profile
    hull: Hull
    dry_hull: Hull
    """The same, but for a boat, which falls and lies aground as anything else does."""
    bulk: tuple[float, float, float, float, float]
    """Its least and greatest X, the same for Z, and its height."""


_chassis: WeakKeyDictionary[Design, Chassis] = WeakKeyDictionary()


def chassis_of(design: Design) -> Chassis:
    chassis = _chassis.get(design)
    if chassis is None:
        chassis = _chassis[design] = _measure(design)
    return chassis


def _measure(design: Design) -> Chassis:
    """It is tall enough for whoever may be aboard, so that a skateboard takes nobody under a gate."""
    ride, seats = design.components[Rideable.key], design.components.get(Seats.key)
    assert isinstance(ride, Rideable) and ride.profile
    profile, low, high = PROFILES[ride.profile], design.placement.low, design.placement.high
    heads = [ride.seat.y + (_STANDING_M if ride.profile in STOOD_ON else _SEATED_M)]
    heads += [seat.position.y + _SEATED_M for seat in seats.places] if isinstance(seats, Seats) else []
    bulk = *hull_plan(design.placement), max(high.y, _SEATED_M, *heads)
    draught_m = max(-low.y, _LEAST_DRAUGHT_M) if profile.floats else _WADES_M
    dry = Hull(*bulk, profile.step, draught_m, profile.steepest)
    hull = Hull(*bulk, profile.step, draught_m, profile.steepest, True) if profile.floats else dry
    return Chassis(profile, hull, dry, bulk)
