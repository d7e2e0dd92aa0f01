"""Prints the Python for `make bench`: one that every peer runs on, if there is one, and otherwise this one."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# The oldest first, since the peers are surest to have wheels for it.
_VERSIONS = ("3.12", "3.13", "3.14")
# A distribution may package venv and the headers apart, and a pyenv shim runs only once it is chosen.
_PROBE = """
import ensurepip, os, sys, sysconfig
sys.exit(sys.version_info < (3, 12) or not os.path.exists(sysconfig.get_path("include") + "/Python.h"))
"""


def _candidates() -> Iterator[str]:
    yield sys.executable
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"), "versions")
    uv = Path.home() / ".local/share/uv/python"
    for version in _VERSIONS:
        if found := shutil.which(f"python{version}"):
            yield found
        for managed in (pyenv, uv):
            yield from map(str, sorted(managed.glob(f"*/bin/python{version}")))


def _will_do(python: str) -> bool:
    try:
        return subprocess.run([python, "-c", _PROBE], capture_output=True).returncode == 0
    except OSError:
        return False


if __name__ == "__main__":
    print(next(filter(_will_do, _candidates()), sys.executable))
