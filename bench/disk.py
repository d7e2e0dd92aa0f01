"""Somewhere for a world where a commit costs what it really costs. `/tmp` is often in memory."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.contest import Missing

_MOUNTS = Path("/proc/self/mounts")
_IN_MEMORY = {"tmpfs", "ramfs", "devtmpfs"}
_OTHER_PLACES = (Path("/var/tmp"), Path(__file__).resolve().parents[1] / "build")


@contextmanager
def directory_on_disk() -> Iterator[Path]:
    """A temporary directory that is not in memory. Raises `Missing`."""
    for place in (Path(tempfile.gettempdir()), *_OTHER_PLACES):
        if _file_system(place) in _IN_MEMORY:
            continue
        try:
            directory = tempfile.TemporaryDirectory(prefix="stillworld-bench-", dir=place)
        except OSError:
            continue
        with directory as name:
            yield Path(name)
        return
    raise Missing("no temporary directory is on a disk; set TMPDIR to one that is")


def _file_system(place: Path) -> str | None:
    """None where the system does not say, as on macOS, whose temporary directory is on disk."""
    if not _MOUNTS.exists():
        return None
    kinds = {}
    for line in _MOUNTS.read_text(errors="surrogateescape").splitlines():
        _, point, kind, *_ = line.split(" ")
        kinds[Path(re.sub(r"\\([0-7]{3})", lambda octal: chr(int(octal[1], 8)), point))] = kind
    place = place.resolve()
    return next((kinds[each] for each in (place, *place.parents) if each in kinds), None)
