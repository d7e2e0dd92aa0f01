"""Matches a server's answers to a client's requests, which it answers in order."""

from collections import deque
from collections.abc import Callable

import trio
from attrs import Factory, define
from trio_websocket import ConnectionClosed, WebSocketConnection

from protocol.codec import decode_server_message, encode
from protocol.messages import ClientMessage, Error, ServerMessage

MOST_UNREAD_MESSAGES = 256


class Refused(Exception):
    """The server said no. The text is its own."""


class Disconnected(ConnectionError):
    """There is no connection. An action that was still unanswered may or may not have happened."""


@define
class Expected:
    is_answer: Callable[[ServerMessage], bool]
    then: Callable[[], None] | None = None
    """Called when the matter is settled, even if the asker has been cancelled."""
    answer: ServerMessage | None = None
    is_settled: trio.Event = Factory(trio.Event)


class Exchange:
    def __init__(self, socket: WebSocketConnection, observe: Callable[[ServerMessage], None]) -> None:
        self._socket = socket
        self._observe = observe
        # One task does all the writing, so that cancelling a request cannot cut a frame short.
        self._outgoing, self._to_write = trio.open_memory_channel[str](float("inf"))
        self._expected: deque[Expected] = deque()
        self._unread: deque[ServerMessage] = deque(maxlen=MOST_UNREAD_MESSAGES)
        self._has_news = trio.Event()
        self._why_closed: str | None = None

    def send(self, message: ClientMessage) -> None:
        if self._why_closed is None:
            self._outgoing.send_nowait(encode(message).decode())

    async def request(self, message: ClientMessage, expected: Expected) -> ServerMessage:
        self.send(message)
        self._expected.append(expected)
        if self._why_closed is not None:
            self._settle(None)
        await expected.is_settled.wait()
        if expected.answer is None:
            raise Disconnected(self._why_closed)
        if isinstance(expected.answer, Error):
            raise Refused("\n".join(filter(None, (expected.answer.message, expected.answer.detail))))
        return expected.answer

    async def next_unasked(self) -> ServerMessage:
        await trio.lowlevel.checkpoint()
        while not self._unread:
            if self._why_closed is not None:
                raise Disconnected(self._why_closed)
            if self._has_news.is_set():
                self._has_news = trio.Event()
            await self._has_news.wait()
        return self._unread.popleft()

    async def write(self) -> None:
        try:
            async for text in self._to_write:
                await self._socket.send_message(text)
        except ConnectionClosed:
            pass  # The reader meets the same end, and reports it.

    async def read(self) -> None:
        why_closed = "the connection is closed"
        try:
            while True:
                if message := decode_server_message(await self._socket.get_message()):
                    self._deliver(message)
        except ConnectionClosed as closed:
            if closed.reason and closed.reason.reason:
                why_closed += f": {closed.reason.reason}"
        finally:
            self._why_closed = why_closed
            self._has_news.set()
            while self._expected:
                self._settle(None)

    def _deliver(self, message: ServerMessage) -> None:
        self._observe(message)
        if self._expected and (isinstance(message, Error) or self._expected[0].is_answer(message)):
            self._settle(message)
        else:
            self._unread.append(message)
            self._has_news.set()

    def _settle(self, answer: ServerMessage | None) -> None:
        expected = self._expected.popleft()
        expected.answer = answer
        expected.is_settled.set()
        if expected.then:
            expected.then()
