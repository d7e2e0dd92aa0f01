"""Entities and designs as rows. Their JSON is spelled as on the wire."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import starmap
from sys import intern
from typing import Any

import orjson
from attrs import evolve

from protocol.blueprints import BlueprintDefinition
from protocol.codec import from_plain, to_plain
from protocol.components import Component, Group, Interactable, Movement, Physics, Visual
from protocol.values import ChunkId, OwnerId, PersistenceClass
from world.core.entity import COMPONENT_KINDS, Entity

ENTITY_COLUMNS = "id, type, owner, persistence, version, components"
PRESENT_IN_CHUNKS = "json_each(?) CROSS JOIN presence ON chunk_x = value ->> 0 AND chunk_z = value ->> 1"
"""To select from. Its parameter is a `chunks_text`."""
WITH_THEIR_AGENTS = "IN (SELECT ?1 UNION ALL SELECT owner FROM agents WHERE employer = ?1)"
"""To follow a column of owners. Its parameter is an owner."""
_OFTEN_ALIKE = {kind.key for kind in (Visual, Interactable, Movement, Physics)}
"""Things built from one design mostly have equal ones, which are read once and shared."""


def chunks_text(chunks: Iterable[ChunkId]) -> str:
    return orjson.dumps([(chunk.x, chunk.z) for chunk in chunks]).decode()


def entity_row(entity: Entity) -> tuple[Any, ...]:
    """`ENTITY_COLUMNS`, then the blueprint and the root."""
    group = entity.get(Group)
    return (
        entity.id,
        entity.entity_type,
        entity.owner,
        entity.persistence.value,
        entity.version,
        entity.components_json(),
        entity.blueprint,
        group.root if group else None,
    )


def entity_from_row(row: tuple[Any, ...]) -> Entity:
    entity, entity_type, owner, persistence, version, text = row
    components = {part.key: part for part in starmap(_component, orjson.loads(text).items())}
    entity_type, owner = intern(entity_type), OwnerId(intern(owner))
    return Entity(entity, entity_type, owner, PersistenceClass(persistence), components, version)


def _component(key: str, plain: Any) -> Component:
    if key in _OFTEN_ALIKE:
        return _shared_component(key, orjson.dumps(plain))
    return from_plain(plain, COMPONENT_KINDS[key], strict=False)


@lru_cache(maxsize=256)
def _shared_component(key: str, text: bytes) -> Component:
    return from_plain(orjson.loads(text), COMPONENT_KINDS[key], strict=False)


def definition_text(definition: BlueprintDefinition) -> str:
    """A design without its drawings, which are stored once for all the designs that use them."""
    visual = definition.visual
    # The parts are spelled apart, or each root would be spelled a second time for `Roots`, which is not kept.
    plain = to_plain(evolve(definition, visual=evolve(visual, parts=())))
    del plain["Visual"]["Roots"]
    plain["Visual"].update(
        Parts=list(map(to_plain, visual.parts)),
        PartCount=visual.part_count,
        FollowsGround=visual.follows_ground,
    )
    plain["Visual"]["Materials"] = [{"Id": each.id, "Name": each.name} for each in visual.materials]
    return orjson.dumps(plain).decode()


def definition_from_text(text: str, drawing: Callable[[str], str]) -> BlueprintDefinition:
    plain = orjson.loads(text)
    for material in plain["Visual"]["Materials"]:
        material["Svg"] = drawing(material["Id"])
    return from_plain(plain, BlueprintDefinition, strict=False)


def name_key(name: str) -> str:
    """Names that differ only in letter case, or in how a letter is composed, are one name."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
