"""Shorthand for writing designs in Python."""

import math
from collections.abc import Iterable, Sequence
from importlib.resources import files

from attrs import evolve, frozen

from protocol.actions import SaveBlueprint
from protocol.blueprints import (
    AssetPart,
    PartColour,
    PartRepeat,
    PathPoint,
    ProceduralAssetDefinition,
    SvgMaterial,
)
from protocol.codec import encode
from protocol.components import Component, Computer, ReadoutChange, Readouts, Script
from protocol.geometry import from_degrees
from protocol.rooms import RoomCorner
from protocol.values import AssetMaterial, JsonText, PrimitiveShape, WorldPosition, WorldRotation
from world.designs.ribbons import Point

Triple = tuple[float, float, float]

CUBE = PrimitiveShape.CUBE
BEVELED = PrimitiveShape.BEVELED_CUBE
SPHERE = PrimitiveShape.SPHERE
CYLINDER = PrimitiveShape.CYLINDER
CONE = PrimitiveShape.CONE
WEDGE = PrimitiveShape.WEDGE
RIBBON = PrimitiveShape.RIBBON
PRISM = PrimitiveShape.PRISM

# Sines differ in their last bit between machines, and a design that differed would count as a new version.
_DIGITS = 9


@frozen
class Paint:
    """`colour` is `#rrggbb` or `#rrggbbaa`, and a `drawing` is multiplied over it."""

    material: AssetMaterial
    colour: str
    drawing: SvgMaterial | None = None
    tiling: float = 1.0


@frozen
class Piece:
    """A part, with the drawing that its design must carry for it."""

    part: AssetPart
    drawing: SvgMaterial | None


def piece(
    name: str,
    shape: PrimitiveShape,
    at: Triple,
    size: Triple,
    paint: Paint,
    *,
    parent: str = "",
    yaw: float = 0.0,
    pitch: float = 0.0,
    roll: float = 0.0,
    solid: bool = False,
    tag: str | None = None,
    path: Sequence[Point] = (),
    draped: bool = False,
    repeat: tuple[int, Triple] | None = None,
) -> Piece:
    turn = from_degrees(yaw, pitch, roll)
    part = AssetPart(
        id=name,
        primitive=shape,
        parent=parent,
        position=WorldPosition(*_rounded(at)),
        rotation=WorldRotation(*_rounded((turn.x, turn.y, turn.z, turn.w))),
        scale=WorldPosition(*_rounded(size)),
        material=paint.material,
        colour=PartColour(*(round(channel / 255, 3) for channel in bytes.fromhex(paint.colour[1:]))),
        surface=paint.drawing.id if paint.drawing else None,
        surface_tiling=paint.tiling,
        semantic_tag=tag,
        solid=solid,
        path=tuple(PathPoint(*_rounded(point)) for point in path) or None,
        draped=draped,
        repeat=PartRepeat(repeat[0], WorldPosition(*_rounded(repeat[1]))) if repeat else None,
    )
    return Piece(part, paint.drawing)


def on_bearing(bearing_deg: float, distance_m: float) -> Point:
    return distance_m * math.sin(math.radians(bearing_deg)), distance_m * math.cos(math.radians(bearing_deg))


def spot(x: float, y: float, z: float) -> WorldPosition:
    return WorldPosition(*_rounded((x, y, z)))


def oblong(to_side_m: float, to_end_m: float) -> tuple[RoomCorner, ...]:
    """A room's outline, centred on the origin."""
    x, z = _rounded((to_side_m, to_end_m))
    return RoomCorner(-x, -z), RoomCorner(x, -z), RoomCorner(x, z), RoomCorner(-x, z)


def hung_from_parents(pieces: Iterable[Piece]) -> list[Piece]:
    """Turns positions in the design's frame into offsets from parents, none of which may be turned."""
    pivots = {"": WorldPosition(0.0, 0.0, 0.0)}
    hung = []
    for each in pieces:
        pivots[each.part.id] = own = each.part.position
        parent = pivots[each.part.parent]
        offset = WorldPosition(*_rounded((own.x - parent.x, own.y - parent.y, own.z - parent.z)))
        hung.append(evolve(each, part=evolve(each.part, position=offset)))
    return hung


def design(name: str, entity_type: str, pieces: Sequence[Piece], *components: Component) -> SaveBlueprint:
    drawings = tuple(dict.fromkeys(each.drawing for each in pieces if each.drawing))
    visual = ProceduralAssetDefinition(name, tuple(each.part for each in pieces), drawings)
    texts = {component.key: JsonText(encode(component).decode()) for component in components}
    return SaveBlueprint(name, entity_type, visual, texts)


def machine(
    name: str, entity_type: str, pieces: Sequence[Piece], script_path: str, *components: Component
) -> SaveBlueprint:
    """A design that starts by itself. Its script is the file of the same name in `lua/scripts`."""
    source = (files("lua.scripts") / script_path.rpartition("/")[2]).read_text(encoding="utf-8")
    drafted = design(name, entity_type, pieces, Computer(), Script(script_path, auto_start=True), *components)
    return evolve(drafted, scripts={script_path: source})


def showing(drafted: SaveBlueprint, **readings: ReadoutChange) -> SaveBlueprint:
    text = JsonText(encode(readings).decode())
    return evolve(drafted, components={**drafted.components, Readouts.key: text})


def _rounded(values: Iterable[float]) -> list[float]:
    # Adding zero turns −0.0, and whole numbers, into plain floats.
    return [round(value, _DIGITS) + 0.0 for value in values]
