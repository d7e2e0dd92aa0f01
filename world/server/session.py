"""One client, as a plain synchronous object: what it has sent, who it is, and what it is owed."""

import uuid
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

from attrs import define

from protocol.messages import ServerMessage
from protocol.values import ChunkId, RequestId
from world._sending import Mailbox
from world.core.outcome import SPECTATOR, Actor
from world.core.rate_limit import RateLimit
from world.core.records import Account
from world.server.framing import message_frame, success_frame
from world.server.shares import Payer, payer_of

_MOST_WAITING_MESSAGES = 64
_MOST_WAITING_LENGTH = 1024 * 1024


Job = Callable[[], None]
"""A request that came by another door, already read."""


@define
class Detour:
    """Pure work that a message needs, and that had better be done in another process."""

    work: Callable[..., Any]
    arguments: tuple[Any, ...]
    brought_back: Any = None

    def result(self) -> Any:
        """The work is done here and now if it could not be done elsewhere."""
        return self.work(*self.arguments) if self.brought_back is None else self.brought_back


Pieces = Iterator[Detour | None]
"""A request that yields wherever others may have a turn."""


class Link(Protocol):
    """A session's socket. None of these waits."""

    def send(self, frames: Sequence[bytes]) -> None: ...
    def close(self, code: int, reason: str) -> None: ...
    def resume_reading(self) -> None: ...


class NoSocket:
    def send(self, frames: Sequence[bytes]) -> None: ...
    def close(self, code: int, reason: str) -> None: ...
    def resume_reading(self) -> None: ...


class Session(Mailbox):
    def __init__(
        self,
        link: Link,
        is_operator: bool,
        rate_limit: RateLimit | None,
        note_as_owed: Callable[["Session"], None],
    ) -> None:
        super().__init__(note_as_owed)
        self.id = str(uuid.uuid4())
        self.link = link
        self.is_local = is_operator
        """It is an operator's by where it comes from."""
        self.account: Account | None = None
        self.address: str | None = None
        """Where it comes from, for the limits on each address. None is exempt."""
        self.rate_limit = rate_limit
        self.charged_to: Payer | None = None
        """In place of its own account, as an agent's work is to its employer."""
        self.has_a_share = False
        """It waits when its payer is over their share. An operator's orders never do."""
        self.is_away = False
        """On a detour, and not to be served until it is back."""
        self.has_said_hello = False
        self.has_hung_up = False
        self.client_name = ""
        self.resume_key: bytes | None = None
        self.actor: Actor = SPECTATOR
        self.watching: set[ChunkId] = set()
        self.unfinished: Pieces | None = None
        """The rest of a long request, which comes before any later message."""
        self.is_full = False
        """Its socket is left unread until `Link.resume_reading`, which makes the client wait."""
        self._waiting: deque[str | bytes | Job] = deque()
        self._waiting_length = self._last_length = 0

    @property
    def is_operator(self) -> bool:
        return self.is_local or bool(self.account and self.account.is_operator)

    @property
    def login_name(self) -> str | None:
        return self.account.login_name if self.account else None

    @property
    def payer(self) -> Payer:
        return self.charged_to or self.actor.owner or payer_of(None, self.address, self.id)

    @property
    def has_work(self) -> bool:
        return bool(self._waiting) or self.unfinished is not None

    @property
    def held_length(self) -> int:
        """Of the messages that it has sent and that have yet to be answered."""
        return self._waiting_length + (self._last_length if self.unfinished else 0)

    def receive(self, data: str | bytes | Job) -> None:
        # Whoever left a job is waiting for it.
        if callable(data):
            self._waiting.append(data)
        elif not self.has_hung_up:
            self._waiting.append(data)
            self._waiting_length += len(data)
        self._measure()

    def cut_off(self, code: int, reason: str) -> None:
        self.stop_listening()
        self.link.close(code, reason)

    def stop_listening(self) -> None:
        """What it has sent and is still waiting, or sends from now on, is never done."""
        self.has_hung_up, self.unfinished, self._waiting_length = True, None, 0
        self._waiting = deque(data for data in self._waiting if callable(data))
        self._measure()

    def take_message(self) -> str | bytes | Job:
        data = self._waiting.popleft()
        self._last_length = 0 if callable(data) else len(data)
        self._waiting_length -= self._last_length
        if self.is_full and not self._measure():
            self.link.resume_reading()
        return data

    def tell(self, message: ServerMessage) -> None:
        """It is held until the next commit."""
        self.tell_framed(message_frame(message))

    def tell_success(self, request_id: RequestId) -> None:
        self.tell_framed(success_frame(request_id))

    def _measure(self) -> bool:
        self.is_full = (
            len(self._waiting) >= _MOST_WAITING_MESSAGES or self._waiting_length >= _MOST_WAITING_LENGTH
        )
        return self.is_full
