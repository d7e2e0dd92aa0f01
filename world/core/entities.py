"""The entities in memory, indexed under every chunk that they or their motions touch."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter

from protocol.breaking import Damage
from protocol.components import Movement, Physics, Transform, Visual
from protocol.limits import CHUNK_SIZE_M, WORLD_REACH_M
from protocol.rides import Drive, Riding
from protocol.routes import Lap
from protocol.values import ChunkId, EntityId, PersistenceClass
from world._chunks import shared
from world._crowd import Crowd
from world._entity import maker
from world._spatial import Space
from world.core.area import Area, box_area, chunks_near
from world.core.catalogue import Catalogue, Design
from world.core.changes import Changes
from world.core.entity import Arrival, Entity, Parked, Within
from world.core.ground import Ground
from world.core.laps import Lapper, Laps, chunks_streaming, flee_range_m
from world.core.naturals import natural_address, natural_entity, natural_id
from world.core.outcome import Refusal
from world.core.residents import Resident, is_standing
from world.core.store import Store
from world.core.summaries import Summaries
from world.core.tracks import can_move, course_ahead, enter_track, has_places, has_same_motion
from world.terrain.source import Terrain

_X_THEN_Z = attrgetter("x", "z")
_NOWHERE: frozenset[ChunkId] = frozenset()
_EVERYWHERE = Area(-math.inf, -math.inf, math.inf, math.inf)
# A vehicle's course is chords.
_STRAY_M = 0.5
_BUILT, _NATURAL = PersistenceClass.BUILT, PersistenceClass.NATURAL
_arrival = maker(Arrival)


def is_in_world(chunk: ChunkId) -> bool:
    """Whether a chunk is within the world's reach, or in the ring beyond that a thing can overhang."""
    return max(abs(chunk.x + 0.5), abs(chunk.z + 0.5)) < WORLD_REACH_M / CHUNK_SIZE_M + 2


class _ByChunk(dict[ChunkId, set[EntityId]]):
    def enter(self, resident: Resident, but: frozenset[ChunkId] = _NOWHERE) -> None:
        for chunk in resident.chunks - but:
            self.setdefault(chunk, set()).add(resident.entity.id)

    def strike(self, resident: Resident, but: frozenset[ChunkId] = _NOWHERE) -> None:
        for chunk in resident.chunks - but if self else ():
            if listed := self.get(chunk):
                listed.discard(resident.entity.id)
                if not listed:
                    del self[chunk]

    def move(self, old: Resident | None, new: Resident) -> None:
        if old:
            self.strike(old, but=new.chunks)
        self.enter(new, but=old.chunks if old else _NOWHERE)


def _in_order(chunks: frozenset[ChunkId]) -> Iterable[ChunkId]:
    return chunks if len(chunks) == 1 else sorted(chunks, key=_X_THEN_Z)


