"""All the room that a design can ever take, with its parts wherever using it can put them."""

import math
from collections.abc import Iterable, Sequence
from itertools import product

from protocol.components import PartChange
from protocol.geometry import AXES, add, rotate, scaled
from protocol.values import WorldPosition
from world.designs.placement import PlacedPart, Placement

Box = tuple[WorldPosition, WorldPosition]
"""The low corner and the high."""


def envelope(placement: Placement, changes: Sequence[PartChange]) -> list[Box]:
    """A box for each part, and one for the sweep of each part that moves, with all that hangs from it."""
    boxes = [(placed.low, placed.high) for placed in placement.parts]
    carried: dict[str, list[Box]] = {}
    for placed in reversed(placement.parts if changes else ()):
        box = around([(placed.low, placed.high), *carried.get(placed.part.id, ())])
        if own := [change for change in changes if change.part == placed.part.id]:
            box = _swept(box, placed, own)
            boxes.append(box)
        carried.setdefault(placed.part.parent, []).append(box)
    return boxes


def around(boxes: Iterable[Box]) -> Box:
    xs, ys, zs = zip(*((corner.x, corner.y, corner.z) for box in boxes for corner in box), strict=True)
    return WorldPosition(min(xs), min(ys), min(zs)), WorldPosition(max(xs), max(ys), max(zs))


def _swept(box: Box, placed: PlacedPart, changes: list[PartChange]) -> Box:
    turning = [c for c in changes if (c.turn, c.turn_to, c.turn_rate) != (None, None, None)]
    box = around([box, *(_turned(box, placed, change.axis) for change in turning)])
    shifts = [
        rotate(placed.rotation, scaled(AXES[change.axis], distance_m))
        for change in changes
        for distance_m in (change.slide, change.slide_to)
        if distance_m
    ]
    return around([box, *((add(box[0], shift), add(box[1], shift)) for shift in shifts)])


def _turned(box: Box, placed: PlacedPart, axis_name: str) -> Box:
    """Around the circles that the box's corners make in a whole turn."""
    axis, pivot, (low, high) = rotate(placed.rotation, AXES[axis_name]), placed.pivot, box
    circles = []
    for x, y, z in product((low.x, high.x), (low.y, high.y), (low.z, high.z)):
        along = (x - pivot.x) * axis.x + (y - pivot.y) * axis.y + (z - pivot.z) * axis.z
        centre = add(pivot, scaled(axis, along))
        radius = math.dist((x, y, z), (centre.x, centre.y, centre.z))
        half = WorldPosition(
            *(radius * math.sqrt(max(0.0, 1 - part * part)) for part in (axis.x, axis.y, axis.z))
        )
        circles.append((add(centre, scaled(half, -1)), add(centre, half)))
    return around(circles)
