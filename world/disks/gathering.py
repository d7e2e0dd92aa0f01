"""A disk's files, out of a folder or a zip. Only `disk.yaml`, buildings and models are read, and kept."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

from protocol.problems import quoted
from world.disks import limits
from world.disks.manifest import BadDisk

MANIFESTS = ("disk.yaml", "disk.yml")
BUILDINGS = "buildings/"
MODELS = "media/models/"

_ZIP_ENTRY_MARK = b"PK\x01\x02"
_ZIP_ENCRYPTED, _ZIP_UTF8 = 0x1, 0x800
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)
_MOST_ZIP_BYTES = limits.MAX_DISK_BYTES + (2 << 20)
"""With room for its headers."""
_is_absolute = re.compile(r"/|[A-Za-z]:").match


def is_model(name: str) -> bool:
    return name.startswith(MODELS) and name.lower().endswith(".glb")


def is_buildings(name: str) -> bool:
    return name.startswith(BUILDINGS) and name.lower().endswith((".yaml", ".yml"))


def tidy_path(path: str) -> str | None:
    """Spelt the same whichever system wrote it. None if it may lead outside the disk."""
    path = unicodedata.normalize("NFC", path).replace("\\", "/")
    steps = [step for step in path.split("/") if step not in ("", ".")]
    return None if _is_absolute(path) or ".." in steps else "/".join(steps)


class Gathered:
    """Raises `BadDisk` when there is no point in reading on."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.problems: list[str] = []
        self.refused: set[str] = set()
        self._bytes = self._yaml_bytes = 0

    def refuse(self, name: str, complaint: str) -> None:
        self.refused.add(name)
        shown = name if name.isprintable() and len(name) <= limits.MAX_PATH_CHARS else quoted(name)
        self.problems.append(f"{shown}: {complaint}")

    def give_up(self, name: str, complaint: str) -> BadDisk:
        self.refuse(name, complaint)
        return BadDisk(*self.problems)

    def take(self, name: str, size: int, opened: Callable[[], IO[bytes]]) -> None:
        if not (name in MANIFESTS or is_model(name) or is_buildings(name)) or _is_litter(name):
            return
        most = limits.MAX_MODEL_BYTES if is_model(name) else limits.MAX_YAML_BYTES
        if len(name) > limits.MAX_PATH_CHARS or not name.isprintable():
            self.refuse(name, f"a path must be at most {limits.MAX_PATH_CHARS} printable characters")
        elif name in self.files:
            self.refuse(name, "the disk holds this file twice")
        elif size > most:
            self.refuse(name, f"the file has {size:,} bytes, and is over the limit of {most >> 20} MiB")
        else:
            self._count(name, size)
            with opened() as file:
                self.files[name] = file.read(size)

    def _count(self, name: str, size: int) -> None:
        self._bytes += size
        self._yaml_bytes += 0 if is_model(name) else size
        if self._bytes > limits.MAX_DISK_BYTES:
            raise self.give_up(
                name, f"this takes the disk over its limit of {limits.MAX_DISK_BYTES >> 20} MiB"
            )
        if self._yaml_bytes > limits.MAX_DISK_YAML_BYTES:
            most = limits.MAX_DISK_YAML_BYTES >> 20
            raise self.give_up(name, f"this takes the disk's YAML over its limit of {most} MiB")


def gather(path: Path) -> Gathered:
    """Raises `BadDisk`, or `OSError` if `path` itself cannot be read."""
    gathered = Gathered()
    if stat.S_ISDIR(path.stat().st_mode):
        _gather_folder(path.resolve(), gathered)
    elif path.name in MANIFESTS:
        _gather_folder(path.parent.resolve(), gathered)
    else:
        _gather_zip(path, gathered)
    return gathered


def _is_litter(name: str) -> bool:
    """What systems and editors leave beside a file."""
    return any(step.startswith(".") or step == "__MACOSX" for step in name.split("/"))


