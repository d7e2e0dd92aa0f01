"""One port for HTTP and the WebSocket: each connection is admitted, and then routed by its first request."""

import contextlib
import logging
import socket
from http import HTTPStatus

import trio
from starlette.types import ASGIApp

from world.server.admission import Admission, TurnedAway, plain_response
from world.server.buffers import Buffers
from world.server.callers import address_of, identify, is_proxy
from world.server.framing import CloseCode
from world.server.hypercorn_bridge import HttpServer
from world.server.open_files import make_room
from world.server.origins import FOREIGN_PAGE, is_allowed
from world.server.outbox import Outbox
from world.server.request_heads import read_head
from world.server.scheduler import Scheduler
from world.server.sparing_log import SparingLog
from world.server.streams import SharedStream, WebSocketStream
from world.server.vigil import Vigil
from world.server.websocket import SocketLink

log = logging.getLogger(__name__)

HANDSHAKE_S = 10

_LINGER_S = 1.0
_MOST_LINGERING_UNADMITTED = 32
_PAUSE_S = 0.1
_BAD_REQUEST = b"HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
# The kernel finds a peer that has vanished in about two minutes, which is sooner than pings do.
_KEEPALIVE = {"TCP_KEEPIDLE": 60, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 6}


class _Connection:
    def __init__(self, stream: trio.SocketStream, peer: str, outbox: Outbox) -> None:
        self.stream = stream
        self.peer = peer
        self.address = address_of(peer)
        self.outbox = outbox
        self.inflow: SharedStream | SocketLink | None = None
        self.places = contextlib.ExitStack()

    @property
    def held_bytes(self) -> int:
        return self.outbox.unsent_bytes + (self.inflow.unread_bytes if self.inflow else 0)


