"""A text file that a command is given."""

from functools import partial
from typing import BinaryIO

from protocol.limits import MAX_MESSAGE_BYTES
from world.cli.printing import say
from world.text.decoding import Mistake, as_text

_MOST_BYTES_READ = 2 * MAX_MESSAGE_BYTES + 2
"""UTF-16 takes twice the room."""


def read_text(file: BinaryIO, name: str) -> str:
    """With no byte order mark, and lines that end in LF. Raises `Mistake`."""
    data = file.read(_MOST_BYTES_READ + 1)
    text = None if len(data) > _MOST_BYTES_READ else as_text(data, name, partial(say, err=True))
    if text is None or len(text.encode()) > MAX_MESSAGE_BYTES:
        raise Mistake(f"the file is over the limit of {MAX_MESSAGE_BYTES >> 20} MiB")
    return text
