"""Charges measured work to whoever asked for it, and holds each to a share of one processor."""

import math
from typing import NewType

from protocol.values import OwnerId
from world.core.outcome import Refusal

Stranger = NewType("Stranger", str)
Payer = OwnerId | Stranger
"""An account, or else an address, or else one connection."""

BURST_S = 10
"""How much work may be had at once, before the share applies."""
BYTE_S = 2e-8
"""What a byte of a message or an answer is reckoned to cost."""

# Whoever keeps up this share is served after the rest, from when they are this far ahead of it.
_LIGHT_SHARE, _LIGHT_BURST_S = 0.04, 0.02
# So that they are forgiven about a second after they stop.
_MOST_REMEMBERED_S = 0.06
_FORGET_EVERY_S = 1.0
_NEVER = -math.inf
_ADDRESS, _CONNECTION = "address:", "connection:"


def payer_of(owner: OwnerId | None, address: str | None, connection: object) -> Payer:
    return owner or Stranger(f"{_ADDRESS}{address}" if address else f"{_CONNECTION}{connection}")


def is_anonymous(payer: Payer) -> bool:
    return payer.startswith((_ADDRESS, _CONNECTION))


class OverShare(Refusal):
    def __init__(self, words: str, wait_s: int) -> None:
        super().__init__(words)
        self.headers = {"Retry-After": str(wait_s)}


class Shares:
    """With no `share` nobody waits or is refused, and heavy users still go last. Times are monotonic.

    Work is paid off at so many seconds a second, so all that is kept of it is when it will have been.
    """

    def __init__(self, share: float | None, burst_s: float = BURST_S) -> None:
        self.share, self._burst_s = share, burst_s
        self._grace_s = burst_s / share if share else 0.0
        self._repaid_s: dict[Payer, float] = {}
        self._light_share = min(_LIGHT_SHARE, (share or 1) / 2)
        self._light_grace_s = _LIGHT_BURST_S / self._light_share
        self._longest_remembered_s = _MOST_REMEMBERED_S / self._light_share
        self._repaid_lightly_s: dict[Payer, float] = {}
        self._forget_at_s = _NEVER

    def __len__(self) -> int:
        """How many records it holds."""
        return len(self._repaid_s) + len(self._repaid_lightly_s)

    def charge(self, payer: Payer, used_s: float, now_s: float) -> None:
        # Twice for each message, so it does without calls of `min` and `max`.
        if now_s >= self._forget_at_s:
            self._forget_the_repaid(now_s)
        from_s = self._repaid_lightly_s.get(payer, now_s)
        until_s = (from_s if from_s > now_s else now_s) + used_s / self._light_share
        latest_s = now_s + self._longest_remembered_s
        self._repaid_lightly_s[payer] = until_s if until_s < latest_s else latest_s
        if self.share:
            from_s = self._repaid_s.get(payer, now_s)
            self._repaid_s[payer] = (from_s if from_s > now_s else now_s) + used_s / self.share

    def is_heavy(self, payer: Payer, now_s: float) -> bool:
        return self._repaid_lightly_s.get(payer, _NEVER) - self._light_grace_s > now_s

    def may_go_s(self, payer: Payer) -> float:
        """From when it is within its share."""
        return self._repaid_s.get(payer, _NEVER) - self._grace_s

    def require_within(self, payer: Payer, now_s: float) -> None:
        """For a caller who is not kept waiting."""
        if (may_go_s := self.may_go_s(payer)) > now_s:
            wait_s, who = math.ceil(may_go_s - now_s), "address" if is_anonymous(payer) else "account"
            raise OverShare(
                f"too much work: the limit for one {who} is {100 * (self.share or 0):g}% of a processor, "
                f"in bursts of {self._burst_s} s; try again in {wait_s} s",
                wait_s,
            )

    def _forget_the_repaid(self, now_s: float) -> None:
        self._forget_at_s = now_s + _FORGET_EVERY_S
        self._repaid_s, self._repaid_lightly_s = (
            {payer: until_s for payer, until_s in ledger.items() if until_s > now_s}
            for ledger in (self._repaid_s, self._repaid_lightly_s)
        )
