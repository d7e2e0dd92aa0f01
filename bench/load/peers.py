"""Starts the servers in `bench/peers`."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from bench import npm
from bench.contest import Absent, Disagreement, Missing, Race, Rounds
from bench.disk import directory_on_disk
from bench.load.server import LAST_WORDS_CHARS, Server


def echo_server() -> AbstractContextManager[Server]:
    return _serving(sys.executable, "echo.py")


def node_server(script: str) -> AbstractContextManager[Server]:
    return _serving("node", script)


def is_installed(package: str) -> bool:
    try:
        npm.installed(package)
    except Missing:
        return False
    return True


def node_race(
    work: str, package: str, unit: str, target: float | None, run: Callable[[], Rounds]
) -> Race | Absent:
    try:
        return Race(work=work, peer=npm.installed(package), unit=unit, target=target, run=run)
    except Missing as missing:
        return Absent(work=work, peer=package, target=target, reason=str(missing))


@contextmanager
def _serving(*command: str) -> Iterator[Server]:
    environment, pipe = os.environ | {"NODE_ENV": "production"}, subprocess.PIPE
    with (
        directory_on_disk() as directory,
        (log := directory / "log").open("w") as errors,
        subprocess.Popen(
            command, cwd=npm.PEERS, env=environment, stdin=pipe, stdout=pipe, stderr=errors
        ) as process,
    ):
        try:
            assert process.stdout is not None
            if not (port := process.stdout.readline().strip()).isdigit():
                raise Disagreement(f"{command[-1]} did not start: {log.read_text()[-LAST_WORDS_CHARS:]}")
            yield Server(process.pid, int(port), log)
        finally:
            process.kill()
