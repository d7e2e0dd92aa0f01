"""A world's files, and how to put one in place so that a crash leaves all of it or none."""

import glob
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

WORLD_FILE = "world.sqlite"
PRIVATE_DIRECTORY = 0o700
"""A world holds the hashes of tokens, and the key from which identities are made."""

_PARTIAL = ".partial"
_COMPANIONS = ("-wal", "-shm", "-journal")


def wal_of(database: Path) -> Path:
    """SQLite keeps it beside the file itself, and not beside a link to it."""
    return Path(f"{os.path.realpath(database)}-wal")


def companions_of(database: Path) -> list[Path]:
    """The files that SQLite would take to belong to it, whether or not they exist."""
    return [Path(f"{database}{ending}") for ending in _COMPANIONS]


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def sync(path: Path) -> None:
    """Never for a database that this process has open, since closing any descriptor drops SQLite's locks."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def clear_partial_files(destination: Path) -> None:
    """Whatever a killed `written_aside` left, for any destination whose name begins as this one's does."""
    for file in destination.parent.glob(f".{glob.escape(destination.name)}*{_PARTIAL}*"):
        file.unlink(missing_ok=True)


@contextmanager
def written_aside(destination: Path) -> Iterator[Path]:
    """An empty private file, which becomes the database `destination` if the block ends well."""
    descriptor, name = tempfile.mkstemp(_PARTIAL, f".{destination.name[:50]}.", destination.parent)
    os.close(descriptor)
    aside = Path(name)
    try:
        yield aside
        sync(aside)
        # SQLite would play another database's log over the new one.
        for stale in companions_of(destination):
            stale.unlink(missing_ok=True)
        aside.replace(destination)
        sync(destination.parent)
    finally:
        for leftover in (aside, *companions_of(aside)):
            leftover.unlink(missing_ok=True)
