"""Reads a step's journal entries off its changes, while the store still holds what was there before."""

from collections.abc import Sequence
from functools import cached_property

from attrs import define, evolve

from protocol.components import Computer, Growth, Script
from protocol.values import EntityId, OwnerId, PersistenceClass
from world.core.changes import Changes
from world.core.computing import Shelf
from world.core.entity import Entity, Mind, Parcel, root_of
from world.core.journal import (
    NOBODY,
    Deed,
    Demolition,
    Entry,
    Felling,
    Kind,
    Programming,
    Remains,
    Writing,
    digest,
)
from world.core.records import Claim
from world.core.store import Store, account_behind

SECOND_THOUGHTS_S = 300
"""Taking back one's own building or claim this soon leaves no entry for either."""
SCRIPTED_WRITES_S = 60
"""A script's writes to one of its owner's files share an entry for this long."""


def may_hold_deeds(changes: Changes) -> bool:
    """Quick, since every action is asked. An entity that came or went has None on one side."""
    if changes.claims or changes.machines.notes or changes.machines.programs:
        return True
    return not all(map(all, changes.entities.values()))


def keep_needed_designs(store: Store, changes: Changes) -> None:
    """A design is copied only once it is about to be lost, and the copy counts against whoever demolished."""
    journal = store.journal
    for blueprint, (old, _) in changes.designs.items():
        if old and (needing := journal.last_needing(blueprint)):
            kept = journal.latest(blueprint)
            if kept is None or kept.number < needing.number:
                number = _next_number(store, changes)
                entry = evolve(
                    needing, number=number, real_s=store.real_s(), kind=Kind.REDESIGNED, subject=blueprint
                )
                changes.journal[number] = entry, old


def _next_number(store: Store, changes: Changes) -> int:
    last = next(reversed(changes.journal), 0)
    return (last if changes.journal.get(last) else max([store.journal.last_number(), *changes.journal])) + 1


