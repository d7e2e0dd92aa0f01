"""Builds small designs for tests, and asks the validator about them."""

import json

from protocol.actions import SaveBlueprint
from protocol.blueprints import AssetPart, PartRepeat, PathPoint, ProceduralAssetDefinition
from protocol.geometry import from_degrees
from protocol.values import PrimitiveShape, WorldPosition
from world.designs.placement import place
from world.designs.validation import check_design


def part(
    name="a", shape="Cube", at=(0, 0, 0), size=(1, 1, 1), *, path=None, repeat=None, turn=None, **fields
):
    """`turn` is yaw, pitch and roll in degrees; `repeat` is a count and a step."""
    if turn:
        fields["rotation"] = from_degrees(*turn)
    return AssetPart(
        name,
        PrimitiveShape(shape) if shape in list(PrimitiveShape) else shape,
        position=WorldPosition(*at),
        scale=WorldPosition(*size),
        path=None if path is None else tuple(PathPoint(*point) for point in path),
        repeat=repeat and PartRepeat(repeat[0], WorldPosition(*repeat[1])),
        **fields,
    )


def draft(*parts, name="Thing", entity_type="thing", materials=(), components=None, **fields):
    texts = {
        key: value if isinstance(value, str) else json.dumps(value)
        for key, value in (components or {}).items()
    }
    visual = ProceduralAssetDefinition("Thing", parts or (part(),), tuple(materials))
    return SaveBlueprint(name, entity_type, visual, texts, **fields)


def accepted(*parts, **fields):
    """The stored form of a design that must pass."""
    checked = check_design(draft(*parts, **fields))
    assert checked.problems == ()
    return checked.draft


def problems(*parts, **fields):
    return check_design(draft(*parts, **fields)).problems


def refusal(*parts, **fields):
    """The problem of a design that must have exactly one."""
    found = problems(*parts, **fields)
    assert len(found) == 1, found
    return found[0]


def placed(*parts):
    return {each.part.id: each for each in place(accepted(*parts).visual.parts).parts}


def xyz(vector):
    return vector.x, vector.y, vector.z
