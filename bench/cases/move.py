"""One `move_entity`, swept, committed and answered, beside servers that do less with the same message."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from statistics import median

from bench.contest import Entry, Race, Rounds, Size, once
from bench.load.movers import EchoMovers, OurMovers
from bench.load.peers import echo_server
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
            "echo": (stack.enter_context(echo_server()), partial(EchoMovers, CLIENTS[size])),
        }
        costs = run_apart(costs_by_turns, entrants, PLANS[size])
        ours.require_no_faults()
        return costs


def contests(size: Size) -> Iterator[Entry]:
    require_proc()
    costs, work = once(partial(run, size)), f"a move answered, with {CLIENTS[size]} clients"

    def beside(peer: str) -> Rounds:
        ours = costs()["ours"]
        return Rounds(
            ours.server_us, costs()[peer].server_us, f"the clients took {median(ours.load_us):.0f} µs"
        )

    yield Race(work=work, peer="trio-websocket", unit="µs", target=0.5, run=partial(beside, "echo"))
