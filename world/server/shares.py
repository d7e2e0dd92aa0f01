"""Charges measured work to whoever asked for it, and holds each to a share of one processor."""

import math
from collections import OrderedDict
from typing import NewType

from protocol.values import OwnerId
from world.core.outcome import Refusal

Payer = NewType("Payer", str)
"""An account, or else an address, or else one connection."""

BURST_S = 10
"""How much work may be had at once, before the share applies."""
BYTE_S = 2e-8
"""What a byte of a message or an answer is reckoned to cost."""

# Whoever keeps up this share is served after the rest, from when they are this far ahead of it.
_LIGHT_SHARE, _LIGHT_BURST_S = 0.04, 0.02
# So that they are forgiven about a second after they stop.
_MOST_REMEMBERED_S = 0.06
_ADDRESS, _CONNECTION = "address:", "connection:"


def payer_of(owner: OwnerId | None, address: str | None, connection: object) -> Payer:
    return Payer(owner or (f"{_ADDRESS}{address}" if address else f"{_CONNECTION}{connection}"))


def is_anonymous(payer: Payer) -> bool:
    return payer.startswith((_ADDRESS, _CONNECTION))


class OverShare(Refusal):
    def __init__(self, words: str, wait_s: int) -> None:
        super().__init__(words)
        self.headers = {"Retry-After": str(wait_s)}


class _Ledger:
    """Work is paid off at `share` seconds a second. Whoever owes nothing is forgotten."""

    def __init__(self, share: float, burst_s: float, most_owed_s: float = math.inf) -> None:
        self._share = share
        self._grace_s = burst_s / share
        self._longest_s = most_owed_s / share
        self._repaid_s: OrderedDict[Payer, float] = OrderedDict()

    def __len__(self) -> int:
        return len(self._repaid_s)

    def charge(self, payer: Payer, used_s: float, now_s: float) -> None:
        repaid = self._repaid_s
        from_s = max(repaid.pop(payer, now_s), now_s)
        while repaid and next(iter(repaid.values())) <= now_s:
            repaid.popitem(last=False)
        repaid[payer] = min(from_s + used_s / self._share, now_s + self._longest_s)

    def within_burst_s(self, payer: Payer) -> float:
        return self._repaid_s.get(payer, -math.inf) - self._grace_s


class Shares:
    """With no `share` nobody waits or is refused, and heavy users still go last. Times are monotonic."""

    def __init__(self, share: float | None) -> None:
        self._share = share
        self._owed = _Ledger(share, BURST_S) if share else None
        self._lately = _Ledger(min(_LIGHT_SHARE, (share or 1) / 2), _LIGHT_BURST_S, _MOST_REMEMBERED_S)

    def __len__(self) -> int:
        """How many records it holds."""
        return len(self._owed or ()) + len(self._lately)

    def charge(self, payer: Payer, used_s: float, now_s: float) -> None:
        self._lately.charge(payer, used_s, now_s)
        if self._owed is not None:
            self._owed.charge(payer, used_s, now_s)

    def is_heavy(self, payer: Payer, now_s: float) -> bool:
        return self._lately.within_burst_s(payer) > now_s

    def may_go_s(self, payer: Payer) -> float:
        """From when it is within its share."""
        return -math.inf if self._owed is None else self._owed.within_burst_s(payer)

    def require_within(self, payer: Payer, now_s: float) -> None:
        """For a caller who is not kept waiting."""
        if (may_go_s := self.may_go_s(payer)) > now_s:
            wait_s, who = math.ceil(may_go_s - now_s), "address" if is_anonymous(payer) else "account"
            raise OverShare(
                f"too much work: the limit for one {who} is {100 * (self._share or 0):g}% of a processor, "
                f"in bursts of {BURST_S} s; try again in {wait_s} s",
                wait_s,
            )
