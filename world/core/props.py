"""The disks in a world, and those of their props that are in memory."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from protocol.limits import CHUNK_SIZE_M
from protocol.values import ChunkId
from world._spatial import SolidKind, SolidSet, Space
from world.core.area import Area
from world.core.changes import Changes
from world.core.disks import DiskStore, InstalledDisk
from world.core.meshes import Meshes
from world.core.residents import FEELING_M
from world.disks.manifest import Astronomy
from world.disks.props import Floats, Prop, prop_address, prop_id

WALLS = "walls"
"""The part that a round collider is."""


def area_of(chunk: ChunkId) -> Area:
    west, south = chunk.x * CHUNK_SIZE_M, chunk.z * CHUNK_SIZE_M
    return Area(west, south, west + CHUNK_SIZE_M, south + CHUNK_SIZE_M)


def numbers_within(bounds: Floats, area: Area) -> list[int]:
    """Of the rows of west, south, east and north that overlap an area."""
    west, south, east, north = bounds.T
    is_met = (west <= area.east) & (area.west <= east) & (south <= area.north) & (area.south <= north)
    numbers: list[int] = np.flatnonzero(is_met).tolist()
    return numbers


class Props:
    """Nothing is read of a disk but its own row, until something comes near it."""

    def __init__(self, store: DiskStore, space: Space, changes: Changes) -> None:
        self._store = store
        self._space = space
        self._changes = changes
        self._indexes: dict[str, Floats] = {}
        self._populated: dict[ChunkId, list[str]] = {}
        self._standing: dict[str, Prop] = {}
        self._chunks_holding: Counter[str] = Counter()
        self._meshes = Meshes(store)
        self.disks: Mapping[str, InstalledDisk] = {}
        """In the order of their first adding. It is replaced, and never changed."""
        self.astronomy: Astronomy | None = None
        """Of the first disk that sets any."""
        self._list(store.installed())

    def get(self, name: str) -> Prop | None:
        """By the name that its solids have, or None for an entity's."""
        address = prop_address(name)
        if address is None or address[0] not in self.disks:
            return None
        return self._standing.get(name) or next(iter(self._store.props(address[0], [address[1]])), None)

    def within(self, area: Area) -> list[Prop]:
        """Those whose bounds overlap an area, in order. No mesh is read."""
        return [prop for disk, numbers in self._found(area) for prop in self._read(disk, numbers)]

    def seen_from(self, disk: InstalledDisk, chunk: ChunkId) -> int:
        """A bit for each of a disk's props, set if it is in sight of the chunk."""
        area = area_of(chunk)
        if disk.area is None or not disk.area.overlaps(area.grown(2 * disk.sight_m)):
            return 0
        x, z, sight_m = self._index(disk.id).T[:3]
        across, along = x - np.clip(x, area.west, area.east), z - np.clip(z, area.south, area.north)
        is_seen = across * across + along * along <= sight_m * sight_m
        return int.from_bytes(np.packbits(is_seen, bitorder="little").tobytes(), "little")

    def put(self, identity: str, disk: InstalledDisk | None) -> None:
        """For a disk whose contents the store has just been given. Telling the listeners is left to the caller."""
        self._changes.disks.note(identity, self.disks.get(identity), disk)
        self._replace(identity, disk)
        self._meshes.forget_unstored()

    def undo(self) -> None:
        for identity, (old, _) in self._changes.disks.items():
            self._replace(identity, old)

    def populate(self, chunk: ChunkId) -> None:
        if chunk in self._populated:
            return
        near = self.within(area_of(chunk).grown(FEELING_M)) if self.disks else ()
        held = self._populated[chunk] = []
        for prop in near:
            name = prop.snapshot.id
            if name not in self._standing:
                self._stand(prop)
            self._chunks_holding[name] += 1
            held.append(name)

    def depopulate(self, chunk: ChunkId) -> None:
        for name in self._populated.pop(chunk, ()):
            self._chunks_holding[name] -= 1
            if not self._chunks_holding[name]:
                del self._chunks_holding[name]
                self._take_down(name)

    def _list(self, disks: Sequence[InstalledDisk]) -> None:
        self.disks = {disk.id: disk for disk in sorted(disks, key=lambda disk: disk.first_serial)}
        skies = (disk.astronomy for disk in self.disks.values() if disk.astronomy is not None)
        self.astronomy = next(skies, None)

    def _replace(self, identity: str, disk: InstalledDisk | None) -> None:
        areas = [
            each.area.grown(FEELING_M) for each in (self.disks.get(identity), disk) if each and each.area
        ]
        for chunk in list(self._populated):
            if any(map(area_of(chunk).overlaps, areas)):
                self.depopulate(chunk)
                self._space.forget(chunk.x, chunk.z)
        self._indexes.pop(identity, None)
        self._list([each for each in {**self.disks, identity: disk}.values() if each])

    def _index(self, disk: str) -> Floats:
        if disk not in self._indexes:
            self._indexes[disk] = np.asfortranarray(self._store.index(disk))
        return self._indexes[disk]

    def _found(self, area: Area) -> Iterator[tuple[str, list[int]]]:
        for disk in self.disks.values():
            if disk.area and disk.area.overlaps(area):
                yield disk.id, numbers_within(self._index(disk.id)[:, 3:], area)

    def _read(self, disk: str, numbers: list[int]) -> list[Prop]:
        props = {number: self._standing.get(prop_id(disk, number)) for number in numbers}
        if unread := [number for number, prop in props.items() if prop is None]:
            props.update(zip(unread, self._store.props(disk, unread), strict=True))
        return [prop for prop in props.values() if prop]

    def _stand(self, prop: Prop) -> None:
        shown, at = prop.snapshot, prop.snapshot.position
        if prop.collision:
            mesh = self._meshes.take(prop.collision)
            self._space.add_mesh(shown.id, mesh, at.x, at.y, at.z, prop.yaw_rad, shown.scale_m)
        elif shown.colliders:
            solids = SolidSet()
            for each in shown.colliders:
                across_m, x, z = 2 * each.radius_m, each.x - at.x, each.z - at.z
                solids.append(SolidKind.CYLINDER, WALLS, x, z, 0, across_m, across_m, 0, shown.height_m)
            # Pads keep off its whole plan, which is more than its colliders cover.
            self._space.add(shown.id, solids, at.x, at.y, at.z, protects_ground=False)
        self._standing[shown.id] = prop

    def _take_down(self, name: str) -> None:
        self._space.remove(name)
        if digest := self._standing.pop(name).collision:
            self._meshes.release(digest)
