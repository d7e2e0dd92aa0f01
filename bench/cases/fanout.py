"""A delta delivered to each of many watchers. Our time includes making and committing the change."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from statistics import mean, median

from bench.contest import Entry, Gauge, Reading, Rounds, Size, once
from bench.load import colyseus
from bench.load.peers import is_installed, node_race, node_server
from bench.load.processes import run_apart
from bench.load.server import require_proc, serving
from bench.load.sides import Costs, Entrant, Plan, costs_by_turns
from bench.load.watchers import PER_FLUSH, ColyseusAudience, OurAudience, WsAudience, our_deltas

WATCHERS = {Size.FULL: 200, Size.TINY: 3}
PLANS = {Size.FULL: Plan(rounds=7, round_s=0.7, warm_up_s=1), Size.TINY: Plan(1, 0, 0)}

_FLAGS = ("--terrain", "flat", "--empty", "--no-rate-limits")
_UNWATCHED = "ours, unwatched"


def run(size: Size) -> tuple[dict[str, Costs], float]:
    """Also the bytes in a delta."""
    with ExitStack() as stack:
        ours = stack.enter_context(serving(*_FLAGS))
        deltas = our_deltas(ours.port)
        entrants: dict[str, Entrant] = {
            "ours": (ours, partial(OurAudience, WATCHERS[size])),
            _UNWATCHED: (ours, partial(OurAudience, 0)),
        }
        for package, script, audience in (
            (colyseus.PACKAGE, colyseus.SCRIPT, ColyseusAudience),
            ("ws", "corked-ws.js", WsAudience),
        ):
            if is_installed(package):
                entrants[package] = (
                    stack.enter_context(node_server(script)),
                    partial(audience, WATCHERS[size], deltas),
                )
        costs = run_apart(costs_by_turns, entrants, PLANS[size])
        ours.require_no_faults()
        return costs, mean(map(len, deltas))


def contests(size: Size) -> Iterator[Entry]:
    require_proc()
    outcome, work = once(partial(run, size)), f"a delta to {WATCHERS[size]} watchers, {PER_FLUSH} a flush"

    def beside(peer: str) -> Rounds:
        costs, _ = outcome()
        return Rounds(costs["ours"].server_us, costs[peer].server_us)

    def whole() -> Reading:
        costs, length = outcome()
        ours = costs["ours"]
        note = f"a delta has {length:.0f} bytes, and {ours.remark}; clients took {median(ours.load_us):.2f} µs for each"
        return Reading.of(ours.server_us, note=note)

    def changing() -> Reading:
        return Reading.of([each / WATCHERS[size] for each in outcome()[0][_UNWATCHED].server_us])

    yield node_race(work, colyseus.PACKAGE, "µs", 3, partial(beside, colyseus.PACKAGE))
    yield node_race(f"{work}, corked", "ws", "µs", None, partial(beside, "ws"))
    yield Gauge(work="ours for each delivery", unit="µs", read=whole)
    yield Gauge(work="of which making and committing the change", unit="µs", read=changing)
