"""Slow, plain answers to what the kernels compute. Coordinates may be numbers or arrays."""

import numpy as np
import shapely

from world._spatial import SolidKind

STEP = 0.5
CLEARANCE = 0.1524
FOOTPRINT = 0.125
# A rim this little above the feet still holds them.
SAME_LEVEL = 0.06
# Heights this close are equal, and a point this near an outline is on it.
SAME = 1e-6
ON_EDGE = 1e-9
HOLDING = (SolidKind.BOX, SolidKind.WEDGE, SolidKind.PRISM)
ROUND = (SolidKind.SPHERE, SolidKind.CYLINDER, SolidKind.CONE)


def ground(scene, x, z):
    """Barycentric weights in a cell that is cut from south-west to north-east."""
    column, east = np.divmod(np.asarray(x) / 2, 1)
    row, north = np.divmod(np.asarray(z) / 2, 1)
    column, row, south_east = column.astype(int), row.astype(int), east >= north
    return (
        scene.heights_mm(column, row) * (1 - np.maximum(east, north))
        + scene.heights_mm(column + south_east, row + ~south_east) * np.abs(east - north)
        + scene.heights_mm(column + 1, row + 1) * np.minimum(east, north)
    ) / 1000


def top(solid, x, z):
    """Beyond a wedge's ends, the height of the nearer end."""
    if solid.kind != SolidKind.WEDGE:
        return np.full(np.shape(x), solid.top)
    return np.interp(solid.to_local(x, z)[1], [-solid.depth / 2, solid.depth / 2], [solid.bottom, solid.top])


def signed_distance(solid, x, z, low=-np.inf, high=np.inf):
    """To the widest section between two heights: negative inside, and infinite if there is none."""
    across, along = solid.to_local(np.asarray(x), np.asarray(z))
    tall = solid.top - solid.bottom
    lowest = np.clip((low - solid.bottom) / tall, 0, 1)
    if solid.outline:
        points = shapely.points(across, along)
        distance = shapely.distance(solid.local_polygon.exterior, points)
        distance = np.where(shapely.contains_xy(solid.local_polygon, across, along), -distance, distance)
    elif solid.kind in ROUND:
        share = 1 - lowest if solid.kind == SolidKind.CONE else 1.0
        if solid.kind == SolidKind.SPHERE:
            widest = np.clip(0.5, lowest, np.clip((high - solid.bottom) / tall, 0, 1))
            share = 2 * np.sqrt(widest * (1 - widest))
        share = np.maximum(share, 1e-9)
        distance = ellipse_distance(across, along, share * solid.width / 2, share * solid.depth / 2)
    else:
        cut_off = lowest * solid.depth if solid.kind == SolidKind.WEDGE else 0
        beside = np.abs(across) - solid.width / 2
        beyond = np.maximum(along - solid.depth / 2, cut_off - solid.depth / 2 - along)
        outside = np.hypot(np.maximum(beside, 0), np.maximum(beyond, 0))
        distance = outside + np.minimum(np.maximum(beside, beyond), 0)
    return np.where((solid.top > low + SAME) & (solid.bottom < high - SAME), distance, np.inf)


def ellipse_distance(x, z, a, b):
    """Bisects for the point of the rim whose normal passes through (x, z)."""
    x, z = np.abs(x), np.abs(z)
    if np.array_equal(a, b):
        return np.hypot(x, z) - a
    angle = np.full(np.shape(x), np.pi / 4)
    for halving in range(3, 26):
        sine, cosine = np.sin(angle), np.cos(angle)
        receding = a * sine * (x - a * cosine) - b * cosine * (z - b * sine) > 0
        angle = angle + np.where(receding, -np.pi, np.pi) / 2**halving
    return np.hypot(x - a * np.cos(angle), z - b * np.sin(angle)) * np.sign((x / a) ** 2 + (z / b) ** 2 - 1)


def nearby_box(solid, x, z):
    west, south, east, north = solid.bounds
    return ((x > west - 0.2) & (x < east + 0.2) & (z > south - 0.2) & (z < north + 0.2)).any()


def tops_within(scene, x, z, radius):
    """(name, top) for what holds, within `radius` of a point."""
    return [
        (str(index), float(top(solid, x, z)))
        for index, solid in enumerate(scene.solids)
        if solid.kind in HOLDING and signed_distance(solid, x, z) <= radius
    ]


def surface(scene, x, y, z):
    """Feet that are under the ground reach up from the ground."""
    floor = float(ground(scene, x, z))
    reach = max(y, floor) + STEP + SAME
    return max([floor] + [height for _, height in tops_within(scene, x, z, ON_EDGE) if height <= reach])


def protectors(scene, first_column, first_row, columns, rows):
    """Every solid's name over each 2 m cell. Touching a cell's edge is not standing over it."""
    found = {}
    for column in range(first_column, first_column + columns):
        for row in range(first_row, first_row + rows):
            cell = shapely.box(2 * column + SAME, 2 * row + SAME, 2 * column + 2 - SAME, 2 * row + 2 - SAME)
            if names := {str(i) for i, solid in enumerate(scene.solids) if solid.polygon.intersects(cell)}:
                found[column, row] = names
    return found


def band(y, height):
    """Even a body lower than a step has a sliver of a band."""
    return y + STEP, y + max(height, STEP + 0.01)


def gaps(scene, x, y, z, height):
    """From a standing body's axis to each solid."""
    return np.array([signed_distance(solid, x, z, *band(y, height)) for solid in scene.solids])


def along(walk, travelled):
    """Where a client would draw the body."""
    x, y, z, distances = np.array(walk.points).T
    return tuple(np.interp(travelled, distances, axis) for axis in (x, y, z))


def stand(scene, x, y, z, swims):
    """The surface under the middle, unless the footprint's rim rests on something between that and the feet."""
    level = surface(scene, x, y, z)
    if level < y - SAME:
        lowest = max(level + SAME, y - STEP)
        rims = [
            top for _, top in tops_within(scene, x, z, FOOTPRINT - 1e-4) if lowest < top <= y + SAME_LEVEL
        ]
        level = max(rims, default=level)
    return max(0.0, surface(scene, x, 0, z)) if swims and level < -SAME else level
