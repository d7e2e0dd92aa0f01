"""Private folders in a data directory, each of which lasts as long as the import that works in it."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = ".import-"


@contextmanager
def import_folder(data: Path) -> Iterator[Path]:
    while True:
        folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=data))
        try:
            # Until it is held it looks abandoned, and another process may clear it away.
            with _held(folder) as is_ours:
                if is_ours:
                    yield folder
                    return
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def clear_abandoned_imports(data: Path) -> None:
    with suppress(OSError):
        for folder in data.glob(f"{_PREFIX}*"):
            with _held(folder) as is_ours:
                if is_ours:
                    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _held(folder: Path) -> Iterator[bool]:
    """The lock goes with its process, however that dies."""
    descriptor, is_ours = None, False
    try:
        with suppress(FileNotFoundError, NotADirectoryError, BlockingIOError):
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_ours = folder.exists()
        yield is_ours
    finally:
        if descriptor is not None:
            os.close(descriptor)
