"""Adding a disk to a world that a test holds."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

from world.disks.reading import disk_from_files
from world.operating.orders import carry_out
from world.storage.prepared_disks import prepare_disk


@contextmanager
def prepared(files):
    """The name that the order `add_disk` takes."""
    with tempfile.TemporaryDirectory() as folder:
        prepare_disk(Path(folder), disk_from_files(files))
        yield folder


def add_disk(world, files, force=False):
    with prepared(files) as name:
        return carry_out(world, "add_disk", prepared=name, force=force)


def remove_disk(world, disk="sample"):
    return carry_out(world, "remove_disk", subject=disk)
