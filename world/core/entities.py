"""The entities in memory, indexed under every chunk that they or their motions touch."""

from collections.abc import Callable, Iterable

from attrs import evolve, frozen

from protocol.components import Journey, Transform, Visual
from protocol.geometry import is_upright
from protocol.limits import CHUNK_SIZE_M, WORLD_REACH_M
from protocol.values import ChunkId, EntityId, PersistenceClass
from world._spatial import Space
from world.core.area import Area, design_area, journey_areas
from world.core.catalogue import Catalogue, Design
from world.core.changes import Changes
from world.core.entity import Entity
from world.core.ground import Ground
from world.core.naturals import natural_address, natural_entity, natural_id
from world.core.outcome import Refusal
from world.core.store import Store
from world.designs.solids import solids_of, yaw_rad
from world.terrain.source import Terrain

# A body feels a solid from this far, at most, so a solid is listed under chunks that it only comes near.
FEELING_M = 1.0
_NOWHERE: frozenset[ChunkId] = frozenset()


def is_in_world(chunk: ChunkId) -> bool:
    """Whether a chunk is within the world's reach, or in the ring beyond that a thing can overhang."""
    return max(abs(chunk.x + 0.5), abs(chunk.z + 0.5)) < WORLD_REACH_M / CHUNK_SIZE_M + 2


@frozen
class _Resident:
    entity: Entity
    design: Design
    chunks: frozenset[ChunkId]


