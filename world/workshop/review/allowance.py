"""Bounds on work, in counts, so that a review is the same on any machine."""


class Allowance:
    def __init__(self, count: int) -> None:
        self._left = count

    @property
    def is_spent(self) -> bool:
        return self._left < 0

    def spend(self, count: int = 1) -> bool:
        """Whether there was enough."""
        self._left -= count
        return self._left >= 0

    def give_up(self) -> None:
        self._left = -1
