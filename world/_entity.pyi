from collections.abc import Mapping
from typing import Self, TypeVar

import orjson

from protocol.components import Component
from protocol.values import EntityId, OwnerId, PersistenceClass

_C = TypeVar("_C", bound=Component)

def spell_directly(*kinds: type) -> None:
    """Has these attrs classes written without the codec, which must have no rule for them but their names."""

class Composed:
    """An identity and components. It is immutable, and equal to any other with the same fields."""

    def __init__(
        self,
        id: EntityId,
        entity_type: str,
        owner: OwnerId,
        persistence: PersistenceClass,
        components: dict[str, Component],
        version: int = 1,
    ) -> None: ...
    @property
    def id(self) -> EntityId: ...
    @property
    def entity_type(self) -> str: ...
    @property
    def owner(self) -> OwnerId: ...
    @property
    def persistence(self) -> PersistenceClass: ...
    @property
    def components(self) -> Mapping[str, Component]: ...
    @property
    def version(self) -> int: ...
    def get(self, kind: type[_C]) -> _C | None: ...
    def has(self, kind: type[Component]) -> bool: ...
    def __getitem__(self, kind: type[_C]) -> _C: ...
    def having(self, *added: Component, without: tuple[type[Component], ...] = ()) -> Self: ...
    def at_version(self, version: int) -> Self: ...
    def components_json(self) -> str:
        """All of them. One that an earlier version has encoded is not encoded again."""

    def snapshot_json(self, private_keys: frozenset[str]) -> orjson.Fragment:
        """Its `EntitySnapshot`, without those components. The first call's result is kept."""
