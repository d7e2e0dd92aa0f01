"""Starts the servers in `bench/peers`."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from bench.contest import Disagreement
from bench.disk import directory_on_disk
from bench.load.server import LAST_WORDS_CHARS, Server
from bench.npm import PEERS


def echo_server() -> AbstractContextManager[Server]:
    return _serving(sys.executable, "echo.py")


def node_server(script: str) -> AbstractContextManager[Server]:
    return _serving("node", script)


@contextmanager
def _serving(*command: str) -> Iterator[Server]:
    environment, pipe = os.environ | {"NODE_ENV": "production"}, subprocess.PIPE
    with (
        directory_on_disk() as directory,
        (log := directory / "log").open("w") as errors,
        subprocess.Popen(
            command, cwd=PEERS, env=environment, stdin=pipe, stdout=pipe, stderr=errors
        ) as process,
    ):
        try:
            assert process.stdout is not None
            if not (port := process.stdout.readline().strip()).isdigit():
                raise Disagreement(f"{command[-1]} did not start: {log.read_text()[-LAST_WORDS_CHARS:]}")
            yield Server(process.pid, int(port), log)
        finally:
            process.kill()
