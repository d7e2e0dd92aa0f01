"""Every request, in a town and in towns with ten times the things, the players or the designs."""

import gc
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from statistics import median

from attrs import evolve, frozen

from bench.contest import Race, Rounds, Size, once
from bench.disk import directory_on_disk
from bench.scenes.busy_town import Load, busy_town
from bench.scenes.errands import Cost, Errands

MOST_GROWTH = 1.3
DIMENSIONS = ("things", "players", "designs")
CENSUS = "metrics_request"
"""It counts all that the players keep active, so among more of them it has a row to itself."""

_LOADS = {Size.FULL: Load(things=10_000, players=100, designs=1_000), Size.TINY: Load(40, 1, 1)}
_ROUNDS = {Size.FULL: 21, Size.TINY: 1}
# The worst of so many ratios is high by chance. If one is over this, all are measured for as long again.
_SUSPECT = 1.2
_MOST_EXTRA_SPELLS = 2
_NAMED = 3

Costs = list[dict[str, Cost]]
"""For each round."""


@frozen
class Comparison:
    small: Costs
    large: Costs

    def worst(self, is_counted: Callable[[str], bool]) -> Rounds:
        first, *_ = ranked = self.ranked(is_counted)
        named = "; ".join(f"{label} {self.growth(label):.2f}×" for label in ranked[:_NAMED])
        note = f"the worst of {len(ranked)} requests in {len(self.small)} rounds: {named}"
        return Rounds(
            _per_item_us(self.small, first), _per_item_us(self.large, first), note if ranked[1:] else None
        )

    def ranked(self, is_counted: Callable[[str], bool]) -> list[str]:
        return sorted(filter(is_counted, self.small[0]), key=self.growth, reverse=True)

    def growth(self, label: str) -> float:
        pairs = zip(_per_item_us(self.small, label), _per_item_us(self.large, label), strict=True)
        return median(large / small for small, large in pairs)


def contests(size: Size) -> Iterator[Race]:
    compared = once(partial(_compare, size))

    def race(what: str, dimension: str, is_counted: Callable[[str], bool]) -> Race:
        return Race(
            work=f"{what}, among {getattr(_LOADS[size], dimension):,} {dimension}",
            peer=f"ourselves, with 10× the {dimension}",
            unit="µs",
            target=MOST_GROWTH,
            is_ceiling=True,
            run=lambda: compared()[dimension].worst(is_counted),
        )

    for dimension in DIMENSIONS:
        what = "the request that grows most" + (", but for the metrics" if dimension == "players" else "")
        yield race(what, dimension, partial(_shares_a_row, dimension))
    yield race(CENSUS, "players", CENSUS.__eq__)


def _shares_a_row(dimension: str, label: str) -> bool:
    return (dimension, label) != ("players", CENSUS)


def _compare(size: Size) -> dict[str, Comparison]:
    usual = _LOADS[size]
    loads = [usual, *(evolve(usual, **{each: 10 * getattr(usual, each)}) for each in DIMENSIONS)]
    with ExitStack() as held:
        directory = held.enter_context(directory_on_disk())
        towns = [
            Errands(held.enter_context(busy_town(directory / str(number), load)))
            for number, load in enumerate(loads)
        ]
        costs: list[Costs] = [[] for _ in towns]
        compared = {
            each: Comparison(costs[0], large) for each, large in zip(DIMENSIONS, costs[1:], strict=True)
        }
        for _ in range(1 + _MOST_EXTRA_SPELLS):
            _take_turns(towns, costs, _ROUNDS[size])
            if size is Size.TINY or not any(map(_has_a_suspect, compared, compared.values())):
                break
    return compared


def _has_a_suspect(dimension: str, comparison: Comparison) -> bool:
    return comparison.growth(comparison.ranked(partial(_shares_a_row, dimension))[0]) > _SUSPECT


def _take_turns(towns: list[Errands], costs: list[Costs], rounds: int) -> None:
    turns = list(zip(towns, costs, strict=True))
    # A collection would charge whichever town set it off for walking the objects of all.
    gc.disable()
    try:
        for _ in range(rounds):
            turns.reverse()
            for town, its_costs in turns:
                its_costs.append(town.run())
    finally:
        gc.enable()


def _per_item_us(costs: Costs, label: str) -> list[float]:
    return [1e6 * each[label].seconds / each[label].items for each in costs]
