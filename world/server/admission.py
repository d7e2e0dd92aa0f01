"""Whether there is room for a connection, and the answer when there is none."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from world.server.address_rates import AddressRates
from world.server.settings import Settings

_RETRY_S = 5


class TurnedAway(Exception):
    def __init__(self, status: HTTPStatus, limit: str, words: str, retry_s: float | None = None) -> None:
        """`limit` is the key that an operator would change."""
        super().__init__(words)
        self.status = status
        self.limit = limit
        self._retry_s = retry_s

    @property
    def response(self) -> bytes:
        return plain_response(self.status, str(self), self._retry_s)


def plain_response(status: HTTPStatus, words: str, retry_s: float | None = None) -> bytes:
    body = f"{words}\n".encode()
    lines = [
        f"HTTP/1.1 {status.value} {status.phrase}",
        "Content-Type: text/plain; charset=utf-8",
        f"Content-Length: {len(body)}",
        "Connection: close",
        *([] if retry_s is None else [f"Retry-After: {math.ceil(retry_s)}"]),
    ]
    return "\r\n".join([*lines, "", ""]).encode() + body


class Admission:
    """Its methods raise `TurnedAway`. A connection carries one request, so to count the one is to count the other."""

    def __init__(self, settings: Settings, room_in_files: int) -> None:
        self._limits = limits = settings.limits
        self._is_limiting = settings.rate_limits
        self._is_short_of_files = not settings.rate_limits or room_in_files < limits.connections
        self._most = room_in_files if self._is_short_of_files else limits.connections
        self._taken = 0
        self._taken_by = Counter[str]()
        self._requests = AddressRates(limits.requests_per_second, limits.request_burst)

    @contextmanager
    def place(self) -> Iterator[None]:
        if self._taken >= self._most:
            limit = "open files" if self._is_short_of_files else "limits.connections"
            words = f"the server is full: the limit is {self._most:,} connections ({limit}); try again soon"
            raise TurnedAway(HTTPStatus.SERVICE_UNAVAILABLE, limit, words, _RETRY_S)
        self._taken += 1
        try:
            yield
        finally:
            self._taken -= 1

    @contextmanager
    def place_for(self, address: str | None, now_s: float) -> Iterator[None]:
        if address is None or not self._is_limiting:
            yield
            return
        self._check(address, now_s)
        self._taken_by[address] += 1
        try:
            yield
        finally:
            self._taken_by[address] -= 1
            if not self._taken_by[address]:
                del self._taken_by[address]

    def _check(self, address: str, now_s: float) -> None:
        limits = self._limits
        if self._taken_by[address] >= limits.connections_per_address:
            limit = "limits.connections_per_address"
            words = (
                f"too many connections from your address: the limit is {limits.connections_per_address:,} "
                f"({limit}); close one first"
            )
            raise TurnedAway(HTTPStatus.TOO_MANY_REQUESTS, limit, words, _RETRY_S)
        if wait_s := self._requests.take(address, now_s):
            limit = "limits.requests_per_second"
            words = (
                f"too many requests from your address: the limit is {limits.requests_per_second:g} a second, "
                f"in bursts of {limits.request_burst:,} ({limit})"
            )
            raise TurnedAway(HTTPStatus.TOO_MANY_REQUESTS, limit, words, wait_s)
