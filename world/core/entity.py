"""A thing in the world: an identity and immutable components."""

from collections.abc import Mapping

import orjson
from attrs import Factory, frozen

from protocol import components as wire
from protocol.breaking import Breakable, Damage, Knockable
from protocol.components import Component, Journey, PartState, Physics, Transform, Visual
from protocol.driving import rider_transform
from protocol.features import FeatureOverrides
from protocol.lying import Lying
from protocol.motion import transform_at
from protocol.motions import Motions, Proximity
from protocol.rides import Drive, Rideable, Riding, Seats
from protocol.routes import Lap, Roam, Route, lap_transform
from protocol.values import (
    BlueprintId,
    ChunkId,
    EntityId,
    OwnerId,
    Permission,
    WorldPosition,
    WorldRotation,
)
from world import _legs
from world._entity import Composed, HasAny, property_if
from world._journeys import transform_on
from world._spelling import spell_directly
from world.core.computing import State


@frozen
class Goal(Component):
    """Where a traveller was asked to go, which is where it makes for when its journey is planned again."""

    key = "goal"
    x: float
    z: float
    corners: tuple[int, ...] = ()
    """For a journey that found its way: which of its waypoints end a straight leg."""
    runs: bool = False


@frozen
class Seeking(Component):
    """It stands still while a way is looked for."""

    key = "seeking"
    destination: WorldPosition
    serial: int
    runs: bool = False


@frozen
class Onward(Component):
    """Its journey ends at a door that will open for it, or at a ledge. It then looks for the rest of the way."""

    key = "onward"
    destination: WorldPosition


@frozen
class Visiting(Component):
    """It is on its way to a room, and opens the doors that it may."""

    key = "visiting"
    tried: tuple[str, ...] = ()
    """Each door that it has used, once for each time."""
    door: tuple[str, ...] = ()
    """The thing and the part that its journey ends in front of, if it does."""


@frozen
class Thwarted(Component):
    """Why no way was found, until it is next moved or sent anywhere."""

    key = "thwarted"
    reason: str


@frozen
class Course(Component):
    """How the arc or the roll under way will end, and how many have gone before it without a rest."""

    key = "course"
    ending: str
    end: WorldPosition
    velocity: WorldPosition
    normal: WorldPosition
    is_curved: bool
    contacts: int
    legs: int
    thing: str | None = None
    """Whose solid it ends at, if any."""
    part: str | None = None


@frozen
class Leap(Component):
    """Its arc is a walker's own doing, so it lands on its feet."""

    key = "leap"
    momentum: WorldPosition
    """The level velocity that it had on its feet."""
    onward: WorldPosition | None = None
    """Where it was going, and will go on to."""
    finds_a_way: bool = False
    runs: bool = False
    jumps_again: bool = False
    ledge_ticks: int | None = None
    """When it walked off a ledge, if it has not jumped. It then goes on only if it is visiting."""
    visiting: Visiting | None = None


@frozen
class Thrower(Component):
    """Who answers for what it hits, until it rests."""

    key = "thrower"
    owner: OwnerId
    machine: EntityId | None = None


@frozen
class LegEnd(Component):
    """What a vehicle's leg ends at, if anything."""

    key = "leg_end"
    stop: int
    y: float
    slope: float
    east: float
    north: float
    """With `east`, the way that a wall looks."""


@frozen
class Braking(Component):
    """Its controls have been let go, and it brakes to rest."""

    key = "braking"


@frozen
class Hopping(Component):
    """A vehicle in the air that may still hop, having just left a ledge, or that will if it lands in time."""

    key = "hopping"
    may_until_ticks: int
    until_ticks: int


@frozen
class Straining(Component):
    """The controls of a vehicle that stands against something with its throttle open."""

    key = "straining"
    throttle: float
    steer: float
    climb: float


@frozen
class Rejoining(Component):
    """It is finding its way back to this place, which is so far along its route."""

    key = "rejoining"
    place: WorldPosition
    metres: float


@frozen
class Startled(Component):
    """Nothing more can frighten it until its run is over."""

    key = "startled"
    until_ticks: int


@frozen
class Newcomer(Component):
    """A body that is still where it was put near the spawn. Walkers pass through it, so a crowd traps nobody."""

    key = "newcomer"


@frozen
class InUse(Component):
    """The change that using a thing made still stands. `before` is how its parts were."""

    key = "in_use"
    before: Mapping[str, PartState]
    back_at_ticks: int | None = None


@frozen
class FeaturesInUse(Component):
    """The same, for each feature whose changes stand."""

    key = "features_in_use"
    by_name: Mapping[str, InUse]


@frozen
class Access(Component):
    """What anybody may do, and what particular parties may do besides. A claim has one too."""

    key = "access"
    public: Permission
    grants: Mapping[str, Permission] = Factory(dict)


@frozen
class Arrival(Component):
    """The world's serial when a built thing came to its X and Z, which says whether it or a claim was first."""

    key = "arrival"
    serial: int


@frozen
class Heft(Component):
    """What many or wide parts count towards their owner's quota, kept here so that counting reads no design."""

    key = "heft"
    bytes: int


@frozen
class IncludedBy(Component):
    """The piece of its composite whose design names this one, where that is not the root."""

    key = "included_by"
    piece: EntityId


@frozen
class Carrying(Component):
    """Who rides along on the journey under way, and where each stands in the carrier's frame."""

    key = "carrying"
    riders: Mapping[str, WorldPosition]


