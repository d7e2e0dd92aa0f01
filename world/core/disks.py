"""What a world keeps of its datadisks, and what it needs of storage for them."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from attrs import frozen

from protocol.values import BlueprintId, EntityId
from world.core.area import Area
from world.disks.manifest import Astronomy, Scenery
from world.disks.props import Floats, Placing, Prop


@frozen(cache_hash=True)
class InstalledDisk:
    id: str
    name: str
    digest: str
    serial: int
    """Of this adding."""
    first_serial: int
    """Of its first, so that a changed disk keeps its place among the others."""
    astronomy: Astronomy | None
    structures: int
    buildings: int
    area: Area | None
    """Round its props."""
    sight_m: float
    """The furthest that any is seen from."""


@frozen
class Traces:
    """What adding a disk did to the rest of the world."""

    things: tuple[EntityId, ...] = ()
    designs: tuple[BlueprintId, ...] = ()
    trees: tuple[EntityId, ...] = ()
    """Those that its props stand in place of."""


class PropRow(NamedTuple):
    """The numbers are for finding a prop without reading it."""

    x: float
    z: float
    sight_m: float
    west: float
    south: float
    east: float
    north: float
    snapshot: str
    shape: str

    @classmethod
    def of(cls, prop: Prop) -> "PropRow":
        shown = prop.snapshot
        sight_m = max(shown.visible_m, shown.radius_m)
        return cls(shown.position.x, shown.position.z, sight_m, *prop.bounds, *prop.to_json())


@frozen
class SceneryPlace:
    id: str
    kind: Scenery
    x: float
    z: float


@frozen
class DiskLabel:
    """All of a prepared disk but its placings and the contents of its files."""

    id: str
    name: str
    digest: str
    astronomy: Astronomy | None
    structures: int
    scenery: tuple[SceneryPlace, ...]
    files: Mapping[str, str]
    """Each one's digest, by its path."""
    left_out: tuple[str, ...]


class PreparedDisk(Protocol):
    """One that a command has read and placed, for the world to take. If it cannot be read, it raises `Refusal`."""

    @property
    def is_withdrawn(self) -> bool: ...
    def label(self) -> DiskLabel: ...
    def placings(self) -> Iterator[Placing]: ...
    def file(self, digest: str) -> bytes: ...


class DiskStore(Protocol):
    @property
    def world_file(self) -> Path: ...
    def installed(self) -> list[InstalledDisk]: ...
    def traces(self, disk: str) -> Traces: ...
    def index(self, disk: str) -> Floats:
        """The numbers of each `PropRow`, in order."""
        ...

    def props(self, disk: str, numbers: Sequence[int]) -> list[Prop]: ...
    def snapshots(self, disk: str, numbers: Sequence[int]) -> list[str]:
        """As JSON."""
        ...

    def find_file(self, disk: str, path: str) -> tuple[str, int] | None:
        """Its digest and its size."""
        ...

    def file(self, digest: str) -> bytes: ...
    def has_file(self, digest: str) -> bool: ...
    def prepared(self, name: str) -> PreparedDisk: ...

    # These write at once, and not by way of `Changes`.
    def keep_file(self, digest: str, data: bytes) -> None: ...
    def drop_unused_files(self) -> None: ...
    def set_contents(self, disk: str, files: Mapping[str, str], props: Sequence[PropRow]) -> None: ...
    def set_traces(self, disk: str, traces: Traces) -> None: ...
