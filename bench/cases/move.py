"""One `move_entity`, swept, committed and answered, beside servers that do less with the same message."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from statistics import median

from bench.contest import Entry, Race, Rounds, Size, once
from bench.load import colyseus
from bench.load.movers import ColyseusMovers, EchoMovers, OurMovers
from bench.load.peers import echo_server, is_installed, node_race, node_server
from bench.load.processes import run_apart
from bench.load.server import require_proc, serving
from bench.load.sides import Costs, Entrant, Plan, costs_by_turns
from bench.scenes import country

CLIENTS = {Size.FULL: 50, Size.TINY: 2}
PLANS = {Size.FULL: Plan(rounds=7, round_s=1, warm_up_s=1), Size.TINY: Plan(1, 0.02, 0)}


def run(size: Size) -> dict[str, Costs]:
    with ExitStack() as stack:
        ours = stack.enter_context(serving(*country.FLAGS, "--no-rate-limits"))
        entrants: dict[str, Entrant] = {
            "ours": (ours, partial(OurMovers, CLIENTS[size])),
            "the echo": (stack.enter_context(echo_server()), partial(EchoMovers, CLIENTS[size])),
        }
        if is_installed(colyseus.PACKAGE):
            server = stack.enter_context(node_server(colyseus.SCRIPT))
            entrants[colyseus.PACKAGE] = server, partial(ColyseusMovers, CLIENTS[size])
        costs = run_apart(costs_by_turns, entrants, PLANS[size])
        ours.require_no_faults()
        return costs


def contests(size: Size) -> Iterator[Entry]:
    require_proc()
    costs, work = once(partial(run, size)), f"a move answered, with {CLIENTS[size]} clients"

    def beside(peer: str) -> Rounds:
        ours, theirs = costs()["ours"], costs()[peer]
        note = f"clients took {median(ours.load_us):.0f} µs with us and {median(theirs.load_us):.0f} µs with {peer}"
        return Rounds(ours.server_us, theirs.server_us, note)

    yield Race(work=work, peer="trio-websocket", unit="µs", target=0.5, run=partial(beside, "the echo"))
    yield node_race(work, colyseus.PACKAGE, "µs", None, partial(beside, colyseus.PACKAGE))
