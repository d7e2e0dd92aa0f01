"""The installed server on a world of a million stored things: starting, resting, and holding 100 players."""

import math
import time
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from attrs import frozen

from bench.contest import Disagreement, Entry, Gauge, Race, Reading, Rounds, Size, once, take_turns
from bench.disk import directory_on_disk
from bench.load.footprint import context_switches, peak_mb
from bench.load.processes import apart
from bench.load.server import Server, require_proc, serving
from bench.load.townsfolk import townsfolk
from bench.load.usage import processor_s
from bench.load.wire import Wire, stranger
from bench.scenes.town import THINGS_IN_A_CHUNK, found_town, outward
from world.server.vigil import PING_AFTER_S, SWEEP_S
from world.storage.opening import WorldOptions, open_world

_THINGS_TO_AN_OWNER = 8_000


@frozen
class _Plan:
    things: int
    players: int
    starts: int
    walks: int
    each_walk_s: float
    settling_s: float
    rest_s: float
    silence_s: float


_PLANS = {
    # A silent socket is pinged once in this long.
    Size.FULL: _Plan(
        things=1_000_000,
        players=100,
        starts=5,
        walks=4,
        each_walk_s=1,
        settling_s=1,
        rest_s=10,
        silence_s=PING_AFTER_S + SWEEP_S,
    ),
    Size.TINY: _Plan(
        things=400, players=1, starts=1, walks=1, each_walk_s=0, settling_s=0, rest_s=0.05, silence_s=0.05
    ),
}


@frozen
class _Figures:
    starts_ms: Rounds
    wakes_at_rest: Reading
    memory_mb: Reading
    wakes_when_idle: Reading


def contests(size: Size) -> Iterator[Entry]:
    require_proc()
    plan = _PLANS[size]
    figures = once(partial(_measure, plan))
    yield Race(
        work="an empty world, from the command to the first hello answered",
        peer=f"ourselves, with {plan.things:,} things",
        unit="ms",
        target=1.5,
        is_ceiling=True,
        run=lambda: figures().starts_ms,
    )
    players = f"{plan.players} players"
    yield Gauge(
        work=f"peak memory with {plan.things:,} things and {players}",
        unit="MB",
        target=300,
        read=lambda: figures().memory_mb,
    )
    yield Gauge(
        work=f"wake-ups in {plan.rest_s:g} s with nobody connected",
        unit="wake-ups",
        target=1,
        read=lambda: figures().wakes_at_rest,
    )
    yield Gauge(
        work=f"wake-ups in {plan.silence_s:g} s with {players} connected and silent",
        unit="wake-ups",
        read=lambda: figures().wakes_when_idle,
    )


def _measure(plan: _Plan) -> _Figures:
    with directory_on_disk() as directory:
        empty, full = directory / "empty", directory / "full"
        with open_world(WorldOptions(empty, 7, "flat"), None):
            pass
        found_town(full, plan.things, math.ceil(plan.things / _THINGS_TO_AN_OWNER))
        starts = take_turns(partial(_start_ms, empty, 0), partial(_start_ms, full, plan.things), plan.starts)
        with serving(data=full) as server:
            at_rest = _wakes_at_rest(server, plan)
            memory, when_idle = _with_players(server, plan)
            server.require_no_faults()
    return _Figures(starts, at_rest, memory, when_idle)


def _start_ms(data: Path, things: int) -> float:
    began_s = time.monotonic()
    with serving(data=data) as server:
        wire = Wire(server.port, stranger(0))
        wire.hello()
        ready_s = time.monotonic()
        held = wire.ask({"type": "metrics_request"}, "server_metrics")["Metrics"]["EntitiesTotal"]
        wire.say_goodbye()
    if held != things:
        raise Disagreement(f"the server holds {held:,} things, and should hold {things:,}")
    return 1e3 * (ready_s - began_s)


def _wakes_at_rest(server: Server, plan: _Plan) -> Reading:
    """After a visit, so that whatever a connection starts has had to stop again."""
    wire = Wire(server.port, stranger(0))
    wire.hello()
    wire.watch([(0, 0)])
    wire.say_goodbye()
    time.sleep(plan.settling_s)
    return Reading(_wakes_during(server, plan.rest_s))


def _with_players(server: Server, plan: _Plan) -> tuple[Reading, Reading]:
    alone_mb = peak_mb(server.pid)
    with apart(townsfolk, server.port, _far_apart(plan), plan.walks, plan.each_walk_s) as players:
        players.wait_until_ready()
        now_s = time.monotonic()
        players.work([(now_s, now_s + plan.silence_s + 2 * plan.settling_s)])
        time.sleep(plan.settling_s)
        used_s = processor_s(server.pid)
        wakes = _wakes_during(server, plan.silence_s)
        used_ms = 1e3 * (processor_s(server.pid) - used_s)
        players.result()
    in_view = 9 * THINGS_IN_A_CHUNK * plan.players
    return (
        Reading(
            peak_mb(server.pid),
            note=f"{alone_mb:.0f} MB before the players came, who watch {in_view:,} things",
        ),
        Reading(wakes, note=f"pinging the silent players took {used_ms:.0f} ms of processor time"),
    )


def _far_apart(plan: _Plan) -> list[tuple[int, int]]:
    """A chunk for each player, evenly over the town, so that no two watch the same ground."""
    across = math.isqrt(plan.things // THINGS_IN_A_CHUNK)
    spacing = across // (math.isqrt(plan.players) + 2)
    return [(east * spacing, north * spacing) for east, north in islice(outward(), plan.players)]


def _wakes_during(server: Server, seconds: float) -> int:
    before = context_switches(server.pid)
    time.sleep(seconds)
    return context_switches(server.pid) - before
