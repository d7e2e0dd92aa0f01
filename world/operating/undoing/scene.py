"""What a rollback decides from, and what it has to report."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from attrs import Factory, define

from protocol.values import ChunkId, EntityId, OwnerId, PersistenceClass, WorldPosition
from world.core.area import Area
from world.core.catalogue import Design
from world.core.computing import Shelf
from world.core.entity import Arrival, Entity, root_of
from world.core.journal import Entry, Remains
from world.core.records import Claim
from world.core.tracks import can_move
from world.core.world import World
from world.operating.orders import Report
from world.rules.accounts import answerable_for, somebody_of
from world.rules.authority import owner_name


@define
class Pretence:
    """What a dry run would have changed by now. In a real run it stays empty."""

    gone: set[EntityId] = Factory(set)
    back: dict[EntityId, tuple[Remains, Design]] = Factory(dict)
    back_by_chunk: dict[ChunkId, list[EntityId]] = Factory(dict)
    back_by_root: dict[EntityId, list[EntityId]] = Factory(dict)
    claims: dict[ChunkId, Claim | None] = Factory(dict)


@define
class Scene:
    """A real run and a dry one take the same decisions, since both see the world only through this."""

    world: World
    who: OwnerId
    since_s: float
    is_dry: bool
    is_forced: bool
    pretence: Pretence = Factory(Pretence)
    undone: Counter[str] = Factory(Counter)
    left: dict[tuple[str, str], Report] = Factory(dict)
    seen: set[str] = Factory(set)
    """Trees that have been counted, and machines whose programming has been dealt with."""
    mended: set[EntityId] = Factory(set)

    def covers(self, entry: Entry | None) -> bool:
        return entry is not None and self.who in (entry.actor, entry.account) and entry.real_s >= self.since_s

    def began_it(self, subject: str) -> bool:
        """Whether this rollback takes away a thing or a claim, so that what was done to it since is no matter."""
        return self.covers(self.world.store.journal.beginning(subject))

    def is_theirs(self, owner: OwnerId) -> bool:
        return self.who in (owner, answerable_for(self.world, owner))

    def heir(self, owner: OwnerId, entry: Entry) -> OwnerId:
        """An agent that was dismissed with nothing to its name is forgotten, so its employer stands in."""
        return entry.concerns if owner.startswith("agent:") and not somebody_of(self.world, owner) else owner

    def doer(self, entry: Entry) -> str:
        name = owner_name(self.world, entry.actor if somebody_of(self.world, entry.actor) else entry.account)
        return f"a script of {name}" if entry.is_scripted else name

    def entity(self, identity: str) -> Entity | None:
        if back := self.pretence.back.get(EntityId(identity)):
            return back[0].entity
        return None if identity in self.pretence.gone else self.world.entities.get(EntityId(identity))

    def design(self, entity: Entity) -> Design:
        back = self.pretence.back.get(entity.id)
        return back[1] if back else self.world.entities.design(entity)

    def whole_of(self, root: Entity) -> list[Entity]:
        identities = {
            root.id,
            *self.world.store.pieces_of(root.id),
            *self.pretence.back_by_root.get(root.id, ()),
        }
        return [piece for identity in sorted(identities) if (piece := self.entity(identity))]

    def fixed_in(self, chunks: Iterable[ChunkId], after_serial: int = -1) -> list[Entity]:
        """The built things that cannot move, and that came there after the world's serial was this."""
        chunks, pretence = list(chunks), self.pretence
        near = {
            each.id: each for each in self.world.entities.touching(chunks) if each.id not in pretence.gone
        }
        for chunk in chunks:
            near |= {each: pretence.back[each][0].entity for each in pretence.back_by_chunk.get(chunk, ())}
        return [
            entity
            for _, entity in sorted(near.items())
            if entity.persistence is PersistenceClass.BUILT
            and (entity.get(Arrival) or Arrival(0)).serial > after_serial
            and not can_move(entity)
        ]

    def claim_over(self, chunk: ChunkId) -> Claim | None:
        claims = self.pretence.claims
        return claims[chunk] if chunk in claims else self.world.store.claim_over(chunk)

    def note(self, machine: EntityId, shelf: Shelf, key: str) -> str | None:
        if back := self.pretence.back.get(machine):
            return next((text for *where, text in back[0].notes if where == [shelf, key]), None)
        return self.world.store.machines.note(machine, shelf, key)

    def pretend_back(self, remains: Remains, design: Design, area: Area) -> None:
        entity, pretence = remains.entity, self.pretence
        pretence.back[entity.id] = remains, design
        pretence.back_by_root.setdefault(root_of(entity), []).append(entity.id)
        for chunk in area.chunks():
            pretence.back_by_chunk.setdefault(chunk, []).append(entity.id)

    @contextmanager
    def undoing(self, *entries: Entry) -> Iterator[None]:
        """One step, which forgets the entries, so that nothing is ever undone twice."""
        assert not self.is_dry
        with self.world.step():
            yield
            for entry in entries:
                self.world.forget(entry)

    def forget(self, *entries: Entry) -> None:
        if not self.is_dry:
            with self.undoing(*entries):
                pass

    def leave(
        self, what: str, identity: str, name: str, at: WorldPosition, reason: str, *, can_force: bool = True
    ) -> None:
        """The entry is kept, for a later run that finds the way clear or is forced."""
        place = [round(at.x, 1), round(at.z, 1)]
        report = {
            "what": what,
            "id": identity,
            "name": name,
            "at": place,
            "reason": reason,
            "can_force": can_force,
        }
        self.left.setdefault((identity, name if what == "file" else what), report)

    def called(self, entity: Entity) -> str:
        """Another's thing, in a reason."""
        return f"a thing of {owner_name(self.world, entity.owner)} ({root_of(entity)})"
