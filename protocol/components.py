"""The components of an entity, as its snapshot carries them."""

from collections.abc import Mapping
from typing import ClassVar

from attrs import Factory, frozen

from protocol.values import UNTURNED, BlueprintId, EntityId, ItemId, OwnerId, WorldPosition, WorldRotation
from protocol.wire import Derived, omitted_when_null


class Component:
    """Plain immutable data, filed in an entity under `key`."""

    __slots__ = ()
    key: ClassVar[str]


@frozen
class Transform(Component):
    """Where the entity's base was when it last changed."""

    key = "transform"
    position: WorldPosition
    rotation: WorldRotation = UNTURNED


@frozen
class PartMotion:
    """A turn in degrees or a slide in metres, from `from_` to `to` at `rate` a second."""

    axis: str
    from_: float
    to: float | None
    rate: float
    start_time_ticks: int


@frozen
class PartState:
    """How one part of one entity differs from its design. Null means as designed."""

    solid: bool | None = None
    visible: bool | None = None
    colour: str | None = None
    turn: PartMotion | None = None
    slide: PartMotion | None = None


@frozen
class Visual(Component):
    key = "visual"
    blueprint: BlueprintId
    scale: float = 1.0
    parts: Mapping[str, PartState] = Factory(dict)


@frozen
class Movement(Component):
    key = "movement"
    max_speed_meters_per_second: float = 1.4
    swim_speed_meters_per_second: float | None = None


@frozen
class Waypoint:
    x: float
    y: float
    z: float
    ticks: int


@frozen
class Journey(Component):
    """Present only while travelling: straight lines between waypoints, whose ticks strictly increase."""

    key = "journey"
    start_time_ticks: int
    end_time_ticks: int
    speed_meters_per_second: float
    swimming: bool
    waypoints: tuple[Waypoint, ...]


@frozen
class Physics(Component):
    """Weight. The fields from `origin` on describe an arc or a roll, and are null at rest."""

    key = "physics"
    gravity_meters_per_second_squared: float = 9.81
    restitution: float = 0.0
    friction: float = 0.0
    rolling_resistance: float | None = None
    floats: bool = False
    swims: bool = False
    origin: WorldPosition | None = None
    start_time_ticks: int | None = None
    velocity: WorldPosition | None = None
    duration_seconds: float | None = None
    spin: WorldPosition | None = None
    acceleration: WorldPosition | None = None


@frozen
class Sensor(Component):
    key = "sensor"
    range_meters: float = 32.0
    max_results: int = 16


@frozen
class Process:
    pid: int
    script_path: str
    state: str
    last_error: str | None = None


@frozen
class Computer(Component):
    key = "computer"
    storage_bytes: int = 65_536
    processes: tuple[Process, ...] = ()


@frozen
class Script(Component):
    key = "script"
    path: str
    auto_start: bool = False


@frozen
class Item:
    """A stack of goods. `id` and `issuer` are null in a design, and given when it is built."""

    name: str
    quantity: int
    id: ItemId | None = None
    issuer: OwnerId | None = None
    stack_limit: int = 1_000
    """The most that one stack of this kind holds. 1 is a kind that does not stack."""


@frozen
class Compartment:
    """One of a thing's further inventories."""

    slots: int = 8
    items: tuple[Item, ...] = ()


@frozen
class Inventory(Component):
    key = "inventory"
    slots: int = 8
    items: tuple[Item, ...] = ()
    named: Mapping[str, Compartment] = Factory(dict)


@frozen
class Growth(Component):
    """Present while a tree grows back. It is not solid until it is mature."""

    key = "growth"
    start_time_ticks: int
    mature_time_ticks: int


@frozen
class Energy(Component):
    key = "energy"
    capacity_wh: float
    draw_w: float = 0.0
    charge_wh: float | None = None
    as_of_ticks: int | None = None


@frozen
class PartChange:
    """What using a thing does to one of its parts. Turns are in degrees and slides in metres."""

    part: str
    solid: bool | None = omitted_when_null()
    visible: bool | None = omitted_when_null()
    colour: str | None = omitted_when_null()
    axis: str = "y"
    turn: float | None = omitted_when_null()
    turn_to: float | None = omitted_when_null()
    turn_rate: float | None = omitted_when_null()
    slide: float | None = omitted_when_null()
    slide_to: float | None = omitted_when_null()
    slide_rate: float | None = omitted_when_null()


@frozen
class Interactable(Component):
    key = "interactable"
    verb: str = "Use"
    range_meters: float = 8.0
    when_used: tuple[PartChange, ...] = ()
    and_back_after_seconds: float | None = None


@frozen
class ReadoutChange(Derived):
    """A change to one reading shown above a thing. Null leaves a field as it is."""

    derived = ("says_nothing",)
    kind: str | None = None
    source: str | None = None
    label: str | None = None
    text: str | None = None
    colour: str | None = None
    value: float | None = None
    rate_per_second: float | None = None
    limit: float | None = None
    maximum: float | None = None
    order: int | None = None
    clear: bool = False

    @property
    def says_nothing(self) -> bool:
        return self == ReadoutChange()


@frozen
class Readout:
    """One reading as it stands."""

    kind: str = "text"
    source: str = "given"
    label: str | None = None
    text: str | None = None
    colour: str | None = None
    value: float | None = None
    rate_per_second: float | None = None
    limit: float | None = None
    maximum: float | None = None
    order: int = 0
    as_of_ticks: int | None = None


@frozen
class Readouts(Component):
    """On the wire this is `by_key` itself."""

    key = "readouts"
    by_key: Mapping[str, Readout]


@frozen
class Group(Component):
    """Marks each piece of a composite, the root included."""

    key = "group"
    root: EntityId
    tag: str | None = None
