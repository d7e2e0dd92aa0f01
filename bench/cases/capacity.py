"""The largest crowd that one core holds. It grows, at the same density, until it is too much."""

import gc
import time
from collections.abc import Iterator

from attrs import frozen

from bench.cases.crowd import SLOWEST_MS
from bench.contest import Gauge, Reading, Size
from bench.load.processes import run_apart
from bench.load.roaming import Crowd, Spell, percentile_ms
from bench.load.server import Server, require_proc, serving
from bench.load.settlers import settlers
from bench.scenes import country
from bench.scenes.country import Square

_COMING_AT_ONCE = 100
_SAMPLES = 5
_BUSIEST_SHARE = 0.9


@frozen
class Plan:
    sizes: tuple[int, ...]
    walk_m: float
    settling_s: float
    trial_s: float
    most_s: float
    """After which no more people come."""


PLANS = {
    Size.FULL: Plan(
        (1_000, 3_000, 5_000, 6_000, 7_000, 8_000, 10_000, 12_000),
        country.WALK_M,
        settling_s=2,
        trial_s=10,
        most_s=205,
    ),
    Size.TINY: Plan((3, 6), 0.1, settling_s=0, trial_s=0, most_s=60),
}


@frozen
class Trial:
    people: int
    spell: Spell

    @property
    def is_held(self) -> bool:
        return percentile_ms(self.spell.answers_s) < SLOWEST_MS and self.spell.server_share < 1

    @property
    def has_outrun_the_clients(self) -> bool:
        return self.spell.load_share > _BUSIEST_SHARE or percentile_ms(self.spell.lateness_s) > SLOWEST_MS

    def __str__(self) -> str:
        return (
            f"{self.people:,}: {self.spell.server_share:.0%} and {percentile_ms(self.spell.answers_s):.0f} ms"
        )


def grow(server: Server, plan: Plan) -> list[Trial]:
    until_s, trials = time.monotonic() + plan.most_s, list[Trial]()
    crowd = Crowd(server.pid, Square(0), plan.walk_m)
    gc.disable()
    for people in plan.sizes:
        filled, crowd.square = crowd.square, Square.holding(people)
        while (first := len(crowd.players)) < people:
            if time.monotonic() > until_s:
                return trials
            coming = range(first, min(people, first + _COMING_AT_ONCE))
            crowd.roam(crowd.admit(settlers(server.port, coming, range(_SAMPLES), crowd.square, filled)))
        crowd.check()
        crowd.roam(plan.settling_s)
        trials.append(Trial(people, crowd.roam(plan.trial_s)))
        # One slow spell may be the disk's doing.
        if not trials[-1].is_held:
            trials.append(Trial(people, crowd.roam(plan.trial_s)))
        if not trials[-1].is_held:
            break
    return trials


def reading_of(trials: list[Trial]) -> Reading:
    if not trials or trials[-1].is_held:
        ending = "Nothing gave out before the run ended, so it may hold more"
    else:
        ending = f"The {'clients' if trials[-1].has_outrun_the_clients else 'server'} gave out"
    return Reading(
        max((each.people for each in trials if each.is_held), default=0),
        note=f"{ending}. Share of a core, and 99th percentile: {'; '.join(map(str, trials))}",
    )


def contests(size: Size) -> Iterator[Gauge]:
    require_proc()

    def largest() -> Reading:
        with serving(*country.FLAGS, "--no-rate-limits") as server:
            trials = run_apart(grow, server, PLANS[size])
            server.require_no_faults()
        return reading_of(trials)

    yield Gauge(work=f"the largest crowd answered within {SLOWEST_MS} ms", unit="players", read=largest)
