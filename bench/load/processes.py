"""A generator of load in a process of its own, which says when it is ready and stops when it is told the times."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, TypeVar

from bench.contest import Disagreement

Result = TypeVar("Result")
Spells = list[tuple[float, float]]
"""When to work, from and until, on the monotonic clock, which processes share."""
Load = Generator[None, Spells, Result]
"""Gets ready, yields, and is sent its spells."""


class Loader(Generic[Result]):
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process

    def wait_until_ready(self) -> None:
        self._hear()

    def work(self, spells: Spells) -> None:
        self.tell(spells)

    def result(self) -> Result:
        result: Result = self._hear()
        return result

    def tell(self, value: object) -> None:
        assert self._process.stdin is not None
        pickle.dump(value, self._process.stdin)
        self._process.stdin.flush()

    def _hear(self) -> Any:
        assert self._process.stdout is not None
        try:
            heard = pickle.load(self._process.stdout)
        except EOFError:
            raise Disagreement("a process that makes load died") from None
        if isinstance(heard, Exception):
            raise Disagreement(str(heard))
        return heard


@contextmanager
def apart(
    load: Callable[..., Load[Result]], *arguments: object, niceness: int = 0
) -> Iterator[Loader[Result]]:
    command, root = [sys.executable, "-m", __name__], Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            loader = Loader[Result](process)
            loader.tell((load, arguments, niceness))
            yield loader
        finally:
            process.kill()


def run_apart(work: Callable[..., Result], *arguments: object) -> Result:
    """For load that keeps its own time."""
    with apart(_load, work, *arguments) as loader:
        loader.wait_until_ready()
        loader.work([])
        result: Result = loader.result()
        return result


def _load(work: Callable[..., Result], *arguments: object) -> Load[Result]:
    yield
    return work(*arguments)


def _main() -> None:
    def say(value: object) -> None:
        pickle.dump(value, sys.stdout.buffer)
        sys.stdout.buffer.flush()

    load, arguments, niceness = pickle.load(sys.stdin.buffer)
    os.nice(niceness)
    try:
        running = load(*arguments)
        say(next(running))
        running.send(pickle.load(sys.stdin.buffer))
    except StopIteration as finished:
        say(finished.value)
    except (Disagreement, OSError) as error:
        say(Disagreement(f"{load.__name__.strip('_')}: {error}"))


if __name__ == "__main__":
    _main()
