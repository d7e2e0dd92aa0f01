import enum

from world._route_probe import Probe

_Point = tuple[float, float, float]

class Verdict(enum.IntEnum):
    SEARCHING = 0
    FOUND = 1
    START_SHUT_IN = 2
    END_SHUT_IN = 3
    TOO_LONG = 4
    GAVE_UP = 5

class Search:
    probe: Probe
    way: list[_Point]
    """Once it is found: the start, each turn and the end."""

    def __init__(self, probe: Probe, start: _Point, end: _Point, longest: float, most_nodes: int) -> None: ...
    @property
    def things_met(self) -> set[str]:
        """Those with a solid that it has had to think of going round."""
    def run(self) -> Verdict:
        """Goes on until there is a verdict, or the probe must pause."""
