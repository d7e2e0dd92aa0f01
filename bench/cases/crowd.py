"""A thousand people walking about, on our server and on one that ticks."""

import gc
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

from attrs import frozen

from bench.contest import Entry, Gauge, Reading, Rounds, Size, once
from bench.load import colyseus
from bench.load.peers import node_race, node_server
from bench.load.processes import run_apart
from bench.load.roaming import Crowd, Player, Spell, percentile_ms
from bench.load.server import Server, require_proc, serving
from bench.load.settlers import settlers
from bench.scenes import country
from bench.scenes.country import Square

SLOWEST_MS = 50


@frozen
class Plan:
    people: int
    square: Square
    walk_m: float
    samples: int
    warm_up_s: float
    rounds: int
    round_s: float


PLANS = {
    Size.FULL: Plan(country.PEOPLE, Square(), country.WALK_M, samples=10, warm_up_s=5, rounds=5, round_s=6),
    Size.TINY: Plan(8, Square(400), 0.1, samples=2, warm_up_s=0.1, rounds=1, round_s=0.3),
}


def roam(
    server: Server, gather: Callable[[int, range, range, Square], list[Player]], plan: Plan
) -> list[Spell]:
    crowd = Crowd(server.pid, plan.square, plan.walk_m)
    gc.disable()
    crowd.roam(
        crowd.admit(gather(server.port, range(plan.people), range(plan.samples), plan.square))
        + plan.warm_up_s
    )
    crowd.check()
    # Those who arrived during the check set off together.
    crowd.roam(plan.warm_up_s / 5)
    spells = [crowd.roam(plan.round_s) for _ in range(plan.rounds)]
    crowd.check()
    return spells


def ours(plan: Plan) -> list[Spell]:
    with serving(*country.FLAGS, "--no-rate-limits") as server:
        spells = run_apart(roam, server, settlers, plan)
        server.require_no_faults()
        return spells


def theirs(plan: Plan) -> list[Spell]:
    with node_server(colyseus.SCRIPT) as server:
        return run_apart(roam, server, colyseus.walkers, plan)


def _percents(spells: list[Spell]) -> list[float]:
    return [100 * each.server_share for each in spells]


def _account(spells: list[Spell]) -> str:
    length_s = sum(each.length_s for each in spells)
    walks, messages = sum(each.walks for each in spells), sum(each.messages for each in spells)
    return (
        f"{walks / length_s:.0f} walks ({sum(each.refusals for each in spells) / length_s:.1f} refused) "
        f"and {messages / length_s:,.0f} messages a second, "
        f"with clients that took {median(each.load_share for each in spells):.1%} of a core"
    )


def contests(size: Size) -> Iterator[Entry]:
    require_proc()
    plan = PLANS[size]
    our_spells = once(partial(ours, plan))

    def beside_colyseus() -> Rounds:
        # One after the other, since a crowd never rests, and two at once would crowd out each other.
        our_percents, spells = _percents(our_spells()), theirs(plan)
        # It is charged only for the patches that it managed to send.
        hertz = median(each.messages / each.length_s / plan.people for each in spells)
        load = median(each.load_share for each in spells)
        note = f"Colyseus sent each player {hertz:.1f} patches a second, with clients that took {load:.1%} of a core"
        return Rounds(our_percents, _percents(spells), note)

    def share() -> Reading:
        return Reading.of(_percents(our_spells()), note=_account(our_spells()))

    def slowest() -> Reading:
        times_s = [each for spell in our_spells() for each in spell.answers_s]
        return Reading(
            percentile_ms(times_s),
            note=f"of {len(times_s):,} moves and changes of chunks; the median is {percentile_ms(times_s, 50):.1f} ms "
            f"and the longest {percentile_ms(times_s, 100):.0f} ms",
        )

    yield node_race(f"{plan.people:,} players: share of a core", colyseus.PACKAGE, "%", 4, beside_colyseus)
    yield Gauge(work=f"{plan.people:,} players: our share of a core", unit="%", read=share)
    yield Gauge(
        work=f"{plan.people:,} players: 99th percentile of answers",
        unit="ms",
        target=SLOWEST_MS,
        read=slowest,
    )
