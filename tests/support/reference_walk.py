"""A straight walk taken in tiny steps: the height of the feet, and the first thing in the way."""

import math

import attrs
import numpy as np
import shapely

from tests.support import reference
from tests.support.reference import CLEARANCE, FOOTPRINT, HOLDING, ON_EDGE, SAME, SAME_LEVEL, STEP
from world._spatial import SolidKind

# The slack that lets a body pass the joints of a wall.
TOO_NEAR = CLEARANCE - 0.0005
DIP = 0.02
SHALLOWEST_TREAD = 0.05
RUN_UP = 0.5
LONGEST_RETREAT = 2.0


@attrs.define
class Stepped:
    distances: np.ndarray
    feet: np.ndarray
    contact: float
    """Where a face is first too near, or the feet first refuse. Infinite if neither happens."""
    earliest_stop: float
    """A stop is drawn back to a full clearance from the face, which is a long way if the approach is grazing."""


def nearby(scene, x, z):
    line = shapely.LineString([(x[0], z[0]), (x[-1], z[-1])])
    return [solid for solid in scene.solids if solid.polygon.distance(line) < 2 * CLEARANCE]


def step_along(scene, ask, direction, length, stride, keeps_rim=False):
    height = ask.height
    # Half a stride in, so that no sample is exactly on an edge that the line crosses.
    distances = np.concatenate([[0], np.arange(stride * 0.4871, length, stride)])
    x, z = ask.x + direction[0] * distances, ask.z + direction[1] * distances
    solids = nearby(scene, x, z)
    outlines = [reference.signed_distance(solid, x, z) for solid in solids]
    feet, refused, is_ledge = follow_surface(scene, solids, outlines, x, z, ask, direction, keeps_rim)
    contact = earliest_stop = math.inf
    if refused < len(x):
        at_shore = (
            reference.ground(scene, x[refused], z[refused]) < 0 and not ask.swims and feet[refused] < 0.01
        )
        contact = distances[refused]
        earliest_stop = contact - (0 if is_ledge else CLEARANCE if at_shore else LONGEST_RETREAT)
    for solid, outline in zip(solids, outlines, strict=True):
        gap = reference.signed_distance(solid, x, z, *reference.band(feet, height))
        before = np.concatenate([feet[:1], feet[:-1]])
        swept = (
            reference.band(np.minimum(feet, before), height)[0],
            reference.band(np.maximum(feet, before), height)[1],
        )
        counts = ~is_tread(solid, outline, distances, x, z, feet, refused)
        # Nearer than it would have been had it stayed put: a change of level alone is no approach.
        stayed = reference.signed_distance(solid, np.roll(x, 1), np.roll(z, 1), *reference.band(feet, height))
        closing = (gap < TOO_NEAR) & (gap < stayed - 1e-9) & counts
        inside = (reference.signed_distance(solid, x, z, *swept) < 0) & counts
        closing[0] = inside[0] = False
        if (i := first(closing | inside)) < refused:
            retreat = LONGEST_RETREAT
            if not inside[i]:
                retreat = min(retreat, (CLEARANCE - gap[i]) * stride / (stayed[i] - gap[i]))
            contact, earliest_stop = min(contact, distances[i]), min(earliest_stop, distances[i] - retreat)
    return Stepped(distances, feet, contact, earliest_stop)


def first(flags):
    return int(flags.argmax()) if flags.any() else len(flags)


def is_tread(solid, outline, distances, x, z, feet, refused):
    """Where a solid is no face, because the feet are on it or soon will be."""
    exempt, over, untrodden_until = np.zeros(len(x), bool), outline <= ON_EDGE, 0
    if solid.kind in HOLDING:
        for i in np.flatnonzero(over & ~np.concatenate([[False], over[:-1]])):
            earlier = feet[np.searchsorted(distances, distances[i] - SHALLOWEST_TREAD)]
            reach = min(earlier, feet[max(i - 1, 0)]) + STEP + SAME
            stride, leaves = slice(max(i - 1, 0), i + 1), i + first(~over[i:])
            if i <= refused and reference.top(solid, x[stride], z[stride]).min() <= reach:
                exempt[max(np.searchsorted(distances, distances[i] - RUN_UP), untrodden_until) : leaves] = (
                    True
                )
            else:
                untrodden_until = leaves
    return exempt


def follow_surface(scene, solids, outlines, x, z, ask, direction, keeps_rim):
    """The feet at each sample, the index at which they refuse to go on, and whether that is at a ledge."""
    y, swims = ask.y, ask.swims
    ground = reference.ground(scene, x, z)
    # Looking both ways, so that a difference taken across the edge of a triangle is not believed.
    steep = (
        is_steep_ground(scene, x, z, direction, 1e-4) & is_steep_ground(scene, x, z, direction, -1e-4)
    ).tolist()
    touched = [[] for _ in x]
    for solid, outline in zip(solids, outlines, strict=True):
        if solid.kind in HOLDING:
            tops, over = reference.top(solid, x, z).tolist(), (outline <= ON_EDGE).tolist()
            last_over = len(x) - 1 - first(np.array(over[::-1]))
            for i in np.flatnonzero(outline < FOOTPRINT - 1e-4).tolist():
                touched[i].append((tops[i], over[i], i < last_over, solid, min(tops[i - 1], tops[i])))
    feet, floats = np.full(len(x), y), swims or y >= -DIP
    for i, floor in enumerate(ground.tolist()[1:], 1):
        wet = floats and floor < -SAME
        level, on = 0.0 if wet else floor, None
        reach = max(y, level) + STEP + SAME
        for top, over, _, solid, lowest_in_stride in touched[i]:
            if over and top > level + SAME and lowest_in_stride <= reach:
                level, on = top, solid
        rims = [(top, coming) for top, _, coming, *_ in touched[i] if level + DIP < top <= y + STEP + SAME]
        rim = rim_height(rims, y, keeps_rim) if level < y - DIP else None
        level = level if rim is None else rim
        at_quay = wet and not swims and rim is None and not on
        is_ledge = ask.falls and level < y - STEP - SAME and not at_quay
        is_steep = rim is None and (
            is_steep_wedge(on, min(y, level), direction) if on else steep[i] and not wet
        )
        if at_quay or is_ledge or is_steep:
            feet[i:] = y
            return feet, i, is_ledge
        feet[i] = y = level
    return feet, len(x), False


def rim_height(rims, y, keeps_rim):
    """Over a seam the footprint keeps its level, or else takes the next tread up, or else the next down."""
    if keeps_rim and any(top == y for top, _ in rims):
        return y
    level = [top for top, _ in rims if abs(top - y) <= SAME_LEVEL]
    above = [top for top, coming in rims if top > y and coming]
    below = [top for top, _ in rims if top < y]
    return max(level) if level else min(above) if above else max(below, default=None)


def is_steep_ground(scene, x, z, direction, nudge):
    ahead, aside = (
        (reference.ground(scene, x + nudge * east, z + nudge * north) - reference.ground(scene, x, z)) / nudge
        for east, north in (direction, (direction[1], -direction[0]))
    )
    return (ahead > 1e-6) & (np.hypot(ahead, aside) > 1 + 1e-5)


def is_steep_wedge(solid, y, direction):
    uphill = direction[0] * math.sin(solid.yaw) + direction[1] * math.cos(solid.yaw) > 1e-9
    steep = solid.top - solid.bottom > solid.depth + SAME
    return solid.kind == SolidKind.WEDGE and uphill and steep and solid.top > y + STEP + SAME
