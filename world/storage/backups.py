"""Consistent copies of a world, whether or not a server is running it."""

from contextlib import closing
from pathlib import Path

import apsw

from world.core.store import StoreError
from world.storage.files import WORLD_FILE, written_aside
from world.storage.snapshots import integrity_problems, snapshot_of


def copy_world(data: Path, destination: Path) -> None:
    """Makes one private, self-contained file. Whatever was at `destination` stays until the copy is sound."""
    copy_database(data / WORLD_FILE, destination)


def copy_database(source: Path, destination: Path) -> None:
    try:
        with written_aside(destination) as aside, closing(apsw.Connection(str(aside))) as copy:
            with snapshot_of(source) as db:
                copy_pages(db, copy)
            if problems := integrity_problems(copy, most=1):
                raise apsw.CorruptError(f"it is damaged ({problems[0]})")
    except (apsw.Error, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StoreError(f"{source} could not be copied to {destination}: {cause}") from error


def copy_pages(db: apsw.Connection, copy: apsw.Connection) -> None:
    """Into a new file, which the caller must sync if it is to be kept."""
    copy.pragma("synchronous", "off")
    # In one step: taken in several, it starts again whenever the server commits.
    with copy.backup("main", db, "main") as backup:
        backup.step(-1)
    # The pages say that there is a log beside them, and a copy must need none.
    copy.pragma("journal_mode", "delete")
