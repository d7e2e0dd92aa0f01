"""Walks a model from outside: as it stands, with its doors opened, and then with what scripts and lifts might do."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import shapely
from attrs import evolve
from shapely.geometry.base import BaseGeometry

from protocol.components import PartState
from world.workshop.review.allowance import Allowance
from world.workshop.review.bodies import Body
from world.workshop.review.course import Course
from world.workshop.review.flood import Flood, Trail
from world.workshop.review.patches import FOOTPRINT_M, HAIR_M, SETTLER_M, Patch
from world.workshop.review.scene import Piece, Scene
from world.workshop.review.wording import listing

MOST_SOLIDS = 1_000
MOST_CORNERS = 300_000
MOST_WALKS = 300_000
_MOST_ROUNDS = 12
_MOST_CARS = 16
_THICKEST_LEAF_M = 0.15


def is_leaf(body: Body) -> bool:
    """Whether a part could be a door."""
    if body.is_called("door", "gate", "leaf", "hatch", "portcullis"):
        return not body.is_called("frame", "jamb", "lintel", "post", "wall", "pier", "step")
    return body.is_block and body.height_m >= 1 and body.breadth_m <= _THICKEST_LEAF_M and body.length_m <= 3


class Survey:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._corners, self._walks = Allowance(MOST_CORNERS), Allowance(MOST_WALKS)
        self._numbers, self._left_some_out = _pieces_to_walk(scene)
        self._left_some_out |= any(b.stops and b.is_tangled for n in self._numbers for b in scene.by_piece[n])
        self._floods: list[Flood] = []
        self._shared: list[int] = []
        self._movers = [body for body in scene.all if body.is_moved_by_use and body.part.solid]
        self._unlocked: tuple[Flood, list[Body]] | None = None
        self._at_rest = self._begin(lambda piece: {})
        self.course = self._at_rest.course
        self._plans = shapely.STRtree([patch.plan for patch in self.course.patches])
        self._at_rest.land(self.course.outside, Trail())
        if any(scene.pieces[number].when_used for number in self._numbers):
            self._begin(lambda piece: piece.when_used)
        self._spread()
        self.outside = next(iter(self.trails), None)
        self._suppose_scripts()
        self._suppose_lifts()

    @property
    def trails(self) -> Mapping[Patch, Trail]:
        return self._at_rest.patches

    @property
    def poses(self) -> list[Course]:
        """As it stands, then with whatever can be used moved, then `scripted_pose`."""
        return [flood.course for flood in self._floods]

    @property
    def scripted_pose(self) -> Course | None:
        """Without the doors that a script might open."""
        return self._unlocked[0].course if self._unlocked else None

    @property
    def is_cut_short(self) -> bool:
        return self._left_some_out or self._corners.is_spent or self._walks.is_spent

    def is_reached(self, patch: Patch) -> bool:
        trail = self.trails.get(patch)
        return trail is not None and trail.unless is None and trail.beyond is None

    def is_shut_off(self, patch: Patch) -> bool:
        """Whether it is known that nothing leads there, even with a script's help."""
        return patch not in self.trails and not self.is_cut_short

    def is_climbed(self, flight: Sequence[Body]) -> bool:
        """Whether the walk came to its top tread from its lower ones."""
        lower = {tread.name for tread in flight[: (len(flight) + 1) // 2]}
        trails = (self.trails.get(patch) for patch in self.patches_of(flight[-1]))
        return any(trail and not trail.drop_m and lower.intersection(trail.over) for trail in trails)

    def patches_of(self, body: Body) -> list[Patch]:
        return [
            patch for patch in self.patches_near(body.plan, 0, body.top, body.top) if body in patch.bodies
        ]

    def patches_near(self, plan: BaseGeometry, within_m: float, from_y: float, to_y: float) -> list[Patch]:
        west, south, east, north = plan.bounds
        box = shapely.box(west - within_m, south - within_m, east + within_m, north + within_m)
        near = (self.course.patches[index] for index in sorted(self._plans.query(box).tolist()))
        return [
            patch
            for patch in near
            if from_y - HAIR_M <= patch.y <= to_y + HAIR_M and shapely.dwithin(patch.plan, plan, within_m)
        ]

    def start_on(self, patch: Patch, trail: Trail) -> None:
        """Finds what could be reached if this patch were."""
        self._at_rest.enter(self.course.first_cells[patch], trail)
        self._spread()

    def _begin(self, states_of: Callable[[Piece], Mapping[str, PartState]]) -> Flood:
        self._floods.append(Flood(Course(self.scene, self._numbers, states_of, self._corners), self._walks))
        self._shared.append(0)
        return self._floods[-1]

    def _spread(self) -> None:
        for _ in range(_MOST_ROUNDS):
            for flood in self._floods:
                flood.spread()
                self._share(flood)
            if any(len(flood.cells) > count for flood, count in zip(self._floods, self._shared, strict=True)):
                continue
            if not any(flood.drops for flood in self._floods):
                return
            for flood in self._floods:
                flood.take_drops()

    def _share(self, flood: Flood) -> None:
        """Whoever stands somewhere in one pose can stand there in the others."""
        index = self._floods.index(flood)
        fresh = list(flood.cells)[self._shared[index] :]
        self._shared[index] = len(flood.cells)
        course = flood.course
        spots = np.array([(course.centres[c][0], course.patch_of[c].y, course.centres[c][1]) for c in fresh])
        for other in self._floods:
            for which, cell in other.course.cells_at(spots, 0) if fresh and other is not flood else ():
                patch, trail = other.course.patch_of[cell], flood.cells[fresh[which]]
                if other is self._at_rest and patch not in other.patches:
                    trail = self._with_condition(flood, patch, trail)
                other.enter(cell, trail)

    def _with_condition(self, flood: Flood, patch: Patch, trail: Trail) -> Trail:
        if self._unlocked is not None and flood is self._unlocked[0]:
            names = _beside(self._unlocked[1], patch, trail)
            return evolve(trail, unless=trail.unless or f"if a script moves {listing(names)} out of the way")
        return evolve(trail, opened=_beside(self._movers, patch, trail))

    def _suppose_scripts(self) -> None:
        scripted = [number for number in self._numbers if self.scene.pieces[number].is_scripted]
        leaves = [
            body
            for number in scripted
            for body in self.scene.by_piece[number]
            if body.stops and is_leaf(body)
        ]
        leaves += [body for body in self._declared_doors() if body not in leaves]
        if not leaves:
            return

        def unlocked(piece: Piece) -> Mapping[str, PartState]:
            gone = {body.part.id: PartState(solid=False) for body in leaves if body.piece == piece.number}
            return {**piece.when_used, **gone}

        self._unlocked = (self._begin(unlocked), leaves)
        self._shared[0] = 0
        self._spread()

    def _declared_doors(self) -> list[Body]:
        """The solids that exits name as their doors, whatever their shape, if only a script could move them."""
        scene = self.scene
        doors = {way.door for way in scene.layout.exits.values() if way.door} if scene.layout else set()
        return [
            body
            for piece in (scene.pieces[number] for number in self._numbers)
            if doors and (piece.is_scripted or scene.root.is_scripted)
            for body in scene.by_piece[piece.number]
            if body.stops and not body.is_moved_by_use
            if (piece.model.tag if piece.number else body.part.id) in doors
        ]

    def _suppose_lifts(self) -> None:
        pieces = self.scene.pieces
        boarded = {body: None for patch in self.trails for body in patch.bodies}
        for car in [body for body in boarded if body.piece and pieces[body.piece].travels][:_MOST_CARS]:
            unless = f"if '{pieces[car.piece].label}', which can travel, carries one there"
            for patch in self.patches_near(car.plan, 2 * FOOTPRINT_M, 0, math.inf):
                if patch not in self.trails:
                    self.start_on(patch, Trail(unless=unless))


def _beside(doors: list[Body], patch: Patch, trail: Trail) -> tuple[str, ...]:
    """The doors that most likely let one on to a patch."""
    level = [body for body in doors if body.bottom < patch.y + SETTLER_M and body.top >= patch.y][:64]
    near = [body for body in level if body.plan.distance(patch.plan) < 2 * FOOTPRINT_M]
    return tuple(dict.fromkeys((*trail.opened, *(body.name for body in near)))) or tuple(
        body.name for body in doors[:8]
    )


def _pieces_to_walk(scene: Scene) -> tuple[list[int], bool]:
    numbers, solids = [], Allowance(MOST_SOLIDS)
    for number, bodies in enumerate(scene.by_piece):
        # A path costs the kernels about a box for every few points.
        count = sum(1 + len(body.part.path or ()) // 16 for body in bodies if body.part.solid)
        if solids.spend(count) or number == 0:
            numbers.append(number)
    return numbers, len(numbers) < len(scene.pieces)
