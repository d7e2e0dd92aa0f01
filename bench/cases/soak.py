"""Whether the server's memory stays level while people come and go."""

import os
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import linear_regression, median

from attrs import frozen

from bench.contest import Disagreement, Gauge, Missing, Reading, Size, once
from bench.load.footprint import allocated_mb
from bench.load.server import require_proc, serving
from bench.load.visits import DEEDS, PARTINGS, Visitor

LENGTH_VARIABLE = "STILLWORLD_SOAK_MINUTES"
_MINUTES = 20
_AT_ONCE = 12
_PAUSE_S = 0.5
_SAMPLES = 240
# Caches fill, and the regions that linger reach their limit.
_WARM_UP = 0.25
_WINDOW = 0.1
_NAMED_SAMPLES = 10


@frozen
class Course:
    """Of one process's memory."""

    samples: list[tuple[float, float]]
    """Minutes, and MB."""

    @property
    def warm(self) -> list[tuple[float, float]]:
        return self.samples[int(len(self.samples) * _WARM_UP) :]

    def ends_mb(self) -> tuple[float, float]:
        """Just after the warm-up, and at the end."""
        window, sizes = max(1, int(len(self.samples) * _WINDOW)), [size for _, size in self.warm]
        return median(sizes[:window]), median(sizes[-window:])

    def slope_mb_an_hour(self) -> float:
        minutes, sizes = zip(*self.warm, strict=True)
        return 60 * linear_regression(minutes, sizes).slope

    def growth(self, more: str = "") -> Reading:
        warm_mb, last_mb = self.ends_mb()
        if not warm_mb:
            raise Disagreement("the soak was too short for it to have started")
        return Reading(
            last_mb / warm_mb, note=f"{warm_mb:.1f} MB when warm, {last_mb:.1f} MB at the end{more}"
        )


@frozen
class Soak:
    server: Course
    workshop: Course
    done: Counter[str]


def soak(size: Size, minutes: float) -> Soak:
    is_full = size is Size.FULL
    with serving("--seed", "7") as server:
        began_s = time.monotonic()
        until_s = began_s + 60 * minutes

        def keep_visiting(seed: int) -> Counter[str]:
            # Loading the MCP SDK would take most of the tiny size's time.
            visitor = Visitor(server.port, seed, _PAUSE_S * is_full, calls_mcp=is_full)
            while time.monotonic() < until_s or not all(visitor.done[each] for each in (*PARTINGS, "built")):
                visitor.visit()
            return visitor.done

        with ThreadPoolExecutor(_AT_ONCE) as pool:
            visiting = [pool.submit(keep_visiting, seed) for seed in range(_AT_ONCE if is_full else 1)]
            own, workshop = Course([]), Course([])
            while len(own.samples) < _SAMPLES and not any(
                each.done() and each.exception() for each in visiting
            ):
                time.sleep(60 * minutes / _SAMPLES)
                minute, (own_mb, *others_mb) = (time.monotonic() - began_s) / 60, allocated_mb(server.pid)
                own.samples.append((minute, own_mb))
                workshop.samples.append((minute, sum(others_mb)))
            until_s = began_s
        server.require_no_faults()
        try:
            done = sum((each.result() for each in visiting), Counter[str]())
        except OSError as error:
            raise Disagreement(f"a visitor lost the server: {error}") from error
    if undone := [deed for deed in DEEDS if not done[deed] and (is_full or deed != "called MCP")]:
        raise Disagreement(f"nobody {' or '.join(undone)}")
    return Soak(own, workshop, done)


def contests(size: Size) -> Iterator[Gauge]:
    require_proc()
    minutes = _minutes() if size is Size.FULL else 0.002
    soaked = once(partial(soak, size, minutes))

    def growth() -> Reading:
        deeds = ", ".join(f"{deed} {soaked().done[deed]:,}" for deed in (*DEEDS, *PARTINGS))
        return soaked().server.growth(f"; {deeds}")

    def slope() -> Reading:
        every = _SAMPLES // _NAMED_SAMPLES
        course = ", ".join(f"{size_mb:.1f}" for _, size_mb in soaked().server.samples[every - 1 :: every])
        return Reading(soaked().server.slope_mb_an_hour(), note=f"MB at each tenth of the way: {course}")

    yield Gauge(work=f"memory after {minutes:g} minutes, against warm", unit="×", target=1.05, read=growth)
    yield Gauge(work="memory's slope, once warm", unit="MB/h", read=slope)
    if size is Size.FULL:
        yield Gauge(
            work="the workshop's process, against warm",
            unit="×",
            target=1.05,
            read=lambda: soaked().workshop.growth(),
        )


def _minutes() -> float:
    given = os.environ.get(LENGTH_VARIABLE, str(_MINUTES))
    if not given.replace(".", "", 1).isdecimal() or not float(given):
        raise Missing(f"{LENGTH_VARIABLE} must be a number of minutes above 0, not {given!r}")
    return float(given)
