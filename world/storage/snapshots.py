"""Reading a world's file from a second connection, which neither changes it nor holds up its server."""

import os
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import apsw

from world.storage.damage import Damaged
from world.storage.files import wal_of
from world.storage.schema import format_of

BUSY_TIMEOUT_MS = 5_000

_WAL_HEADER_BYTES = 32


@contextmanager
def snapshot_of(path: Path) -> Iterator[apsw.Connection]:
    """The world as of its last commit, for as long as the block lasts. Raises SQLite's errors as they are."""
    # SQLite would take an empty file for a new database, and pass over a log whose header is spoilt.
    if not path.stat().st_size:
        raise Damaged(path, "the file is empty")
    if not _is_headed_well(wal_of(path)):
        raise Damaged(path, f"the start of its log, {wal_of(path).name}, is spoilt")
    with closing(_connect(path)) as db:
        db.set_busy_timeout(BUSY_TIMEOUT_MS)
        db.execute("PRAGMA query_only = true; PRAGMA trusted_schema = false; BEGIN")
        format_of(db)
        yield db


def holds_a_world(db: apsw.Connection) -> bool:
    """A founding that was cut short leaves a file that holds none."""
    return db.table_exists("main", "world") and bool(db.execute("SELECT count(*) FROM world").get)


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


def _is_headed_well(wal: Path) -> bool:
    """A log's header is synced before anything is written after it, so no crash can explain a bad one."""
    try:
        with wal.open("rb") as file:
            header = file.read(_WAL_HEADER_BYTES + 1)
    except FileNotFoundError:
        return True
    if len(header) <= _WAL_HEADER_BYTES:
        return True
    # The checksum is that of section 4.2 of https://sqlite.org/fileformat.html.
    first = second = 0
    for a, b in struct.iter_unpack(">II" if header[3] & 1 else "<II", header[:24]):
        first = (first + a + second) % 2**32
        second = (second + b + first) % 2**32
    return header.startswith(b"\x37\x7f\x06") and (first, second) == struct.unpack_from(">II", header, 24)
