"""What a benchmark is made of."""

import enum
from collections.abc import Callable, Iterable
from functools import cache
from typing import Generic, TypeVar

import numpy as np
from attrs import frozen
from numpy.typing import ArrayLike

Ours = TypeVar("Ours")
Theirs = TypeVar("Theirs")


class Size(enum.Enum):
    FULL = "full"
    TINY = "tiny"
    """Enough to check the answers. Its times mean nothing."""


class Missing(Exception):
    """A benchmark's data is not here."""


class Disagreement(Exception):
    """One side's answer is wrong, so its time would mean nothing."""


@frozen(kw_only=True)
class Contest(Generic[Ours, Theirs]):
    """The same work for us and for a peer. The calls that are checked are the calls that are timed."""

    work: str
    peer: str
    """The peer's name as pip knows it."""
    target: float | None
    """The least that the peer's time divided by ours should be."""
    is_ceiling: bool = False
    """The target is the most that it should be: the peer is ourselves, under a heavier load."""
    operations: int
    """How many one pass does, on either side."""
    ours: Callable[[], Iterable[Ours]]
    theirs: Callable[[], Iterable[Theirs]]
    check: Callable[[list[Ours], list[Theirs]], None]
    """Raises `Disagreement`."""


@frozen
class Reading:
    ours: float
    theirs: float | None = None
    note: str | None = None
    """Such as which case was the worst."""


@frozen(kw_only=True)
class Gauge:
    """A figure that matters in itself, such as a stall or an amount of memory."""

    work: str
    unit: str
    peer: str | None = None
    target: float | None = None
    """Ours should be under this, in `unit`."""
    read: Callable[[], Reading]
    """Raises `Disagreement` if the work was not really done."""


def once(run: Callable[[], Ours]) -> Callable[[], Ours]:
    """For a run that several gauges read. One that went wrong is not tried again."""

    @cache
    def outcome() -> Ours | Disagreement:
        try:
            return run()
        except Disagreement as disagreement:
            return disagreement

    def result() -> Ours:
        if isinstance(found := outcome(), Disagreement):
            raise found
        return found

    return result


def require_close(what: str, found: ArrayLike, expected: ArrayLike, tolerance: ArrayLike) -> None:
    """`what` names the two in order, as in "our height and the peer's"."""
    found, expected = np.asarray(found, float), np.asarray(expected, float)
    if found.shape != expected.shape or found.size == 0:
        raise Disagreement(f"{what}: {found.size} answers against {expected.size}")
    # Written so that NaN fails too.
    wrong = np.flatnonzero(~(np.abs(found - expected) <= np.asarray(tolerance, float)))
    if wrong.size:
        first = wrong[0]
        raise Disagreement(
            f"{what} differ in {wrong.size} of {found.size} answers; "
            f"at number {first}, {found[first]:.9g} against {expected[first]:.9g}"
        )
