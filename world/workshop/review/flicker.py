"""Faces that lie in one plane, look the same way and differ, so that a renderer cannot choose between them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import shapely
from attrs import define
from shapely.geometry.base import BaseGeometry

from protocol.values import PrimitiveShape as Shape
from world.designs.placement import vertical_extent
from world.workshop.review.allowance import Allowance
from world.workshop.review.bodies import BOXES, Body
from world.workshop.review.findings import Finding, finding
from world.workshop.review.plans import Floats, breadth_m, scattered
from world.workshop.review.scene import Scene
from world.workshop.review.wording import heading, metres

SAME_PLANE_M = 0.0005
_NARROWEST_M = 0.005
_LEAST_M2 = 0.002
_FAULT_M2 = 0.05
# About what is taken off each edge of a bevelled cube: a share of its shortest side, up to a width.
_BEVEL_SHARE, _WIDEST_BEVEL_M = 0.12, 0.1
_MOST_NEIGHBOURS = 1_000
_MOST_FACES = 12_000


@define(eq=False, slots=False)
class _Face:
    body: Body
    corners: Floats
    normal: Floats
    offset_m: float
    frame: Floats
    """Two directions in its plane."""

    @cached_property
    def plan(self) -> BaseGeometry:
        plan = shapely.Polygon(self.corners @ self.frame.T).buffer(0)
        is_bevelled = self.body.shape == Shape.BEVELED_CUBE
        return (
            plan.buffer(-min(2 * _BEVEL_SHARE * self.body.half.min(), _WIDEST_BEVEL_M))
            if is_bevelled
            else plan
        )


def check_flicker(scene: Scene, pairs: Allowance) -> Iterator[Finding]:
    reported: set[frozenset[Body]] = set()
    for faces in _by_direction(scene, pairs):
        offsets = np.array([face.offset_m for face in faces])
        ends = np.searchsorted(offsets, offsets + SAME_PLANE_M, "right").tolist()
        lows, highs = (
            np.array([bound(f.corners @ f.frame.T, axis=0) for f in faces]) for bound in (np.min, np.max)
        )
        for index, face in enumerate(faces):
            if face.normal[1] > 0.9999 and abs(face.offset_m) <= SAME_PLANE_M and not face.body.piece:
                yield from _against_the_ground(scene, face, pairs)
            if ends[index] == index + 1:
                continue
            rest = slice(index + 1, ends[index])
            shared = np.minimum(highs[rest], highs[index]) - np.maximum(lows[rest], lows[index])
            for step in np.flatnonzero((shared > _NARROWEST_M).all(axis=1)).tolist():
                other = faces[index + 1 + step]
                a, b = face.body, other.body
                if (a.piece and b.piece) or _look(a) == _look(b) or frozenset((a, b)) in reported:
                    continue
                if not pairs.spend(1 + len(face.corners) * len(other.corners) // 64):
                    return
                overlap = face.plan.intersection(other.plan)
                if area_m2 := _area_seen(scene, face, overlap, pairs):
                    reported.add(frozenset((a, b)))
                    yield _finding(face, other, overlap, area_m2)


def _finding(face: _Face, other: _Face, overlap: BaseGeometry, area_m2: float) -> Finding:
    small, large = (each.body for each in sorted((face, other), key=lambda f: (f.body.piece, f.plan.area)))
    x, y, z = face.normal.tolist()
    side = "top" if y > 0.5 else "bottom" if y < -0.5 else heading(x, z)
    words = (
        f"The {side} faces of '{small.name}' and '{large.name}' lie in one plane and look different, so a patch "
        f"{metres(breadth_m(overlap))} wide ({area_m2:.2g} m²) will flicker. Move that face of '{small.name}' in or "
        "out by 0.01 m, or end one part where the other begins, or give both the same look."
    )
    return finding("flicker", area_m2 >= _FAULT_M2, [small, large], breadth_m(overlap), words)


def _against_the_ground(scene: Scene, face: _Face, pairs: Allowance) -> Iterator[Finding]:
    if area_m2 := _area_seen(scene, face, face.plan, pairs):
        words = (
            f"The top of '{face.body.name}' is exactly at y 0, where the ground is, so {area_m2:.3g} m² of it will "
            "flicker. Raise its top by 0.02 m or more."
        )
        yield finding("flicker", area_m2 >= _FAULT_M2, [face.body], breadth_m(face.plan), words)


def _look(body: Body) -> object:
    part = body.part
    return part.colour or part.material, part.surface, part.surface and part.surface_tiling


def _area_seen(scene: Scene, face: _Face, overlap: BaseGeometry, pairs: Allowance) -> float:
    """How much of an overlap is neither underground nor against another part."""
    if overlap.area < _LEAST_M2 or breadth_m(overlap) < _NARROWEST_M:
        return 0.0
    points = scattered(overlap) @ face.frame + face.normal * (face.offset_m + 4 * SAME_PLANE_M)
    is_seen = points[:, 1] > 0
    for body in scene.within(points.min(axis=0), points.max(axis=0)):
        if not is_seen.any() or not pairs.spend():
            return 0.0
        if not body.is_glass:
            is_seen &= ~body.contains(points)
    area_m2 = overlap.area * float(is_seen.mean())
    return area_m2 if area_m2 >= _LEAST_M2 else 0.0


def _by_direction(scene: Scene, pairs: Allowance) -> Iterator[list[_Face]]:
    """Faces that look one way, in order along it."""
    near = {other: None for body in scene.own for other in scene.around(body, SAME_PLANE_M) if other.piece}
    groups: dict[tuple[float, ...], list[_Face]] = defaultdict(list)
    frames: dict[tuple[float, ...], Floats] = {}
    room = Allowance(_MOST_FACES)
    for body in (*scene.own, *list(near)[:_MOST_NEIGHBOURS]):
        for corners, normal in () if body.part.draped else _faces(body):
            key = tuple(round(each, 4) for each in normal.tolist())
            if key not in frames:
                x, y, z = normal.tolist()
                frames[key] = _frame(x, y, z)
            groups[key].append(_Face(body, corners, normal, float(corners[0] @ normal), frames[key]))
            room.spend()
        if room.is_spent:
            pairs.give_up()
            break
    for key, faces in groups.items():
        if len(faces) > 1 or key[1] == 1:
            yield sorted(faces, key=lambda face: face.offset_m)


def _frame(x: float, y: float, z: float) -> Floats:
    level = (x * x + z * z) ** 0.5
    east, north = (z / level, -x / level) if level > 1e-6 else (1.0, 0.0)
    return np.array([(east, 0.0, north), (y * north, z * east - x * north, -y * east)])


def _faces(body: Body) -> Iterator[tuple[Floats, Floats]]:
    """The corners and the outward normal of each flat face."""
    if body.shape == Shape.SPHERE:
        return
    under, over = (body.ring(y) for y in vertical_extent(body.part))
    x, y, z = body.axes
    yield under, -y
    if body.shape == Shape.WEDGE:
        yield np.array([under[0], under[1], over[2], over[3]]), body.sloping_normals[0]
        yield np.array([under[2], under[3], over[3], over[2]]), z
        yield np.array([under[1], under[2], over[2]]), x
        yield np.array([under[0], under[3], over[3]]), -x
        return
    if body.shape != Shape.CONE:
        yield over, y
    if body.shape in (*BOXES, Shape.PRISM):
        after = np.arange(1, len(under) + 1) % len(under)
        runs = body.outline[after] - body.outline
        normals = (runs[:, ::-1] * (1, -1) / np.hypot(*runs.T)[:, None]) @ body.axes[::2]
        yield from zip(np.stack((under, under[after], over[after], over), axis=1), normals, strict=True)
