"""One port for HTTP and the WebSocket: each connection is routed by its first request."""

import contextlib
import logging
import re
import socket

import trio
from starlette.types import ASGIApp

from world.server.framing import CloseCode
from world.server.hypercorn_bridge import HttpServer
from world.server.outbox import Outbox
from world.server.scheduler import Scheduler
from world.server.streams import SharedStream, WebSocketStream
from world.server.websocket import serve_websocket

log = logging.getLogger(__name__)

HANDSHAKE_S = 10

_MOST_HEAD_BYTES = 16 * 1024
_LINGER_S = 1.0
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_SOCKET_REQUEST = re.compile(rb"GET /ws[ ?]")
_UPGRADE = re.compile(rb"\nupgrade:[ \t]*websocket\s", re.IGNORECASE)
_BAD_REQUEST = b"HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
# The kernel finds a peer that has vanished in about two minutes, and the server need not wake to ask.
_KEEPALIVE = {"TCP_KEEPIDLE": 60, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 6}


class Connections:
    def __init__(self, scheduler: Scheduler, app: ASGIApp) -> None:
        self._scheduler = scheduler
        self._http = HttpServer(app)
        self._open: set[Outbox] = set()

    async def serve(self, stream: trio.SocketStream) -> None:
        outbox = Outbox(stream.socket)
        self._open.add(outbox)
        try:
            async with stream, trio.open_nursery() as nursery:
                nursery.start_soon(self._converse, stream, outbox)
                await outbox.drain()
                with contextlib.suppress(OSError):
                    stream.socket.shutdown(socket.SHUT_WR)
                nursery.cancel_scope.deadline = trio.current_time() + _LINGER_S
        except* Exception:
            log.exception("a connection failed")
        finally:
            self._open.remove(outbox)

    def close_all(self, code: CloseCode, reason: str) -> None:
        for outbox in self._open:
            outbox.close(code, reason)

    async def _converse(self, stream: trio.SocketStream, outbox: Outbox) -> None:
        try:
            with outbox.until_closed:
                await self._route(stream, outbox)
        except* (OSError, trio.BrokenResourceError, trio.TooSlowError):
            pass
        except* UnicodeError:
            # The handshake's reader raises this over a header that is not ASCII.
            outbox.send([] if outbox.carries_frames else [_BAD_REQUEST])
        except* Exception:
            log.exception("a connection met a fault")
            outbox.close(CloseCode.INTERNAL_ERROR, "a fault in the server, which has been logged")
        outbox.finish()
        # Closing with input unread resets the connection, which can cost the peer our last words.
        with contextlib.suppress(trio.BrokenResourceError):
            async for _ in stream:
                pass

    async def _route(self, stream: trio.SocketStream, outbox: Outbox) -> None:
        _keep_alive(stream)
        deadline_s = trio.current_time() + HANDSHAKE_S
        with trio.fail_at(deadline_s):
            first_bytes = await _read_head(stream)
        if not (_SOCKET_REQUEST.match(first_bytes) and _UPGRADE.search(first_bytes)):
            await self._http.serve(SharedStream(stream, first_bytes, outbox))
        elif _is_plain_handshake(first_bytes):
            upgrading = WebSocketStream(stream, first_bytes, outbox)
            await serve_websocket(self._scheduler, upgrading, outbox, deadline_s)
        else:
            outbox.send([_BAD_REQUEST])


def _keep_alive(stream: trio.SocketStream) -> None:
    stream.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for option, value in _KEEPALIVE.items():
        if hasattr(socket, option):
            stream.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), value)


async def _read_head(stream: trio.SocketStream) -> bytes:
    data = b""
    while not _END_OF_HEAD.search(data) and len(data) <= _MOST_HEAD_BYTES:
        received = await stream.receive_some(_MOST_HEAD_BYTES)
        if not received:
            break
        data += received
    return data


def _is_plain_handshake(first_bytes: bytes) -> bool:
    """Whether the head is whole, and the client is waiting for our answer before it sends frames."""
    end = _END_OF_HEAD.search(first_bytes)
    return end is not None and end.end() == len(first_bytes)
