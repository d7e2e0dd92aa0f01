from collections.abc import Callable, Iterable, Sequence
from typing import Self

class Mailbox:
    """Frames that wait for a commit."""

    def __init__(self, note_as_owed: Callable[[Self], None]) -> None:
        """`note_as_owed` is called before a frame is put in an empty one."""

    @property
    def told_bytes(self) -> int:
        """Of all the frames that it has ever held."""

    def tell_framed(self, frame: bytes) -> None: ...
    def take_owed(self) -> list[bytes]: ...

def tell_each(mailboxes: Iterable[Mailbox], frame: bytes) -> None: ...
def send_at_once(descriptor: int, pieces: Sequence[bytes]) -> int:
    """Writes once to a socket that does not block, and returns how many bytes are left.

    After an error that is all of them, and it is for the next write to find out why.
    """
