"""Putting a backup in a world's place, for the holder of the directory's lock."""

import os
from itertools import count
from pathlib import Path

from world.storage.backups import copy_database
from world.storage.files import (
    PRIVATE_DIRECTORY,
    WORLD_FILE,
    clear_partial_files,
    companions_of,
    sync,
)

INCOMING_FILE = "restoring.sqlite"
_OUTGOING = "replacing"


def world_files(data: Path) -> list[Path]:
    """Those that exist, the database first."""
    files = data / WORLD_FILE, *companions_of(data / WORLD_FILE)
    return [file for file in files if os.path.lexists(file)]


def restore_world(backup: Path, data: Path) -> Path | None:
    """Returns the directory that now holds the world that was there, if there was one."""
    clear_partial_files(data / INCOMING_FILE)
    copy_database(backup, data / INCOMING_FILE)
    return finish_restoring(data)


def finish_restoring(data: Path) -> Path | None:
    """A file and its log cannot be moved as one, so a restore that was cut short is finished by whoever is next."""
    incoming, outgoing = data / INCOMING_FILE, data / _OUTGOING
    if not incoming.exists():
        return None
    for file in world_files(data):
        outgoing.mkdir(PRIVATE_DIRECTORY, exist_ok=True)
        file.rename(outgoing / file.name)
    kept = None
    if outgoing.exists():
        sync(outgoing)
        kept = next(path for number in count(1) if not (path := data / f"replaced-{number}").exists())
        outgoing.rename(kept)
        sync(data)
    if os.geteuid() == 0:
        # Under sudo, it must still be the server's own user who can open it.
        os.chown(incoming, data.stat().st_uid, data.stat().st_gid)
    incoming.rename(data / WORLD_FILE)
    sync(data)
    return kept
