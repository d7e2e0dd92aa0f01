"""Where a running server takes its operator's orders."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

SOCKET_FILE = "operator.sock"


@contextlib.contextmanager
def socket_address(directory: Path) -> Iterator[str]:
    """To bind or connect to at once. An address holds about 100 bytes, and a directory's path may be longer."""
    path = str(directory / SOCKET_FILE)
    if len(os.fsencode(path)) < 100:
        yield path
    else:
        with contextlib.chdir(directory):
            yield SOCKET_FILE
