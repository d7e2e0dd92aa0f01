"""One WebSocket, from its handshake to its close."""

from collections.abc import Sequence

import trio
from trio_websocket import ConnectionClosed, WebSocketConnection, wrap_server_stream

from protocol.limits import MAX_MESSAGE_BYTES
from world.server.callers import Caller
from world.server.framing import CloseCode
from world.server.intake import Intake
from world.server.outbox import Outbox
from world.server.scheduler import Scheduler
from world.server.session import Session
from world.server.streams import RECEIVE_BYTES, WebSocketStream

HELLO_S = 30

# RFC 6455 keeps these for reporting, and they are never sent.
_UNSENDABLE_CODES = (1005, 1006, 1015)
_LOOK_AGAIN_S = 1


class SocketLink:
    def __init__(self, scheduler: Scheduler, stream: WebSocketStream, outbox: Outbox) -> None:
        self._scheduler = scheduler
        self._stream = stream
        self._outbox = outbox
        self._session: Session | None = None
        self._has_room = trio.Event()
        self._until_hello: trio.CancelScope | None = None

    @property
    def is_still_served(self) -> bool:
        return self._session is not None and self._session.has_work

    @property
    def unread_bytes(self) -> int:
        return self._stream.unread_bytes + (self._session.held_length if self._session else 0)

    def forget_input(self) -> None:
        self._stream.forget_input()
        if self._session:
            self._session.stop_listening()

    def let_go(self) -> None:
        """The session refers to its link. Without this, both would stay until a full collection."""
        self._session = None
        self._stream.let_go()

    def send(self, frames: Sequence[bytes]) -> None:
        self._outbox.send(frames)
        if self._until_hello and self._session and self._session.has_said_hello:
            self._until_hello.cancel()
            self._until_hello, self._session.outlet = None, self._outbox

    def close(self, code: int, reason: str) -> None:
        self._outbox.close(code, reason)

    def resume_reading(self) -> None:
        self._has_room.set()

    async def serve(self, caller: Caller, handshake_deadline_s: float) -> None:
        async with trio.open_nursery() as nursery:
            nursery.cancel_scope.deadline = handshake_deadline_s
            request = await wrap_server_stream(
                nursery, self._stream, max_message_size=MAX_MESSAGE_BYTES, receive_buffer_size=RECEIVE_BYTES
            )
            websocket = await request.accept()
            self._outbox.carries_frames = True
            nursery.cancel_scope.deadline = float("inf")
            self._session = session = self._scheduler.admit(self, caller.is_local)
            try:
                session.address = caller.address
                settings = self._scheduler.settings
                intake = Intake(settings.limits) if settings.rate_limits else None
                self._stream.serve(self._scheduler, session, intake)
                self._until_hello = trio.CancelScope()
                nursery.start_soon(self._expect_hello, session, self._until_hello)
                await self._converse(session, websocket)
                if self._stream.fault:
                    raise self._stream.fault
            finally:
                self._scheduler.hang_up(session)
            nursery.cancel_scope.cancel()

    async def _converse(self, session: Session, websocket: WebSocketConnection) -> None:
        try:
            while True:
                message = await websocket.get_message()
                # Those that came straight from the socket may have filled it.
                await self._wait_for_room(session)
                self._scheduler.receive(session, message)
                self._stream.gate.note_message_taken()
                await self._wait_for_room(session)
        except ConnectionClosed as closed:
            # trio-websocket answers a client's close, but says nothing when it meets a malformed frame.
            if closed.reason and closed.reason.code not in _UNSENDABLE_CODES:
                self.close(closed.reason.code, closed.reason.reason or "")

    async def _wait_for_room(self, session: Session) -> None:
        if session.is_full:
            self._has_room = trio.Event()
            await self._has_room.wait()

    async def _expect_hello(self, session: Session, until_hello: trio.CancelScope) -> None:
        with until_hello:
            due_s = trio.current_time() + HELLO_S
            await trio.sleep_until(due_s)
            if trio.current_time() - due_s > _LOOK_AGAIN_S:
                # We were held up, so it may be lying unread.
                await trio.sleep(_LOOK_AGAIN_S)
            # It may have come, and be waiting its turn.
            while session.has_work:  # noqa: ASYNC110
                await trio.sleep(_LOOK_AGAIN_S)
            if not session.has_said_hello:
                self.close(CloseCode.POLICY_VIOLATION, f"no hello was accepted within {HELLO_S} s")
