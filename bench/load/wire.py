"""A WebSocket client that costs far less than the server does, so that it is not what is measured."""

import http.client
import socket
import struct
import sys
import uuid
from collections import deque
from collections.abc import Iterable, Mapping
from ipaddress import IPv4Network
from typing import Any

import orjson

from bench.contest import Disagreement

Json = dict[str, Any]

PATIENCE_S = 60
TEXT, BINARY, CLOSE, PING, PONG = 0x1, 0x2, 0x8, 0x9, 0xA
RESULT = b'{"type":"action_result"'
"""How the answer to an action begins."""

_HOST = "127.0.0.1"
# Room for much more than this is mapped afresh for each read, which costs more than the read.
_READ_BYTES = 100_000
_DATA_SEGMENTS_IN = slice(152, 156)
"""In Linux's `struct tcp_info`."""
# Set aside for benchmarks. These only ever stand in a header.
_STRANGERS = IPv4Network("198.18.0.0/15")
_HANDSHAKE = (
    "GET {} HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\nX-Forwarded-For: {}\r\n\r\n"
)


def stranger(number: int) -> str:
    """An address for a client to say that it comes from."""
    return str(_STRANGERS[number % _STRANGERS.num_addresses])


def frame(payload: bytes, opcode: int = TEXT) -> bytes:
    """Masked with zeros, which is free for us and no cheaper for the server."""
    first, length = 0x80 | opcode, len(payload)
    if length < 126:
        return struct.pack("!BB4x", first, 0x80 | length) + payload
    if length < 1 << 16:
        return struct.pack("!BBH4x", first, 0x80 | 126, length) + payload
    return struct.pack("!BBQ4x", first, 0x80 | 127, length) + payload


def framed(message: Json) -> bytes:
    return frame(orjson.dumps(message))


def action(name: str, **fields: object) -> Json:
    return {"type": "action_request", "RequestId": str(uuid.uuid4()), "Action": {"action": name, **fields}}


def point(x: float, y: float, z: float) -> Json:
    return {"X": x, "Y": y, "Z": z}


def about_chunks(verb: str, chunks: Iterable[tuple[int, int]]) -> Json:
    """`verb` is `subscribe` or `unsubscribe`."""
    return {"type": f"chunk_{verb}", "Chunks": [{"X": x, "Z": z} for x, z in chunks]}


def square(x: int, z: int, reach: int) -> list[tuple[int, int]]:
    span = range(-reach, reach + 1)
    return [(x + east, z + north) for east in span for north in span]


def fetch(
    port: int, address: str, path: str, body: Json | None = None, headers: Mapping[str, str] | None = None
) -> tuple[int, bytes]:
    """The status and the body. It is a POST if there is something to send."""
    connection = http.client.HTTPConnection(_HOST, port, timeout=PATIENCE_S)
    sent = {"X-Forwarded-For": address, "Content-Type": "application/json", **(headers or {})}
    try:
        connection.request(
            "GET" if body is None else "POST", path, None if body is None else orjson.dumps(body), sent
        )
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


class Wire:
    """Blocking. `read` waits for nothing if a selector has said that `socket` is readable."""

    def __init__(self, port: int, address: str, path: str = "/ws") -> None:
        self.socket = socket.create_connection((_HOST, port), PATIENCE_S)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.closed_because: str | None = None
        self.pongs = 0
        self._unread = bytearray()
        self._messages: deque[bytes] = deque()
        self.socket.sendall(_HANDSHAKE.format(path, address).encode())
        while b"\r\n\r\n" not in self._unread:
            self._receive()
        head, _, self._unread = self._unread.partition(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 101"):
            self.socket.close()
            raise ConnectionRefusedError(head.partition(b"\r\n")[0].decode())

    def send(self, *messages: Json) -> None:
        self.socket.sendall(b"".join(map(framed, messages)))

    def read(self, *, answers_pings: bool = True) -> list[bytes]:
        """The messages that one read completes, unparsed. Raises `ConnectionError` at the end."""
        self._receive()
        return self.unread_messages(answers_pings=answers_pings)

    def unread_messages(self, *, answers_pings: bool = True) -> list[bytes]:
        """Those that have been received already, such as with the handshake."""
        data, at, messages = self._unread, 0, []
        while len(data) >= at + 2:
            opcode, length, start = data[at] & 0x0F, data[at + 1], at + 2
            if length >= 126:
                start += 2 if length == 126 else 8
                length = int.from_bytes(data[at + 2 : start])
            if len(data) < start + length:
                break
            at = start + length
            payload = bytes(data[start:at])
            if opcode in (TEXT, BINARY):
                messages.append(payload)
            elif opcode == PING and answers_pings:
                self.socket.sendall(frame(payload, PONG))
            elif opcode == PONG:
                self.pongs += 1
            elif opcode == CLOSE:
                self.closed_because = payload[2:].decode()
        del data[:at]
        return messages

    def ask(self, message: Json, answer: str) -> Json:
        """The next message of the type `answer`. Whatever comes before it is dropped."""
        self.send(message)
        return self.expect(answer)

    def expect(self, answer: str) -> Json:
        beginning = f'{{"type":"{answer}"'.encode()
        while True:
            while not self._messages:
                self._messages.extend(self.read())
            text = self._messages.popleft()
            if text.startswith(beginning):
                answered: Json = orjson.loads(text)
                return answered
            if text.startswith(b'{"type":"error"'):
                raise Disagreement(f"in place of {answer} came {text.decode()}")

    def hello(self, **fields: object) -> Json:
        return self.ask({"type": "hello", "ProtocolVersion": 1, **fields}, "world_bootstrap")

    def attempt(self, name: str, **fields: object) -> Json:
        return self.ask(action(name, **fields), "action_result")

    def do(self, name: str, **fields: object) -> Json:
        result = self.attempt(name, **fields)
        if not result["Success"]:
            raise Disagreement(f"{name} was refused: {result['Error']}")
        return result

    def watch(self, chunks: Iterable[tuple[int, int]]) -> None:
        self.send(about_chunks("subscribe", chunks))
        self.ask({"type": "clock_request"}, "clock")

    def packets_received(self) -> int:
        """With data in them. Only on Linux."""
        info = self.socket.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _DATA_SEGMENTS_IN.stop)
        return int.from_bytes(info[_DATA_SEGMENTS_IN], sys.byteorder)

    def say_goodbye(self) -> None:
        with self.socket:
            self.socket.sendall(frame((1000).to_bytes(2), CLOSE))
            while self.closed_because is None:
                self.read(answers_pings=False)

    def vanish(self) -> None:
        """Resets the connection, as a client that has crashed does."""
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.socket.close()

    def _receive(self) -> None:
        data = self.socket.recv(_READ_BYTES)
        if not data:
            raise ConnectionResetError(self.closed_because or "the server hung up")
        self._unread += data