class Connections:
    def __init__(self, scheduler: Scheduler, app: ASGIApp) -> None:
        self._scheduler = scheduler
        self._settings = scheduler.settings
        self._http = HttpServer(app)
        self._open: set[_Connection] = set()
        self._lingering = 0
        self._log = SparingLog(log)
        self._admission = Admission(self._settings, make_room(self._settings))
        self._buffers = Buffers(self._open, self._settings.limits.buffer_bytes, self._shed)
        self._vigil = Vigil(self._log)

    async def accept(self, listeners: list[trio.SocketListener], conversations: trio.Nursery) -> None:
        """Runs until it is cancelled, and leaves the connections in `conversations` open."""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._vigil.keep)
            for listener in listeners:
                nursery.start_soon(self._accept_from, listener, conversations)

    async def serve(self, stream: trio.SocketStream) -> None:
        try:
            async with stream:
                await self._admit(stream)
        except* (OSError, trio.BrokenResourceError):
            pass
        except* Exception:
            self._note(logging.ERROR, "a connection failed")

    def close_all(self, code: CloseCode, reason: str) -> None:
        for connection in self._open:
            connection.outbox.close(code, reason)

    async def _accept_from(self, listener: trio.SocketListener, conversations: trio.Nursery) -> None:
        async with listener:
            while True:
                try:
                    conversations.start_soon(self.serve, await listener.accept())
                except OSError as error:
                    # With no file or memory to spare the caller stays in the queue, and would wake us at once.
                    self._note(logging.WARNING, "a connection could not be accepted", cause=error.strerror)
                    await trio.sleep(_PAUSE_S)

    async def _admit(self, stream: trio.SocketStream) -> None:
        peer = stream.socket.getpeername()[0]
        connection = _Connection(stream, peer, Outbox(stream.socket, self._note_growth))
        with connection.places as places:
            try:
                places.enter_context(self._admission.place())
                if not is_proxy(self._settings, peer):
                    places.enter_context(self._admission.place_for(connection.address, trio.current_time()))
            except TurnedAway as refusal:
                places.close()
                self._turn_away(connection, refusal)
                await self._linger_unadmitted(stream)
                return
            self._open.add(connection)
            places.callback(self._open.remove, connection)
            async with stream, trio.open_nursery() as nursery:
                nursery.start_soon(self._converse, connection)
                await connection.outbox.drain()
                with contextlib.suppress(OSError):
                    stream.socket.shutdown(socket.SHUT_WR)
                nursery.cancel_scope.deadline = trio.current_time() + _LINGER_S
            # Or else to send and hang up, over and over, would be a way round every limit on what is waiting.
            while isinstance(connection.inflow, SocketLink) and connection.inflow.is_still_served:  # noqa: ASYNC110
                await trio.sleep(_PAUSE_S)

    async def _linger_unadmitted(self, stream: trio.SocketStream) -> None:
        """Only a few may, since each holds a file that no limit has counted."""
        stream.socket.shutdown(socket.SHUT_WR)
        if self._lingering < _MOST_LINGERING_UNADMITTED:
            self._lingering += 1
            try:
                with trio.move_on_after(_LINGER_S):
                    await _discard_input(stream)
            finally:
                self._lingering -= 1

    async def _converse(self, connection: _Connection) -> None:
        outbox = connection.outbox
        try:
            with outbox.until_closed:
                await self._route(connection)
        except* (OSError, trio.BrokenResourceError, trio.TooSlowError):
            pass
        except* UnicodeError:
            # The handshake's reader raises this over a header that is not ASCII.
            outbox.send([] if outbox.carries_frames else [_BAD_REQUEST])
        except* Exception:
            self._note(logging.ERROR, "a connection met a fault", address=connection.address)
            outbox.close_over_fault()
        outbox.finish()
        await _discard_input(connection.stream)

    async def _route(self, connection: _Connection) -> None:
        stream, outbox, settings = connection.stream, connection.outbox, self._settings
        _keep_alive(stream)
        deadline_s = trio.current_time() + HANDSHAKE_S
        with trio.fail_at(deadline_s):
            head = await read_head(stream)
        caller = identify(settings, connection.peer, stream.socket.getsockname()[1], head.headers)
        connection.address = caller.address
        try:
            if is_proxy(settings, connection.peer):
                connection.places.enter_context(
                    self._admission.place_for(caller.address, trio.current_time())
                )
            if not (head.only_reads or all(is_allowed(settings, origin) for origin in head.origins)):
                raise TurnedAway(HTTPStatus.FORBIDDEN, "allowed_origins", FOREIGN_PAGE)
        except TurnedAway as refusal:
            self._turn_away(connection, refusal)
            return
        if head.is_http_2:
            outbox.send(
                [plain_response(HTTPStatus.HTTP_VERSION_NOT_SUPPORTED, "this server speaks HTTP/1.1")]
            )
        elif not head.is_for_a_socket:
            connection.inflow = request = SharedStream(stream, head.first_bytes, outbox, self._note_growth)
            with request.reading():
                await self._http.serve(request)
        elif head.is_all_that_came:
            upgrading = WebSocketStream(stream, head.first_bytes, outbox, self._note_growth)
            connection.inflow = link = SocketLink(self._scheduler, upgrading, outbox)
            connection.places.callback(link.let_go)
            with upgrading.reading(), self._vigil.over(upgrading, outbox):
                await link.serve(caller, deadline_s)
        else:
            # A client must wait for our answer before it sends frames.
            outbox.send([_BAD_REQUEST])

    def _turn_away(self, connection: _Connection, refusal: TurnedAway) -> None:
        connection.outbox.send([refusal.response])
        self._note(logging.WARNING, "refused a connection", limit=refusal.limit, address=connection.address)

    def _note_growth(self, by_bytes: int) -> None:
        try:
            self._buffers.grew(by_bytes)
        except Exception:
            # This may be the scheduler's task, or an innocent connection's.
            self._note(logging.ERROR, "the connections' buffers could not be counted")

    def _shed(self, connection: _Connection) -> None:
        limit, mib = "limits.buffer_bytes", self._settings.limits.buffer_bytes / (1 << 20)
        reason = f"the server holds over {mib:g} MiB for its connections ({limit}), and the most for this one"
        connection.outbox.shed(reason, plain_response(HTTPStatus.SERVICE_UNAVAILABLE, reason, _LINGER_S))
        if connection.inflow:
            connection.inflow.forget_input()
        self._note(logging.WARNING, "closed a connection", limit=limit, address=connection.address)

    def _note(self, level: int, message: str, **fields: object) -> None:
        self._log.write(trio.current_time(), level, message, **fields)


def _keep_alive(stream: trio.SocketStream) -> None:
    stream.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for option, value in _KEEPALIVE.items():
        if hasattr(socket, option):
            stream.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), value)


async def _discard_input(stream: trio.SocketStream) -> None:
    """Closing with input unread resets the connection, which can cost the peer our last words."""
    with contextlib.suppress(trio.BrokenResourceError):
        async for _ in stream:
            pass
