"""The process that py-spy watches: `python -m bench.profiled NAME SIZE REPORT`."""

import gc
import json
import sys
import time
from collections import deque
from pathlib import Path
from types import FunctionType

from bench import suite
from bench.contest import Absent, Contest, Disagreement, Gauge, Missing, Race, Size
from bench.timing import Side

ROW_FRAME = "our_side_of_row_"
_SECONDS = {Size.FULL: 5.0, Size.TINY: 0.3}


def _repeat(side: Side, seconds: float) -> None:
    until = time.process_time() + seconds
    while time.process_time() < until:
        deque(side(), maxlen=0)


def _repeater(number: int) -> FunctionType:
    """A sample is only a stack, so the row's number goes in the name of a frame."""
    name = f"{ROW_FRAME}{number}"
    return FunctionType(_repeat.__code__.replace(co_name=name, co_qualname=name), globals())


def _exercise(name: str, size: Size, works: list[str], problems: list[str]) -> None:
    for number, entry in enumerate(suite.contests(name, size)):
        works.append(entry.work)
        try:
            match entry:
                case Absent():
                    raise Missing(entry.reason)
                case Gauge():
                    entry.read()
                case Race():
                    entry.run()
                case Contest():
                    entry.check(list(entry.ours()), list(entry.theirs()))
                    gc.disable()
                    _repeater(number)(entry.ours, _SECONDS[size])
        except (Missing, Disagreement) as problem:
            problems.append(f"{entry.work}: {problem}")
        finally:
            gc.enable()


def _main(name: str, size: str, report: str) -> None:
    works: list[str] = []
    problems: list[str] = []
    try:
        _exercise(name, Size(size), works, problems)
    except (Missing, Disagreement) as problem:
        problems.append(str(problem))
    Path(report).write_text(json.dumps({"works": works, "problems": problems}))


if __name__ == "__main__":
    _main(*sys.argv[1:])
