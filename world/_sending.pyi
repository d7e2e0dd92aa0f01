from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

class Outlet:
    """A socket that does not block."""

    clear_descriptor: int
    """Negative unless it may be written at once. It is made so when a write falls short."""

    def send_if_clear(self, pieces: Sequence[bytes]) -> bool: ...
    def keep_unsent(self, pieces: Sequence[bytes], sent_bytes: int) -> None:
        """For a subclass to supply. After an error none were sent, and the next write will find out why."""

class Mailbox:
    """Frames that wait for a commit. A subclass supplies a `link`, whose `send` takes a list of them."""

    outlet: Outlet | None
    """While it is clear, frames go straight to it, and not through the link."""

    def __init__(self, note_as_owed: Callable[[Self], None]) -> None:
        """`note_as_owed` is called before a frame is put in an empty one."""

    @property
    def told_bytes(self) -> int:
        """Of all the frames that it has ever held."""

    def tell_framed(self, frame: bytes) -> None:
        """It goes at the next release, with all that came before it."""

def tell_each(mailboxes: Iterable[Mailbox], frame: bytes) -> None:
    """For news, which may be held back to share a write."""

def release_each(mailboxes: list[Any], now_s: float = 0, holding_s: float = 0) -> list[Any]:
    """Sends what each `Mailbox` holds. Only for when all that they have been told is on disk.

    It returns, unsent, those that hold only news and were first offered less than `holding_s` ago.
    """
