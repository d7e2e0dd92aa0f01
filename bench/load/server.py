"""The installed `stillworld serve`, with its usual limits and a new world on disk."""

import re
import subprocess
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from attrs import frozen

from bench.contest import Disagreement, Missing
from bench.disk import directory_on_disk

_COMMAND = Path(sysconfig.get_path("scripts")) / "stillworld"
# Clients then name their own addresses, and are held to the limits as strangers are.
_BEHIND_A_PROXY = 'trusted_proxies = ["127.0.0.1"]\n'
LAST_WORDS_CHARS = 2_000


@frozen
class Server:
    pid: int
    port: int
    log: Path

    def require_no_faults(self) -> None:
        if "Traceback" in (log := self.log.read_text()):
            raise Disagreement(f"the server met a fault: {log[log.index('Traceback') :][:LAST_WORDS_CHARS]}")


@contextmanager
def serving(*flags: str, data: Path | None = None, settings: str = "") -> Iterator[Server]:
    """`data` is a world to serve in place of a new one. It is left as a crash would leave it.

    `settings` are more lines of `stillworld.toml`.
    """
    with directory_on_disk() as directory:
        data, log = data or Path(directory, "world"), Path(directory, "log")
        data.mkdir(exist_ok=True)
        (data / "stillworld.toml").write_text(_BEHIND_A_PROXY + settings)
        command = [str(_COMMAND), "serve", "--port", "0", "--data", str(data), *flags]
        with (
            log.open("w") as errors,
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
        ):
            try:
                assert process.stdout is not None
                found = re.search(r"http://\S+:(\d+)", process.stdout.readline())
                if found is None:
                    raise Disagreement(f"the server did not start: {log.read_text()[-LAST_WORDS_CHARS:]}")
                yield Server(process.pid, int(found[1]), log)
            finally:
                process.kill()


def require_proc() -> None:
    if not Path("/proc/self/statm").exists():
        raise Missing("this system has no /proc, from which the server's memory is read")