class Entities:
    """A chunk is populated when all that touches it is in memory. Anything else is fetched when asked for.

    Lists come in order of identity, so that nothing depends on the order in which things were loaded.
    """

    def __init__(
        self,
        terrain: Terrain,
        store: Store,
        catalogue: Catalogue,
        ground: Ground,
        space: Space,
        changes: Changes,
        used: Callable[[ChunkId], None],
        next_serial: Callable[[], int],
    ) -> None:
        self._terrain = terrain
        self._store = store
        self._catalogue = catalogue
        self._ground = ground
        self._space = space
        self._changes = changes
        self._used = used
        self._residents: dict[EntityId, Resident] = {}
        self._recalled: set[ChunkId] = set()
        self._populated: set[ChunkId] = set()
        self._touching, self._naturals = _ByChunk(), _ByChunk()
        self._draped, self._sensing = _ByChunk(), _ByChunk()
        self._roomed = _ByChunk()
        self._room_bounds: dict[EntityId, Area] = {}
        self._crowd = Crowd()
        self._laps, self._shy = Laps(), _ByChunk()
        self._next_serial = next_serial
        self.summaries = Summaries()

    @property
    def naturals_in_memory(self) -> Mapping[ChunkId, Collection[EntityId]]:
        return self._naturals

    def get(self, entity: EntityId) -> Entity | None:
        if resident := self._residents.get(entity):
            return resident.entity
        if self._is_only_stored(entity):
            if address := natural_address(entity):
                if is_in_world(address[0]):
                    self.populate(address[0])
            elif stored := self._store.entity(entity):
                self._install(stored)
                self._used(stored.chunk)
        resident = self._residents.get(entity)
        return resident.entity if resident else None

    def in_memory(self, entity: str) -> Entity | None:
        """Loads nothing, so a kernel may ask in the middle of its work."""
        resident = self._residents.get(EntityId(entity))
        return resident.entity if resident else None

    def is_populated(self, chunk: ChunkId) -> bool:
        return chunk in self._populated

    def is_recalled(self, chunk: ChunkId) -> bool:
        return chunk in self._recalled

    def admit(self, resident: Resident) -> None:
        """Brings into memory what has been written to the store behind a recalled chunk's back."""
        self._house(resident)

    def existing(self, entity: EntityId) -> Entity:
        """For an identity in a record that goes when its entity does."""
        found = self.get(entity)
        assert found is not None, f"{entity} is gone, and something of its own is not"
        return found

    def require(self, entity: EntityId) -> Entity:
        found = self.get(entity)
        if found is None:
            raise Refusal(f"there is no entity {entity}")
        if found.has(Parked):
            raise Refusal(f"entity {entity} is the body of somebody who is away")
        return found

    def design(self, entity: Entity) -> Design:
        resident = self._residents.get(entity.id)
        return resident.design if resident else self._catalogue.require(entity.blueprint)

    def touching(self, chunks: Iterable[ChunkId]) -> list[Entity]:
        return self._listed(self._touching, chunks)

    def with_rooms(self, chunks: Iterable[ChunkId]) -> list[Entity]:
        """The things whose designs have rooms. Once the chunks are recalled, it costs little where none has."""
        return self._listed(self._roomed, chunks)

    def with_rooms_over(self, chunks: Iterable[ChunkId], area: Area) -> list[Entity]:
        """Of those, the ones that are moving, and the ones whose rooms' box overlaps the area."""
        found: set[EntityId] = set()
        bounds, overlaps = self._room_bounds, area.overlaps
        for chunk in chunks:
            self.recall(chunk)
            if roomed := self._roomed and self._roomed.get(chunk):
                found.update(each for each in roomed if overlaps(bounds[each]))
        return [self._residents[entity].entity for entity in sorted(found)] if found else []

    @property
    def has_rooms_in_memory(self) -> bool:
        """If not, no chunk that has been recalled has any."""
        return bool(self._roomed)

    def may_meet_rooms(self, entity: EntityId) -> bool:
        """Whether one that this step has put is in a room, or may be on its way through one."""
        resident = self._residents.get(entity)
        if resident is None:
            return False
        if resident.entity.has(Within):
            return True
        if resident.chunks <= self._recalled and self._roomed.keys().isdisjoint(resident.chunks):
            return False
        return resident.entity.has(Movement) and bool(self.rooms_around(entity))

    def rooms_around(self, entity: EntityId, from_ticks: int = 0) -> list[Entity]:
        """The things with rooms that a thing in memory, or the rest of its motion, may touch."""
        resident = self._residents[entity]
        course, riding = Area.around(course_ahead(resident.entity, from_ticks)), resident.entity.get(Riding)
        # The course of a lap is that of the thing ridden, and not of the seat.
        swing_m = math.hypot(riding.offset.x, riding.offset.z) if riding else 0.0
        return self.with_rooms_over(_in_order(resident.bodily_chunks), course.grown(swing_m + _STRAY_M))

    def may_be_sensed(self, entity: EntityId) -> bool:
        """For one that this step has changed. False if no sensor can reach where it was or is."""
        before, after = self._changes.presence[entity]
        return bool(self._sensing) or not (before <= self._recalled and after <= self._recalled)

    def sensors_around(self, states: Sequence[Entity]) -> list[Entity]:
        """The machines whose sensors reach a chunk of one thing's, as it was or is in this step."""
        if states[0].sensed_range_m or states[-1].sensed_range_m:
            own = (Resident.of(state, self.design(state)).bodily_chunks for state in states)
            return self._listed(self._sensing, _in_order(_NOWHERE.union(*own)))
        before, after = self._changes.presence[states[0].id]
        return self._listed(self._sensing, _in_order(before | after))

    def streamed_with(self, chunk: ChunkId) -> list[Entity]:
        """Those whose origin is in the chunk, and those whose long lap crosses it."""
        touching, naturals = self.touching([chunk]), self._naturals.get(chunk, ())
        # Most are trees, which are listed only under their own chunk.
        return [
            entity
            for entity in touching
            if entity.id in naturals
            or entity.streamed_with == chunk
            or (entity.has(Lap) and chunk in chunks_streaming(entity))
        ]

    def count_streamed_with(self, chunk: ChunkId) -> int:
        """Of those already in memory."""
        return sum(self._residents[entity].entity.chunk == chunk for entity in self._touching.get(chunk, ()))

    def count_naturals(self, chunk: ChunkId) -> int:
        """In memory or summarised. A chunk that nothing has ever needed has none yet."""
        return len(self._naturals.get(chunk, ())) or self.summaries.of(chunk)

    def felled_in(self, chunk: ChunkId) -> list[Entity]:
        """The trees and rocks that are gone from a chunk, as they would stand."""
        gone = {index for index, growth in self._store.felled(chunk).items() if growth is None}
        return [natural for _, natural in self._generated(chunk, only=gone)] if gone else []

    def generated_in(self, chunk: ChunkId) -> list[Entity]:
        """A chunk's trees and rocks, whether or not they stand."""
        return [natural for _, natural in self._generated(chunk)]

    def naturals_within(self, area: Area) -> list[Entity]:
        found = []
        for chunk in area.chunks():
            self.populate(chunk)
            for identity in self._naturals.get(chunk, ()):
                at = self._residents[identity].entity.position
                if area.west <= at.x <= area.east and area.south <= at.z <= area.north:
                    found.append(identity)
        return [self._residents[identity].entity for identity in sorted(found)]

    def movers_near(self, *areas: Area) -> list[Entity]:
        """The things that can move, at rest or not, which may come within their reach of any of the areas."""
        found: set[EntityId] = set()
        self._recall_under(areas)
        for area in areas:
            found.update(self._crowd.near(area.west, area.south, area.east, area.north))
        return [self._residents[entity].entity for entity in sorted(found)]

    def lapping_near(self, areas: Sequence[Area], kinds: Lapper) -> list[Entity]:
        """The things whose own laps may pass through any of the areas, or for shy ones within their range."""
        self._recall_under(areas)
        return [self._residents[entity].entity for entity in self._laps.near(areas, kinds)]

    def is_among_the_shy(self, entity: EntityId) -> bool:
        """Whether it shares a chunk with something that would flee. Its chunks must have been recalled."""
        resident = self._residents.get(entity) if self._shy else None
        return resident is not None and not self._shy.keys().isdisjoint(resident.chunks)

    def movers_of_kinds(
        self, west: float, south: float, east: float, north: float, kinds: int
    ) -> list[Entity]:
        """As `movers_near`, for where a kernel has just been, so that all of it is in memory."""
        return [self._residents[it].entity for it in self._crowd.near(west, south, east, north, kinds)]

    def next_meeting(self, entity: EntityId, now: int) -> tuple[int, EntityId] | None:
        """When, and with what, a thing with weight will meet if nothing changes."""
        resident = self._residents[entity]
        if resident.entity.has(Parked) or resident.entity.has(Lap):
            return None
        if not resident.chunks <= self._recalled:
            for chunk in _in_order(resident.bodily_chunks):
                self.recall(chunk)
        meeting = self._crowd.next_meeting(entity, now)
        return meeting and (meeting[0], EntityId(meeting[1]))

    def put(self, entity: Entity) -> Entity:
        """Adds an entity, or replaces one that has been fetched. Returns it with its new version."""
        identity, changes = entity.id, self._changes
        old = self._residents.get(identity)
        was = old.entity if old else None
        if was:
            entity = entity.at_version(was.version + 1)
        if entity.persistence is _BUILT and not (was and was.is_over(entity)):
            entity = entity.having(_arrival(self._next_serial()))
        changes.entities.note(identity, was, entity)
        new = self._house(Resident.of(entity, old.design if old else self.design(entity)))
        changes.presence.note(identity, old.chunks if old else _NOWHERE, new.chunks)
        self._used(entity.chunk)
        if old is None or ((old.has_solids or new.has_solids) and _shape(old.entity) != _shape(entity)):
            self._disturb(old, new)
        if new.design.layout and not (was and _site(was) == _site(entity)):
            changes.disturbance.housed.setdefault(identity, was)
        if (new.sensed_range_m or can_move(entity) or has_places(entity)) and not (
            was and has_same_motion(was, entity) and was.get(Damage) is entity.get(Damage)
        ):
            changes.disturbance.moved.setdefault(identity, was)
            if entity.has(Physics):
                changes.disturbance.stirred.add(identity)
        return entity

    def put_on_leg(self, entity: Entity) -> None:
        """As `put`, for a vehicle or a rider with a new `Drive`. Only sensors and rooms notice a next leg."""
        identity, changes = entity.id, self._changes
        old = self._residents[identity]
        was = old.entity
        if old.sensed_range_m or old.design.layout or not was.has(Drive):
            self.put(entity)
            return
        entity = entity.at_version(was.version + 1)
        if entity.persistence is _BUILT and not was.is_over(entity):
            entity = entity.having(_arrival(self._next_serial()))
        changes.entities.note(identity, was, entity)
        new = self._residents[identity] = old.on_next_leg(entity)
        near = new.chunks
        changes.presence.note(identity, old.chunks, near)
        if near is not old.chunks:
            self._touching.move(old, new)
            near |= old.chunks
        enter_track(self._crowd, entity, new.design)
        if not near <= self._recalled:
            for chunk in _in_order(near):
                self.recall(chunk)
        if not entity.has(Riding):
            self._used(entity.chunk)
        if (
            (self._sensing and not self._sensing.keys().isdisjoint(near))
            or (self._shy and not self._shy.keys().isdisjoint(near))
            or (self._roomed and entity.has(Riding) and not self._roomed.keys().isdisjoint(near))
        ):
            changes.disturbance.moved.setdefault(identity, was)

    def remove(self, entity: EntityId) -> None:
        # One that is known only from a record, such as an agent's home, may have left memory.
        old = self._residents[self.existing(entity).id]
        self._changes.entities.note(entity, old.entity, None)
        self._changes.presence.note(entity, old.chunks, _NOWHERE)
        self._disturb(old)
        if old.design.layout:
            self._changes.disturbance.housed.setdefault(entity, old.entity)
        if can_move(old.entity) or has_places(old.entity):
            self._changes.disturbance.moved.setdefault(entity, old.entity)
        self._evict(entity)

    def fell_unseen(self, natural: Entity) -> None:
        """For a grown tree or a rock whose chunk is not populated, and will not be before the step ends."""
        self._changes.entities.note(natural.id, natural, None)

    def stir(self, entity: EntityId) -> None:
        """Has a thing's next meeting predicted again before the step ends."""
        self._changes.disturbance.stirred.add(entity)

    def reseat_riders(self, chunks: Iterable[ChunkId]) -> None:
        """Lets solids that hang from draped parts read the ground again."""
        for entity in self._listed(self._draped, chunks):
            self._residents[entity.id].stand_solids(self._space)

    def undo(self) -> None:
        for entity, (old, _) in self._changes.entities.items():
            if old is None:
                self._evict(entity)
            else:
                self._install(old)
        self.reseat_riders(self._changes.pads)

    def recall(self, chunk: ChunkId) -> None:
        """The stored half of `populate`, for whatever has no use for trees, which are slow to generate."""
        self._used(chunk)
        if chunk not in self._recalled:
            for entity in self._store.touching(chunk):
                self.get(entity)
            self._recalled.add(shared(chunk))

    def populate(self, chunk: ChunkId) -> None:
        self.recall(chunk)
        if chunk in self._populated:
            return
        felled = self._store.felled(chunk)
        for index, natural in self._generated(chunk):
            if index not in felled:
                self._install(natural)
            elif growth := felled[index]:
                self._install(natural.having(growth))
        self._populated.add(chunk)
        self.summaries.put(chunk, 0)

    def warm(self, chunk: ChunkId) -> Iterator[None]:
        """Does the slow part of `populate` a thing at a time. The world may change between the pieces."""
        return (None for _ in self.fetch_each(chunk))

    def fetch_each(self, chunk: ChunkId) -> Iterator[Entity]:
        """As `warm`, for one who counts the cost of each thing."""
        for entity in () if chunk in self._recalled else self._store.touching(chunk):
            if self._is_only_stored(entity) and (fetched := self.get(entity)):
                yield fetched

    def depopulate(self, chunk: ChunkId) -> None:
        """Only for between steps."""
        self._recalled.discard(chunk)
        self._populated.discard(chunk)
        if naturals := self._naturals.get(chunk):
            self.summaries.put(chunk, len(naturals))
        for entity in list(self._touching.get(chunk, ())):
            if self._recalled.isdisjoint(self._residents[entity].chunks):
                self._evict(entity)

    def _generated(self, chunk: ChunkId, only: set[int] | None = None) -> Iterator[tuple[int, Entity]]:
        for index, natural in enumerate(self._terrain.naturals(chunk, self._ground.of(chunk).natural)):
            if only is not None and index not in only:
                continue
            yield (
                index,
                natural_entity(natural_id(chunk, index), natural, self._space.ground(natural.x, natural.z)),
            )

    def _recall_under(self, areas: Sequence[Area]) -> None:
        """A large step disturbs thousands of areas in a few chunks."""
        for chunk in areas[0].chunks() if len(areas) == 1 else _in_order(chunks_near(areas, 0.0)):
            self.recall(chunk)

    def _is_only_stored(self, entity: EntityId) -> bool:
        # The store has not yet heard of this step's removals.
        return entity not in self._residents and entity not in self._changes.entities

    def _listed(self, index: _ByChunk, chunks: Iterable[ChunkId]) -> list[Entity]:
        found: set[EntityId] = set()
        load = self.recall if index is self._sensing or index is self._roomed else self.populate
        for chunk in chunks:
            load(chunk)
            if index:
                found.update(index.get(chunk, ()))
        return [self._residents[entity].entity for entity in sorted(found)] if found else []

    def _install(self, entity: Entity) -> Resident:
        return self._house(Resident.of(entity, self.design(entity)))

    def _house(self, resident: Resident) -> Resident:
        entity = resident.entity
        old = self._residents.get(entity.id)
        self._residents[entity.id] = resident.lightened()
        if old is None or (old.chunks is not resident.chunks and old.chunks != resident.chunks):
            self._touching.move(old, resident)
            if entity.persistence is _NATURAL:
                self._naturals.move(old, resident)
            elif resident.design.layout:
                self._roomed.move(old, resident)
        if layout := resident.design.layout:
            box = (
                _EVERYWHERE if entity.is_travelling else box_area(layout.low, layout.high, entity[Transform])
            )
            self._room_bounds[entity.id] = box
        if old and old.sensed_range_m:
            self._sensing.strike(old)
        if resident.sensed_range_m:
            self._sensing.enter(resident)
        if old and old.has_solids:
            self._space.remove(entity.id)
            self._draped.strike(old)
        if resident.has_solids:
            resident.stand_solids(self._space)
            if resident.design.is_draped:
                self._draped.enter(resident)
        if old and old.entity.has(Lap):
            self._laps.strike(entity.id)
            self._shy.strike(old)
        if entity.has(Lap):
            self._laps.enter(entity)
            if flee_range_m(entity):
                self._shy.enter(resident)
            self._crowd.remove(entity.id)
        elif can_move(entity) and not entity.has(Parked):
            enter_track(self._crowd, entity, resident.design)
        elif old:
            self._crowd.remove(entity.id)
        return resident

    def _evict(self, entity: EntityId) -> None:
        resident = self._residents.pop(entity, None)
        if resident is None:
            return
        self._space.remove(entity)
        self._crowd.remove(entity)
        self._laps.strike(entity)
        self._room_bounds.pop(entity, None)
        for index in (self._shy, self._touching, self._naturals, self._draped, self._sensing, self._roomed):
            index.strike(resident)

    def _disturb(self, *residents: Resident | None) -> None:
        self._changes.disturbance.areas += [each.area for each in residents if each and each.has_solids]


def _site(building: Entity) -> object:
    """All that decides where its rooms are."""
    return building.is_travelling or building[Transform], building.get(Damage), building.has(Parked)


def _shape(entity: Entity) -> object:
    """All that an entity's solids depend on."""
    return entity[Transform], entity[Visual], entity.get(Damage), is_standing(entity)
