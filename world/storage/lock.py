"""One writer to a data directory at a time."""

import contextlib
import fcntl
import os
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

_NOTE = "world.lock"
_MOST_NOTE_CHARS = 300


class LockHeld(Exception):
    """Its text says who the holder is."""


@contextlib.contextmanager
def locked(directory: Path) -> Iterator[None]:
    """Holds the directory until the block ends or the process does, however it dies.

    The lock is on the directory itself, so deleting the note that names the holder lets nobody else in.
    """
    note = directory / _NOTE
    descriptor = os.open(directory, os.O_RDONLY | os.O_DIRECTORY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise LockHeld(_holder(note)) from None
        command = shlex.join([Path(sys.argv[0]).name, *sys.argv[1:]])
        note.write_text(f"process {os.getpid()} ({command})\n", encoding="utf-8", errors="replace")
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                note.unlink()
    finally:
        os.close(descriptor)


def _holder(note: Path) -> str:
    try:
        written = note.read_text(encoding="utf-8", errors="replace")
    except OSError:
        written = ""
    return written.strip()[:_MOST_NOTE_CHARS] or "another process"
