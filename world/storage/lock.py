"""One writer to a data directory at a time."""

import contextlib
import fcntl
import os
import shlex
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

NOTE_FILE = "world.lock"
_SERVING = "serving at "
_MOST_NOTE_CHARS = 300


class LockHeld(Exception):
    """Its text says who the holder is."""


@contextlib.contextmanager
def locked(directory: Path) -> Iterator[None]:
    """Holds the directory until the block ends or the process does, however it dies.

    The lock is on the directory itself, so deleting the note that names the holder lets nobody else in.
    """
    note = directory / NOTE_FILE
    descriptor = os.open(directory, os.O_RDONLY | os.O_DIRECTORY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise LockHeld(_holder(note)) from None
        command = shlex.join([Path(sys.argv[0]).name, *_without_token(sys.argv[1:])])
        note.write_text(f"process {os.getpid()} ({command})\n", encoding="utf-8", errors="replace")
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                note.unlink()
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def served_at(directory: Path, url: str) -> Iterator[None]:
    """For the holder: adds its address to the note, under a lock that tells it from one that a crash left."""
    with (directory / NOTE_FILE).open("a", encoding="utf-8") as note:
        note.write(f"{_SERVING}{url}\n")
        note.flush()
        fcntl.flock(note, fcntl.LOCK_EX)
        yield


def serving_url(directory: Path) -> str | None:
    """Where the server that holds the directory listens, if one does."""
    try:
        with (directory / NOTE_FILE).open(encoding="utf-8", errors="replace") as note:
            try:
                fcntl.flock(note, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return note.read().rpartition(_SERVING)[2].strip() or None
    except (FileNotFoundError, NotADirectoryError):
        pass
    return None


def _without_token(arguments: list[str]) -> Iterator[str]:
    """The note outlives a crash, and is shown to whoever is kept out."""
    for before, argument in pairwise(["", *arguments]):
        if before != "--token" and not argument.startswith("--token"):
            yield argument


def _holder(note: Path) -> str:
    try:
        written = note.read_text(encoding="utf-8", errors="replace")
    except OSError:
        written = ""
    return written.strip().replace(f"\n{_SERVING}", f", {_SERVING}")[:_MOST_NOTE_CHARS] or "another process"
