import enum

from world._spatial import Space

Vector = tuple[float, float, float]

SLOWEST_M_PER_S: float
"""A slower bounce is no bounce, and a roll that slows to this rests."""

class Ending(enum.IntEnum):
    CONTACT = 0
    WATER = 1
    HORIZON = 2
    """An arc that has been solved as far ahead as any is."""
    NEW_SLOPE = 3
    AIRBORNE = 4
    REST = 5

class Leg:
    """One arc or one straight roll: position + velocity × t + acceleration × t² / 2, for `seconds`."""

    ending: Ending
    seconds: float
    velocity: Vector
    acceleration: Vector
    end: Vector
    end_velocity: Vector
    normal: Vector
    """Of the face that it meets, or else of the surface that it rolls on."""
    is_curved: bool
    is_by_a_mesh: bool
    thing: str | None
    """Whose part it meets. None for the ground, water and the world's edge."""
    part: str | None

class Flights:
    """Solves the motion of things with weight. `own` names the body's own solids."""

    def __init__(self, space: Space) -> None: ...
    def arc(
        self,
        position: Vector,
        velocity: Vector,
        gravity: float,
        height: float,
        floats: bool = False,
        own: str | None = None,
    ) -> Leg: ...
    def roll(
        self,
        position: Vector,
        velocity: Vector,
        gravity: float,
        resistance: float,
        height: float,
        floats: bool = False,
        own: str | None = None,
    ) -> Leg:
        """Keeps the velocity's speed and bearing, and follows the surface."""
    def floor(self, x: float, y: float, z: float, own: str | None = None) -> float:
        """The highest triangle, or top of any shape, at or under `y`, or else the ground."""
    def buried_to(self, x: float, y: float, z: float, height: float, own: str | None = None) -> float | None:
        """The highest top among the solids that a body is inside, if it is inside any.

        A mesh's top is the highest triangle through the body, or else the next above it.
        """
    def is_in_a_mesh(self, x: float, y: float, z: float, height: float) -> bool: ...

def rebound(
    velocity: Vector, spin: Vector, normal: Vector, restitution: float, friction: float, reach: float
) -> tuple[Vector, Vector]:
    """A solid sphere's velocity and spin after it has met a fixed face."""
