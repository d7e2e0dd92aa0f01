"""A world's numbered backups. Run as a program, it takes the next: `DATA DIRECTORY KEEP REAL_S`."""

import contextlib
import os
import re
import sys
from itertools import zip_longest
from pathlib import Path

import apsw
from attrs import frozen

from world.core.store import StoreError
from world.storage.backups import copy_database
from world.storage.damage import SQL_FAILURES
from world.storage.files import PRIVATE_DIRECTORY, WORLD_FILE, clear_partial_files
from world.storage.snapshots import snapshot_of
from world.storage.steady_clock import Clocks, SteadyClock

_NICENESS = 10


@frozen
class NewestBackup:
    path: Path
    age_s: float
    """Below zero only if the wall clock was wrong when the world was opened."""


@frozen
class Series:
    """Its files are named for their world, so that worlds can share a directory."""

    directory: Path
    stem: str

    @classmethod
    def of(cls, planet_id: str, data: Path, directory: Path | None) -> "Series":
        return cls(directory or data / "backups", f"scheduled-{planet_id[:8]}")

    def path(self, number: int) -> Path:
        return self.directory / f"{self.stem}-{number:06}.sqlite"

    def numbers(self) -> list[int]:
        """The oldest first."""
        pattern = re.compile(rf"{re.escape(self.stem)}-([0-9]{{6}}|[1-9][0-9]{{6,}})\.sqlite")
        files = self.directory.iterdir() if self.directory.is_dir() else ()
        return sorted(int(found[1]) for file in files if (found := pattern.fullmatch(file.name)))

    def newest(self, real_s: float) -> NewestBackup | None:
        """Of those that can be read. `real_s` is the world's own count of seconds."""
        for path in map(self.path, reversed(self.numbers())):
            with contextlib.suppress(StoreError, OSError, *SQL_FAILURES), snapshot_of(path) as db:
                return NewestBackup(path, real_s - db.execute("SELECT max(real_s) FROM progress").get)
        return None

    def clear_partial_files(self) -> None:
        clear_partial_files(self.directory / self.stem)


def newest_backup(data: Path, directory: Path | None = None) -> NewestBackup | None:
    """The world's newest scheduled backup, whether or not it is running. `directory` is `Backups.directory`."""
    with snapshot_of(data / WORLD_FILE) as db:
        series = Series.of(_planet_id(db), data, directory)
        if not series.numbers():
            return None
        clock = SteadyClock(Clocks(), db.execute("SELECT real_s, wall_s FROM progress").get)
    return series.newest(clock.real_s())


def take_next(data: Path, directory: Path, keep: int, real_s: float | None = None) -> Path | None:
    """None if the newest backup already holds all that the world does. Only a success deletes any."""
    with snapshot_of(data / WORLD_FILE) as db:
        series = Series.of(_planet_id(db), data, directory)
        numbers = series.numbers()
        if numbers and _holds_the_same(series.path(numbers[-1]), db):
            return None
    directory.mkdir(PRIVATE_DIRECTORY, parents=True, exist_ok=True)
    series.clear_partial_files()
    numbers.append(max(numbers, default=0) + 1)
    copy_database(data / WORLD_FILE, series.path(numbers[-1]), real_s)
    for number in numbers[: -max(keep, 1)]:
        series.path(number).unlink(missing_ok=True)
    return series.path(numbers[-1])


def _planet_id(db: apsw.Connection) -> str:
    return str(db.execute("SELECT planet_id FROM world").get)


def _holds_the_same(backup: Path, db: apsw.Connection) -> bool:
    """Apart from the time, which every stop writes."""
    tables = db.execute("SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'progress'")
    queries = [f'SELECT * FROM "{name}"' for (name,) in tables]
    try:
        with snapshot_of(backup) as copy:
            return all(a == b for sql in queries for a, b in zip_longest(db.execute(sql), copy.execute(sql)))
    except (StoreError, OSError, *SQL_FAILURES):
        return False


def main(data: str, directory: str, keep: str, real_s: str) -> None:
    os.nice(_NICENESS)
    try:
        taken = take_next(Path(data), Path(directory), int(keep), float(real_s))
    except (StoreError, OSError, *SQL_FAILURES) as error:
        sys.exit(str(error))
    sys.stdout.write(taken.name if taken else "")


if __name__ == "__main__":
    main(*sys.argv[1:])
