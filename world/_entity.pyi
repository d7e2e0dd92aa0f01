from collections.abc import Callable, Mapping
from typing import Self, TypeVar

import orjson

from protocol.components import Component
from protocol.values import ChunkId, EntityId, OwnerId, PersistenceClass, WorldPosition

_C = TypeVar("_C", bound=Component)
_K = TypeVar("_K", bound=Callable[..., object])

def spell_directly(*kinds: type) -> None:
    """Has these attrs classes written without the codec, which must have no rule for them but their names."""

def maker(kind: _K) -> _K:
    """A quicker way to call a frozen attrs class that only stores its fields. They must be given by position."""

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
    @property
    def position(self) -> WorldPosition:
        """As of the last change. For something that may be travelling, see `transform_at`."""

    @property
    def chunk(self) -> ChunkId: ...
    def is_over(self, other: Composed) -> bool:
        """Whether they have the same X and Z."""

    def get(self, kind: type[_C]) -> _C | None: ...
    def has(self, kind: type[Component]) -> bool: ...
    def __getitem__(self, kind: type[_C]) -> _C: ...
    def having(self, *added: Component, without: tuple[type[Component], ...] = ()) -> Self: ...
    def at_version(self, version: int) -> Self: ...
    def components_json(self) -> str:
        """All of them. One that an earlier version has encoded is not encoded again."""

    def snapshot_json(self, private_keys: frozenset[str]) -> orjson.Fragment:
        """Its `EntitySnapshot`, without those components. The first call's result is kept."""
