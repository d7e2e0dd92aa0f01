"""A stored design in the friendly vocabulary, for an author who wants to start from it."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

from attrs import asdict, evolve, fields_dict

from protocol import components, rides, routes
from protocol.actions import SaveBlueprint
from protocol.blueprints import AssetPart, BlueprintDefinition, PartColour
from protocol.breaking import Breakable, Knockable
from protocol.features import Features
from protocol.geometry import AXES, rotate
from protocol.lying import Lying
from protocol.motions import Cycle, Motions, Proximity
from protocol.rooms import Rooms
from protocol.values import AssetMaterial, MaterialId, PrimitiveShape, WorldPosition, WorldRotation
from world.designs import breaking_words, feature_words
from world.designs import vocabulary as friendly
from world.designs.change_words import Axis, changes_from_wire
from world.designs.components import authored_components
from world.designs.item_words import lying_from_wire, stock_from_wire
from world.designs.motions import CycleKind
from world.designs.rides import Profile
from world.designs.room_words import rooms_from_wire
from world.designs.routes import Roam, Route
from world.designs.words import to_words

_DIGITS = 9
_STRAIGHT_UP = 1e-7


def describe_design(design: BlueprintDefinition | SaveBlueprint) -> dict[str, Any]:
    """Reading it back gives the same design, with colours to the nearest 255th. Repeats stay as their copies."""
    namesakes = Counter(drawing.name for drawing in design.visual.materials)
    names = {each.id: each.name if namesakes[each.name] == 1 else each.id for each in design.visual.materials}
    capability = friendly.Capability()
    for component in authored_components(design.components).values():
        capability = evolve(capability, **_abilities(component))
    described: dict[str, Any] = to_words(
        friendly.FriendlyDesign(
            name=design.name,
            type=design.entity_type,
            parts=tuple(_part(part, names) for part in design.visual.parts),
            materials=tuple(
                friendly.Material(name=names[each.id], svg=each.svg) for each in design.visual.materials
            ),
            includes=tuple(
                friendly.Include(
                    design=each.blueprint, tag=each.tag, **axes_of(each.offset), **degrees_of(each.rotation)
                )
                for each in design.includes
            ),
            scripts=tuple(
                friendly.ScriptFile(path=path, source=source) for path, source in design.scripts.items()
            ),
            capability=capability,
        )
    )
    return described


def degrees_of(rotation: WorldRotation) -> dict[str, Any]:
    """The yaw, pitch and roll that `from_degrees` turns into this rotation."""
    right, up, ahead = (rotate(rotation, axis) for axis in AXES.values())
    level = math.hypot(ahead.x, ahead.z)
    yaw, roll = math.atan2(ahead.x, ahead.z), math.atan2(right.y, up.y)
    if level < _STRAIGHT_UP:
        yaw, roll = math.atan2(-right.z, right.x), 0.0
    radians = {"yaw": yaw, "pitch": math.atan2(-ahead.y, level), "roll": roll}
    return {name: round(math.degrees(angle), 6) + 0.0 for name, angle in radians.items()}


def hex_of(colour: PartColour) -> str:
    channels = bytes(
        round(channel * 255) for channel in (colour.red, colour.green, colour.blue, colour.alpha)
    )
    return "#" + channels.removesuffix(b"\xff").hex()


def axes_of(at: WorldPosition, digits: int = _DIGITS) -> dict[str, Any]:
    return {axis: round(metres, digits) + 0.0 for axis, metres in asdict(at).items()}


def _part(part: AssetPart, names: Mapping[MaterialId, str]) -> friendly.Part:
    return friendly.Part(
        id=part.id,
        shape=PrimitiveShape(part.primitive),
        parent=part.parent or None,
        **axes_of(part.position),
        width=part.scale.x,
        height=part.scale.y,
        depth=part.scale.z or 1.0,
        **degrees_of(part.rotation),
        material=AssetMaterial(part.material),
        colour=hex_of(part.colour) if part.colour else None,
        surface=part.surface and names[part.surface],
        tiling=part.surface_tiling,
        tag=part.semantic_tag or None,
        solid=part.solid,
        draped=part.draped,
        path=tuple(friendly.Corner(x=point.x, z=point.z) for point in part.path) if part.path else None,
    )


def _abilities(component: components.Component) -> dict[str, Any]:
    match component:
        case components.Movement(walk_speed, swim_speed):
            return {"walk_speed": walk_speed, "swim_speed": swim_speed}
        case components.Physics(gravity, bounce, friction, rolls, floats, swims):
            figures = {
                "gravity": gravity,
                "bounce": bounce or None,
                "friction": friction or None,
                "rolls": rolls,
            }
            return {"falls": True, "floats": floats, "swims": swims, **figures}
        case components.Sensor(range_m, results):
            return {"sensor_range": range_m, "sensor_results": results}
        case components.Inventory(slots, items, named):
            further = (
                friendly.Compartment(name=name, slots=it.slots, stock=stock_from_wire(it.items))
                for name, it in named.items()
            )
            return {"inventory_slots": slots, "stock": stock_from_wire(items), "compartments": tuple(further)}
        case components.Energy(capacity_wh, draw_w):
            return {"battery_wh": capacity_wh, "power_draw_w": draw_w or None}
        case components.Computer(storage_bytes):
            return {"computer": True, "storage_bytes": storage_bytes}
        case components.Script(path, auto_start):
            return {"run_script": path, "auto_start": auto_start}
        case components.Interactable(verb, range_m, when_used, back_after_s):
            return {
                "use_verb": verb,
                "use_range": range_m,
                "when_used": changes_from_wire(when_used),
                "and_back_after": back_after_s,
            }
        case components.Readouts(by_key):
            return {"shows": tuple(_reading(key, readout) for key, readout in by_key.items())}
        case rides.Rideable(profile, seat):
            return {"rideable": friendly.Ride(profile=Profile(profile) if profile else None, **axes_of(seat))}
        case routes.Route():
            return {"route": Route.of(component)}
        case routes.Roam():
            return {"roam": Roam.of(component)}
        case rides.Seats(places):
            seats = (friendly.Seat(name=it.name, yaw=it.yaw_degrees, **axes_of(it.position)) for it in places)
            return {"seats": tuple(seats)}
        case Breakable():
            return {"breakable": breaking_words.Breakable.of(component)}
        case Knockable():
            return {"knockable": breaking_words.Knockable.of(component)}
        case Lying():
            return {"lying": lying_from_wire(component)}
        case Rooms():
            return rooms_from_wire(component)
        case Features(features, hotspots):
            return {
                "features": tuple(map(feature_words.Feature.of, features)),
                "hotspots": tuple(map(feature_words.Hotspot.of, hotspots)),
            }
        case Motions(cycles):
            return {"motions": tuple(map(_motion, cycles))}
        case Proximity(changes, range_m, close_after_s):
            opening = friendly.Opening(
                changes=changes_from_wire(changes), range=range_m, close_after=close_after_s
            )
            return {"opens_when_near": opening}
    raise TypeError(f"the vocabulary has no words for {component.key}")


def _motion(cycle: Cycle) -> friendly.Motion:
    return friendly.Motion(
        part=cycle.part,
        kind=CycleKind(cycle.kind),
        axis=Axis(cycle.axis),
        degrees=cycle.degrees,
        hertz=cycle.hertz,
        phase=cycle.phase_degrees,
        while_moving=cycle.while_moving,
    )


def _reading(key: str, readout: components.Readout) -> friendly.Reading:
    shared = asdict(readout, filter=lambda field, _: field.name in fields_dict(friendly.Reading))
    return evolve(friendly.Reading(key=key, **shared), kind=friendly.ReadingKind(readout.kind))
