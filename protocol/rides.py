"""The components of things that are ridden or sat on, and of their riders."""

from attrs import frozen

from protocol.components import Component
from protocol.values import ORIGIN, EntityId, WorldPosition


@frozen
class Rideable(Component):
    """Lets a thing be boarded. The fields from `rider` on are the server's, and a design gives none of them."""

    key = "rideable"
    profile: str | None = None
    """`car`, `bicycle`, `skateboard`, `scooter`, `boat` or `plane`. Null makes its rider a passenger."""
    seat: WorldPosition = ORIGIN
    """What the rider sits on, or on a skateboard or a scooter stands on, in the design's frame."""
    rider: EntityId | None = None
    boost_end_ticks: int | None = None
    """When its last boost ends, or ended."""
    boost_ready_ticks: int | None = None
    """When it can next boost."""


@frozen
class Seat:
    """A place for one to sit."""

    name: str
    position: WorldPosition
    """What is sat on, in the design's frame."""
    yaw_degrees: float = 0.0
    """The way that its sitter faces, clockwise from the design's +Z."""
    sitter: EntityId | None = None
    """Set by the server, never by a design."""


@frozen
class Seats(Component):
    """Lets a thing be sat on."""

    key = "seats"
    places: tuple[Seat, ...]


@frozen
class Riding(Component):
    """Present on a body while it is aboard something. Its transform is then at the seat, and not at its feet."""

    key = "riding"
    entity: EntityId
    offset: WorldPosition
    """The seat, in that thing's frame."""
    yaw_degrees: float = 0.0
    """The way that it faces, in that thing's frame."""
    seat: str | None = None
    """Its name among `seats`. Null for the seat of a `rideable`."""
    standing: bool = False
    """It stands on the seat."""


@frozen
class Drive(Component):
    """One leg of a vehicle's motion, present only while it moves. Its rider has the same one."""

    key = "drive"
    start_time_ticks: int
    duration_seconds: float
    origin: WorldPosition
    heading: float
    """The bearing of its path at the start, in radians. In reverse it goes the opposite way."""
    curvature: float
    """Radians of bearing gained for each metre forward."""
    speed: float
    """Metres a second on the level, at the start. It is negative in reverse, and keeps its sign through a leg."""
    acceleration: float
    acceleration_seconds: float
    """After this long the speed is steady."""
    heights: tuple[float, ...] | None = None
    """On the ground: pairs of metres travelled and height, from 0 on, with straight lines between them."""
    climb_speed: float = 0.0
    """Without `heights`: metres a second upward, at the start."""
    climb_acceleration: float = 0.0
    slip: float = 0.0
    """Radians by which it faces clockwise of its path, at the start."""
    slip_rate: float = 0.0
    """Radians a second."""
    throttle: float = 0.0
    """This and the next two are the controls as last set."""
    steer: float = 0.0
    climb: float = 0.0
