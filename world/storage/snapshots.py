"""Reading a world's file from a second connection, which neither changes it nor holds up its server."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import apsw

from world.core.store import StoreError
from world.storage.files import wal_of
from world.storage.schema import format_of

BUSY_TIMEOUT_MS = 5_000


@contextmanager
def snapshot_of(path: Path) -> Iterator[apsw.Connection]:
    """The world as of its last commit, for as long as the block lasts. Raises SQLite's errors as they are."""
    # SQLite would take an empty file for a new database, and delete the log beside it.
    if not path.stat().st_size:
        raise StoreError(f"{path} is empty")
    with closing(_connect(path)) as db:
        db.set_busy_timeout(BUSY_TIMEOUT_MS)
        db.execute("PRAGMA query_only = true; PRAGMA trusted_schema = false; BEGIN")
        if not format_of(db) or not db.execute("SELECT count(*) FROM world").get:
            raise StoreError(f"{path} holds no world")
        yield db


def integrity_problems(db: apsw.Connection, most: int) -> list[str]:
    reports = [report for (report,) in db.execute(f"PRAGMA integrity_check({most})")]
    lines = [line for report in reports for line in report.splitlines()]
    return [line for line in lines if line != "ok" and not line.startswith("***")]


def _connect(path: Path) -> apsw.Connection:
    if wal_of(path).exists():
        return apsw.Connection(str(path), apsw.SQLITE_OPEN_READONLY)
    # Even reading makes a log and its index, and only a connection that could write clears them away.
    if os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK):
        return apsw.Connection(str(path), apsw.SQLITE_OPEN_READWRITE)
    uri = f"{path.absolute().as_uri()}?immutable=1"
    return apsw.Connection(uri, apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI)
