"""Whether a world's file is sound: first as a database, and then as a world."""

import errno
import tempfile
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import apsw

from world.core.store import StoreError
from world.storage.backups import copy_pages
from world.storage.damage import SQL_FAILURES, Damaged
from world.storage.invariants import broken_invariants
from world.storage.schema import MIGRATIONS, format_of, migrate
from world.storage.snapshots import holds_a_world, integrity_problems, snapshot_of

MOST_PROBLEMS = 100


def check_world(path: Path) -> list[str]:
    """What is wrong with the world as of its last commit, up to `MOST_PROBLEMS`. It is only read.

    Raises `OSError` if it could not be checked.
    """
    problems: list[str] = []
    try:
        with snapshot_of(path) as db, closing(_problems_in(db)) as found:
            for problem in islice(found, MOST_PROBLEMS):
                problems.append(problem)
    except apsw.FullError as error:
        raise OSError(errno.ENOSPC, "there is no room for temporary files", tempfile.gettempdir()) from error
    except Damaged as damage:
        problems.append(damage.flaw)
    except (StoreError, *SQL_FAILURES) as error:
        problems.append(str(error))
    return problems


def _problems_in(db: apsw.Connection) -> Generator[str, None, None]:
    if damage := integrity_problems(db, MOST_PROBLEMS):
        yield from damage
    elif not holds_a_world(db):
        yield "it holds no world"
    elif format_of(db) == len(MIGRATIONS):
        yield from _problems_in_latest_format(db)
    else:
        with tempfile.TemporaryDirectory() as scratch, closing(apsw.Connection(f"{scratch}/world")) as copy:
            try:
                copy_pages(db, copy)
            except OSError as error:
                raise OSError(
                    error.errno, f"no copy to check could be made: {error.strerror}", scratch
                ) from error
            migrate(copy)
            yield from _problems_in_latest_format(copy)


def _problems_in_latest_format(db: apsw.Connection) -> Iterator[str]:
    with closing(apsw.Connection(":memory:")) as fresh:
        migrate(fresh)
        # Tables and indexes that an operator's own tools have added do no harm.
        altered = sorted(_shape_of(fresh) - _shape_of(db))
    if altered:
        yield from (f"the {kind} {name} is missing or altered" for kind, name, _ in altered)
    else:
        yield from broken_invariants(db)


def _shape_of(db: apsw.Connection) -> set[tuple[str, str, str]]:
    return set(db.execute("SELECT type, name, coalesce(sql, '') FROM sqlite_schema"))
