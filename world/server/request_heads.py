"""The first bytes of a connection, read only as far as routing and admitting it need."""

import re

import trio

from world.server.callers import Headers

MOST_HEAD_BYTES = 16 * 1024

_END_OF_HEAD = re.compile(rb"\n\r?\n")
_SOCKET_REQUEST = re.compile(rb"GET /ws[ ?]")
_UPGRADE = re.compile(rb"\nupgrade:[ \t]*websocket\s", re.IGNORECASE)
_OTHER_UPGRADE = re.compile(rb"\nupgrade:(?![ \t]*websocket)", re.IGNORECASE)


class Head:
    def __init__(self, first_bytes: bytes) -> None:
        end = _END_OF_HEAD.search(first_bytes)
        length = end.start() if end else 0
        # HTTP/2 would carry further requests, which neither our limits nor a proxy in front would see.
        self.first_bytes = (
            _OTHER_UPGRADE.sub(b"\ndeclined-upgrade:", first_bytes[:length]) + first_bytes[length:]
        )
        self.is_http_2 = first_bytes.startswith(b"PRI * ")
        self.is_for_a_socket = bool(_SOCKET_REQUEST.match(first_bytes) and _UPGRADE.search(first_bytes))
        self.is_all_that_came = end is not None and end.end() == len(first_bytes)
        # Half a head may lack the line that a proxy added, so none of it is believed.
        lines = first_bytes[:length].split(b"\n")[1:]
        self.headers: Headers = [
            (name.lower(), value.strip()) for name, _, value in (line.partition(b":") for line in lines)
        ]

    @property
    def only_reads(self) -> bool:
        return self.first_bytes.startswith((b"GET ", b"HEAD ", b"OPTIONS ")) and not self.is_for_a_socket

    @property
    def origins(self) -> list[str]:
        return [value.decode("latin-1") for name, value in self.headers if name == b"origin"]


async def read_head(stream: trio.SocketStream) -> Head:
    data, searched = b"", 0
    while not _END_OF_HEAD.search(data, searched) and len(data) <= MOST_HEAD_BYTES:
        received = await stream.receive_some(MOST_HEAD_BYTES)
        if not received:
            break
        data, searched = data + received, max(0, len(data) - 2)
    return Head(data)
