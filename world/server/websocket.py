"""One WebSocket, from its handshake to its close."""

from collections.abc import Sequence

import trio
from trio_websocket import ConnectionClosed, WebSocketConnection, wrap_server_stream

from protocol.limits import MAX_MESSAGE_BYTES
from world.server.callers import Caller, identify
from world.server.outbox import Outbox
from world.server.scheduler import Scheduler
from world.server.streams import RECEIVE_BYTES, WebSocketStream

# RFC 6455 keeps these for reporting, and they are never sent.
_UNSENDABLE_CODES = (1005, 1006, 1015)


class _SocketLink:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._has_room = trio.Event()

    def send(self, frames: Sequence[bytes]) -> None:
        self._outbox.send(frames)

    def close(self, code: int, reason: str) -> None:
        self._outbox.close(code, reason)

    def resume_reading(self) -> None:
        self._has_room.set()

    async def wait_for_room(self) -> None:
        self._has_room = trio.Event()
        await self._has_room.wait()


async def serve_websocket(
    scheduler: Scheduler, stream: WebSocketStream, outbox: Outbox, handshake_deadline_s: float
) -> None:
    peer_address, own_port = stream.socket.getpeername()[0], stream.socket.getsockname()[1]
    async with trio.open_nursery() as nursery:
        nursery.cancel_scope.deadline = handshake_deadline_s
        request = await wrap_server_stream(
            nursery, stream, max_message_size=MAX_MESSAGE_BYTES, receive_buffer_size=RECEIVE_BYTES
        )
        websocket = await request.accept()
        outbox.carries_frames = True
        nursery.cancel_scope.deadline = float("inf")
        caller = identify(scheduler.settings, peer_address, own_port, request.headers)
        await _converse(scheduler, websocket, outbox, caller)
        nursery.cancel_scope.cancel()


async def _converse(
    scheduler: Scheduler, websocket: WebSocketConnection, outbox: Outbox, caller: Caller
) -> None:
    link = _SocketLink(outbox)
    session = scheduler.admit(link, caller.is_local)
    session.address = caller.address
    try:
        while True:
            scheduler.receive(session, await websocket.get_message())
            if session.is_full:
                await link.wait_for_room()
    except ConnectionClosed as closed:
        # trio-websocket answers a client's close, but says nothing when it meets a malformed frame.
        if closed.reason and closed.reason.code not in _UNSENDABLE_CODES:
            outbox.close(closed.reason.code, closed.reason.reason or "")
    finally:
        scheduler.hang_up(session)
