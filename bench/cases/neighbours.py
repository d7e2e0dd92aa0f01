"""How much a stalled reader, a flooder and a runaway script together slow ordinary clients."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from attrs import frozen

from bench.contest import Disagreement, Gauge, Reading, Size, once
from bench.load.crowd import Walks, crowd
from bench.load.processes import Spells, apart
from bench.load.server import serving
from bench.load.trouble import FLOODS, trouble

TARGET = 2
_NICENESS = 15


@frozen
class Plan:
    clients: int
    steps_per_second: float
    floods: Sequence[str]
    """One for each troubled spell. A quiet one comes before each."""
    spell_s: float
    gap_s: float
    """Left out at the start of a quiet spell, while the last trouble ends."""
    stalled_reach: int
    settings: str = ""


PLANS = {
    Size.FULL: Plan(100, 1, [*FLOODS] * 3, 5, 1, 7),
    # On a busy machine the flooder's share of time would hold it below the usual rate, and nothing be refused.
    Size.TINY: Plan(
        3, 50, ["tiny messages"], 0.15, 0, 1, "[limits]\nmessages_per_second = 1\nmessage_burst = 200"
    ),
}


@frozen
class Outcome:
    walks: Walks
    quiet: Spells
    troubled: Spells
    heard: dict[str, Counter[str]]

    def latencies_ms(self, spells: Spells) -> list[float]:
        return [
            1000 * taken_s
            for due_s, taken_s in self.walks.steps
            if any(from_s <= due_s < until_s for from_s, until_s in spells)
        ]


def run(plan: Plan) -> Outcome:
    with (
        serving("--seed", "7", "--terrain", "flat", settings=plan.settings) as server,
        apart(crowd, server.port, plan.clients, plan.steps_per_second) as people,
        apart(trouble, server.port, plan.floods, plan.stalled_reach, niceness=_NICENESS) as nuisance,
    ):
        people.wait_until_ready()
        nuisance.wait_until_ready()
        began_s, round_s = time.monotonic(), plan.gap_s + 2 * plan.spell_s
        starts_s = [began_s + plan.gap_s + round_s * number for number in range(len(plan.floods))]
        quiet = [(at_s, at_s + plan.spell_s) for at_s in starts_s]
        troubled = [(until_s, until_s + plan.spell_s) for _, until_s in quiet]
        people.work([(began_s, troubled[-1][1])])
        nuisance.work(troubled)
        outcome = Outcome(people.result(), quiet, troubled, nuisance.result())
        server.require_no_faults()
    if not outcome.walks.deltas:
        raise Disagreement("the walkers did not see each other walk")
    return outcome


def contests(size: Size) -> Iterator[Gauge]:
    plan = PLANS[size]
    outcome = once(partial(run, plan))

    def slowing(flood: str) -> Reading:
        spells = [spell for name, spell in zip(plan.floods, outcome().troubled, strict=True) if name == flood]
        quiet, troubled = outcome().latencies_ms(outcome().quiet), outcome().latencies_ms(spells)
        (quiet_median, quiet_p99), (median, p99) = (
            np.percentile(each, [50, 99]) for each in (quiet, troubled)
        )
        heard = ", ".join(f"{count:,} {kind}" for kind, count in outcome().heard[flood].most_common())
        return Reading(
            float(p99 / quiet_p99),
            note=f"{flood}: by the wall clock, p99 {p99:.1f} ms of {len(troubled):,} steps, "
            f"against {quiet_p99:.1f} ms when quiet; medians {median:.1f} and {quiet_median:.1f} ms; "
            f"the flooder heard {heard}",
        )

    for flood in dict.fromkeys(plan.floods):
        work = f"p99 of {plan.clients} walkers, against quiet: a flood of {flood}"
        yield Gauge(work=work, unit="×", target=TARGET, read=partial(slowing, flood))
