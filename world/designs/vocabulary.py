"""The friendly vocabulary: every word in which a person, a script or a model can describe a design."""

import enum

from attrs import frozen

from protocol.limits import MAX_NAME_CHARS, MAX_PARTS, MAX_PATH_POINTS
from protocol.values import AssetMaterial, PrimitiveShape
from world.designs import limits
from world.designs.breaking_words import Breakable, Knockable
from world.designs.change_words import Axis, Change
from world.designs.feature_words import Feature, Hotspot
from world.designs.features import MAX_FEATURES, MAX_HOTSPOTS
from world.designs.item_words import Lying, Stock
from world.designs.items import MAX_LYING_IN_A_DESIGN
from world.designs.limits import ANGLE_DEG, COORDINATE_M, FRACTION, MAX_IDENTIFIER_CHARS, SIZE_M, Bounds
from world.designs.motions import CLOSE_AFTER_S, HERTZ, MAX_CYCLES, NEAR_RANGE_M, SWING_DEG, CycleKind
from world.designs.rides import Profile
from world.designs.room_words import Exit, Room
from world.designs.rooms import MAX_EXITS, MAX_ROOMS
from world.designs.routes import Roam, Route
from world.designs.words import word

_INCLUDE_OFFSET_M = Bounds(-limits.MAX_INCLUDE_OFFSET_M, limits.MAX_INCLUDE_OFFSET_M)
_IDENTIFIER = "lower-case letters, digits and _"
_COLOUR = "#rgb, #rrggbb or #rrggbbaa"
_YAW = "Degrees about the up axis, as a compass bearing: 90 turns +z to +x."
_PITCH = "Degrees about x. Positive lowers the +z end."
_ROLL = "Degrees about z. Positive raises the +x side. Roll is applied first, then pitch, then yaw."


class ReadingKind(enum.StrEnum):
    TEXT = "text"
    BAR = "bar"


@frozen
class Corner:
    x: float = word("Metres east of the part's pivot.", 0.0, COORDINATE_M)
    z: float = word("Metres north of it.", 0.0, COORDINATE_M)


@frozen
class Step:
    x: float = word("Metres.", 0.0, COORDINATE_M)
    y: float = word("Metres.", 0.0, COORDINATE_M)
    z: float = word("Metres.", 0.0, COORDINATE_M)


@frozen
class Repeat:
    count: int = word("Copies in all. They are named id_1, id_2 and so on.", bounds=limits.REPEAT_COUNT)
    step: Step = word(f"From each copy to the next, in the parent's frame. At least {limits.MIN_STEP_M} m.")


@frozen
class Part:
    id: str = word(f"Unique, in {_IDENTIFIER}.", most=MAX_IDENTIFIER_CHARS)
    shape: PrimitiveShape = word("A wedge rises toward its +z. A ribbon and a prism take a path.")
    parent: str | None = word(
        f"The part that it hangs from, and turns with. Chains are at most {limits.MAX_CHAIN_DEPTH} deep.",
        None,
    )
    x: float = word("Metres east, from the parent's pivot to this part's centre.", 0.0, COORDINATE_M)
    y: float = word("Metres up, to its centre, or to a prism's base.", 0.0, COORDINATE_M)
    z: float = word("Metres north.", 0.0, COORDINATE_M)
    width: float = word("Full size along x, in metres. For a prism, multiplies its path.", 1.0, SIZE_M)
    height: float = word("Full size along y.", 1.0, SIZE_M)
    depth: float = word("Full size along z. For a prism, multiplies its path.", 1.0, SIZE_M)
    yaw: float = word(_YAW, 0.0, ANGLE_DEG)
    pitch: float = word(_PITCH, 0.0, ANGLE_DEG)
    roll: float = word(_ROLL, 0.0, ANGLE_DEG)
    material: AssetMaterial = word("A stock look.", AssetMaterial.WHITE)
    colour: str | None = word(f"{_COLOUR}, in place of the material's. Alpha makes glass.", None)
    surface: str | None = word("The name of one of `materials`, multiplied over the colour.", None)
    tiling: float = word("Repeats of the surface to a metre.", 1.0, limits.TILING_PER_M)
    tag: str | None = word(
        "Its role, such as floor, wall, roof, step or a limb.", None, most=limits.MAX_TAG_CHARS
    )
    solid: bool = word("Bodies stand on it and stop against it, unless it is pitched or rolled.", False)
    draped: bool = word("Lays a ribbon on the ground.", False)
    path: tuple[Corner, ...] | None = word(
        f"A ribbon's centre line ({limits.RIBBON_POINTS} points) or a prism's outline ({limits.PRISM_POINTS}).",
        None,
        most=MAX_PATH_POINTS,
    )
    repeat: Repeat | None = word(
        "Makes a straight run of copies, such as treads, with all that hangs from it.", None
    )


