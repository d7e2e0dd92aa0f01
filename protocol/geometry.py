"""Vector and quaternion arithmetic on the wire's own types."""

import math

from protocol.values import WorldPosition, WorldRotation

AXES = {
    "x": WorldPosition(1.0, 0.0, 0.0),
    "y": WorldPosition(0.0, 1.0, 0.0),
    "z": WorldPosition(0.0, 0.0, 1.0),
}


def add(a: WorldPosition, b: WorldPosition) -> WorldPosition:
    return WorldPosition(a.x + b.x, a.y + b.y, a.z + b.z)


def scaled(vector: WorldPosition, factor: float) -> WorldPosition:
    return WorldPosition(vector.x * factor, vector.y * factor, vector.z * factor)


def level_distance(a: WorldPosition, b: WorldPosition) -> float:
    return math.hypot(b.x - a.x, b.z - a.z)


def rotate(q: WorldRotation, v: WorldPosition) -> WorldPosition:
    """`v` turned by the unit quaternion `q`."""
    tx = 2 * (q.y * v.z - q.z * v.y)
    ty = 2 * (q.z * v.x - q.x * v.z)
    tz = 2 * (q.x * v.y - q.y * v.x)
    return WorldPosition(
        v.x + q.w * tx + q.y * tz - q.z * ty,
        v.y + q.w * ty + q.z * tx - q.x * tz,
        v.z + q.w * tz + q.x * ty - q.y * tx,
    )


def seen_from(origin: WorldPosition, q: WorldRotation, point: WorldPosition) -> WorldPosition:
    """`point` in the frame of something that stands at `origin`, turned by the unit quaternion `q`."""
    return rotate(WorldRotation(-q.x, -q.y, -q.z, q.w), add(point, scaled(origin, -1)))


def compose(outer: WorldRotation, inner: WorldRotation) -> WorldRotation:
    """The turn that applies `inner` first and `outer` second."""
    a, b = outer, inner
    return WorldRotation(
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    )


def normalised(q: WorldRotation) -> WorldRotation | None:
    """`q` at unit length, or None if it has no length to speak of. A unit `q` is returned untouched."""
    length = math.hypot(q.x, q.y, q.z, q.w)
    if not 1e-6 < length < math.inf:
        return None
    if abs(length - 1) < 1e-12:
        return q
    return WorldRotation(q.x / length, q.y / length, q.z / length, q.w / length)


def about_axis(axis: WorldPosition, radians: float) -> WorldRotation:
    """A turn about a unit `axis`."""
    sine = math.sin(radians / 2)
    return WorldRotation(axis.x * sine, axis.y * sine, axis.z * sine, math.cos(radians / 2))


def from_degrees(yaw: float = 0.0, pitch: float = 0.0, roll: float = 0.0) -> WorldRotation:
    """Roll about Z, then pitch about X, then yaw about Y. Positive pitch lowers +Z."""
    about_y = about_axis(WorldPosition(0.0, 1.0, 0.0), math.radians(yaw))
    about_x = about_axis(WorldPosition(1.0, 0.0, 0.0), math.radians(pitch))
    about_z = about_axis(WorldPosition(0.0, 0.0, 1.0), math.radians(roll))
    return compose(about_y, compose(about_x, about_z))


def facing(east: float, north: float) -> WorldRotation:
    """The upright turn whose +Z points along the given level direction."""
    half_bearing = math.atan2(east, north) / 2
    return WorldRotation(0.0, math.sin(half_bearing), 0.0, math.cos(half_bearing))


def is_upright(q: WorldRotation) -> bool:
    """Whether a unit quaternion leaves the up axis within about a hundredth of a degree of vertical."""
    return q.x * q.x + q.z * q.z < 1e-8
