"""Makes whoever has held the scheduler up in one long piece give the time back to the others."""

import math
from collections import OrderedDict

from attrs import frozen

from world.server.shares import Payer

# An ordinary request takes less than this and is free, so that a stream of them is never slowed.
_FREE_S = 0.01
# A client that waits for each answer has nothing queued most of the time. One heard this lately is still there.
_LATELY_S = 1.0
# Only the latest who is not a debtor matters.
_MOST_REMEMBERED = 256


@frozen
class _Debt:
    began_s: float
    repaid_s: float


class Debts:
    """A debtor sits out until its debt is repaid, unless there is nobody to make way for."""

    def __init__(self) -> None:
        self._debts: dict[Payer, _Debt] = {}
        self._last_active_s: OrderedDict[Payer, float] = OrderedDict()

    def note_active(self, payer: Payer, now_s: float) -> None:
        self._last_active_s[payer] = now_s
        self._last_active_s.move_to_end(payer)
        if len(self._last_active_s) > _MOST_REMEMBERED:
            self._last_active_s.popitem(last=False)

    def charge(self, payer: Payer, began_s: float, ended_s: float) -> None:
        self.note_active(payer, ended_s)
        excess_s = ended_s - began_s - _FREE_S
        if excess_s > 0:
            # Several debtors would otherwise fill each other's rests, and leave the others nothing.
            debtors = len(self._debts) + (payer not in self._debts)
            self._debts[payer] = _Debt(began_s, ended_s + excess_s * debtors)

    def settle(self, now_s: float) -> None:
        if self._debts:
            self._debts = {payer: debt for payer, debt in self._debts.items() if debt.repaid_s > now_s}

    def forget(self, payer: Payer) -> None:
        """It is no longer there to be made way for. Any debt stands."""
        self._last_active_s.pop(payer, None)

    def may_go_s(self, payer: Payer) -> float:
        """From when it may be served, on the monotonic clock."""
        debt = self._debts.get(payer)
        if debt is None:
            return -math.inf
        others_s = (at_s for other, at_s in reversed(self._last_active_s.items()) if other not in self._debts)
        return debt.repaid_s if next(others_s, -math.inf) > debt.began_s - _LATELY_S else -math.inf
