"""An entity in memory, with the room that it takes up."""

import math

from attrs import evolve, frozen

from protocol.breaking import Breakable, Damage, parts_gone
from protocol.components import Growth, Physics, Transform, Visual
from protocol.geometry import is_upright
from protocol.rides import Drive, Riding
from protocol.routes import Lap
from protocol.values import ChunkId, PersistenceClass
from world._chunks import chunks_along
from world._entity import HasAny, maker
from world._legs import chunks_of
from world._spatial import Space
from world.core.area import Area, box_area, chunks_near, design_area
from world.core.catalogue import Design
from world.core.entity import Entity, Parked
from world.core.laps import flee_range_m
from world.core.tracks import course_ahead
from world.designs.placement import Placement
from world.designs.poses import place_posed
from world.designs.solids import solids_of, yaw_rad

# A body feels a solid from this far, at most, so a solid is listed under chunks that it only comes near.
FEELING_M = 1.0
_NATURAL = PersistenceClass.NATURAL
_is_set_aside = HasAny(Parked, Growth, Riding).of


@frozen(weakref_slot=False)
class Resident:
    entity: Entity
    design: Design
    placement: Placement
    """The design's own, unless this entity has moved or lost parts. Then, once `lightened`, only its bounds."""
    chunks: frozenset[ChunkId]
    has_solids: bool
    sensed_range_m: float

    @staticmethod
    def of(entity: Entity, design: Design, chunks: frozenset[ChunkId] | None = None) -> "Resident":
        placement, is_solid, range_m = design.placement, design.has_solid_parts, entity.sensed_range_m
        if way := design.doorway:
            range_m = max(range_m, math.hypot(way.middle.x, way.middle.y, way.middle.z) + way.range_m)
        if entity[Visual].parts or entity.has(Damage):
            placement = _own_placement(entity, design)
            is_solid = any(placed.part.solid for placed in placement.parts)
        chunks = chunks or _chunks_touched(entity, design, placement, range_m)
        return _resident(entity, design, placement, chunks, is_solid and is_standing(entity), range_m)

    def on_next_leg(self, entity: Entity) -> "Resident":
        """For one that is on a leg already, and senses nothing."""
        chunks = chunks_of(entity[Drive], entity.get(Riding), FEELING_M + self.design.placement.reach_m)
        return _resident(entity, self.design, self.placement, chunks, False, 0.0)

    def lightened(self) -> "Resident":
        """For keeping. Parts of its own would take a kilobyte each, and are needed only to stand its solids."""
        if self.placement is self.design.placement:
            return self
        return evolve(self, placement=evolve(self.placement, parts=()))

    @property
    def bodily_chunks(self) -> frozenset[ChunkId]:
        """Without those that only its sensor reaches."""
        if not self.sensed_range_m:
            return self.chunks
        return _chunks_touched(self.entity, self.design, self.placement, 0.0)

    @property
    def area(self) -> Area:
        return design_area(self.placement, self.entity[Transform], self.entity[Visual].scale)

    def stand_solids(self, space: Space) -> None:
        entity, design = self.entity, self.design
        at, rotation = entity.position, entity[Transform].rotation
        is_as_designed = is_upright(rotation) and not design.is_draped and self.placement is design.placement
        if is_as_designed:
            solids, yaw = design.solids, yaw_rad(rotation)
        else:
            placement = self.placement if self.placement.parts else _own_placement(entity, design)
            solids, yaw = (
                solids_of(placement, rotation, lambda x, z: space.ground(at.x + x, at.z + z) - at.y),
                0.0,
            )
        protects_ground = not design.is_draped and entity.persistence is not _NATURAL
        space.add(entity.id, solids, at.x, at.y, at.z, yaw, entity[Visual].scale, protects_ground)
        if not is_as_designed:
            solids.shed()


_resident = maker(Resident)


def is_standing(entity: Entity) -> bool:
    """Whether its solids count."""
    return not (entity.is_travelling or _is_set_aside(entity))


def _own_placement(entity: Entity, design: Design) -> Placement:
    states, damage = entity[Visual].parts, entity.get(Damage)
    placement = place_posed(design.placement, states) if states else design.placement
    return _what_stands(placement, entity, damage) if damage else placement


def _what_stands(placement: Placement, entity: Entity, damage: Damage) -> Placement:
    """It keeps its room, so that it is still listed wherever it would be mended."""
    gone = None if damage.knocked else parts_gone(entity[Breakable], damage)
    parts = (
        evolve(placed, part=evolve(placed.part, solid=False))
        if gone is None or placed.part.id in gone
        else placed
        for placed in placement.parts
    )
    return evolve(placement, parts=tuple(parts))


def _chunks_touched(
    entity: Entity, design: Design, placement: Placement, range_m: float
) -> frozenset[ChunkId]:
    if entity.persistence is _NATURAL:
        return chunks_along([(entity.position.x, entity.position.z)], 0.0)
    if design.layout and entity.is_travelling:
        range_m = max(range_m, design.layout.reach_m)
    if drive := entity.get(Drive):
        return chunks_of(drive, entity.get(Riding), FEELING_M + max(design.placement.reach_m, range_m))
    if entity.has(Lap):
        # A passenger's seat may be in a chunk that the lap itself misses.
        return chunks_along(course_ahead(entity), FEELING_M + max(range_m, flee_range_m(entity))) | {
            entity.chunk
        }
    reach_m = max(design.placement.reach_m if entity.has(Physics) else 0.0, range_m)
    chunks = chunks_along(course_ahead(entity), FEELING_M + reach_m)
    if entity.is_travelling:
        return chunks
    covered = chunks_near([design_area(placement, entity[Transform])], FEELING_M)
    if layout := design.layout:
        covered |= chunks_near([box_area(layout.low, layout.high, entity[Transform])], FEELING_M)
    return covered if chunks <= covered else chunks | covered
