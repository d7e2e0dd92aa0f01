import enum

from world._hull import Hull
from world._spatial import Space

SKIN_M: float
"""How far short of a face a hull stops."""

class Stop(enum.IntEnum):
    NONE = 0
    """It went for all of its time, or for as much as was worth solving at once."""
    FACE = 1
    STEEP = 2
    WORLD_EDGE = 3
    DEEP_WATER = 4
    BANK = 5
    """This and the four above are walls, with a `normal`. One can be met at 0 seconds."""
    LEDGE = 6
    """Nothing holds any of the hull. At 0 seconds, nothing did."""
    CREST = 7
    """It leaves the ground, rising by `end_slope`."""
    NEW_SLOPE = 8
    LANDED = 9
    SPLASHED = 10
    CEILING = 11

class Swept:
    """How a leg ends. Its position is the one to go on from: a landing's `y` may be a step off the leg's own."""

    stop: Stop
    seconds: float
    x: float
    y: float
    z: float
    heading: float
    slip: float
    speed: float
    heights: tuple[float, ...] | None
    """For `Drive.heights`. Only a leg on the ground has them."""
    start_slope: float
    """Metres risen for each metre travelled, so in reverse too it is positive uphill. A kerb is no slope."""
    end_slope: float
    normal: tuple[float, float]
    """The level direction (east, north) that a wall looks in. Going square to it, or with it, is free."""
    thing: str | None
    """Whose part was met. None for the ground, water and the world's edge."""
    part: str | None

class Berth:
    """A hull at rest."""

    y: float
    """Where it is held. If it is not, the height that was given."""
    is_held: bool
    """By a surface within a step of its origin, by a solid under any of it, or if it floats by the sea."""
    in_water: bool
    """It floats, or stands deeper than it wades."""
    stop: Stop
    """NONE if it is clear. Otherwise what it overlaps: FACE, BANK or WORLD_EDGE."""
    thing: str | None
    part: str | None

class Hulls:
    """Sweeps hulls through a space. `own` names the vehicle's own solids, which are never in its way.

    A leg's figures are those of `protocol.rides.Drive`. It lasts at most 60 s and 2 km, and its speed keeps its sign.
    """

    def __init__(self, space: Space) -> None: ...
    def drive(
        self,
        hull: Hull,
        own: str | None,
        x: float,
        y: float,
        z: float,
        heading: float,
        curvature: float,
        speed: float,
        acceleration: float,
        acceleration_seconds: float,
        slip: float,
        slip_rate: float,
        seconds: float,
        gravity: float = 0.0,
        slope_change: float = 1e300,
    ) -> Swept:
        """On the ground. With `gravity` it leaves crests. It ends where the slope is `slope_change` off its first.

        It follows the ground down however steep that is. One that has fallen into deep water can drive on the bed.
        """
    def sail(
        self,
        hull: Hull,
        own: str | None,
        x: float,
        z: float,
        heading: float,
        curvature: float,
        speed: float,
        acceleration: float,
        acceleration_seconds: float,
        slip: float,
        slip_rate: float,
        seconds: float,
    ) -> Swept:
        """At sea level, for a hull that floats."""
    def fly(
        self,
        hull: Hull,
        own: str | None,
        x: float,
        y: float,
        z: float,
        heading: float,
        curvature: float,
        speed: float,
        acceleration: float,
        acceleration_seconds: float,
        slip: float,
        slip_rate: float,
        seconds: float,
        climb_speed: float,
        climb_acceleration: float,
        sinks: bool = False,
    ) -> Swept:
        """One that `sinks` goes on through deep water to the bed. One that floats stays over water, even in a hop."""
    def rest(self, hull: Hull, own: str | None, x: float, y: float, z: float, yaw: float) -> Berth: ...
