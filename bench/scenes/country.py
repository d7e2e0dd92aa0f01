"""Generated country: 16 × 16 chunks of woods and grassland around a mountain, with 1,000 people in it."""

import math
import random

from attrs import frozen

from protocol.limits import CHUNK_SIZE_M

Place = tuple[float, float]
"""X and Z."""

FLAGS = ("--seed", "7", "--empty")
"""For `stillworld serve`."""
PEOPLE = 1_000
WALK_M = 30
WALK_M_PER_S = 1.4
"""The Settler's."""

_SIDE_M = 16 * CHUNK_SIZE_M
_MIDDLE_M = -8 * CHUNK_SIZE_M


@frozen
class Square:
    """About the middle of the country."""

    side_m: float = _SIDE_M

    @classmethod
    def holding(cls, people: int) -> "Square":
        """At the usual density."""
        return cls(_SIDE_M * math.sqrt(people / PEOPLE))

    def __contains__(self, place: Place) -> bool:
        return all(abs(each - _MIDDLE_M) < self.side_m / 2 for each in place)

    def somewhere(self, chance: random.Random, outside: "Square | None" = None) -> Place:
        while True:
            x, z = (_MIDDLE_M + self.side_m * (chance.random() - 0.5) for _ in "xz")
            if outside is None or (x, z) not in outside:
                return x, z

    def a_walk_from(self, start: Place, length_m: float, chance: random.Random) -> Place:
        """Any way that ends inside. Whoever has slid outside heads back."""
        while True:
            end = toward(start, chance.uniform(0, math.tau), length_m)
            if end in self or (start not in self and _from_middle_m(end) < _from_middle_m(start)):
                return end


def toward(start: Place, bearing: float, length_m: float) -> Place:
    return start[0] + length_m * math.sin(bearing), start[1] + length_m * math.cos(bearing)


def _from_middle_m(place: Place) -> float:
    return math.dist(place, (_MIDDLE_M, _MIDDLE_M))
