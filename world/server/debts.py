"""Makes a session that has held the scheduler up give the time back to the others."""

import math
from collections import OrderedDict

from attrs import frozen

from world.server.session import Session

# An ordinary request takes less than this and is free, so that a stream of them is never slowed.
_FREE_S = 0.01
# A client that waits for each answer has nothing queued most of the time. One heard this lately is still there.
_LATELY_S = 1.0


@frozen
class _Debt:
    began_s: float
    repaid_s: float


class Debts:
    """A debtor sits out until its debt is repaid, unless there is nobody to make way for."""

    def __init__(self) -> None:
        self._debts: dict[Session, _Debt] = {}
        self._last_active_s: OrderedDict[Session, float] = OrderedDict()

    def note_active(self, session: Session, now_s: float) -> None:
        self._last_active_s[session] = now_s
        self._last_active_s.move_to_end(session)

    def charge(self, session: Session, began_s: float, ended_s: float) -> None:
        self.note_active(session, ended_s)
        excess_s = ended_s - began_s - _FREE_S
        if excess_s > 0:
            # Several debtors would otherwise fill each other's rests, and leave the others nothing.
            debtors = len(self._debts) + (session not in self._debts)
            self._debts[session] = _Debt(began_s, ended_s + excess_s * debtors)

    def settle(self, now_s: float) -> None:
        self._debts = {session: debt for session, debt in self._debts.items() if debt.repaid_s > now_s}

    def forget(self, session: Session) -> None:
        self._debts.pop(session, None)
        self._last_active_s.pop(session, None)

    def may_go_s(self, session: Session) -> float:
        """From when it may be served, on the monotonic clock."""
        debt = self._debts.get(session)
        if debt is None or not session.has_work:
            return -math.inf
        others_s = (at_s for other, at_s in reversed(self._last_active_s.items()) if other not in self._debts)
        return debt.repaid_s if next(others_s, -math.inf) > debt.began_s - _LATELY_S else -math.inf
