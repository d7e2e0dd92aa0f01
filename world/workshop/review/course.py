"""A model's solids in one pose, on level ground, with the places worth walking between.

Standing room is cut into triangles, so the places are as dense as the design is detailed, whatever its size.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, pairwise

import numpy as np
import shapely

from protocol.components import PartState
from world._spatial import Space
from world._sweep import STEP_M, Sweeper
from world.designs.ribbons import Point
from world.designs.solids import solids_of
from world.workshop.review.allowance import Allowance
from world.workshop.review.bodies import Body
from world.workshop.review.patches import FOOTPRINT_M, HAIR_M, find_patches
from world.workshop.review.plans import Floats
from world.workshop.review.scene import Bodies, Piece, Scene
from world.workshop.review.seams import Seams

STRIDE_M = FOOTPRINT_M + 0.05
_YARD_M = 2.0
_INSET_M = 0.01
_SPACING_M = 0.5
_MOST_ALONG_AN_EDGE = 7
_NEAR_M = 0.02
_SQUARE_M = 2.0
_LEVEL = np.zeros((65, 65), np.int32)


class Course:
    def __init__(
        self,
        scene: Scene,
        numbers: Sequence[int],
        states_of: Callable[[Piece], Mapping[str, PartState]],
        corners: Allowance,
    ) -> None:
        self.space = Space(lambda x, z: _LEVEL, lambda x, z: None)
        self.sweeper = Sweeper(self.space)
        solids: list[Body] = []
        for number in numbers:
            placement, bodies = scene.posed(number, states_of)
            at, turn = scene.pieces[number].model.offset, scene.pieces[number].model.rotation
            self.space.add(str(number), solids_of(placement, turn), at.x, at.y, at.z)
            solids += [body for body in bodies if body.stops]
        self.solids = Bodies(solids)
        self.named = {(str(body.piece), body.part.id): body for body in solids}
        west, _, south = (scene.lows.min(axis=0) - _YARD_M).tolist()
        east, _, north = (scene.highs.max(axis=0) + _YARD_M).tolist()
        self.yard = (west, south, east, north)
        self.outside = (west + _YARD_M / 4, 0.0, south + _YARD_M / 4)
        self.patches = list(find_patches(self.solids, shapely.box(*self.yard), corners))

        seams = Seams(scene.layout) if scene.layout else None
        plans = [seams.cut(patch, corners) if seams else [patch.plan] for patch in self.patches]
        cut = shapely.constrained_delaunay_triangles(np.array(list(chain(*plans)), object))
        triangles, pieces = shapely.get_parts(cut, return_index=True)
        owners = np.repeat(np.arange(len(plans)), [len(each) for each in plans])[pieces]
        self.areas_m2 = shapely.area(triangles)
        self._heights = np.array([patch.y for patch in self.patches])[owners]
        # Patches come from the ground up, so each level's cells are together.
        ys, firsts = (each.tolist() for each in np.unique(self._heights, return_index=True))
        self._level_ys: list[float] = ys
        self._levels = [(a, shapely.STRtree(triangles[a:b])) for a, b in pairwise([*firsts, len(triangles)])]
        self._costs: dict[Point, int] = {}
        points = shapely.get_coordinates(triangles).reshape(-1, 4, 2)
        self.patch_of = [self.patches[owner] for owner in owners.tolist()]
        self.first_cells = {patch: cell for cell, patch in reversed(list(enumerate(self.patch_of)))}
        self.centres: list[Point] = [(x, z) for x, z in points[:, :3].mean(axis=1).tolist()]
        self.neighbours: dict[int, list[tuple[int, Point]]] = defaultdict(list)
        """For each cell, the others of its patch, and the middle of the edge that leads to each."""
        self.exits: dict[int, list[tuple[Point, Point]]] = defaultdict(list)
        """For each cell, strides over its patch's edge."""
        self.approaches: dict[int, list[tuple[Point, Point, int]]] = defaultdict(list)
        """For each cell, strides aimed at another patch's cell, which may be too narrow for an exit to find."""
        self._aim(points, self._join(points, owners.tolist()))

    def cells_at(
        self, spots: Floats, within_m: float = _NEAR_M, rise_m: float = 0.002
    ) -> list[tuple[int, int]]:
        """Pairs of one of n × 3 spots and a cell that it is on."""
        points = np.asarray(shapely.points(spots[:, ::2]))
        found: list[tuple[int, int]] = []
        ys = spots[:, 1]
        lowest = bisect_left(self._level_ys, ys.min(initial=np.inf) - rise_m)
        for level in range(lowest, bisect_right(self._level_ys, ys.max(initial=-np.inf) + rise_m)):
            here = np.flatnonzero(np.abs(ys - self._level_ys[level]) <= rise_m)
            if here.size:
                first, tree = self._levels[level]
                which, cells = tree.query(points[here], "dwithin", within_m)
                found += zip(here[which].tolist(), (cells + first).tolist(), strict=True)
        return sorted(found)

    def cost_of_a_walk(self, x: float, z: float) -> int:
        """The kernels look at every solid over the same ground."""
        square = (x // _SQUARE_M, z // _SQUARE_M)
        if square not in self._costs:
            low = np.array((square[0], -np.inf, square[1])) * _SQUARE_M
            near = self.solids.within(low, np.array((low[0] + _SQUARE_M, np.inf, low[2] + _SQUARE_M)))
            self._costs[square] = 1 + sum(body.intricacy for body in near) // 50
        return self._costs[square]

    def _join(self, points: Floats, owners: list[int]) -> list[tuple[int, int]]:
        """Returns the sides of cells that no other shares."""
        unshared: dict[tuple[int, Point, Point], tuple[int, int]] = {}
        for cell, corners in enumerate(points.tolist()):
            for side in range(3):
                a, b = sorted((tuple(corners[side]), tuple(corners[side + 1])))
                if other := unshared.pop((owners[cell], a, b), None):
                    between = ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2)
                    self.neighbours[cell].append((other[0], between))
                    self.neighbours[other[0]].append((cell, between))
                else:
                    unshared[owners[cell], a, b] = (cell, side)
        return list(unshared.values())

    def _aim(self, points: Floats, rim: list[tuple[int, int]]) -> None:
        cells, sides = np.array(rim, int).reshape(-1, 2).T
        starts, runs = points[cells, sides], points[cells, sides + 1] - points[cells, sides]
        lengths = np.hypot(*runs.T)
        # An odd number, so that one is in the middle.
        counts = np.minimum(2 * (lengths // (2 * _SPACING_M)).astype(int) + 1, _MOST_ALONG_AN_EDGE)
        edge = np.repeat(np.arange(len(cells)), counts)
        shares = (np.arange(len(edge)) - (np.cumsum(counts) - counts)[edge] + 0.5) / counts[edge]
        cells, on_edge = cells[edge], starts[edge] + runs[edge] * shares[:, None]
        inward = points[cells, :3].mean(axis=1) - on_edge
        outward = (runs[:, ::-1] * (1, -1) / np.maximum(lengths, 1e-12)[:, None])[edge]
        depth = (outward * inward).sum(axis=1)
        outward[depth > 0] *= -1
        inside = on_edge + inward * np.minimum(0.5, _INSET_M / np.maximum(np.abs(depth), 1e-12))[:, None]
        insides = [(x, z) for x, z in inside.tolist()]
        for cell, start, (x, z) in zip(
            cells.tolist(), insides, (inside + outward * STRIDE_M).tolist(), strict=True
        ):
            self.exits[cell].append((start, (x, z)))
        for back_m in (2 * _INSET_M, STRIDE_M):
            behind = inside + outward * back_m
            spots = np.column_stack((behind[:, 0], self._heights[cells], behind[:, 1]))
            for which, cell in self.cells_at(spots, 0, STEP_M + HAIR_M):
                x, z = behind[which].tolist()
                self.approaches[cell].append(((x, z), insides[which], int(cells[which])))
