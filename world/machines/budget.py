"""Shares out processor time among the owners of scripts. An owner who is over their share waits, and never fails."""

import heapq

from attrs import define

from protocol.limits import TICKS_PER_SECOND
from protocol.values import OwnerId

SHARE_FOR_ALL = 0.5
"""Of one processor."""
AHEAD_S = 0.5
"""How far ahead of their share an owner may run."""
OVERHEAD_S = 0.00025
"""Added to each event, for committing it and telling its watchers."""


@define
class _Account:
    repaid_ticks: int = 0
    last_cost_ticks: int = 0
    queue_ends_ticks: int = 0


class Budgets:
    """Shares are of real time, which is the world's divided by its speed."""

    def __init__(self, share: float) -> None:
        self._share = share
        self._owing: dict[OwnerId, _Account] = {}
        self._by_repayment: list[tuple[int, OwnerId]] = []

    def charge(self, owner: OwnerId, used_s: float, now: int, speed: int) -> None:
        self._forget_repaid(now)
        if owner not in self._owing:
            self._owing[owner] = _Account(now)
            heapq.heappush(self._by_repayment, (now, owner))
        account, share = self._owing[owner], min(self._share, SHARE_FOR_ALL / len(self._owing))
        account.last_cost_ticks = _ticks((used_s + OVERHEAD_S) / share, speed)
        account.repaid_ticks += account.last_cost_ticks

    def wait_until(self, owner: OwnerId, now: int, speed: int) -> int | None:
        """None if the owner may run now. Those who wait are spaced out, so that they do not all wake for one turn."""
        account = self._owing.get(owner)
        if account is None or (free_ticks := account.repaid_ticks - _ticks(AHEAD_S, speed)) <= now:
            return None
        place = max(free_ticks, account.queue_ends_ticks)
        account.queue_ends_ticks = place + account.last_cost_ticks
        return place

    def _forget_repaid(self, now: int) -> None:
        while self._by_repayment and self._by_repayment[0][0] < now:
            _, owner = heapq.heappop(self._by_repayment)
            if (repaid_ticks := self._owing[owner].repaid_ticks) < now:
                del self._owing[owner]
            else:
                heapq.heappush(self._by_repayment, (repaid_ticks, owner))


def _ticks(real_s: float, speed: int) -> int:
    return round(real_s * max(speed, 1) * TICKS_PER_SECOND)
