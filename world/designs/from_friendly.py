"""From the friendly vocabulary to a draft, which then passes the same check as one from the socket."""

import re
import uuid
from collections import Counter
from collections.abc import Iterator
from typing import Any

from attrs import asdict, frozen

from protocol import components, rides
from protocol.actions import SaveBlueprint
from protocol.blueprints import (
    AssetPart,
    BlueprintPart,
    PartColour,
    PartRepeat,
    PathPoint,
    ProceduralAssetDefinition,
    SvgMaterial,
)
from protocol.codec import encode
from protocol.features import Features
from protocol.geometry import from_degrees
from protocol.motions import Cycle, Motions, Proximity
from protocol.problems import choices, quoted
from protocol.values import BlueprintId, JsonText, MaterialId, WorldPosition
from world.designs.change_words import changes_to_wire
from world.designs.fields import about, check_hex_colour
from world.designs.item_words import Stock, lying_to_wire
from world.designs.room_words import rooms_to_wire
from world.designs.validation import check_design
from world.designs.vocabulary import Capability, FriendlyDesign, Part
from world.designs.words import read_words, to_words

_NEEDS = {
    **dict.fromkeys(("gravity", "bounce", "friction", "rolls", "floats", "swims"), ("falls",)),
    "swimSpeed": ("swims", "walkSpeed"),
    "sensorResults": ("sensorRange",),
    "powerDrawW": ("batteryWh",),
    "autoStart": ("runScript",),
    **dict.fromkeys(("whenUsed", "useRange"), ("useVerb",)),
    "andBackAfter": ("whenUsed",),
    "exits": ("rooms",),
}
# The validator speaks of the wire's fields. Any not listed differs only in its first letter.
_SPELLINGS = {
    "Visual.Name": "name",
    "EntityType": "type",
    "SemanticTag": "tag",
    "Scale.X": "width",
    "Scale.Y": "height",
    "Scale.Z": "depth",
    "AndBackAfterSeconds": "andBackAfter",
    "DrawW": "powerDrawW",
    "Items": "stock",
}
_QUOTED_OR_FIELD = re.compile(
    r"""(?<!\w)'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\b([A-Z][a-z]+(?:\.?[A-Z][a-z]*)*)\b"""
)
_NOT_FIELDS = ("Unicode", "Open", "KiB")


@frozen
class Submission:
    """A design as far as it can be judged without a catalogue. With no `problems`, `draft` is as it is stored.

    The draft's includes have stand-ins for identities. `included` is what the author called each.
    """

    problems: tuple[str, ...]
    draft: SaveBlueprint | None = None
    included: tuple[str, ...] = ()
    revises: str | None = None


def read_design(plain: object) -> Submission:
    """Finds all that it can wrong with parsed JSON, without raising."""
    problems: list[str] = []
    design = read_words(plain, FriendlyDesign, problems, "the design")
    if design is None:
        return Submission(tuple(problems))
    for what, names in (
        ("scripts have the path", [each.path for each in design.scripts]),
        ("of capability.shows have the key", [each.key for each in design.capability.shows]),
        ("of capability.compartments have the name", [each.name for each in design.capability.compartments]),
    ):
        problems += [f"{count} {what} {quoted(name)}" for name, count in Counter(names).items() if count > 1]
    checked = check_design(_draft(design, problems))
    included = tuple(include.design for include in design.includes)
    return Submission(
        (*problems, *dict.fromkeys(map(_respelled, checked.problems))),
        checked.draft,
        included,
        design.revises,
    )


def colour_from_hex(text: str) -> PartColour:
    digits = text[1:] if len(text) > 4 else "".join(digit * 2 for digit in text[1:])
    return PartColour(*(round(channel / 255, 3) for channel in bytes.fromhex(digits)))


def _respelled(problem: str) -> str:
    def respell(found: re.Match[str]) -> str:
        field = found[1]
        if field is None or field in _NOT_FIELDS:
            return found[0]
        return _SPELLINGS.get(field) or field[0].lower() + field[1:]

    return _QUOTED_OR_FIELD.sub(respell, problem)


def _draft(design: FriendlyDesign, problems: list[str]) -> SaveBlueprint:
    drawings = tuple(
        SvgMaterial(MaterialId(_stand_in(number)), each.name, each.svg)
        for number, each in enumerate(design.materials)
    )
    parts = tuple(_part(part, drawings, problems) for part in design.parts)
    includes = tuple(
        BlueprintPart(
            BlueprintId(_stand_in(number)),
            WorldPosition(each.x, each.y, each.z),
            from_degrees(each.yaw, each.pitch, each.roll),
            each.tag,
        )
        for number, each in enumerate(design.includes)
    )
    given = to_words(design.capability)
    for spelling in given:
        problems += [
            f"capability.{spelling} needs {other}" for other in _NEEDS.get(spelling, ()) if other not in given
        ]
    return SaveBlueprint(
        design.name,
        design.type,
        ProceduralAssetDefinition(design.name, parts, drawings),
        {
            key: JsonText(encode(each).decode())
            for key, each in _components(design.capability, bool(design.scripts))
        },
        {script.path: script.source for script in design.scripts},
        includes,
    )


