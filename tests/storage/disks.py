"""A disk that fails when it is told to, and ways to look at what a directory holds."""

import shutil
from contextlib import contextmanager

import apsw

from tests.support.halls import Venue
from world.storage.opening import WorldOptions, open_world


class _File(apsw.VFSFile):
    def __init__(self, disk, name, flags):
        super().__init__(disk.base, name, flags)
        self._disk = disk

    def xWrite(self, data, offset):
        if self._disk.fails_now():
            super().xWrite(data[: len(data) // 2], offset)
            raise apsw.FullError("database or disk is full")
        super().xWrite(data, offset)

    def xSync(self, flags):
        if self._disk.fails_now():
            raise apsw.IOError("disk I/O error")


class _Disk(apsw.VFS):
    def __init__(self, failing_at):
        self.base, self._left = apsw.vfs_names()[0], failing_at
        self.has_failed = False
        super().__init__("failing", self.base, makedefault=True)

    def xOpen(self, name, flags):
        return _File(self, name, flags)

    def fails_now(self):
        self._left -= 1
        self.has_failed |= self._left == 0
        return self._left == 0


@contextmanager
def failing_disk(at):
    """SQLite's write or sync of that number fails, and no other, which is the easiest failure to overlook."""
    disk = _Disk(at)
    try:
        yield disk
    finally:
        disk.unregister()
        # SQLite makes whichever is next the default, and that need not be the one that was.
        apsw.set_default_vfs(disk.base)


def opened(data):
    return open_world(WorldOptions(data), None)


def contents_of(data):
    """SQLite's index of its log holds nothing of its own."""
    return {
        file.name: file.read_bytes() for file in data.iterdir() if file.is_file() and "-shm" not in file.name
    }


def accounts_in(data):
    with opened(data) as world:
        return [account.login_name for account in world.store.accounts()]


def register(data, name):
    with opened(data) as world:
        Venue(world).join(name).hang_up()


def crash_after_registering(data, name):
    """Leaves the directory as SIGKILL would: the account is in the log alone."""
    with opened(data) as world:
        Venue(world).join(name).hang_up()
        crashed = shutil.copytree(data, data.with_name("crashed"), ignore=shutil.ignore_patterns("*.lock"))
    shutil.rmtree(data)
    crashed.rename(data)