class Entities:
    """A chunk is populated when all that touches it is in memory. Anything else is fetched when asked for."""

    def __init__(
        self,
        terrain: Terrain,
        store: Store,
        catalogue: Catalogue,
        ground: Ground,
        space: Space,
        changes: Changes,
        used: Callable[[ChunkId], None],
    ) -> None:
        self._terrain = terrain
        self._store = store
        self._catalogue = catalogue
        self._ground = ground
        self._space = space
        self._changes = changes
        self._used = used
        self._residents: dict[EntityId, _Resident] = {}
        self._touching: dict[ChunkId, set[EntityId]] = {}
        self._populated: set[ChunkId] = set()
        self.naturals_in_memory = 0

    def get(self, entity: EntityId) -> Entity | None:
        if self._is_only_stored(entity):
            if address := natural_address(entity):
                if is_in_world(address[0]):
                    self.populate(address[0])
            elif stored := self._store.entity(entity):
                self._install(stored)
                self._used(stored.chunk)
        resident = self._residents.get(entity)
        return resident.entity if resident else None

    def require(self, entity: EntityId) -> Entity:
        found = self.get(entity)
        if found is None:
            raise Refusal(f"there is no entity {entity}")
        return found

    def design(self, entity: Entity) -> Design:
        resident = self._residents.get(entity.id)
        return resident.design if resident else self._catalogue.require(entity.blueprint)

    def area(self, entity: Entity) -> Area:
        return design_area(self.design(entity).placement, entity[Transform], entity[Visual].scale)

    def touching(self, chunks: Iterable[ChunkId]) -> list[Entity]:
        """In order of identity, so that nothing depends on the order in which things were loaded."""
        found: set[EntityId] = set()
        for chunk in chunks:
            self.populate(chunk)
            found.update(self._touching.get(chunk, ()))
        return [self._residents[entity].entity for entity in sorted(found)]

    def within(self, area: Area) -> list[Entity]:
        """Those whose origin, as of their last change, is in the area."""
        return [e for e in self.touching(area.chunks()) if area.contains(e.position.x, e.position.z)]

    def streamed_with(self, chunk: ChunkId) -> list[Entity]:
        """Those whose origin is in the chunk."""
        return [entity for entity in self.touching([chunk]) if entity.chunk == chunk]

    def count_streamed_with(self, chunk: ChunkId) -> int:
        """Of those already in memory."""
        return sum(self._residents[entity].entity.chunk == chunk for entity in self._touching.get(chunk, ()))

    def put(self, entity: Entity) -> Entity:
        """Adds an entity, or replaces one that has been fetched. Returns it with its new version."""
        old = self._residents.get(entity.id)
        if old is not None:
            entity = evolve(entity, version=old.entity.version + 1)
        self._changes.entities.note(entity.id, old.entity if old else None, entity)
        reshaped = old is None or _shape(old.entity) != _shape(entity)
        if old is not None and reshaped:
            self._disturb(old)
        new = self._install(entity)
        self._changes.presence.note(entity.id, old.chunks if old else _NOWHERE, new.chunks)
        self._used(entity.chunk)
        if reshaped:
            self._disturb(new)
        return entity

    def remove(self, entity: EntityId) -> None:
        old = self._residents[entity]
        self._changes.entities.note(entity, old.entity, None)
        self._changes.presence.note(entity, old.chunks, _NOWHERE)
        self._disturb(old)
        self._evict(entity)

    def reseat_riders(self, chunks: Iterable[ChunkId]) -> None:
        """Lets solids that hang from draped parts read the ground again."""
        for entity in self.touching(chunks):
            resident = self._residents[entity.id]
            if resident.design.is_draped and resident.design.has_solid_parts:
                self._stand_solids(resident)

    def undo(self) -> None:
        for entity, (old, _) in self._changes.entities.items():
            if old is None:
                self._evict(entity)
            else:
                self._install(old)
        self.reseat_riders(self._changes.pads)

    def populate(self, chunk: ChunkId) -> None:
        self._used(chunk)
        if chunk in self._populated:
            return
        for entity in self._store.entities_touching(chunk, self._is_only_stored):
            self._install(entity)
        if naturals := self._terrain.naturals(chunk, self._ground.of(chunk).natural):
            felled = self._store.felled(chunk)
            for index, natural in enumerate(naturals):
                if index not in felled:
                    ground_m = self._space.ground(natural.x, natural.z)
                    self._install(natural_entity(natural_id(chunk, index), natural, ground_m))
        self._populated.add(chunk)

    def depopulate(self, chunk: ChunkId) -> None:
        """Only for when every change is on disk."""
        self._populated.discard(chunk)
        for entity in list(self._touching.get(chunk, ())):
            if self._populated.isdisjoint(self._residents[entity].chunks):
                self._evict(entity)

    def _is_only_stored(self, entity: EntityId) -> bool:
        # The store has not yet heard of this step's removals.
        return entity not in self._residents and entity not in self._changes.entities

    def _install(self, entity: Entity) -> _Resident:
        design = self.design(entity)
        resident = _Resident(entity, design, _chunks_touched(entity, design))
        self._evict(entity.id)
        self._residents[entity.id] = resident
        self.naturals_in_memory += entity.persistence is PersistenceClass.NATURAL
        for chunk in resident.chunks:
            self._touching.setdefault(chunk, set()).add(entity.id)
        if _has_solids(resident):
            self._stand_solids(resident)
        return resident

    def _evict(self, entity: EntityId) -> None:
        resident = self._residents.pop(entity, None)
        if resident is None:
            return
        self.naturals_in_memory -= resident.entity.persistence is PersistenceClass.NATURAL
        self._space.remove(entity)
        for chunk in resident.chunks:
            self._touching[chunk].discard(entity)
            if not self._touching[chunk]:
                del self._touching[chunk]

    def _stand_solids(self, resident: _Resident) -> None:
        entity, design = resident.entity, resident.design
        at, rotation = entity.position, entity[Transform].rotation
        if is_upright(rotation) and not design.is_draped:
            solids, yaw = design.solids, yaw_rad(rotation)
        else:
            ground = self._space.ground
            solids, yaw = (
                solids_of(design.placement, rotation, lambda x, z: ground(at.x + x, at.z + z) - at.y),
                0.0,
            )
        protects_ground = not design.is_draped and entity.persistence is not PersistenceClass.NATURAL
        self._space.add(entity.id, solids, at.x, at.y, at.z, yaw, entity[Visual].scale, protects_ground)

    def _disturb(self, resident: _Resident) -> None:
        if _has_solids(resident):
            self._changes.disturbed.append(self.area(resident.entity))


def _has_solids(resident: _Resident) -> bool:
    return resident.design.has_solid_parts and not resident.entity.is_travelling


def _shape(entity: Entity) -> object:
    """All that an entity's solids depend on."""
    return entity[Transform], entity[Visual], entity.is_travelling


def _chunks_touched(entity: Entity, design: Design) -> frozenset[ChunkId]:
    if entity.persistence is PersistenceClass.NATURAL:
        return frozenset([entity.chunk])
    journey = entity.get(Journey)
    areas = journey_areas(journey) if journey else [design_area(design.placement, entity[Transform])]
    return frozenset(chunk for area in areas for chunk in area.grown(FEELING_M).chunks())
