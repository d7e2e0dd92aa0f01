"""Cars, bicycles, scooters and skateboards among the hills and trees of the country, and how they are driven."""

import random
from collections.abc import Callable, Sequence

from attrs import frozen

from bench.contest import Disagreement
from bench.scenes.country import Square
from protocol.actions import Action, BoardEntity, SpawnBlueprint, TakeBody
from protocol.values import EntityId, WorldPosition
from world.designs.shipped import shipped_id

STEERS_PER_S = 5
DESIGNS = ("Car", "Bicycle", "Scooter", "Skateboard")

Attempt = Callable[[Action], tuple[EntityId, WorldPosition] | str | None]
"""Gives the thing that an action answers with, if any, or the words of its refusal."""

_MOST_TRIES = 20
_BESIDE_M = ((2.0, 0.0), (-2.0, 0.0), (0.0, 3.0), (0.0, -3.0))
_STEERS_IN_REVERSE = 6
_LEAST_SHARE_MOVING = 0.7


@frozen
class Seen:
    """A vehicle just after it was steered."""

    is_ridden: bool
    """Its rider is aboard, and has its leg."""
    controls: tuple[float, float] | None
    """The throttle and steering of its leg, if it is moving."""


class Motorist:
    """Goes round in loose circles, never sets the same controls twice, and backs away from what stops it."""

    def __init__(self, number: int, within: Square, attempt: Attempt) -> None:
        self._chance = random.Random(number)
        self._hand = self._chance.choice((-1, 1))
        self._reversing = 0
        self.controls = 0.0, 0.0
        self.body, at = self._appear(within, attempt)
        self.vehicle = self._mount(DESIGNS[number % len(DESIGNS)], at, attempt)

    def steer(self, is_moving: bool) -> tuple[float, float]:
        if not is_moving and self.controls[0]:
            self._reversing = _STEERS_IN_REVERSE if self.controls[0] > 0 else 0
        way = -1 if self._reversing else 1
        self._reversing = max(self._reversing - 1, 0)
        throttle, steer = self._chance.uniform(0.3, 1), self._hand * self._chance.uniform(-0.3, 1)
        self.controls = way * throttle, way * steer
        return self.controls

    def _appear(self, within: Square, attempt: Attempt) -> tuple[EntityId, WorldPosition]:
        for _ in range(_MOST_TRIES):
            # The place may be inside a tree.
            x, z = within.somewhere(self._chance)
            if isinstance(body := attempt(TakeBody(at=WorldPosition(x, 0.0, z))), tuple):
                return body
        raise Disagreement(f"take_body was refused: {body}")

    def _mount(self, design: str, at: WorldPosition, attempt: Attempt) -> EntityId:
        for east, north in _BESIDE_M:
            built = attempt(
                SpawnBlueprint(shipped_id(design), WorldPosition(at.x + east, at.y, at.z + north))
            )
            answer = attempt(BoardEntity(built[0])) if isinstance(built, tuple) else built
            if isinstance(built, tuple) and not isinstance(answer, str):
                return built[0]
        raise Disagreement(f"no {design} could be built and boarded: {answer}")


def require_driven(motorists: Sequence[Motorist], seen: Sequence[Seen]) -> None:
    for motorist, vehicle in zip(motorists, seen, strict=True):
        if not vehicle.is_ridden:
            raise Disagreement("a rider has parted from its vehicle")
        if vehicle.controls not in (None, motorist.controls):
            raise Disagreement(f"a vehicle set to {motorist.controls} has the controls {vehicle.controls}")


def require_mostly_moving(moving: int, steers: int) -> None:
    """A vehicle that is stuck may cost less."""
    if not moving >= _LEAST_SHARE_MOVING * steers > 0:
        raise Disagreement(f"only {moving} of {steers} steers found their vehicle moving")
