"""One client that causes ten deltas at a time, and many that must each be sent them all."""

import time
from abc import abstractmethod
from collections.abc import Sequence
from itertools import cycle

import orjson

from bench.contest import Disagreement
from bench.load import colyseus
from bench.load.sides import Side
from bench.load.wire import PONG, Json, Wire, action, frame, framed, point, stranger
from protocol.limits import CHUNK_SIZE_M

PER_FLUSH = 10
# To read each flush as it came would cost as much as to send it. This many fit in a socket's buffer.
_FLUSHES_PER_READ = 8
_HOPS_M = (20.125, 40.375)


class _Audience(Side):
    def __init__(self, source: Wire, watchers: list[Wire], batches: Sequence[bytes], answers: int) -> None:
        self._source, self._watchers, self._answers = source, watchers, answers
        self._batches = cycle(enumerate(batches))
        self._deltas_each = 0
        self._packets_before = watchers[0].packets_received() if watchers else 0

    @abstractmethod
    def is_answer(self, message: bytes) -> bool: ...

    @abstractmethod
    def is_delta(self, message: bytes, batch: int, place: int) -> bool: ...

    def check(self) -> None:
        for wire in (self._source, *self._watchers):
            # A ping, which comes after a silence, would make one watcher's bytes differ from the rest.
            wire.socket.sendall(frame(b"", PONG))
        self.work(0)

    def work(self, for_s: float) -> int:
        """Counts deltas delivered; or with nobody watching, changes made."""
        until_s, flushes = time.monotonic() + for_s, 0
        while not flushes or time.monotonic() < until_s:
            batches = [self.publish() for _ in range(_FLUSHES_PER_READ)]
            if self._watchers:
                self.receive(batches)
            flushes += len(batches)
        return flushes * PER_FLUSH * max(1, len(self._watchers))

    def remark(self) -> str:
        """A turn of ours may end before all ten changes are made, and then they take two writes."""
        packets = self._watchers[0].packets_received() - self._packets_before if self._watchers else 0
        return f"{self._deltas_each / packets:.1f} came in each packet" if packets else ""

    def publish(self) -> int:
        number, batch = next(self._batches)
        self._source.socket.sendall(batch)
        for answer in _take(self._source, self._answers):
            if not self.is_answer(answer):
                raise Disagreement(f"a change was answered with {answer[:300]!r}")
        return number

    def receive(self, batches: list[int]) -> list[bytes]:
        """The first watcher's are read one by one, and every other must have been sent the same bytes."""
        first, *others = self._watchers
        deltas = _take(first, len(batches) * PER_FLUSH)
        self._deltas_each += len(deltas)
        for number, delta in enumerate(deltas):
            if not self.is_delta(delta, batches[number // PER_FLUSH], number % PER_FLUSH):
                raise Disagreement(f"in place of a delta came {delta[:300]!r}")
        expected = b"".join(_as_sent(delta) for delta in deltas)
        for watcher in others:
            found = b""
            while len(found) < len(expected) and (piece := watcher.socket.recv(len(expected) - len(found))):
                found += piece
            if found != expected:
                raise Disagreement("two watchers were sent different deltas")
        return deltas


def _take(wire: Wire, count: int) -> list[bytes]:
    messages: list[bytes] = []
    while len(messages) < count:
        messages += wire.read()
    if len(messages) > count:
        raise Disagreement(f"{len(messages)} messages came in place of {count}")
    return messages


def _as_sent(delta: bytes) -> bytes:
    """A server's frame of a few hundred bytes, which is text if it is JSON."""
    return (b"\x81\x7e" if delta.startswith(b"{") else b"\x82\x7e") + len(delta).to_bytes(2) + delta


class OurAudience(_Audience):
    """Changes in one chunk would share a delta, so each of ten carts hops about in a chunk of its own."""

    def __init__(self, count: int, port: int) -> None:
        source = Wire(port, stranger(count))
        source.hello(LoginName=f"source-for-{count}")
        # Each audience on a server has a row of chunks to itself.
        chunks, self._south_m = [(x, count) for x in range(PER_FLUSH)], count * CHUNK_SIZE_M
        visual = {"Name": "Cart", "Parts": [{"Id": "box", "Primitive": "Cube", "Position": point(0, 0.5, 0)}]}
        parts = {"movement": {"MaxSpeedMetersPerSecond": 2}, "interactable": {"Verb": "Ride"}}
        design = source.do("save_blueprint", Name="Cart", EntityType="cart", Visual=visual, Components=parts)
        self._carts = [
            source.do("spawn_blueprint", Blueprint=design["Design"]["Id"], Position=place)["Entity"]["Id"]
            for place in self._places(0)
        ]
        hops = [
            b"".join(
                framed(action("teleport_entity", Entity=cart, Destination=place))
                for cart, place in zip(self._carts, self._places(hop_m), strict=True)
            )
            for hop_m in _HOPS_M
        ]
        watchers = [Wire(port, stranger(number)) for number in range(count)]
        for watcher in watchers:
            watcher.hello()
            watcher.watch(chunks)
        super().__init__(source, watchers, hops, PER_FLUSH)

    def is_answer(self, message: bytes) -> bool:
        return b'"Success":true' in message

    def is_delta(self, message: bytes, batch: int, place: int) -> bool:
        return [
            (each["Id"], each["Components"]["transform"]["Position"]["Z"])
            for each in orjson.loads(message).get("Updated", ())
        ] == [(self._carts[place], self._south_m + _HOPS_M[batch])]

    def _places(self, hop_m: float) -> list[Json]:
        return [point(x * CHUNK_SIZE_M + hop_m, 10, self._south_m + hop_m) for x in range(PER_FLUSH)]


def our_deltas(port: int) -> list[bytes]:
    """One flush, for the peers to send."""
    audience = OurAudience(1, port)
    return audience.receive([audience.publish()])


class WsAudience(_Audience):
    def __init__(self, count: int, deltas: list[bytes], port: int) -> None:
        self._deltas = deltas
        watchers = [Wire(port, stranger(number)) for number in range(count)]
        batch = frame(b"".join(delta + b"\n" for delta in deltas))
        super().__init__(Wire(port, stranger(count), "/source"), watchers, [batch], 1)

    def is_answer(self, message: bytes) -> bool:
        return message == b"done"

    def is_delta(self, message: bytes, batch: int, place: int) -> bool:
        return message == self._deltas[place]


class ColyseusAudience(_Audience):
    def __init__(self, count: int, deltas: list[bytes], port: int) -> None:
        self._deltas = [colyseus.bytes_message("delta", delta) for delta in deltas]
        *watchers, source = (colyseus.Seat(port, "fanout", number).wire for number in range(count + 1))
        super().__init__(source, watchers, [colyseus.framed("publish", deltas)], 1)

    def is_answer(self, message: bytes) -> bool:
        return message == colyseus.message("done")

    def is_delta(self, message: bytes, batch: int, place: int) -> bool:
        return message == self._deltas[place]