def _gather_folder(root: Path, gathered: Gathered) -> None:
    # In order, so that problems are too.
    waiting = [name.rstrip("/") for name in (MODELS, BUILDINGS, *MANIFESTS)]
    entries = 0
    while waiting:
        spelt = waiting.pop()
        path, name = root / spelt, tidy_path(spelt)
        try:
            if name is None or not Path(os.path.realpath(path)).is_relative_to(root):
                gathered.refuse(spelt, "this leads outside the disk; put a copy in its place")
            elif path.is_dir() and path.parent.resolve().is_relative_to(path.resolve()):
                gathered.refuse(name, "this is a link to a folder that holds it")
            elif path.is_dir():
                with os.scandir(path) as listing:
                    inside = [
                        each.name for each, _ in zip(listing, range(limits.MAX_ENTRIES + 1), strict=False)
                    ]
                if (entries := entries + len(inside)) > limits.MAX_ENTRIES:
                    raise gathered.give_up(name, f"this takes the disk over {limits.MAX_ENTRIES:,} files")
                waiting += [
                    f"{spelt}/{each}" for each in sorted(inside, reverse=True) if not _is_litter(each)
                ]
            elif path.is_file():
                gathered.take(name, path.stat().st_size, partial(io.FileIO, path))
            elif os.path.lexists(path):
                gathered.refuse(name, "this is neither a file nor a folder, or is a broken link")
        except OSError as error:
            gathered.refuse(spelt, error.strerror or "this cannot be read")


def _gather_zip(path: Path, gathered: Gathered) -> None:
    with _opened_zip(path, gathered) as archive:
        members = list(_members(archive, gathered))
        if (size := sum(each.file_size for _, each in members)) > limits.MAX_DISK_BYTES:
            name, largest = max(members, key=lambda member: member[1].file_size)
            raise gathered.give_up(
                name,
                f"this has {largest.file_size:,} of the {size:,} bytes that the zip expands to, "
                f"and the limit is {limits.MAX_DISK_BYTES >> 20} MiB",
            )
        top = _top_folder([name for name, _ in members], path, gathered)
        for name, member in sorted(members, key=lambda member: member[0]):
            if name.startswith(top):
                _take_member(name.removeprefix(top), member, archive, gathered)


def _opened_zip(path: Path, gathered: Gathered) -> zipfile.ZipFile:
    if not path.is_file():
        raise gathered.give_up(path.name, "a disk is a folder or a zip, and this is neither")
    if path.stat().st_size > _MOST_ZIP_BYTES:
        raise gathered.give_up(path.name, f"the zip is over the limit of {limits.MAX_DISK_BYTES >> 20} MiB")
    data = path.read_bytes()
    # Counted first, since `zipfile` makes an object of every entry as it opens.
    if data.count(_ZIP_ENTRY_MARK) > limits.MAX_ENTRIES:
        raise gathered.give_up(path.name, f"the zip is over the limit of {limits.MAX_ENTRIES:,} files")
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except _ZIP_FAULTS:
        if data.startswith(b"PK"):
            raise gathered.give_up(path.name, "the zip is truncated or damaged") from None
        raise gathered.give_up(path.name, "a disk is a folder or a zip, and this is neither") from None


def _members(archive: zipfile.ZipFile, gathered: Gathered) -> Iterator[tuple[str, zipfile.ZipInfo]]:
    for member in archive.infolist():
        spelt = member.filename
        if not member.flag_bits & _ZIP_UTF8:
            with suppress(UnicodeError):  # Many programs write UTF-8 without saying so.
                spelt = spelt.encode("cp437").decode()
        if (name := tidy_path(spelt)) is None:
            gathered.refuse(spelt, "this path leads outside the disk")
        elif not spelt.endswith(("/", "\\")):
            yield name, member


def _top_folder(names: list[str], path: Path, gathered: Gathered) -> str:
    """Zipping a folder, rather than what is in it, puts everything one step down."""
    split = (name.rpartition("/") for name in names if "__MACOSX/" not in name)
    tops = sorted({folder + slash for folder, slash, last in split if last in MANIFESTS}, key=len)
    if not all(each.startswith(tops[0]) for each in tops):
        raise gathered.give_up(path.name, "the zip holds more than one disk; zip each by itself")
    return tops[0] if tops else ""


def _take_member(name: str, member: zipfile.ZipInfo, archive: zipfile.ZipFile, gathered: Gathered) -> None:
    def opened() -> IO[bytes]:
        if member.flag_bits & _ZIP_ENCRYPTED:
            raise NotImplementedError("it needs a password")
        # `zipfile` cannot bound how far the other methods expand.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NotImplementedError("it is not compressed with Deflate, the usual method")
        return archive.open(member)

    is_read = name in (*MANIFESTS, "media") or f"{name}/".startswith((BUILDINGS, MODELS))
    if is_read and stat.S_ISLNK(member.external_attr >> 16) and not _is_litter(name):
        gathered.refuse(name, "this is a link, which may lead outside the disk; zip a copy in its place")
        return
    try:
        gathered.take(name, member.file_size, opened)
    except NotImplementedError as error:
        gathered.refuse(name, f"this cannot be unzipped: {error}")
    except _ZIP_FAULTS:
        gathered.refuse(name, "this cannot be unzipped: the zip is damaged, or understates its size")