@define(slots=False)
class Witness:
    """Of one action."""

    _store: Store
    _changes: Changes
    _actor: OwnerId
    _is_scripted: bool
    _serial: int
    _ticks: int

    def note_deeds(self) -> None:
        built, gone = [], []
        for old, new in self._changes.entities.values():
            if old and new:
                self._note_programming(old, new)
            elif old and old.persistence is PersistenceClass.NATURAL:
                # Before any building, so that the building is undone first and leaves room.
                self._add(Kind.FELLED, old.id, old.owner, Felling(old.get(Growth)))
            elif old:
                gone.append(old)
            elif new and root_of(new) == new.id:
                built.append(new)
        for entity in built:
            # Another's parcel is theirs to keep, whatever becomes of whoever demolished.
            if not entity.has(Parcel) or entity.owner == self._account:
                self._add(Kind.BUILT, entity.id, NOBODY)
        if any(entity.has(Mind) for entity in gone):
            # A dismissal is not undone.
            for entity in gone:
                self._forget_beginning(entity.id)
        elif gone:
            self._note_demolition(gone)
        for claim in self._changes.claims.values():
            self._note_claim(claim)
        for (machine, shelf, path), text in self._changes.machines.notes.items():
            if shelf is Shelf.FILES and machine not in self._changes.entities:
                self._note_writing(machine, path, text)

    def note(self, kind: Kind, thing: Entity, key: str) -> None:
        self._add(kind, thing.id, thing.owner, key=key)

    @cached_property
    def _now_s(self) -> float:
        return self._store.real_s()

    @cached_property
    def _account(self) -> OwnerId:
        return self._account_of(self._actor)

    def _account_of(self, owner: OwnerId) -> OwnerId:
        return account_behind(self._store, owner)

    def _add(self, kind: Kind, subject: str, owner: OwnerId, deed: Deed = None, key: str = "") -> None:
        number = _next_number(self._store, self._changes)
        who = self._actor, self._account, self._account_of(owner), self._is_scripted
        self._changes.journal[number] = (
            Entry(number, self._now_s, self._serial, *who, kind, subject, key),
            deed,
        )

    def _forget_beginning(self, subject: str) -> None:
        if began := self._store.journal.beginning(subject):
            self._changes.journal[began.number] = None

    def _is_second_thought(self, subject: str) -> bool:
        began = self._store.journal.beginning(subject)
        if began is None or self._actor not in (began.actor, began.account):
            return False
        return self._now_s - began.real_s < SECOND_THOUGHTS_S

    def _note_demolition(self, gone: Sequence[Entity]) -> None:
        root, identities = root_of(gone[0]), {entity.id for entity in gone}
        # A claim can keep the ground as they left it, and only an entry leads a rollback there.
        has_scarred = any(pad.holder in identities for _, new in self._changes.pads.values() for pad in new)
        if not has_scarred and self._is_second_thought(root):
            if root in identities:
                self._forget_beginning(root)
            return
        pads = tuple(
            (chunk, pad)
            for chunk, (old, _) in self._changes.pads.items()
            for pad in old
            if pad.holder in identities
        )
        demolition = Demolition(self._ticks, tuple(map(self._remains_of, gone)), pads)
        self._add(Kind.DEMOLISHED, root, gone[0].owner, demolition)

    def _remains_of(self, entity: Entity) -> Remains:
        events = tuple(old for old, _ in self._changes.events.values() if old and old.entity == entity.id)
        if not entity.has(Computer):
            return Remains(entity, events)
        rows, machine = self._store.machines, entity.id
        programs, errands = tuple(rows.programs_of(machine)), tuple(rows.errands_of(machine))
        return Remains(
            entity, events, programs, errands, tuple(rows.notes_of(machine)), tuple(rows.log(machine))
        )

    def _note_claim(self, claim: Claim) -> None:
        old, subject = self._store.claim(claim.serial), str(claim.serial)
        if old is None:
            self._add(Kind.CLAIMED, subject, NOBODY)
        elif released := tuple(sorted(set(old.chunks) - set(claim.chunks))):
            if not self._is_second_thought(subject):
                self._add(Kind.RELEASED, subject, old.holder, evolve(old, chunks=released))
            elif not claim.chunks:
                self._forget_beginning(subject)

    def _note_writing(self, machine: EntityId, path: str, text: str | None) -> None:
        rows, owner = self._store.machines, self._store.owner_of(machine) or NOBODY
        is_routine = self._is_scripted and self._account_of(owner) == self._account
        last = self._store.journal.latest(machine, path)
        if is_routine and last:
            is_same_run = last.is_scripted and last.actor == self._actor
            if is_same_run and self._now_s - last.real_s < SCRIPTED_WRITES_S:
                return
        written, deleted = rows.note(machine, Shelf.FILES, path), rows.note(machine, Shelf.DELETED, path)
        writing = Writing(written, deleted is not None, None if is_routine else digest(text))
        self._add(Kind.WROTE, machine, self._loser(last, owner), writing, path)

    def _note_programming(self, old: Entity, new: Entity) -> None:
        if old.get(Computer) == new.get(Computer):
            return
        rows, changed = self._store.machines, self._changes.machines.programs
        stopped = {
            each.pid: each for each in rows.programs_of(old.id) if not changed.get((old.id, each.pid), each)
        }
        errands = tuple(each for each in rows.errands_of(old.id) if each.pid in stopped) if stopped else ()
        programming = Programming(old.get(Script), old[Computer].processes, tuple(stopped.values()), errands)
        self._add(
            Kind.PROGRAMMED, old.id, self._loser(self._store.journal.latest(old.id), old.owner), programming
        )

    def _loser(self, last: Entry | None, owner: OwnerId) -> OwnerId:
        """Replacing one's own work goes in one's own share, so doing it over and over crowds out no victim's."""
        is_own = last and last.account == self._account and last.kind in (Kind.WROTE, Kind.PROGRAMMED)
        return self._account if is_own else owner
