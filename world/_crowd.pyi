from collections.abc import Sequence

Stretch = tuple[float, float, float, float, float, float, float, float, float, float]
"""When it ends, in seconds after the track's start; then its own starting position, velocity and acceleration."""

class Crowd:
    """Where each thing that can move is going, indexed so that meetings are sought among neighbours alone.

    A thing is an upright cylinder. Two meet when they come to overlap, so two that already do can part.
    """

    def add(
        self,
        thing: str,
        start_ticks: int,
        stretches: Sequence[Stretch],
        reach: float,
        height: float,
        kind: int = 0,
        meets_kinds: int = 0,
    ) -> None:
        """Replaces the thing's track. One that stands still has one stretch that ends at infinity.

        `kind` is a bit, and a pair is considered if either one's `meets_kinds` has the other's.
        """
    def remove(self, thing: str) -> None: ...
    def near(self, west: float, south: float, east: float, north: float) -> list[str]:
        """In order of name, the things whose tracks may come within their reach of a rectangle."""
    def next_meeting(self, thing: str, after_ticks: int) -> tuple[int, str] | None:
        """The first tick at which the thing has come to overlap another, and which."""
