"""The components of an entity, as its snapshot carries them."""

from collections.abc import Mapping
from typing import Any, ClassVar

from attrs import Factory, frozen

from protocol.values import (
    UNTURNED,
    BlueprintId,
    EntityId,
    ItemId,
    OwnerId,
    PrimitiveShape,
    WorldPosition,
    WorldRotation,
)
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
    """`"x"`, `"y"` or `"z"`."""
    from_: float
    to: float | None
    """Null for a turn that never ends."""
    rate: float
    start_time_ticks: int
    """When it was at `from_`."""


@frozen
class PartState:
    """How one part of one entity differs from its design. Null means as designed."""

    solid: bool | None = None
    visible: bool | None = None
    colour: str | None = None
    """`#rgb`, `#rrggbb` or `#rrggbbaa`."""
    turn: PartMotion | None = None
    slide: PartMotion | None = None


@frozen
class Visual(Component):
    """What to draw."""

    key = "visual"
    blueprint: BlueprintId
    """Fetch it with `blueprint_request`."""
    scale: float = 1.0
    """Multiplies the design along all three axes."""
    parts: Mapping[str, PartState] = Factory(dict)
    """The parts that differ from the design, by id."""


@frozen
class Movement(Component):
    """Lets a thing make journeys."""

    key = "movement"
    max_speed_meters_per_second: float = 1.4
    """Measured on the level."""
    swim_speed_meters_per_second: float | None = None
    """Needs `Swims` in `physics`. If null, a swimmer goes at a share of its walking speed."""


@frozen
class Waypoint:
    """A point of a journey, in metres."""

    x: float
    y: float
    z: float
    ticks: int
    """When the traveller is there."""


@frozen
class Journey(Component):
    """Present only while travelling: straight lines between waypoints, whose ticks strictly increase."""

    key = "journey"
    start_time_ticks: int
    end_time_ticks: int
    speed_meters_per_second: float
    """Measured on the level."""
    swimming: bool
    waypoints: tuple[Waypoint, ...]


@frozen
class Physics(Component):
    """Weight. The fields from `origin` on describe an arc or a roll, and are null at rest and in a design."""

    key = "physics"
    gravity_meters_per_second_squared: float = 9.81
    restitution: float = 0.0
    """The share of its speed into a surface that a bounce gives back."""
    friction: float = 0.0
    """The coefficient of friction at a contact, which turns sliding into spin."""
    rolling_resistance: float | None = None
    """How quickly a roll dies away. Null for a thing that does not roll."""
    floats: bool = False
    """Rests on water, and does not sink."""
    swims: bool = False
    """Can make journeys through water. It floats too."""
    origin: WorldPosition | None = None
    """Where it was at `start_time_ticks`."""
    start_time_ticks: int | None = None
    velocity: WorldPosition | None = None
    """Metres a second, at `start_time_ticks`."""
    duration_seconds: float | None = None
    """How long this arc or roll lasts."""
    spin: WorldPosition | None = None
    """Radians a second about each axis."""
    acceleration: WorldPosition | None = None
    """Metres a second squared. Only while it rolls."""


@frozen
class Sensor(Component):
    """Lets a machine's scripts notice what is near."""

    key = "sensor"
    range_meters: float = 32.0
    max_results: int = 16
    """The most things that one look reports."""


@frozen
class Process:
    """A script that has been started on a computer."""

    pid: int
    """What `stop_script` knows it by."""
    script_path: str
    state: str
    """`Running`; `Failed`, until it is retried; `Held`, while the server runs no scripts; or `Stopped`."""
    last_error: str | None = None
    """The latest failure, with its file and line. It stays after the process has recovered."""


@frozen
class Computer(Component):
    """Lets a thing keep files and run scripts."""

    key = "computer"
    storage_bytes: int = 65_536
    """Room for its files."""
    processes: tuple[Process, ...] = ()
    """Set by the server, never by a design."""


@frozen
class Script(Component):
    """The program that a thing's `computer` runs."""

    key = "script"
    path: str
    """One of the design's `Scripts`."""
    auto_start: bool = False
    """Runs it as soon as the thing is built."""


@frozen
class ItemLook:
    """How an item is drawn where it lies. Sizes are in metres."""

    shape: PrimitiveShape = PrimitiveShape.BEVELED_CUBE
    """Any that needs no path."""
    colour: str = "#c9a23f"
    """`#rgb`, `#rrggbb` or `#rrggbbaa`."""
    width: float = 0.15
    height: float = 0.15
    depth: float = 0.15


@frozen
class Item:
    """A stack of goods. `id` and `issuer` are null in a design, and given when it is built."""

    name: str
    quantity: int
    id: ItemId | None = None
    issuer: OwnerId | None = None
    """The builder of the design that it was stock in, or the world. Different issuers' stacks stay apart."""
    stack_limit: int = 1_000
    """The most that one stack of this kind holds. 1 is a kind that does not stack."""
    description: str | None = omitted_when_null()
    look: ItemLook | None = omitted_when_null()
    properties: Mapping[str, Any] | None = omitted_when_null()
    """Strings, numbers and booleans, by name. The server gives them no meaning."""
    home: EntityId | None = omitted_when_null()
    """The building that can recall it, from whoever has it. Set by the server."""


