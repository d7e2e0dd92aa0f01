from collections.abc import Sequence

from protocol.values import EntityId
from world.core.tracks import Stretch

def range_crossing(
    first: tuple[int, Sequence[Stretch]],
    second: tuple[int, Sequence[Stretch]],
    distance: float,
    after_ticks: int,
) -> int | None:
    """The first tick at which two tracks, each with its start, have passed through being `distance` apart.

    Nothing is said of the time after either has ended.
    """

class Crowd:
    """Where each thing that can move is going, indexed so that meetings are sought among neighbours alone.

    A thing is an upright cylinder. Two meet when they come to overlap, so two that already do can part.
    """

    def add(
        self,
        thing: str,
        start_ticks: int,
        stretches: Sequence[Stretch] | bytes,
        reach: float,
        height: float,
        kind: int = 0,
        meets_kinds: int = 0,
    ) -> None:
        """Replaces the thing's track. One that stands still has one stretch that ends at infinity.

        `stretches` may be their figures, packed as doubles.
        `kind` is a bit, and a pair is considered if either one's `meets_kinds` has the other's.
        """
    def remove(self, thing: str) -> None: ...
    def near(self, west: float, south: float, east: float, north: float, kinds: int = 0) -> list[EntityId]:
        """In order of name, the things whose tracks may come within their reach of a rectangle.

        With `kinds`, only those of one of them.
        """
    def next_meeting(self, thing: str, after_ticks: int) -> tuple[int, str] | None:
        """The first tick at which the thing has come to overlap another, and which."""
