"""What a benchmark is made of.

A benchmark is `bench/cases/NAME.py`, whose `contests(size)` yields one of these for each row:

- `Contest`: two calls in this process, which the suite checks and times.
- `Race`: two figures that the case samples itself, such as the processor time of two servers.
- `Gauge`: a figure that matters in itself, with an absolute target.
- `Absent`: a row whose peer or data is not here.

A `peer` is a label. One that names an installed pip package is shown with its version, and any other as it is
written, such as "ourselves, with 10× the things". `bench.npm.installed` gives the label of an npm package.

If a peer imported at the top of the file is not installed, the whole benchmark is `missing`. For one row to be
missing while the others run, yield `Absent` in its place, or raise `Missing` from the row's own callable.

Do the heavy work in those callables and not in `contests`, and share it between rows with `once`.
Keep a world in `bench.disk.directory_on_disk()`.
"""

import enum
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, Generic, TypeVar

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
    """A peer or a data file is not here. The message says how to get it."""


class Disagreement(Exception):
    """One side's answer is wrong, so its time would mean nothing."""


@frozen(kw_only=True)
class Contest(Generic[Ours, Theirs]):
    """The same work for us and for a peer. The calls that are checked are the calls that are timed."""

    work: str
    peer: str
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
class Spread:
    """A median between its quartiles."""

    low: float
    median: float
    high: float

    @classmethod
    def of(cls, samples: Sequence[float]) -> "Spread":
        return cls(*np.percentile(samples, [25, 50, 75]).tolist())


@frozen
class Rounds:
    """One sample of each side's figure for each round. All are above zero, and less is better."""

    ours: Sequence[float]
    theirs: Sequence[float]
    note: str | None = None


@frozen(kw_only=True)
class Race:
    """The same work for two whole processes. Its ratio is the peer's figure divided by ours, round by round.

    Race(work="a delta delivered", peer=npm.installed("ws"), unit="µs", target=3,
         run=lambda: take_turns(ours_us, theirs_us, rounds=5 if size is Size.FULL else 1))
    """

    work: str
    peer: str
    unit: str
    target: float | None
    """The least that the ratio should be: 0.5 if we may take twice the peer's time."""
    is_ceiling: bool = False
    """The target is the most that it should be: the peer is ourselves, under a heavier load."""
    run: Callable[[], Rounds]
    """Alternates the sides, as `take_turns` does. Raises `Disagreement` if either did not really do the work."""


def take_turns(ours: Callable[[], float], theirs: Callable[[], float], rounds: int) -> Rounds:
    """Samples each side once a round, alternating which goes first, so that a busy machine slows both alike."""
    samples: tuple[list[float], list[float]] = [], []
    for number in range(rounds):
        for turn in (1, 0) if number % 2 else (0, 1):
            samples[turn].append((ours, theirs)[turn]())
    return Rounds(*samples)


@frozen
class Reading:
    ours: float
    theirs: float | None = None
    note: str | None = None
    """Such as which case was the worst."""
    spread: Spread | None = None
    """Of ours, if it was sampled several times."""

    @classmethod
    def of(cls, ours: Sequence[float], theirs: Sequence[float] = (), note: str | None = None) -> "Reading":
        """The medians of several samples."""
        spread = Spread.of(ours)
        their_median = Spread.of(theirs).median if len(theirs) else None
        return cls(spread.median, their_median, note, spread if len(ours) > 1 else None)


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


@frozen(kw_only=True)
class Absent:
    """A row that cannot run here."""

    work: str
    peer: str | None = None
    target: float | None = None
    """A ratio."""
    reason: str
    """Such as "culverin needs Python 3.12"."""


Entry = Contest[Any, Any] | Race | Gauge | Absent


def once(run: Callable[[], Ours]) -> Callable[[], Ours]:
    """For a run that several rows read. One that went wrong is not tried again."""

    @cache
    def outcome() -> Ours | Exception:
        try:
            return run()
        except Exception as error:
            return error

    def result() -> Ours:
        if isinstance(found := outcome(), Exception):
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
