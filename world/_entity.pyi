from collections.abc import Callable, Mapping
from typing import Generic, Self, TypeVar

import orjson

from protocol.components import Component
from protocol.values import ChunkId, EntityId, OwnerId, PersistenceClass, WorldPosition

_C = TypeVar("_C", bound=Component)
_K = TypeVar("_K", bound=Callable[..., object])
_E = TypeVar("_E", bound=Composed)
_Key = TypeVar("_Key")
_V = TypeVar("_V")

def maker(kind: _K) -> _K:
    """A quicker way to call a frozen attrs class that only stores its fields. They must be given by position."""

class Ledger(dict[_Key, tuple[_V, _V]], Generic[_Key, _V]):
    """For each key, its value before the first change and after the last."""

    def note(self, key: _Key, old: _V, new: _V) -> None: ...

class HasAny:
    """Whether an entity has any of these. In an entity's class, it is a property."""

    def __init__(self, *kinds: type[Component]) -> None: ...
    def __get__(self, entity: Composed, owner: type) -> bool: ...
    def of(self, entity: Composed, /) -> bool: ...

class PropertyIf(Generic[_V]):
    def __get__(self, entity: Composed, owner: type) -> _V: ...

def property_if(kind: type[Component], *, otherwise: _V) -> Callable[[Callable[[_E], _V]], PropertyIf[_V]]:
    """As `property`, but for an entity without that component it is `otherwise`, and no Python is run."""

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

    def get(self, kind: type[_C], /) -> _C | None: ...
    def has(self, kind: type[Component], /) -> bool: ...
    def __getitem__(self, kind: type[_C]) -> _C: ...
    def having(self, *added: Component, without: tuple[type[Component], ...] = ()) -> Self: ...
    def at_version(self, version: int) -> Self: ...
    def components_json(self) -> str:
        """All of them. One that an earlier version has encoded is not encoded again."""

    def snapshot_json(self, private_keys: frozenset[str]) -> orjson.Fragment:
        """Its `EntitySnapshot`, without those components. The first call's result is kept."""