def _stand_in(number: int) -> str:
    return str(uuid.UUID(int=number + 1))


def _part(part: Part, drawings: tuple[SvgMaterial, ...], problems: list[str]) -> AssetPart:
    colour_faults = about(f"parts[{quoted(part.id)}].colour", check_hex_colour(part.colour))
    problems += colour_faults
    named = [drawing.id for drawing in drawings if drawing.name == part.surface]
    if part.surface is not None and len(named) != 1:
        known = choices(part.surface, [each.name for each in drawings]) if drawings else "it has none"
        fault = (
            "two of the design's materials share" if named else f"the design's materials do not have; {known}"
        )
        problems.append(f"parts[{quoted(part.id)}].surface is {quoted(part.surface)}, a name that {fault}")
    return AssetPart(
        id=part.id,
        primitive=part.shape,
        parent=part.parent or "",
        position=WorldPosition(part.x, part.y, part.z),
        rotation=from_degrees(part.yaw, part.pitch, part.roll),
        scale=WorldPosition(part.width, part.height, part.depth),
        material=part.material,
        colour=colour_from_hex(part.colour) if part.colour and not colour_faults else None,
        surface=named[0] if named else None,
        surface_tiling=part.tiling,
        semantic_tag=part.tag,
        solid=part.solid,
        path=tuple(PathPoint(corner.x, corner.z) for corner in part.path) if part.path else None,
        draped=part.draped,
        repeat=PartRepeat(part.repeat.count, WorldPosition(**asdict(part.repeat.step)))
        if part.repeat
        else None,
    )


def _components(able: Capability, has_scripts: bool) -> Iterator[tuple[str, object]]:
    """A word whose need is not met has been complained of, and is left out."""
    if able.walk_speed is not None:
        swim_speed = able.swim_speed if able.swims and able.falls else None
        yield "movement", components.Movement(able.walk_speed, swim_speed)
    if able.falls:
        figures = _given(
            gravity_meters_per_second_squared=able.gravity, restitution=able.bounce, friction=able.friction
        )
        yield (
            "physics",
            components.Physics(
                rolling_resistance=able.rolls, floats=able.floats, swims=able.swims, **figures
            ),
        )
    if able.sensor_range is not None:
        yield "sensor", components.Sensor(able.sensor_range, **_given(max_results=able.sensor_results))
    if able.inventory_slots or able.stock or able.compartments:
        slots = able.inventory_slots or max(len(able.stock), components.Inventory().slots)
        named = {
            each.name: components.Compartment(each.slots, _items(each.stock)) for each in able.compartments
        }
        yield "inventory", components.Inventory(slots, _items(able.stock), named)
    if able.battery_wh is not None:
        yield "energy", components.Energy(able.battery_wh, able.power_draw_w or 0.0)
    if able.computer or able.storage_bytes or able.run_script or has_scripts:
        yield "computer", components.Computer(**_given(storage_bytes=able.storage_bytes))
    if able.run_script is not None:
        yield "script", components.Script(able.run_script, able.auto_start)
    if able.use_verb is not None:
        changes = changes_to_wire(able.when_used)
        options = _given(
            range_meters=able.use_range, and_back_after_seconds=able.and_back_after if changes else None
        )
        yield "interactable", components.Interactable(able.use_verb, when_used=changes, **options)
    if able.shows:
        fields = {each.key: asdict(each, filter=lambda field, _: field.name != "key") for each in able.shows}
        yield "readouts", {key: components.ReadoutChange(**each) for key, each in fields.items()}
    if ride := able.rideable:
        yield "rideable", rides.Rideable(ride.profile, WorldPosition(ride.x, ride.y, ride.z))
    if able.route:
        yield "route", able.route.on_the_wire()
    if able.roam:
        yield "roam", able.roam.on_the_wire()
    if able.seats:
        places = (rides.Seat(it.name, WorldPosition(it.x, it.y, it.z), it.yaw) for it in able.seats)
        yield "seats", rides.Seats(tuple(places))
    if able.breakable:
        yield "breakable", able.breakable.to_wire()
    if able.knockable:
        yield "knockable", able.knockable.to_wire()
    if able.lying:
        yield "lying", lying_to_wire(able.lying)
    if able.rooms:
        yield "rooms", rooms_to_wire(able.rooms, able.exits)
    if able.motions:
        cycles = (
            Cycle(it.part, it.kind, it.axis, it.degrees, it.hertz, it.phase, it.while_moving)
            for it in able.motions
        )
        yield "motions", Motions(tuple(cycles))
    if near := able.opens_when_near:
        yield "proximity", Proximity(changes_to_wire(near.changes), near.range, near.close_after)
    if able.features or able.hotspots:
        hotspots = tuple(it.to_wire() for it in able.hotspots)
        yield "features", Features(tuple(it.to_wire() for it in able.features), hotspots)


def _items(stock: tuple[Stock, ...]) -> tuple[components.Item, ...]:
    return tuple(each.to_item() for each in stock)


def _given(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
