"""Real time that setting the machine's clock does not disturb."""

import time
from collections.abc import Callable

from attrs import frozen


@frozen
class Clocks:
    wall_s: Callable[[], float] = time.time
    monotonic_s: Callable[[], float] = time.monotonic


class SteadyClock:
    """The wall clock is trusted only to say how long the world was closed, and never to go backward."""

    def __init__(self, clocks: Clocks, stored: tuple[float, float | None]) -> None:
        real_s, wall_s = stored
        closed_s = 0.0 if wall_s is None else max(clocks.wall_s() - wall_s, 0.0)
        self._clocks = clocks
        self._offset_s = real_s + closed_s - clocks.monotonic_s()

    def real_s(self) -> float:
        return self._offset_s + self._clocks.monotonic_s()

    def to_store(self) -> tuple[float, float]:
        return self.real_s(), self._clocks.wall_s()
