"""Which props each connection holds, and telling it what has come into sight or left it."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, reduce
from operator import or_
from typing import Any

import numpy as np
import orjson

from protocol.messages import PropDelta
from protocol.values import ChunkId
from world.core.disks import InstalledDisk
from world.core.world import World
from world.disks.props import prop_id
from world.server.session import Session

_MOST_IN_A_MESSAGE = 500
_SIGHTS_KEPT = 4_096


class PropSight:
    """A set of a disk's props is an integer, with a bit for each."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._disks: Mapping[str, InstalledDisk] = world.props.disks
        self._held: dict[Session, dict[InstalledDisk, int]] = {}
        self._behind: dict[Session, None] = {}
        self._seen_from = lru_cache(_SIGHTS_KEPT)(self._look)

    @property
    def is_anybody_behind(self) -> bool:
        return bool(self._behind)

    def approach(self, session: Session, chunk: ChunkId) -> Iterator[None]:
        """Tells of all that can be seen from a chunk that is about to be watched."""
        while not session.has_hung_up and self._tell_some(session, [chunk]):
            yield

    def look_away(self, session: Session) -> None:
        """For when it has stopped watching some chunks."""
        held, removed = self._held.get(session, {}), []
        for disk, props in list(held.items()):
            held[disk] &= self._in_sight(disk, session.watching) if self._is_current(disk) else 0
            removed += _ids(disk, props & ~held[disk])
        if removed:
            session.tell(PropDelta((), tuple(removed)))

    def forget(self, session: Session) -> None:
        self._held.pop(session, None)
        self._behind.pop(session, None)

    def catch_up(self) -> None:
        """After the disks have changed, each call sends one more message, until nobody is behind."""
        if self._disks is not self._world.props.disks:
            self._disks = self._world.props.disks
            self._behind = dict.fromkeys(self._held)
            self._seen_from.cache_clear()
        while self._behind:
            session = next(iter(self._behind))
            if self._tell_some(session, session.watching):
                return
            del self._behind[session]

    def _tell_some(self, session: Session, chunks: Iterable[ChunkId]) -> bool:
        """False if there was nothing to tell."""
        held = self._held.setdefault(session, {})
        for gone in [disk for disk in held if not self._is_current(disk)]:
            if removed := _ids(gone, held.pop(gone)):
                session.tell(PropDelta((), tuple(removed)))
                return True
        for disk in self._world.props.disks.values():
            if unheld := self._in_sight(disk, chunks) & ~held.get(disk, 0):
                numbers = _numbers(unheld)[:_MOST_IN_A_MESSAGE]
                added: Any = tuple(map(orjson.Fragment, self._world.store.disks.snapshots(disk.id, numbers)))
                session.tell(PropDelta(added, ()))
                held[disk] = held.get(disk, 0) | unheld & ((2 << numbers[-1]) - 1)
                return True
        return False

    def _is_current(self, disk: InstalledDisk) -> bool:
        return self._world.props.disks.get(disk.id) is disk

    def _in_sight(self, disk: InstalledDisk, chunks: Iterable[ChunkId]) -> int:
        return reduce(or_, (self._seen_from(disk.id, disk.serial, chunk) for chunk in chunks), 0)

    def _look(self, disk: str, _serial: int, chunk: ChunkId) -> int:
        return self._world.props.seen_from(self._world.props.disks[disk], chunk)


def _numbers(props: int) -> list[int]:
    packed = np.frombuffer(props.to_bytes((props.bit_length() + 7) // 8, "little"), np.uint8)
    numbers: list[int] = np.flatnonzero(np.unpackbits(packed, bitorder="little")).tolist()
    return numbers


def _ids(disk: InstalledDisk, props: int) -> list[str]:
    return [prop_id(disk.id, number) for number in _numbers(props)]