@frozen
class Carried(Component):
    """Its journey is another thing's."""

    key = "carried"
    by: EntityId


@frozen
class Mind(Component):
    """Marks an agent's home. Its scripts act as the agent."""

    key = "mind"
    is_outside: bool = False
    """The thinking is done by something that the server supplies, and not by a script."""


@frozen
class Embodies(Component):
    """Marks an agent's body. What happens to it is told to the agent's home."""

    key = "embodies"
    home: EntityId


@frozen
class Lent(Component):
    """The stand of one of the village's rides."""

    key = "lent"
    position: WorldPosition
    rotation: WorldRotation


@frozen
class Loan:
    entry: int
    """Its place among the design's `lying`."""
    holder: EntityId
    """What last had it."""


@frozen
class Loans(Component):
    """Where a building's recallable items are."""

    key = "loans"
    by_item: Mapping[str, Loan]


@frozen
class Parcel(Component):
    """It holds what lay in a building that has gone."""

    key = "parcel"
    building: EntityId


@frozen
class Admittance:
    """A script's answer for one room."""

    admits: bool
    until_ticks: int
    words: str | None = None


@frozen
class Within(Component):
    """The rooms that it has entered and has not left, each as its building's id, a space and its name."""

    key = "within"
    rooms: tuple[str, ...] = ()
    passed: tuple[str, ...] = ()
    """Those with conditions that it has entered since it was last outside their building."""
    answers: Mapping[str, Admittance] = Factory(dict)
    relocated_ticks: tuple[int, ...] = ()
    """When scripts have lately moved it."""
    unadmitted: tuple[str, ...] = ()
    """Those of `rooms` that it is in without having met their condition, as when one was built round it."""


@frozen
class Parked(Component):
    """Out of the world for now: neither seen nor in the way."""

    key = "parked"


WIRE_COMPONENTS: tuple[type[Component], ...] = (
    wire.Transform,
    wire.Visual,
    wire.Movement,
    wire.Journey,
    wire.Physics,
    wire.Sensor,
    wire.Computer,
    wire.Script,
    wire.Inventory,
    wire.Energy,
    wire.Interactable,
    wire.Readouts,
    wire.Group,
    wire.Growth,
    Rideable,
    Seats,
    Riding,
    Drive,
    Route,
    Roam,
    Lap,
    Motions,
    Proximity,
    Breakable,
    Knockable,
    Damage,
    Lying,
    FeatureOverrides,
)
PRIVATE_COMPONENTS: tuple[type[Component], ...] = (
    Goal,
    Seeking,
    Thwarted,
    Onward,
    Visiting,
    Course,
    Leap,
    Thrower,
    LegEnd,
    Braking,
    Hopping,
    Straining,
    Rejoining,
    Startled,
    Newcomer,
    InUse,
    FeaturesInUse,
    Access,
    Arrival,
    Parked,
    IncludedBy,
    Carrying,
    Carried,
    Mind,
    Embodies,
    Lent,
    Within,
    Loans,
    Parcel,
    Heft,
)
"""Stored with an entity, and never sent."""

COMPONENT_KINDS = {kind.key: kind for kind in WIRE_COMPONENTS + PRIVATE_COMPONENTS}
_PRIVATE_KEYS = frozenset(kind.key for kind in PRIVATE_COMPONENTS)

# Every motion writes these anew.
spell_directly(
    Transform,
    WorldPosition,
    WorldRotation,
    Journey,
    wire.Waypoint,
    Goal,
    Physics,
    Course,
    Arrival,
    Drive,
    LegEnd,
)


class Entity(Composed):
    __slots__ = ()

    is_flying = HasAny(Course)
    """In an arc or a roll."""
    is_travelling = HasAny(Journey, Course, Drive, Lap)

    @property
    def blueprint(self) -> BlueprintId:
        return self[Visual].blueprint

    @property
    def streamed_with(self) -> ChunkId | None:
        """The chunk whose watchers see it."""
        return None if self.has(Parked) else self.chunk

    @property_if(Rideable, otherwise=False)
    def is_vehicle(self) -> bool:
        return self[Rideable].profile is not None

    @property_if(wire.Computer, otherwise=False)
    def has_processes(self) -> bool:
        """Any that has not been stopped."""
        return any(each.state != State.STOPPED for each in self[wire.Computer].processes)

    @property_if(wire.Sensor, otherwise=0.0)
    def sensed_range_m(self) -> float:
        """How far a script on it could notice things coming and going."""
        return self[wire.Sensor].range_meters if self.has_processes else 0.0

    def transform_at(self, ticks: int) -> Transform:
        if journey := self.get(Journey):
            return transform_on(journey, ticks, self[Transform].rotation)
        if drive := self.get(Drive):
            return _legs.transform_on(drive, self.get(Riding), ticks)
        if lap := self.get(Lap):
            lapping, riding = lap_transform(lap, ticks, self[Transform].rotation), self.get(Riding)
            return rider_transform(lapping, riding) if riding else lapping
        return transform_at(self[Transform], None, self.get(Physics), ticks)

    @property
    def json(self) -> orjson.Fragment:
        """Its `EntitySnapshot`, encoded once however many are told of it."""
        return self.snapshot_json(_PRIVATE_KEYS)


def root_of(entity: Entity) -> EntityId:
    """Its composite's root, or itself."""
    return entity[wire.Group].root if entity.has(wire.Group) else entity.id
