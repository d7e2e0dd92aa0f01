"""What 10,000 idle machines cost to hold, and to bring back after a restart."""

import math
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from attrs import frozen
from lupa.lua55 import LuaRuntime

from bench.contest import Disagreement, Gauge, Missing, Reading, Size
from bench.disk import directory_on_disk
from bench.scenes.workshop import Workshop
from protocol.limits import TICKS_PER_SECOND
from world.core.world import World
from world.storage.opening import WorldOptions, open_world

_SOURCE = """events.on("use", function(who) world.ask(who, "Ring the bell?", { "yes", "no" }) end)
events.on("answer", function(who, option)
  if option == "yes" then store.rung = (store.rung or 0) + 1 world.say(who.name .. " is here") end
end)"""
_STATUS = Path("/proc/self/status")
_SPACING_M = 4.0
_EVENTS_A_COMMIT = 10


@frozen
class Restart:
    resident_mb: float
    running_s: float
    """Processor time from the start until all of them are running."""
    open_s: float = 0.0
    clock_s: float = 0.0
    """The same by the world's clock, since starting them is spread out."""
    started: int = 0


def contests(size: Size) -> Iterator[Gauge]:
    if not _STATUS.exists():
        raise Missing(f"resident memory is read from {_STATUS}")
    count = 10_000 if size is Size.FULL else 5

    @cache
    def measured() -> tuple[Restart, Restart]:
        with directory_on_disk() as folder:
            _build(folder, count)
            ours = _apart(size, _restart, folder)
        if ours.started != count:
            raise Disagreement(f"{ours.started:,} of {count:,} machines ran again")
        return ours, _apart(size, _bare, count)

    def running() -> Reading:
        ours, theirs = measured()
        note = f"starting them is spread over {ours.clock_s:.0f} s of the world's clock"
        return Reading(ours.running_s, theirs.running_s, note)

    yield Gauge(
        work=f"memory for {count:,} idle machines; bare runtimes",
        unit="MB",
        peer="lupa",
        target=700,
        read=lambda: Reading(measured()[0].resident_mb, measured()[1].resident_mb),
    )
    yield Gauge(work="opening that world", unit="ms", read=lambda: Reading(1000 * measured()[0].open_s))
    yield Gauge(work="having them all running again; bare runtimes", unit="s", peer="lupa", read=running)


def _apart(size: Size, measure: Callable[[Any], Restart], argument: object) -> Restart:
    """In a new process, whose heap has no freed room to hide growth in."""
    if size is Size.TINY:
        return measure(argument)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, argument).result()


def _build(folder: Path, count: int) -> None:
    with open_world(WorldOptions(folder, terrain="flat"), None) as world:
        shop, side = Workshop(world), math.isqrt(count)
        design = shop.design(_SOURCE)
        for number in range(count):
            shop.build(design, _SPACING_M * (number % side), _SPACING_M * (number // side))
            # Slowly enough for the owner's share of the processor.
            world.advance(world.now + TICKS_PER_SECOND // 100)
        _run_until_still(world)
        world.commit()


def _restart(folder: Path) -> Restart:
    began_s = time.process_time()
    with open_world(WorldOptions(folder), None) as world:
        open_s, opened_ticks = time.process_time() - began_s, world.now
        _run_until_still(world)
        running_s, clock_s = time.process_time() - began_s, (world.now - opened_ticks) / TICKS_PER_SECOND
        started = world.counters.lua_executions - world.counters.lua_errors
        return Restart(_peak_resident_mb(), running_s, open_s, clock_s, started)


def _bare(count: int) -> Restart:
    began_s = time.process_time()
    runtimes = [LuaRuntime() for _ in range(count)]
    for runtime in runtimes:
        runtime.execute("events = { on = function(name, handler) events[name] = handler end } " + _SOURCE)
    return Restart(_peak_resident_mb(), time.process_time() - began_s)


def _run_until_still(world: World) -> None:
    while world.schedule.first():
        for _ in range(_EVENTS_A_COMMIT):
            if event := world.schedule.first():
                world.advance(event.ticks, most_events=1)
        world.commit()
        world.take_news()


def _peak_resident_mb() -> float:
    [kib] = re.findall(r"VmHWM:\s*(\d+)", _STATUS.read_text())
    return int(kib) * 1024 / 1e6
