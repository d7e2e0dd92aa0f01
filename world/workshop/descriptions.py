"""A stored design described for a reader who reasons about it: every part as authored and as placed."""

from collections.abc import Mapping
from typing import Any

from attrs import asdict

from protocol.blueprints import BlueprintDefinition, SvgMaterial
from protocol.values import WorldPosition
from world.designs.palette import colour_standing_for
from world.designs.placement import PlacedPart, place
from world.designs.to_friendly import axes_of, degrees_of, describe_design, hex_of
from world.workshop.abilities import abilities_of
from world.workshop.dossiers import Dossier
from world.workshop.models import Model
from world.workshop.reports import review_report

_DIGITS = 6


def describe(model: Model, dossier: Dossier) -> dict[str, Any]:
    """As plain JSON. It has no SVG, not even in `design`, whose materials keep only their names."""
    it = dossier.definition
    friendly, placement = describe_design(it), place(it.visual.parts)
    placed = {each.part.id: each for each in placement.parts}
    names = [each["name"] for each in friendly.get("materials", ())]
    return {
        "id": it.id,
        "name": it.name,
        "type": it.entity_type,
        "version": it.version,
        "creator": it.creator,
        "author": dossier.author,
        "createdAt": it.created_at.isoformat(timespec="seconds").replace("+00:00", "Z"),
        "supersedes": it.supersedes,
        "versions": [asdict(each) for each in dossier.versions],
        "unbuildable": dossier.unbuildable,
        "bounds": {"min": _point(placement.low), "max": _point(placement.high)},
        "abilities": abilities_of(it.components),
        "parts": [_part(words, placed[words["id"]]) for words in friendly["parts"]],
        "includes": [
            {**asdict(built), "named": each.blueprint, "tag": each.tag}
            | _point(each.offset)
            | degrees_of(each.rotation)
            for each, built in zip(it.includes, dossier.included, strict=True)
        ],
        "materials": [_material(it, *each) for each in zip(names, it.visual.materials, strict=True)],
        **review_report(model),
        "design": friendly | ({"materials": [{"name": name} for name in names]} if names else {}),
    }


def _part(words: Mapping[str, Any], placed: PlacedPart) -> dict[str, Any]:
    part = placed.part
    return {
        "id": part.id,
        "shape": words["shape"],
        "parent": part.parent or None,
        "tag": part.semantic_tag or None,
        "solid": part.solid,
        "draped": part.draped,
        "material": words.get("material", "white"),
        "colour": words.get("colour"),
        "surface": words.get("surface"),
        "tiling": part.surface_tiling if part.surface else None,
        "authored": {
            **_point(part.position),
            "width": part.scale.x,
            "height": part.scale.y,
            "depth": part.scale.z,
            **degrees_of(part.rotation),
            "path": [asdict(point) for point in part.path] if part.path else None,
        },
        "placed": {
            "pivot": _point(placed.pivot),
            "centre": _centre(placed),
            "min": _point(placed.low),
            "max": _point(placed.high),
            **degrees_of(placed.rotation),
        },
    }


def _centre(placed: PlacedPart) -> dict[str, float]:
    """Of its box. That is its pivot, except for a shape that follows a path."""
    low, high = placed.low, placed.high
    return _point(WorldPosition((low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2))


def _material(design: BlueprintDefinition, name: str, drawing: SvgMaterial) -> dict[str, Any]:
    return {
        "name": name,
        "id": drawing.id,
        "colour": hex_of(colour_standing_for(drawing.svg)),
        "bytes": drawing.byte_size,
        "wornBy": [part.id for part in design.visual.parts if part.surface == drawing.id],
    }


def _point(at: WorldPosition) -> dict[str, float]:
    return axes_of(at, _DIGITS)
