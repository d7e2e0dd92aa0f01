"""One part where it stands in the whole model, and what can be measured of it."""

import math
import re
from functools import cached_property

import numpy as np
import shapely
from attrs import define
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from protocol.blueprints import AssetPart
from protocol.geometry import AXES, is_upright, rotate
from protocol.values import PrimitiveShape as Shape
from protocol.values import WorldPosition, WorldRotation
from world.designs.placement import prism_outline, vertical_extent
from world.designs.ribbons import ribbon_edges
from world.workshop.review.plans import Floats, breadth_m, edges_of

BOXES = (Shape.CUBE, Shape.BEVELED_CUBE)
ROUND = (Shape.SPHERE, Shape.CYLINDER, Shape.CONE)
OUTLINED = (Shape.PRISM, Shape.RIBBON)

_SIDES = 24
_TURNS = (np.arange(_SIDES) + 0.5) * math.tau / _SIDES
# Drawn round the circle, with a flat at each end of its axes.
_CIRCLE = np.column_stack((np.cos(_TURNS), np.sin(_TURNS))) / math.cos(math.pi / _SIDES)
_SQUARE = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])


@define(eq=False, slots=False)
class Body:
    name: str
    piece: int
    """Its design's place in the model. The root's is 0."""
    part: AssetPart
    at: WorldPosition
    rotation: WorldRotation
    low: Floats
    high: Floats
    is_moved_by_use: bool
    is_on_the_ground: bool
    """It is draped, or hangs from something that is."""

    @property
    def shape(self) -> str:
        return self.part.primitive

    @cached_property
    def bottom(self) -> float:
        return float(self.low[1])

    @cached_property
    def top(self) -> float:
        return float(self.high[1])

    @property
    def height_m(self) -> float:
        return self.top - self.bottom

    @cached_property
    def is_upright(self) -> bool:
        return is_upright(self.rotation)

    @cached_property
    def is_block(self) -> bool:
        """It has a level top and sheer sides, and would hold a body up if it were solid."""
        return self.is_upright and self.shape in (*BOXES, Shape.PRISM)

    @cached_property
    def stops(self) -> bool:
        return self.part.solid and self.is_upright and not self.part.draped

    @property
    def is_glass(self) -> bool:
        return self.part.colour is not None and self.part.colour.alpha < 1

    def is_called(self, *words: str) -> bool:
        return not self._words.isdisjoint(words)

    @cached_property
    def _words(self) -> frozenset[str]:
        words = re.findall("[a-z]+", f"{self.part.id} {self.part.semantic_tag or ''}".lower())
        return frozenset((*words, *(word.removesuffix("s") for word in words)))

    @cached_property
    def pivot(self) -> Floats:
        return np.array((self.at.x, self.at.y, self.at.z))

    @cached_property
    def axes(self) -> Floats:
        """Its own x, y and z, one to a row."""
        turned = (rotate(self.rotation, axis) for axis in AXES.values())
        return np.array([(axis.x, axis.y, axis.z) for axis in turned])

    @cached_property
    def half(self) -> Floats:
        return np.array((self.part.scale.x / 2, self.part.scale.y / 2, self.part.scale.z / 2))

    @cached_property
    def outline(self) -> Floats:
        """Its corners seen along its own y, in its own frame."""
        if self.shape == Shape.PRISM:
            return np.array(prism_outline(self.part))
        if self.shape == Shape.RIBBON:
            left, right = ribbon_edges(self.part)
            return np.array(right + left[::-1])
        return np.asarray((_CIRCLE if self.shape in ROUND else _SQUARE) * self.half[::2])

    def ring(self, y: float, outline: Floats | None = None) -> Floats:
        """Its outline at a height in its own frame, as points of the model."""
        corners = self.outline if outline is None else outline
        return np.asarray(corners @ self.axes[::2] + (self.pivot + y * self.axes[1]))

    @cached_property
    def corners(self) -> Floats:
        under, over = vertical_extent(self.part)
        upper = self.ring(over)
        return np.concatenate((self.ring(under), upper[2:] if self.shape == Shape.WEDGE else upper))

    @cached_property
    def intricacy(self) -> int:
        """What it costs to compare it with another part, in boxes."""
        return 1 + len(self.part.path or ()) ** 2 // 64

    @cached_property
    def is_tangled(self) -> bool:
        """A ribbon that crosses itself so often that its true outline would take too long to find."""
        if self.shape != Shape.RIBBON or len(self.outline) < 64:
            return False
        edges = edges_of([self.outline])
        return bool(edges.query(edges.geometries).shape[1] > 24 * len(self.outline))

    @cached_property
    def plan(self) -> BaseGeometry:
        """Its shadow from straight above. That of a tipped part may be somewhat too large."""
        if not self.is_upright or self.is_tangled:
            return shapely.MultiPoint(self.corners[:, ::2]).convex_hull
        # Rounded, so that parts which meet edge to edge still do once they are turned.
        plan = shapely.polygons(self.ring(0)[:, ::2].round(9))
        assert isinstance(plan, BaseGeometry)
        return plan if self.shape not in OUTLINED or plan.is_valid else plan.buffer(0)

    @cached_property
    def breadth_m(self) -> float:
        return breadth_m(self.plan)

    @property
    def length_m(self) -> float:
        return self.plan.length / 2 - self.breadth_m

    @property
    def slope_deg(self) -> float:
        """Of a wedge's slope, or else of its broadest face."""
        if self.shape == Shape.WEDGE:
            return math.degrees(math.atan2(self.half[1], self.half[2]))
        thinnest = 1 if self.shape in OUTLINED else int(self.half.argmin())
        return math.degrees(math.acos(min(1.0, abs(self.axes[thinnest, 1]))))

    def reach_along(self, directions: Floats) -> Floats:
        """How far it extends along each of n × 3 unit directions, from the model's origin."""
        if self.shape not in ROUND:
            return np.asarray((self.corners @ directions.T).max(axis=0))
        x, y, z = (directions @ self.axes.T * self.half).T
        across = np.hypot(x, z)
        if self.shape == Shape.SPHERE:
            own = np.hypot(across, y)
        else:
            own = across + np.abs(y) if self.shape == Shape.CYLINDER else np.maximum(y, across - y)
        return np.asarray(directions @ self.pivot + own)

    def contains(self, points: Floats) -> NDArray[np.bool_]:
        local = (points - self.pivot) @ self.axes.T
        if self.shape in OUTLINED:
            under, over = vertical_extent(self.part)
            within = shapely.contains_xy(self._own_plan, local[:, 0], local[:, 2])
            return np.asarray(within & (local[:, 1] >= under) & (local[:, 1] <= over))
        x, y, z = (local / self.half).T
        if self.shape == Shape.SPHERE:
            return np.asarray(x * x + y * y + z * z <= 1)
        if self.shape in ROUND:
            return np.asarray(
                (np.abs(y) <= 1) & (np.hypot(x, z) <= ((1 - y) / 2 if self.shape == Shape.CONE else 1))
            )
        in_box = (np.abs(local) <= self.half + 1e-9).all(axis=1)
        return np.asarray(in_box & (y <= z) if self.shape == Shape.WEDGE else in_box)

    @cached_property
    def _own_plan(self) -> BaseGeometry:
        return shapely.Polygon(self.outline)

    def spans(self, spots: Floats) -> tuple[Floats, Floats]:
        """Its underside and its upper side over each of n × 2 spots. Where it is absent: inf and −inf."""
        under, over = np.full(len(spots), self.bottom), np.full(len(spots), self.top)
        if self.shape in (*BOXES, Shape.WEDGE) and not self.is_block:
            present = np.full(len(spots), True)
            normals = np.concatenate((self.axes, -self.axes, self.sloping_normals))
            for normal, reach in zip(normals, self.reach_along(normals), strict=True):
                room = reach - spots @ normal[::2]
                if abs(normal[1]) < 1e-6:
                    present &= room >= -1e-9
                elif normal[1] > 0:
                    over = np.minimum(over, room / normal[1])
                else:
                    under = np.maximum(under, room / normal[1])
            present &= under <= over
        else:
            present = shapely.intersects_xy(self.plan, spots[:, 0], spots[:, 1])
            if self.is_upright and self.shape in (Shape.CONE, Shape.SPHERE):
                x, z = ((spots - self.pivot[::2]) @ self.axes[::2, ::2].T / self.half[::2]).T
                out = np.minimum(1, np.hypot(x, z))
                if self.shape == Shape.CONE:
                    over = self.top - out * self.height_m
                else:
                    bulge = self.half[1] * np.sqrt(1 - out * out)
                    under, over = self.at.y - bulge, self.at.y + bulge
        return np.where(present, under, np.inf), np.where(present, over, -np.inf)

    @cached_property
    def sloping_normals(self) -> Floats:
        """A wedge has one, and other shapes none."""
        if self.shape != Shape.WEDGE:
            return np.empty((0, 3))
        normal = self.half[2] * self.axes[1] - self.half[1] * self.axes[2]
        return np.array([normal / np.linalg.norm(normal)])

    def section(self, from_y: float, to_y: float) -> BaseGeometry:
        """The plan of as much of an upright body as lies between two heights, which it must reach."""
        share = max(0.0, (from_y - self.bottom) / self.height_m)
        if self.shape == Shape.WEDGE:
            outline = self.outline.copy()
            outline[:2, 1] += share * 2 * self.half[2]
        elif self.shape == Shape.CONE:
            outline = self.outline * (1 - share)
        elif self.shape == Shape.SPHERE:
            off = max(0.0, from_y - self.at.y, self.at.y - to_y) / self.half[1]
            outline = self.outline * math.sqrt(max(1e-6, 1 - off * off))
        else:
            return self.plan
        return shapely.Polygon(self.ring(0, outline)[:, ::2])
