"""Notices when so many clients are sending that their requests had better share commits, and their news writes."""

import math

from world.server.shares import Payer

GATHERING_S = 0.02
"""In a rush, turns begin this far apart unless work was left over."""
HOLDING_S = 0.03
"""In a rush, deltas wait at least this long for an answer or for more deltas to go with."""

# Different payers, so that neither one quick client nor its many connections slow everybody down.
_CROWD, _WITHIN_S = 100, 0.5
_LASTS_S = 1.0


class Rush:
    """Times are monotonic."""

    def __init__(self) -> None:
        self.until_s = -math.inf
        self._heard: set[Payer] = set()
        self._counts_until_s = -math.inf

    def note_request(self, payer: Payer, now_s: float) -> None:
        if now_s > self._counts_until_s:
            self._heard.clear()
            self._counts_until_s = now_s + _WITHIN_S
        self._heard.add(payer)
        if len(self._heard) >= _CROWD:
            self.until_s, self._counts_until_s = now_s + _LASTS_S, -math.inf
