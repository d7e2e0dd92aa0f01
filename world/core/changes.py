"""The record of what changed. Storage, deltas, planning again and undo are all read off it."""

from typing import Any

from attrs import Factory, define, field

from protocol.values import AgentId, BlueprintId, ChunkId, EntityId, PlayerId, PromptId
from world._entity import Ledger
from world.core.area import Area
from world.core.computing import MachineChanges
from world.core.disks import InstalledDisk
from world.core.entity import Entity
from world.core.journal import JournalChanges
from world.core.records import Account, Agent, Claim, Event, Invite, Pad, Prompt, Speech, StoredDesign


@define
class Disturbance:
    """What motions may need to know."""

    areas: list[Area] = Factory(list)
    """Where solids or the ground changed."""
    stirred: set[EntityId] = Factory(set)
    """Things with weight whose own motion changed."""
    moved: dict[EntityId, Entity | None] = Factory(dict)
    """Things that can move, sense or be sat on, and have come, gone or changed their motion, each as it was before."""
    housed: dict[EntityId, Entity | None] = Factory(dict)
    """Things with rooms that have come, gone, broken, set off or come to rest, each as it was before."""

    def __bool__(self) -> bool:
        return bool(self.areas or self.stirred or self.moved or self.housed)


@define
class Changes:
    """One step: an action or an event, and all that followed from it at the same moment."""

    entities: Ledger[EntityId, Entity | None] = Factory(Ledger)
    presence: Ledger[EntityId, frozenset[ChunkId]] = Factory(Ledger)
    """The chunks that an entity or its motion touches."""
    events: Ledger[tuple[str, EntityId], Event | None] = Factory(Ledger)
    pads: Ledger[ChunkId, tuple[Pad, ...]] = Factory(Ledger)
    designs: Ledger[BlueprintId, StoredDesign | None] = Factory(Ledger)
    disks: Ledger[str, InstalledDisk | None] = Factory(Ledger)
    accounts: dict[PlayerId, Account] = Factory(dict)
    invites: dict[bytes, Invite] = Factory(dict)
    agents: dict[AgentId, Agent | None] = Factory(dict)
    claims: dict[int, Claim] = Factory(dict)
    prompts: dict[PromptId, Prompt | None] = Factory(dict)
    machines: MachineChanges = Factory(MachineChanges)
    journal: JournalChanges = Factory(dict)
    speech: dict[int, Speech] = Factory(dict)
    """By serial."""
    designs_held: dict[BlueprintId, object] = Factory(dict)
    """Those of things that have gone, which would leave memory with them and be read again within the step."""
    disturbance: Disturbance = Factory(Disturbance)
    """Until the listeners have been told."""
    _rarer: tuple[dict[Any, Any], ...] = field(init=False, repr=False, eq=False)
    _stored: tuple[dict[Any, Any], ...] = field(init=False, repr=False, eq=False)
    _parts: tuple[dict[Any, Any], ...] = field(init=False, repr=False, eq=False)

    def __attrs_post_init__(self) -> None:
        self._rarer = (
            self.pads,
            self.designs,
            self.disks,
            self.accounts,
            self.invites,
            self.agents,
            self.claims,
            self.prompts,
            self.machines.programs,
            self.machines.errands,
            self.machines.notes,
            self.machines.logs,
            self.journal,
        )
        self._stored = (self.entities, self.presence, self.events, *self._rarer)
        self._parts = (*self._stored, self.speech, self.designs_held)

    def __bool__(self) -> bool:
        return any(self._parts)

    @property
    def need_storing(self) -> bool:
        return any(self._stored)

    @property
    def go_beyond_entities(self) -> bool:
        """Whether there is more to store than entities, their chunks and their events."""
        return any(self._rarer)

    def absorb(self, later: "Changes") -> None:
        for part, added in zip(self._parts, later._parts, strict=True):
            if isinstance(part, Ledger):
                for key, (old, new) in added.items():
                    part.note(key, old, new)
            else:
                part.update(added)

    def clear(self) -> None:
        for part in filter(None, self._parts):
            part.clear()
        if self.disturbance:
            self.disturbance = Disturbance()


@define
class News:
    """What watchers have yet to be told, over any number of steps."""

    entities: Ledger[EntityId, Entity | None] = Factory(Ledger)
    regraded: set[ChunkId] = Factory(set)
    """Chunks whose heights changed."""
    prompts: dict[PromptId, Prompt] = Factory(dict)
    """Those newly raised, and still waiting."""
    speech: list[Speech] = Factory(list)
    accounts: dict[PlayerId, Account] = Factory(dict)

    def add(self, changes: Changes) -> None:
        if self.entities.keys().isdisjoint(changes.entities):
            self.entities.update(changes.entities)
        else:
            for entity, (old, new) in changes.entities.items():
                self.entities.note(entity, old, new)
        if not (changes.pads or changes.accounts or changes.prompts or changes.speech):
            return
        self.regraded.update(changes.pads)
        self.accounts.update(changes.accounts)
        for identity, prompt in changes.prompts.items():
            if prompt is None:
                self.prompts.pop(identity, None)
            else:
                self.prompts[identity] = prompt
        self.speech += changes.speech.values()
