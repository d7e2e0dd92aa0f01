"""Clients of the Colyseus rooms in `bench/peers`, as cheap as ours."""

import base64
import math
import random
import subprocess
import time
from collections.abc import Mapping

import msgpack
import orjson

from bench import npm
from bench.contest import Disagreement
from bench.load.roaming import Player, Spell
from bench.load.server import LAST_WORDS_CHARS
from bench.load.wire import BINARY, PATIENCE_S, Json, Wire, fetch, frame, stranger
from bench.scenes.country import WALK_M_PER_S, Place, Square

PACKAGE, SCRIPT = "@colyseus/core", "colyseus.js"

_JOIN_ROOM, _ROOM_DATA, _ROOM_DATA_BYTES = b"\x0a", b"\x0d", b"\x11"


def message(kind: str, *content: object) -> bytes:
    return b"".join((_ROOM_DATA, *map(msgpack.packb, (kind, *content))))


def bytes_message(kind: str, content: bytes) -> bytes:
    return b"".join((_ROOM_DATA_BYTES, msgpack.packb(kind), content))


def framed(kind: str, content: object) -> bytes:
    return frame(message(kind, content), BINARY)


class Seat:
    def __init__(self, port: int, room: str, number: int, options: Json | None = None) -> None:
        address = stranger(number)
        status, answer = fetch(port, address, f"/matchmake/joinOrCreate/{room}", options or {})
        if status != 200:
            raise Disagreement(f"Colyseus refused a seat with {status}: {answer[:200]!r}")
        seat = orjson.loads(answer)
        self.session: str = seat["sessionId"]
        self.wire = Wire(port, address, f"/{seat['processId']}/{seat['roomId']}?sessionId={self.session}")
        self.greeting = self.wire.unread_messages()
        while not self.greeting:
            self.greeting = self.wire.read()
        if not self.greeting[0].startswith(_JOIN_ROOM):
            raise Disagreement(f"Colyseus greeted a client with {self.greeting[0][:200]!r}")
        self.wire.socket.sendall(frame(_JOIN_ROOM, BINARY))


class Walker(Player):
    """Reckons where it is for itself, so only one that is sampled has its messages decoded."""

    def __init__(self, port: int, number: int, within: Square, is_sampled: bool) -> None:
        chance = random.Random(number)
        self._start = self._end = x, z = within.somewhere(chance)
        self._left_s = 0.0
        seat = Seat(port, "crowd", number, {"x": x, "z": z})
        super().__init__(seat.wire, seat.session, chance, is_sampled)
        if self.heard is not None:
            self.heard += seat.greeting

    def walk_to(self, destination: Place) -> None:
        self._start, self._end, self._left_s = self._end, destination, time.monotonic()
        self.arrives_s = self._left_s + math.dist(self._start, destination) / WALK_M_PER_S
        self.wire.socket.sendall(framed("walk", dict(zip("xz", destination, strict=True))))

    def place(self, now_s: float) -> Place:
        if now_s >= self.arrives_s:
            return self._end
        share = (now_s - self._left_s) / (self.arrives_s - self._left_s)
        x, z = (start + share * (end - start) for start, end in zip(self._start, self._end, strict=True))
        return x, z

    def hear(self, messages: list[bytes], spell: Spell) -> None:
        if self.waiting_since_s is not None and message("caught up") in messages:
            self.waiting_since_s = None

    def catch_up(self) -> None:
        self.waiting_since_s = time.monotonic()
        self.wire.socket.sendall(framed("catch up", None))

    def sees(self) -> tuple[float, Mapping[str, Place]]:
        now_s, lines = time.monotonic(), b"\n".join(map(base64.b64encode, self.heard or ()))
        decoder = subprocess.run(
            ["node", "decode.js"],
            cwd=npm.PEERS,
            input=lines,
            capture_output=True,
            timeout=PATIENCE_S,
            check=False,
        )
        if decoder.returncode or decoder.stderr:
            raise Disagreement(f"Colyseus's client complained: {decoder.stderr.decode()[:LAST_WORDS_CHARS]}")
        return now_s, {name: (body["x"], body["z"]) for name, body in orjson.loads(decoder.stdout).items()}


def walkers(port: int, numbers: range, sampled: range, within: Square) -> list[Player]:
    return [Walker(port, number, within, number in sampled) for number in numbers]
