"""From Dream's axes to ours.

Dream is right-handed, and its things face +X with +Z on their right. We are left-handed, and ours face +Z with +X
on their right. Exchanging X and Z therefore mirrors nothing, though it reverses the sign of every angle.
"""

import math

from attrs import frozen

from protocol.geometry import AXES, about_axis, add, compose, normalised, rotate, seen_from
from protocol.values import ORIGIN, UNTURNED, WorldPosition, WorldRotation
from world.dream.constructs import Construct

OUR_AXIS = {"x": "z", "y": "y", "z": "x"}


@frozen
class Frame:
    at: WorldPosition = ORIGIN
    turn: WorldRotation = UNTURNED

    def then(self, inner: "Frame") -> "Frame":
        return Frame(add(self.at, rotate(self.turn, inner.at)), compose(self.turn, inner.turn))

    def raised(self, by: float) -> "Frame":
        """Along its own Y."""
        return self.then(Frame(WorldPosition(0.0, by, 0.0)))

    def within(self, outer: "Frame") -> "Frame":
        undone = WorldRotation(-outer.turn.x, -outer.turn.y, -outer.turn.z, outer.turn.w)
        return Frame(seen_from(outer.at, outer.turn, self.at), compose(undone, self.turn))

    def axes(self) -> list[WorldPosition]:
        return [rotate(self.turn, axis) for axis in AXES.values()]

    def degrees(self) -> tuple[float, float, float]:
        """Yaw, pitch and roll. Where the pitch is square, yaw and roll are one turn, and yaw has it all."""
        x, y, z = self.axes()
        level = math.hypot(z.x, z.z)
        yaw, roll = (
            (math.atan2(z.x, z.z), math.atan2(x.y, y.y)) if level > 1e-7 else (math.atan2(-x.z, x.x), 0)
        )
        return math.degrees(yaw), math.degrees(math.atan2(-z.y, level)), math.degrees(roll)


def vector(construct: Construct, key: str, default: float | None = None) -> WorldPosition:
    forward, up, right = construct.numbers(key, 3, default)
    return WorldPosition(right, up, forward)


def frame_of(construct: Construct) -> Frame:
    """`rot_deg` turns about Z first, then Y, then X."""
    turn = UNTURNED
    for axis, degrees in zip("xyz", construct.numbers("rot_deg", 3, 0.0), strict=True):
        turn = compose(turn, about_axis(AXES[OUR_AXIS[axis]], -math.radians(degrees)))
    return Frame(vector(construct, "at", 0.0), turn)


def spanning(start: WorldPosition, end: WorldPosition) -> tuple[Frame, float]:
    """The frame midway whose Y runs to `end`, by the shortest turn; and the distance."""
    x, y, z = end.x - start.x, end.y - start.y, end.z - start.z
    length = math.hypot(x, y, z)
    turn = normalised(WorldRotation(z / length, 0.0, -x / length, 1 + y / length)) if length else UNTURNED
    middle = add(start, WorldPosition(x / 2, y / 2, z / 2))
    return Frame(middle, turn or WorldRotation(1.0, 0.0, 0.0, 0.0)), length
