"""A model's parts, all in the root's frame."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

import numpy as np
from attrs import frozen
from shapely.geometry.base import BaseGeometry

from protocol.components import Interactable, Movement, PartChange, PartMotion, PartState, Physics, Script
from protocol.features import Features
from protocol.geometry import add, compose, rotate
from protocol.motions import Proximity
from protocol.values import UNTURNED
from world.designs.components import authored_components
from world.designs.layout import Layout
from world.designs.motions import changes_made_by
from world.designs.placement import PlacedPart, Placement, place
from world.designs.poses import place_posed
from world.designs.rides import profile_of
from world.designs.routes import goes_round
from world.designs.storeys import rooms_in
from world.workshop.models import Model, ModelPiece
from world.workshop.review.bodies import ROUND, Body
from world.workshop.review.plans import Floats

_UP_AND_DOWN = np.array([(0.0, 1.0, 0.0), (0.0, -1.0, 0.0)])


@frozen
class Piece:
    number: int
    model: ModelPiece
    placement: Placement
    when_used: Mapping[str, PartState]
    """Where using it leaves the parts that it moves, or makes solid or not."""

    @property
    def label(self) -> str:
        return self.model.tag or self.model.name

    @property
    def travels(self) -> bool:
        return Movement.key in self.model.components

    @property
    def stays_put(self) -> bool:
        components = authored_components(self.model.components)
        return not (
            self.travels or Physics.key in components or profile_of(components) or goes_round(components)
        )

    @property
    def is_scripted(self) -> bool:
        return Script.key in self.model.components

    def bodies(self, placement: Placement) -> list[Body]:
        moved: set[str] = set()
        bodies = []
        for placed in placement.parts:
            if placed.part.id in self.when_used or placed.part.parent in moved:
                moved.add(placed.part.id)
            bodies.append(self._body(placed, placed.part.id in moved))
        return bodies

    def _body(self, placed: PlacedPart, is_moved: bool) -> Body:
        offset, turn = self.model.offset, self.model.rotation
        low, high = (
            np.array((c.x + offset.x, c.y + offset.y, c.z + offset.z)) for c in (placed.low, placed.high)
        )
        body = Body(
            f"{self.label}/{placed.part.id}" if self.number else placed.part.id,
            self.number,
            placed.part,
            add(offset, rotate(turn, placed.pivot)),
            compose(turn, placed.rotation),
            low,
            high,
            is_moved,
            placed.part.draped or placed.rides_at is not None,
        )
        if turn != UNTURNED:
            body.low, body.high = body.corners.min(axis=0), body.corners.max(axis=0)
        if not body.is_upright and (body.shape in ROUND or body.sloping_normals.size):
            body.high[1], body.low[1] = body.reach_along(_UP_AND_DOWN) * (1, -1)
        return body


class Bodies:
    """Finds bodies by the boxes round them."""

    def __init__(self, bodies: Iterable[Body]) -> None:
        self.all = list(bodies)
        self.lows = np.array([body.low for body in self.all]).reshape(-1, 3)
        self.highs = np.array([body.high for body in self.all]).reshape(-1, 3)
        self._bounds = np.ascontiguousarray(np.concatenate((self.lows, -self.highs), axis=1).T)

    def within(self, low: Floats, high: Floats) -> list[Body]:
        meets = (self._bounds <= np.concatenate((high, -low))[:, None]).all(axis=0)
        return [self.all[index] for index in np.flatnonzero(meets).tolist()]

    def around(self, body: Body, margin_m: float) -> list[Body]:
        return [each for each in self.within(body.low - margin_m, body.high + margin_m) if each is not body]

    def over(self, plan: BaseGeometry, from_y: float, to_y: float, margin_m: float = 0.0) -> list[Body]:
        west, south, east, north = plan.bounds
        low, high = (west - margin_m, from_y, south - margin_m), (east + margin_m, to_y, north + margin_m)
        return self.within(np.array(low), np.array(high))


class Scene(Bodies):
    def __init__(self, model: Model) -> None:
        placements: dict[int, Placement] = {}
        self.pieces: list[Piece] = []
        for number, each in enumerate(model.pieces):
            if id(each.visual) not in placements:
                placements[id(each.visual)] = place(each.visual.parts)
            self.pieces.append(Piece(number, each, placements[id(each.visual)], _when_used(each)))
        self.by_piece = [piece.bodies(piece.placement) for piece in self.pieces]
        super().__init__(body for bodies in self.by_piece for body in bodies)

    @property
    def root(self) -> Piece:
        return self.pieces[0]

    @property
    def own(self) -> list[Body]:
        """The root's parts, which are the ones under review."""
        return self.by_piece[0]

    @cached_property
    def layout(self) -> Layout | None:
        """The root's rooms."""
        declared = rooms_in(self.root.model.components)
        return Layout(declared) if declared else None

    @cached_property
    def is_draped(self) -> bool:
        return any(body.part.draped for body in self.own)

    def posed(
        self, number: int, states_of: Callable[[Piece], Mapping[str, PartState]]
    ) -> tuple[Placement, list[Body]]:
        piece = self.pieces[number]
        if not (states := states_of(piece)):
            return piece.placement, self.by_piece[number]
        placement = place_posed(piece.placement, states)
        return placement, piece.bodies(placement)


def _when_used(piece: ModelPiece) -> dict[str, PartState]:
    declared = {
        key: text
        for key, text in piece.components.items()
        if key in (Interactable.key, Proximity.key, Features.key)
    }
    states: dict[str, PartState] = {}
    for change in changes_made_by(authored_components(declared)):
        state = _after(states.get(change.part, PartState()), change)
        if state != PartState():
            states[change.part] = state
    return states


def _after(state: PartState, change: PartChange) -> PartState:
    def ended(jump: float | None, to: float | None, rate: float | None) -> PartMotion | None:
        if to is None and rate is not None:
            return PartMotion(change.axis, 0.0, None, rate, 0)
        there = jump if to is None else to
        return None if there is None else PartMotion(change.axis, there, there, 0.0, 0)

    return PartState(
        solid=state.solid if change.solid is None else change.solid,
        turn=ended(change.turn, change.turn_to, change.turn_rate) or state.turn,
        slide=ended(change.slide, change.slide_to, change.slide_rate) or state.slide,
    )
