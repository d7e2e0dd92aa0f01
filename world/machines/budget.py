"""Shares out processor time among the owners of scripts. An owner who is over their share waits, and never fails."""

import heapq

from protocol.limits import TICKS_PER_SECOND
from protocol.values import EntityId, OwnerId

SHARE_FOR_ALL = 0.5
"""Of one processor."""
AHEAD_S = 0.5
"""How far ahead of their share an owner may run."""
OVERHEAD_S = 0.00025
"""Added to each event, for committing it and telling its watchers."""


class Budgets:
    """Shares are of real time, which is the world's divided by its speed."""

    def __init__(self, share: float) -> None:
        self._share = share
        self._speed = 1
        self._repaid_ticks: dict[OwnerId, int] = {}
        self._by_repayment: list[tuple[int, OwnerId]] = []

    def charge(self, owner: OwnerId, used_s: float, now: int, speed: int) -> None:
        self._keep_pace(speed)
        self._forget_repaid(now)
        if owner not in self._repaid_ticks:
            self._repaid_ticks[owner] = now
            heapq.heappush(self._by_repayment, (now, owner))
        share = min(self._share, SHARE_FOR_ALL / len(self._repaid_ticks))
        self._repaid_ticks[owner] += self._ticks((used_s + OVERHEAD_S) / share)

    def free_ticks(self, owner: OwnerId, now: int, speed: int) -> int:
        """When the owner may next run, which is `now` for one who is within their share."""
        self._keep_pace(speed)
        return max(now, self._repaid_ticks.get(owner, now) - self._ticks(AHEAD_S))

    def _keep_pace(self, speed: int) -> None:
        # A debt that was reckoned in a fast world would take far too long to repay in a slow one.
        if speed and speed != self._speed:
            self._speed, self._repaid_ticks, self._by_repayment = speed, {}, []

    def _forget_repaid(self, now: int) -> None:
        while self._by_repayment and self._by_repayment[0][0] < now:
            _, owner = heapq.heappop(self._by_repayment)
            if (repaid_ticks := self._repaid_ticks[owner]) < now:
                del self._repaid_ticks[owner]
            else:
                heapq.heappush(self._by_repayment, (repaid_ticks, owner))

    def _ticks(self, real_s: float) -> int:
        return round(real_s * self._speed * TICKS_PER_SECOND)


class Queues(dict[OwnerId, dict[EntityId, None]]):
    """The machines that wait for their owner's share, first come first. Joining again keeps a place."""

    def join(self, owner: OwnerId, machine: EntityId) -> None:
        self.setdefault(owner, {})[machine] = None

    def take_first(self, owner: OwnerId) -> EntityId | None:
        queue = self.get(owner, {})
        machine = next(iter(queue), None)
        if machine is not None:
            del queue[machine]
            if not queue:
                del self[owner]
        return machine