@frozen
class Compartment:
    """One of a thing's further inventories."""

    slots: int = 8
    """The most stacks that it holds."""
    items: tuple[Item, ...] = ()


@frozen
class Inventory(Component):
    """Lets a thing hold goods."""

    key = "inventory"
    slots: int = 8
    """The most stacks that the main inventory holds."""
    items: tuple[Item, ...] = ()
    named: Mapping[str, Compartment] = Factory(dict)
    """Further inventories, by name."""


@frozen
class Growth(Component):
    """Present while a tree grows back. It is not solid until it is mature."""

    key = "growth"
    start_time_ticks: int
    mature_time_ticks: int


@frozen
class Energy(Component):
    """A battery, whose charge is worked out from the clock."""

    key = "energy"
    capacity_wh: float
    """Watt-hours when full."""
    draw_w: float = 0.0
    """The steady drain, in watts."""
    charge_wh: float | None = None
    """Watt-hours left at `as_of_ticks`. The server sets both, and a design gives neither."""
    as_of_ticks: int | None = None


@frozen
class PartChange:
    """What using a thing does to one of its parts. Turns are in degrees and slides in metres."""

    part: str
    """The part's id."""
    solid: bool | None = omitted_when_null()
    visible: bool | None = omitted_when_null()
    colour: str | None = omitted_when_null()
    """`#rgb`, `#rrggbb` or `#rrggbbaa`."""
    axis: str = "y"
    """What it turns about or slides along: `"x"`, `"y"` or `"z"`."""
    turn: float | None = omitted_when_null()
    """An angle to take at once."""
    turn_to: float | None = omitted_when_null()
    """An angle to swing to."""
    turn_rate: float | None = omitted_when_null()
    """Degrees a second. Without `turn_to` the part spins, and the sign says which way."""
    slide: float | None = omitted_when_null()
    """An offset to take at once."""
    slide_to: float | None = omitted_when_null()
    """An offset to glide to."""
    slide_rate: float | None = omitted_when_null()
    """Metres a second. Needs `slide_to`."""


@frozen
class Interactable(Component):
    """What `use_entity` does to a thing."""

    key = "interactable"
    verb: str = "Use"
    """The caption of its button."""
    range_meters: float = 8.0
    """How near its user must be."""
    when_used: tuple[PartChange, ...] = ()
    """Changes to its own parts, which need no script."""
    and_back_after_seconds: float | None = None
    """Undoes `when_used` after this much simulated time."""


@frozen
class ReadoutChange(Derived):
    """A change to one reading shown above a thing. Null leaves a field as it is."""

    derived = ("says_nothing",)
    kind: str | None = None
    """`"text"` or `"bar"`."""
    source: str | None = None
    """`"given"` shows `value`. `"energy"` and `"growth"` follow those components."""
    label: str | None = None
    """Its caption. An empty string removes it."""
    text: str | None = None
    """Shown in place of the number. An empty string removes it."""
    colour: str | None = None
    """`#rgb`, `#rrggbb` or `#rrggbbaa`. An empty string removes it."""
    value: float | None = None
    rate_per_second: float | None = None
    """Added to `value` for each simulated second."""
    limit: float | None = None
    """The value at which `rate_per_second` stops acting."""
    maximum: float | None = None
    """The value that fills a bar."""
    order: int | None = None
    """Readings are listed by this, rising."""
    clear: bool = False
    """Forgets the old reading before applying the rest."""

    @property
    def says_nothing(self) -> bool:
        """True if every field is at its default."""
        return self == ReadoutChange()


@frozen
class Readout:
    """One reading as it stands."""

    kind: str = "text"
    """`"text"` or `"bar"`."""
    source: str = "given"
    """`"given"` shows `value`. `"energy"` and `"growth"` follow those components."""
    label: str | None = None
    """Its caption."""
    text: str | None = None
    """Shown in place of the number."""
    colour: str | None = None
    """`#rgb`, `#rrggbb` or `#rrggbbaa`."""
    value: float | None = None
    """The number at `as_of_ticks`."""
    rate_per_second: float | None = None
    """Added to `value` for each simulated second."""
    limit: float | None = None
    """The value at which `rate_per_second` stops acting."""
    maximum: float | None = None
    """The value that fills a bar."""
    order: int = 0
    """Readings are listed by this, rising."""
    as_of_ticks: int | None = None


@frozen
class Readouts(Component):
    """The readings shown above a thing. On the wire they stand directly under their keys."""

    key = "readouts"
    by_key: Mapping[str, Readout]


@frozen
class Group(Component):
    """Marks each piece of a composite, the root included."""

    key = "group"
    root: EntityId
    """The entity built from the outermost design."""
    tag: str | None = None
    """The `Tag` of the include that this piece came from."""
