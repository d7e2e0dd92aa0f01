from collections.abc import Generator

from world._route_probe import Probe

_Point = tuple[float, float, float]

def goes_straight(probe: Probe, start: _Point, end: _Point) -> Generator[None, None, bool]: ...
def pulled_taut(probe: Probe, way: list[_Point]) -> Generator[None, None, list[_Point]]:
    """A way with the same ends and fewer corners, every leg of which has been swept."""
