"""How often each address has done something, in tables that a crowd of addresses cannot swell."""

from collections import OrderedDict

MOST_ADDRESSES = 50_000
"""Past it, the one that was heard from longest ago is forgiven."""


class AddressRates:
    """A token bucket for each address, kept as the time at which it will be full again."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._gap_s = 1 / per_second
        self._slack_s = (burst - 1) * self._gap_s
        self._full_at_s: OrderedDict[str, float] = OrderedDict()

    def take(self, address: str, now_s: float) -> float:
        """0 if there was a token, or else how long until there is one."""
        table = self._full_at_s
        full_at_s = max(now_s, table.pop(address, now_s))
        while table and (len(table) >= MOST_ADDRESSES or next(iter(table.values())) <= now_s):
            table.popitem(last=False)
        # Rounded, so that sums of gaps do not cost a burst its last token.
        wait_s = max(0.0, round(full_at_s - self._slack_s - now_s, 6))
        table[address] = full_at_s if wait_s else full_at_s + self._gap_s
        return wait_s


class AddressQuotas:
    """So many times for each address in any stretch of `period_s`."""

    def __init__(self, most: int, period_s: float) -> None:
        self._most = most
        self._period_s = period_s
        self._lapses_s: OrderedDict[str, list[float]] = OrderedDict()

    def wait_s(self, address: str, now_s: float) -> float:
        lapses_s = self._lapses_s.get(address, [])
        return max(0.0, lapses_s[-self._most] - now_s) if len(lapses_s) >= self._most else 0.0

    def use(self, address: str, now_s: float) -> None:
        table = self._lapses_s
        lapses_s = [each for each in table.pop(address, ()) if each > now_s]
        while table and (len(table) >= MOST_ADDRESSES or next(iter(table.values()))[-1] <= now_s):
            table.popitem(last=False)
        table[address] = [*lapses_s, now_s + self._period_s]
