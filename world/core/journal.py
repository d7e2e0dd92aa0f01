"""The record of who did what, from which one actor's work can be undone."""

import enum
import hashlib
from collections.abc import Iterator, Mapping
from datetime import timedelta
from typing import Protocol

from attrs import frozen

from protocol.components import Growth, Process, Script
from protocol.snapshots import LogLine
from protocol.values import BlueprintId, ChunkId, OwnerId
from world.core.computing import Errand, Program, Shelf
from world.core.entity import Entity
from world.core.records import Claim, Event, Pad, StoredDesign

NOBODY = OwnerId("")
"""Whom building and claiming concern, since they take nothing away."""


@frozen
class Retention:
    keep: timedelta = timedelta(days=14)
    megabytes: int = 256


class Kind(enum.StrEnum):
    """Each with its entries' subject, and its deed."""

    BUILT = "built"
    """The root. It has no deed."""
    DEMOLISHED = "demolished"
    """The root, even if only a piece went: `Demolition`."""
    FELLED = "felled"
    """The tree or rock: `Felling`."""
    CLAIMED = "claimed"
    """The claim's serial. It has no deed."""
    RELEASED = "released"
    """The claim's serial: a `Claim` of the chunks that were let go."""
    WROTE = "wrote"
    """The machine, with the path as its key: `Writing`."""
    PROGRAMMED = "programmed"
    """The machine: `Programming`."""
    DAMAGED = "damaged"
    """The thing, with the injury as its key. It has no deed, and is forgotten when that is mended."""
    REDESIGNED = "redesigned"
    """A design that a demolition needs, and that was then deleted or overwritten: its `StoredDesign`."""


@frozen
class Entry:
    number: int
    real_s: float
    serial: int
    """The world's, just before. Things and claims with a higher one came later."""
    actor: OwnerId
    """For a script, its machine's owner."""
    account: OwnerId
    """The actor, or its employer."""
    concerns: OwnerId
    """The account whose property or work it took away."""
    is_scripted: bool
    kind: Kind
    subject: str
    key: str = ""


@frozen
class Remains:
    """All that went with one thing."""

    entity: Entity
    events: tuple[Event, ...] = ()
    programs: tuple[Program, ...] = ()
    errands: tuple[Errand, ...] = ()
    notes: tuple[tuple[Shelf, str, str], ...] = ()
    log: tuple[LogLine, ...] = ()


@frozen
class Demolition:
    ticks: int
    remains: tuple[Remains, ...]
    pads: tuple[tuple[ChunkId, Pad], ...]


@frozen
class Felling:
    growth: Growth | None = None


@frozen
class Writing:
    written: str | None
    """What the file held before, unless it was its design's or there was none."""
    was_deleted: bool
    """Whether a design's file had been deleted."""
    left: str | None
    """The `digest` of what it held after. None where one entry stands for a run of writes."""


@frozen
class Programming:
    script: Script | None
    processes: tuple[Process, ...]
    """As they were before."""
    stopped: tuple[Program, ...]
    errands: tuple[Errand, ...]
    """Of those that were stopped."""


Deed = Demolition | Felling | Claim | Writing | Programming | StoredDesign | None
JournalChanges = dict[int, tuple[Entry, Deed] | None]
"""By number. None forgets an entry."""


def digest(written: str | None) -> str:
    if written is None:
        return ""
    return hashlib.blake2b(written.encode(errors="replace"), digest_size=12).hexdigest()


class JournalStore(Protocol):
    def last_number(self) -> int: ...
    def entry(self, number: int) -> Entry | None: ...
    def deed(self, entry: Entry) -> Deed: ...
    def about(self, subject: str) -> Iterator[Entry]:
        """Key by key, each newest first. They are read as `newest_first` reads them."""
        ...

    def latest(self, subject: str, key: str = "") -> Entry | None: ...
    def latest_by_others(
        self, than: OwnerId, subject: str, kind: Kind, key: str | None = None
    ) -> Entry | None:
        """By neither that owner nor an agent of theirs."""
        ...

    def beginning(self, subject: str) -> Entry | None:
        """The building of a thing or the making of a claim, if that is still on record."""
        ...

    def newest_first(self, account: OwnerId) -> Iterator[Entry]:
        """Read a few at a time, so some may have been forgotten by the time that they are given."""
        ...

    def last_needing(self, blueprint: BlueprintId) -> Entry | None:
        """The latest demolition of something built from a design."""
        ...

    def dropped_until_s(self, account: OwnerId) -> float | None:
        """Some of what an account did up to this time is not on record."""
        ...

    def shares(self) -> Mapping[tuple[OwnerId, OwnerId], int]:
        """Bytes, by account and by whom the entries concern."""
        ...

    def prune(self, retention: Retention, now_s: float) -> None:
        """Drops a few of the entries that are past retention, if any are."""
        ...
