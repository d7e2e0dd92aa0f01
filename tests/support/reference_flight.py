"""A thrown body as an upright line, looked at in tiny steps. Points are rows of (x, y, z)."""

import itertools
import math

import numpy as np
import shapely

from tests.support import reference
from world._spatial import SolidKind

# A body has entered something when it is this far in, and touches what it is this near.
DEEP = 1e-5
NEAR = 1e-4
STRIDE = 0.004
MOST_STEPS = 20_000


def column(solid, x, z):
    """The bottom and the top of a solid over points within its outline."""
    across, along = solid.to_local(x, z)
    out = np.minimum(1, np.hypot(2 * across / solid.width, 2 * along / solid.depth))
    half = (solid.top - solid.bottom) / 2
    if solid.kind == SolidKind.SPHERE:
        return tuple(solid.bottom + half + side * half * np.sqrt(1 - out**2) for side in (-1, 1))
    if solid.kind == SolidKind.CONE:
        return solid.bottom, solid.top - 2 * half * out
    return solid.bottom, reference.top(solid, x, z)


def is_over(solid, x, z, margin=0.0):
    across, along = solid.to_local(x, z)
    if solid.outline:
        return shapely.intersects_xy(solid.local_polygon.buffer(margin), across, along)
    across, along = np.abs(across) / (solid.width / 2 + margin), np.abs(along) / (solid.depth / 2 + margin)
    return (np.hypot if solid.kind in reference.ROUND else np.maximum)(across, along) <= 1


def is_within(solid, points, height, margin=0.0):
    x, y, z = points.T
    bottom, top = column(solid, x, z)
    return is_over(solid, x, z) & (y < top - margin) & (y + height > bottom + margin)


def is_struck(scene, points, height, margin=0.0):
    x, y, z = points.T.copy()
    struck = y < reference.ground(scene, x, z) - max(margin, NEAR)
    low, high = (x.min(), y.min(), z.min()), (x.max(), y.max(), z.max())
    for solid in scene.solids:
        west, south, east, north = solid.bounds
        if west > high[0] or east < low[0] or south > high[2] or north < low[2] or solid.top < low[1]:
            continue
        near = (x >= west) & (x <= east) & (z >= south) & (z <= north)
        near &= (y < solid.top) & (y + height > solid.bottom)
        if near.any():
            struck[near] |= is_within(solid, points[near], height, margin)
    return struck


def is_buried(scene, points, height, margin=DEEP):
    """Struck on every side, so a seam between flush solids buries and a face that is only touched does not."""
    buried = np.ones(len(points), bool)
    for east, north in ((0.3, 1), (-0.3, -1), (1, -0.3), (-1, 0.3)):
        nudged = points[buried] + (east * DEEP, 0, north * DEEP)
        buried[buried] = is_struck(scene, nudged, height, margin)
        if not buried.any():
            break
    return buried


def stepped(position, velocity, acceleration, seconds):
    """Times and points, a stride apart unless the leg is very long."""
    position, velocity, acceleration = map(np.array, (position, velocity, acceleration))
    fastest = max(np.linalg.norm(velocity), np.linalg.norm(velocity + acceleration * seconds))
    times = np.linspace(0, seconds, 3 + min(MOST_STEPS, int(fastest * seconds / STRIDE)))[:, None]
    return times[:, 0], position + velocity * times + acceleration * times**2 / 2


def floors(scene, points):
    """The heights of the ground and of every top, over each point: one row for each, NaN where there is none."""
    x, _, z = points.T
    rows = [reference.ground(scene, x, z)]
    for solid in scene.solids:
        if reference.nearby_box(solid, x, z):
            over = is_over(solid, x, z, NEAR)
            rows.append(np.where(over, column(solid, x, z)[1], np.nan))
    return np.array(rows)


def faces_touched(scene, point, height):
    """The outward normal of each face that a body touches, from the slope of its distance to that face."""
    gaps = [lambda x, y, z: y - reference.ground(scene, x, z)]
    for solid in scene.solids:
        if is_touched(solid, point, height):
            gaps += gaps_to(solid, height)
    normals = []
    # Where two faces meet, each side gives its own.
    for gap, bearing in itertools.product(gaps, np.arange(0.4, math.tau, math.tau / 8)):
        here = np.add(point, (4e-6 * math.sin(bearing), 0, 4e-6 * math.cos(bearing)))
        around = np.vstack([here, here + 2e-7 * np.eye(3), here - 2e-7 * np.eye(3)])
        values = gap(*around.T)
        slope = (values[1:4] - values[4:]) / 4e-7
        if abs(values[0]) <= NEAR * np.linalg.norm(slope):
            normals.append(slope / np.linalg.norm(slope))
    return normals


def is_touched(solid, point, height):
    x, y, z = point
    if not reference.nearby_box(solid, np.array(x), np.array(z)):
        return False
    return reference.signed_distance(solid, x, z, y - NEAR, y + height + NEAR) <= NEAR


def gaps_to(solid, height):
    def out(x, z):
        across, along = solid.to_local(x, z)
        return np.hypot(2 * across / solid.width, 2 * along / solid.depth)

    def to_ellipsoid(lift):
        middle, half = (solid.top + solid.bottom) / 2, (solid.top - solid.bottom) / 2
        return lambda x, y, z: np.hypot(out(x, z), (y + lift - middle) / half) - 1

    def to_side(a, b):
        (ax, az), (bx, bz) = a, b
        return lambda x, y, z: (x - ax) * (bz - az) - (z - az) * (bx - ax)

    if solid.kind in reference.ROUND:
        gaps = [lambda x, y, z: out(x, z) - 1]
    else:
        corners = shapely.geometry.polygon.orient(solid.polygon).exterior.coords
        gaps = list(itertools.starmap(to_side, itertools.pairwise(corners)))
    if solid.kind == SolidKind.SPHERE:
        return [*gaps, to_ellipsoid(0), to_ellipsoid(height)]
    if solid.kind == SolidKind.CONE:
        # Its very point is level.
        gaps.append(lambda x, y, z: y - solid.top)
    return [*gaps, lambda x, y, z: y - column(solid, x, z)[1], lambda x, y, z: solid.bottom - y - height]
