"""Consistent copies of a world, whether or not a server is running it."""

import errno
import shutil
import time
from contextlib import closing
from pathlib import Path

import apsw

from world.core.store import StoreError
from world.storage.damage import Damaged
from world.storage.files import WORLD_FILE, written_aside
from world.storage.snapshots import holds_a_world, integrity_problems, snapshot_of

SPARE_BYTES = 32 << 20
"""Left free on the world's own disk, since a copy that filled it would stop the server."""


def copy_world(data: Path, destination: Path) -> None:
    """Makes one private, self-contained file. Whatever was at `destination` stays until the copy is sound."""
    copy_database(data / WORLD_FILE, destination)


def copy_database(source: Path, destination: Path, real_s: float | None = None) -> None:
    """Given the world's `real_s`, the copy records when it was taken, and not when the world last changed."""
    try:
        with written_aside(destination) as aside, closing(apsw.Connection(str(aside))) as copy:
            with snapshot_of(source) as db:
                if not holds_a_world(db):
                    raise StoreError(f"{source} holds no world")
                _require_room(db, source, aside)
                copy_pages(db, copy)
            if real_s is not None:
                copy.execute("UPDATE progress SET real_s = max(real_s, ?), wall_s = ?", (real_s, time.time()))
            if problems := integrity_problems(copy, most=1):
                raise Damaged(source, problems[0])
    except (apsw.CorruptError, apsw.NotADBError, UnicodeDecodeError) as error:
        raise Damaged(source, str(error)) from error
    except (apsw.Error, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StoreError(f"{source} could not be copied to {destination}: {cause}") from error


def copy_pages(db: apsw.Connection, copy: apsw.Connection) -> None:
    """Into a new file, which the caller must sync if it is to be kept. A failing disk raises `OSError`."""
    copy.pragma("synchronous", "off")
    try:
        # In one step: taken in several, it starts again whenever the server commits.
        with copy.backup("main", db, "main") as backup:
            backup.step(-1)
    # SQLite gives these no words of their own here.
    except apsw.FullError as error:
        raise OSError(errno.ENOSPC, "the disk is full") from error
    except apsw.IOError as error:
        raise OSError(errno.EIO, "disk I/O error") from error
    # The pages say that there is a log beside them, and a copy must need none.
    copy.pragma("journal_mode", "delete")


def _require_room(db: apsw.Connection, source: Path, aside: Path) -> None:
    needed = db.pragma("page_count") * db.pragma("page_size")
    needed += SPARE_BYTES * (source.stat().st_dev == aside.stat().st_dev)
    if (free := shutil.disk_usage(aside).free) < needed:
        raise OSError(errno.ENOSPC, f"it needs {needed / 1e6:,.1f} MB, and {free / 1e6:,.1f} MB are free")