@frozen
class Material:
    name: str = word("What a part's `surface` calls it.", most=MAX_NAME_CHARS)
    svg: str = word("One tile: shapes and gradients only.", most=limits.MAX_DRAWING_BYTES)


@frozen
class Include:
    design: str = word("A design's id or its name.")
    x: float = word("Metres east of this design's origin.", 0.0, _INCLUDE_OFFSET_M)
    y: float = word("Metres up.", 0.0, _INCLUDE_OFFSET_M)
    z: float = word("Metres north.", 0.0, _INCLUDE_OFFSET_M)
    yaw: float = word(_YAW, 0.0, ANGLE_DEG)
    pitch: float = word(_PITCH, 0.0, ANGLE_DEG)
    roll: float = word(_ROLL, 0.0, ANGLE_DEG)
    tag: str | None = word("Its role, for scripts.", None, most=limits.MAX_TAG_CHARS)


@frozen
class ScriptFile:
    path: str = word("Absolute, such as /main.lua.", most=limits.MAX_SCRIPT_PATH_CHARS)
    source: str = word("Lua. Anybody can read it.", most=limits.MAX_SCRIPT_BYTES)


@frozen
class Motion:
    part: str = word("The part's id. What hangs from it goes with it, and none of that may be solid.")
    kind: CycleKind = word("To and fro, or round and round.", CycleKind.SWING)
    axis: Axis = word("Its own, through its pivot.", Axis.Y)
    degrees: float = word("How far a swing goes to each side.", 30.0, SWING_DEG)
    hertz: float = word("Cycles a second. Negative runs backward.", 1.0, HERTZ)
    phase: float = word("Degrees through its cycle. 180 opposes another.", 0.0, ANGLE_DEG)
    while_moving: bool = word("Rests while the thing is still.", False)


@frozen
class Opening:
    changes: tuple[Change, ...] = word("What opening does.", most=limits.MAX_PART_CHANGES)
    range: float = word("Metres from the parts that it changes.", 3.0, NEAR_RANGE_M)
    close_after: float = word("Seconds after the last has gone.", 1.0, CLOSE_AFTER_S)


@frozen
class Compartment:
    name: str = word(f"In {_IDENTIFIER}.", most=MAX_IDENTIFIER_CHARS)
    slots: int = word("Stacks that it holds.", 8, limits.INVENTORY_SLOTS)
    stock: tuple[Stock, ...] = word("What it arrives holding.", (), most=int(limits.INVENTORY_SLOTS.most))


@frozen
class Reading:
    key: str = word(f"In {_IDENTIFIER}.", most=MAX_IDENTIFIER_CHARS)
    kind: ReadingKind = word("How it is drawn.", ReadingKind.TEXT)
    source: str = word("given, for `value` or `text`; or energy, for its battery.", "given")
    label: str | None = word("Its caption.", None, most=MAX_NAME_CHARS)
    text: str | None = word("Shown in place of a number.", None, most=limits.MAX_READOUT_TEXT_CHARS)
    colour: str | None = word(f"{_COLOUR}.", None)
    value: float | None = word("The number.", None, limits.READOUT_VALUE)
    maximum: float | None = word("The value that fills a bar.", None, limits.READOUT_MAXIMUM)
    limit: float | None = word(
        "Where the number stops, once a script sets it going.", None, limits.READOUT_VALUE
    )
    order: int = word("Readings are listed by this.", 0, limits.READOUT_ORDER)


@frozen
class Ride:
    profile: Profile | None = word("How it is driven, toward +z. With none, its rider is a passenger.", None)
    x: float = word("Metres, to what its rider sits or stands on.", 0.0, COORDINATE_M)
    y: float = word("Metres.", 0.0, COORDINATE_M)
    z: float = word("Metres.", 0.0, COORDINATE_M)


@frozen
class Seat:
    name: str = word(f"In {_IDENTIFIER}.", most=MAX_IDENTIFIER_CHARS)
    x: float = word("Metres, to what is sat on.", 0.0, COORDINATE_M)
    y: float = word("Metres.", 0.0, COORDINATE_M)
    z: float = word("Metres.", 0.0, COORDINATE_M)
    yaw: float = word("The way its sitter faces: 0 is +z, and 90 is +x.", 0.0, ANGLE_DEG)


