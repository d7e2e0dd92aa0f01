"""Trees and rocks as entities. They are generated, never stored: an identity says where to generate it."""

import math
import re

from protocol.components import Transform, Visual
from protocol.geometry import about_axis, compose, from_degrees
from protocol.values import WORLD_OWNER, ChunkId, EntityId, PersistenceClass, WorldPosition
from world.core.entity import Entity
from world.designs.shipped import shipped_id
from world.terrain.source import Natural, NaturalKind

# A version 8 UUID, which no other identity in a world is.
_SUFFIX = "8000-8000-000000000000"
_NATURAL_ID = re.compile(f"([0-9a-f]{{4}})([0-9a-f]{{4}})-([0-9a-f]{{4}})-{_SUFFIX}")
_BIAS = 0x8000
_UP, _LEVEL = WorldPosition(0.0, 1.0, 0.0), from_degrees()
_BLUEPRINTS = {kind: shipped_id(kind.value) for kind in NaturalKind}


def natural_id(chunk: ChunkId, index: int) -> EntityId:
    return EntityId(f"{chunk.x + _BIAS:04x}{chunk.z + _BIAS:04x}-{index:04x}-{_SUFFIX}")


def natural_address(entity: EntityId) -> tuple[ChunkId, int] | None:
    """The chunk and the index that a natural thing's identity spells, or None for any other identity."""
    found = _NATURAL_ID.fullmatch(entity) if entity.endswith(_SUFFIX) else None
    if found is None:
        return None
    x, z, index = (int(digits, 16) for digits in found.groups())
    return ChunkId(x - _BIAS, z - _BIAS), index


def natural_entity(entity: EntityId, natural: Natural, ground_m: float) -> Entity:
    # What `from_degrees` gives, down to the signs of its zeros, for under half the work.
    rotation = compose(about_axis(_UP, math.radians(natural.yaw_deg)), _LEVEL)
    transform = Transform(WorldPosition(natural.x, ground_m, natural.z), rotation)
    visual = Visual(_BLUEPRINTS[natural.kind], natural.scale)
    components = {Transform.key: transform, Visual.key: visual}
    return Entity(entity, natural.kind.lower(), WORLD_OWNER, PersistenceClass.NATURAL, components)
