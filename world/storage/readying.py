"""What is done about a world's file before anything may write to it."""

import filecmp
import logging
from contextlib import closing
from itertools import count
from pathlib import Path

import apsw

from world.core.store import StoreError
from world.storage.backups import copy_database
from world.storage.damage import SQL_FAILURES, Damaged, store_error
from world.storage.files import size_of, wal_of, written_aside
from world.storage.schema import MIGRATIONS, format_of
from world.storage.snapshots import holds_a_world, integrity_problems, snapshot_of

log = logging.getLogger(__name__)

MOST_BYTES_READ_WHOLE = 16 << 20


def make_ready(path: Path) -> None:
    """Makes the file, or refuses one that is damaged, or backs up one that is about to be migrated."""
    try:
        if not path.exists():
            _create(path)
            return
        with snapshot_of(path) as db:
            _require_sound(path, db)
            old_format = format_of(db)
            needs_backup = old_format < len(MIGRATIONS) and holds_a_world(db)
    except SQL_FAILURES as error:
        raise store_error(path, error) from error
    if needs_backup:
        _back_up(path, old_format)


def _create(path: Path) -> None:
    """It appears with a page already in it, so an empty file is always a damaged one."""
    if path.is_symlink():
        raise StoreError(f"{path} is a link to {path.readlink()}, which is not there")
    if size_of(wal_of(path)):
        raise Damaged(path, f"it is missing, and its log, {wal_of(path).name}, is not")
    with written_aside(path) as aside, closing(apsw.Connection(str(aside))) as db:
        db.pragma("synchronous", "off")
        db.pragma("journal_mode", "wal")


def _require_sound(path: Path, db: apsw.Connection) -> None:
    if db.pragma("page_count") * db.pragma("page_size") <= MOST_BYTES_READ_WHOLE:
        for problem in integrity_problems(db, most=1):
            raise Damaged(path, problem)


def _back_up(path: Path, old_format: int) -> None:
    names = (f"format-{old_format}-backup-{number}.sqlite" for number in count(1))
    earlier, backup = None, path.with_name(next(names))
    while backup.exists():
        earlier, backup = backup, path.with_name(next(names))
    try:
        copy_database(path, backup)
    except Damaged:
        raise
    except StoreError as error:
        raise StoreError(f"the world is not migrated from format {old_format}, since {error}") from error
    # Otherwise a migration that failed at every start would fill the disk.
    if earlier and filecmp.cmp(earlier, backup, shallow=False):
        backup.unlink()
        backup = earlier
    log.info("backed up the world before migrating it", extra={"backup": str(backup), "format": old_format})
