"""The solids in a picture, worked out as a client would, for the slow references."""

import math
from functools import lru_cache

import numpy as np
import orjson

from protocol.geometry import add, compose, from_degrees, is_upright, rotate, scaled
from protocol.motion import posed_part
from protocol.values import ChunkId, WorldPosition
from tests.support import reference
from tests.support.scenes import Solid
from world._spatial import SolidKind
from world.designs.shipped import shipped_designs

KINDS = {kind.name.title(): kind for kind in SolidKind} | {
    "Cube": SolidKind.BOX,
    "BeveledCube": SolidKind.BOX,
}
# No tree or rock has solids further than this from its middle, and no part slides further than this.
SPREAD_M = 4


def stands(thing):
    return not (thing.entity.is_travelling or thing.get("parked"))


def solids_near(picture, x, z, own):
    """Names and solids, for all that may lie at any of these points."""
    x, z = x[:: 1 + len(x) // 200], z[:: 1 + len(x) // 200]
    slack = SPREAD_M + (math.hypot(x[1] - x[0], z[1] - z[0]) if len(x) > 1 else 0)
    things = [thing for thing in picture.things.values() if thing.id != own and solids_of(thing)]
    places = [(t.entity.position.x, t.entity.position.z, t.drawing.placement.reach_m) for t in things]
    for index in _within(places, x, z, slack):
        yield from ((things[index], solid) for solid in solids_of(things[index]))
    for prop in picture.props:
        yield from _colliders(prop)
    for chunk in sorted({ChunkId.containing(*point) for point in zip(x, z, strict=True)}):
        naturals = picture.land.naturals(chunk)
        for index in _within([(each.x, each.z, 0) for each in naturals], x, z, slack):
            if (chunk, index) not in picture.felled:
                natural = naturals[index]
                y = float(reference.ground(picture, natural.x, natural.z))
                yield from ((natural, solid) for solid in _natural_solids(natural, y))


@lru_cache(maxsize=64)
def _colliders(text):
    prop = orjson.loads(text)
    bottom, top = prop["Position"]["Y"], prop["Position"]["Y"] + prop["HeightM"]
    return [
        (prop["Id"], Solid(SolidKind.CYLINDER, each["X"], each["Z"], across, across, bottom, top, 0.0, ()))
        for each in prop["Colliders"]
        if (across := 2 * each["RadiusM"])
    ]


def _within(places, x, z, slack):
    if not places:
        return []
    east, north, reach = np.array(places).T[:, :, None]
    return np.flatnonzero((np.hypot(east - x, north - z) <= reach + slack).any(axis=1)).tolist()


@lru_cache(maxsize=1024)
def solids_of(thing):
    if not stands(thing):
        return ()
    transform, parts = thing.get("transform"), thing.drawing.definition.visual.parts
    if damage := thing.get("damage"):
        zones = {blow.zone for blow in damage.broken}
        if damage.knocked or None in zones:
            return ()
        gone = {part for zone in thing.get("breakable").zones if zone.name in zones for part in zone.parts}
        parts = [part for part in parts if part.id not in gone]
    return tuple(_solids(parts, thing.get("visual").parts, "", transform.position, transform.rotation, 1.0))


@lru_cache(maxsize=1024)
def _natural_solids(natural, y):
    [parts] = [each.draft.visual.parts for each in shipped_designs() if each.draft.name == natural.kind]
    at = WorldPosition(natural.x, y, natural.z)
    return tuple(_solids(parts, {}, "", at, from_degrees(natural.yaw_deg), natural.scale))


def _solids(parts, states, parent, origin, turn, scale):
    parents = {part.parent for part in parts}
    for part in parts:
        state = states.get(part.id)
        if part.parent != parent or part.draped or not (part.solid or state or part.id in parents):
            continue
        if state and any(motion and motion.from_ != motion.to for motion in (state.turn, state.slide)):
            continue
        is_solid = part.solid if state is None or state.solid is None else state.solid
        posed = posed_part(part, state, 0) if state else part
        at, rotation = add(origin, rotate(turn, scaled(posed.position, scale))), compose(turn, posed.rotation)
        if is_solid and is_upright(rotation):
            yield _solid(part, at, 2 * math.atan2(rotation.y, rotation.w), scaled(part.scale, scale))
        if part.id in parents:
            yield from _solids(parts, states, part.id, at, rotation, scale)


def _solid(part, at, yaw, size):
    kind = KINDS[part.primitive]
    outline = tuple((point.x * size.x, point.z * size.z) for point in part.path or ())
    bottom = at.y if kind == SolidKind.PRISM else at.y - size.y / 2
    return Solid(kind, at.x, at.z, size.x, size.z, bottom, bottom + size.y, yaw, outline)