@frozen
class Capability:
    walk_speed: float | None = word("Lets it travel, in metres a second.", None, limits.SPEED_M_PER_S)
    swim_speed: float | None = word("Needs swims and walkSpeed.", None, limits.SPEED_M_PER_S)
    falls: bool = word("Gives it weight: it falls, and can be thrown.", False)
    gravity: float | None = word("Metres a second squared. Needs falls.", None, limits.GRAVITY_M_PER_S2)
    bounce: float | None = word("The share of its speed that a bounce keeps. Needs falls.", None, FRACTION)
    friction: float | None = word("Grip at a contact. Needs falls.", None, FRACTION)
    rolls: float | None = word(
        "Makes it roll, against this drag. A ball is 0.05. Needs falls.", None, FRACTION
    )
    floats: bool = word("Rests on water. Needs falls.", False)
    swims: bool = word("Travels through water. Needs falls.", False)
    sensor_range: float | None = word(
        "Metres within which its scripts notice things.", None, limits.SENSOR_RANGE_M
    )
    sensor_results: int | None = word("The most that one scan finds.", None, limits.SENSOR_RESULTS)
    inventory_slots: int | None = word("Lets it hold this many stacks.", None, limits.INVENTORY_SLOTS)
    stock: tuple[Stock, ...] = word("What it arrives holding.", (), most=int(limits.INVENTORY_SLOTS.most))
    compartments: tuple[Compartment, ...] = word(
        "Further inventories.", (), most=limits.MAX_NAMED_INVENTORIES
    )
    battery_wh: float | None = word("Gives it a battery.", None, limits.CAPACITY_WH)
    power_draw_w: float | None = word(
        f"0, or at least {limits.DRAW_W.least}. Needs batteryWh.", None, Bounds(0, limits.DRAW_W.most)
    )
    computer: bool = word("Lets it keep files and run Lua. Any script implies it.", False)
    storage_bytes: int | None = word("Room for its files.", None, limits.STORAGE_BYTES)
    run_script: str | None = word("The path of the script that is its program.", None)
    auto_start: bool = word("Whether runScript runs as soon as it is built.", True)
    use_verb: str | None = word("The caption of its button, such as Open.", None, most=MAX_NAME_CHARS)
    use_range: float | None = word("How near a stranger must be, in metres.", None, limits.USE_RANGE_M)
    when_used: tuple[Change, ...] = word(
        "What using it does. Needs useVerb.", (), most=limits.MAX_PART_CHANGES
    )
    and_back_after: float | None = word("Seconds until whenUsed is undone.", None, limits.BACK_AFTER_S)
    shows: tuple[Reading, ...] = word("Readings hung above it.", (), most=limits.MAX_READOUTS)
    rideable: Ride | None = word("Lets it be boarded. A profile replaces walkSpeed and falls.", None)
    seats: tuple[Seat, ...] = word("Places to sit, one sitter each.", (), most=int(limits.SEAT_COUNT.most))
    motions: tuple[Motion, ...] = word("Parts that swing or spin for ever.", (), most=MAX_CYCLES)
    opens_when_near: Opening | None = word("Opens for whoever comes near and may use it.", None)
    breakable: Breakable | None = word("A hard hit breaks it, if its owner allows.", None)
    knockable: Knockable | None = word("A hit or a walker pushes it over, if its owner allows.", None)
    route: Route | None = word("Goes round these points, from where it is built, for ever.", None)
    roam: Roam | None = word("Wanders near where it is built, and flees walkers.", None)
    rooms: tuple[Room, ...] = word("Named places in it. They may not overlap.", (), most=MAX_ROOMS)
    exits: tuple[Exit, ...] = word("The doorways and stairs of its rooms.", (), most=MAX_EXITS)
    lying: tuple[Lying, ...] = word("Items that start in its rooms.", (), most=MAX_LYING_IN_A_DESIGN)
    features: tuple[Feature, ...] = word("Named parts, to look at or use.", (), most=MAX_FEATURES)
    hotspots: tuple[Hotspot, ...] = word("Parts that stand for something else.", (), most=MAX_HOTSPOTS)


@frozen
class FriendlyDesign:
    name: str = word("What people call it.", most=MAX_NAME_CHARS)
    type: str = word(f"Its kind, such as house, in {_IDENTIFIER}.", "thing", most=MAX_IDENTIFIER_CHARS)
    revises: str | None = word("The id or the name of a design of yours that this replaces.", None)
    parts: tuple[Part, ...] = word(
        f"At most {MAX_PARTS}, counting repeats. The origin is on the ground; all must lie within "
        f"{limits.MAX_SIDEWAYS_M} m of it sideways, {limits.MAX_UP_M:,} m up and {limits.MAX_DOWN_M} m down.",
        most=MAX_PARTS,
    )
    materials: tuple[Material, ...] = word("Patterns that parts can wear.", (), most=limits.MAX_DRAWINGS)
    includes: tuple[Include, ...] = word(
        f"Other designs, each built as a thing of its own; {limits.MAX_COMPOSITE_ENTITIES} things in all.",
        (),
        most=limits.MAX_INCLUDES,
    )
    scripts: tuple[ScriptFile, ...] = word("Files for its computer.", (), most=limits.MAX_SCRIPTS)
    capability: Capability = word("What it can do.", Capability())
