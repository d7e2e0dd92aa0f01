"""The record of what changed. Storage, deltas, planning again and undo are all read off it."""

from typing import Any, Generic, TypeVar

from attrs import Factory, define

from protocol.values import BlueprintId, ChunkId, EntityId, PlayerId, PromptId
from world.core.area import Area
from world.core.entity import Entity
from world.core.records import Account, Claim, Event, Pad, Prompt, StoredDesign

K = TypeVar("K")
V = TypeVar("V")


class Ledger(dict[K, tuple[V, V]], Generic[K, V]):
    """For each key, its value before the first change and after the last."""

    def note(self, key: K, old: V, new: V) -> None:
        self[key] = (self[key][0] if key in self else old, new)


@define
class Disturbance:
    """What motions may need to know."""

    areas: list[Area] = Factory(list)
    """Where solids or the ground changed."""
    stirred: set[EntityId] = Factory(set)
    """Things with weight whose own motion changed."""

    def __bool__(self) -> bool:
        return bool(self.areas or self.stirred)


@define
class Changes:
    """One step: an action or an event, and all that followed from it at the same moment."""

    entities: Ledger[EntityId, Entity | None] = Factory(Ledger)
    presence: Ledger[EntityId, frozenset[ChunkId]] = Factory(Ledger)
    """The chunks that an entity or its motion touches."""
    events: Ledger[tuple[str, EntityId], Event | None] = Factory(Ledger)
    pads: Ledger[ChunkId, tuple[Pad, ...]] = Factory(Ledger)
    designs: Ledger[BlueprintId, StoredDesign | None] = Factory(Ledger)
    accounts: dict[PlayerId, Account] = Factory(dict)
    claims: dict[int, Claim] = Factory(dict)
    prompts: dict[PromptId, Prompt | None] = Factory(dict)
    disturbance: Disturbance = Factory(Disturbance)
    """Until the listeners have been told."""

    def __bool__(self) -> bool:
        return any(self._parts())

    def _parts(self) -> tuple[dict[Any, Any], ...]:
        return (
            self.entities,
            self.presence,
            self.events,
            self.pads,
            self.designs,
            self.accounts,
            self.claims,
            self.prompts,
        )

    def clear(self) -> None:
        for part in self._parts():
            part.clear()
        self.disturbance = Disturbance()


@define
class News:
    """What watchers have yet to be told, over any number of steps."""

    entities: Ledger[EntityId, Entity | None] = Factory(Ledger)
    regraded: set[ChunkId] = Factory(set)
    """Chunks whose heights changed."""
    prompts: dict[PromptId, Prompt] = Factory(dict)
    """Those newly raised, and still waiting."""
