"""The meshes that props share, by the digests of their models."""

from collections import Counter

from world._mesh import Mesh
from world.core.disks import DiskStore
from world.disks.glb import read_triangles
from world.disks.limits import MAX_MODEL_TRIANGLES

MOST_IDLE_TRIANGLES = MAX_MODEL_TRIANGLES


class Meshes:
    """Everybody waits while a tree is built, so the last to go out of use are kept for the next visit."""

    def __init__(self, store: DiskStore) -> None:
        self._store = store
        self._in_use: dict[str, Mesh] = {}
        self._uses: Counter[str] = Counter()
        self._idle: dict[str, Mesh] = {}
        """Oldest first."""

    def take(self, digest: str) -> Mesh:
        if digest not in self._in_use:
            self._in_use[digest] = self._idle.pop(digest) if digest in self._idle else self._built(digest)
        self._uses[digest] += 1
        return self._in_use[digest]

    def release(self, digest: str) -> None:
        self._uses[digest] -= 1
        if self._uses[digest]:
            return
        del self._uses[digest]
        self._idle[digest] = self._in_use.pop(digest)
        excess = sum(map(len, self._idle.values())) - MOST_IDLE_TRIANGLES
        while excess > 0:
            excess -= len(self._idle.pop(next(iter(self._idle))))

    def forget_unstored(self) -> None:
        self._idle = {digest: mesh for digest, mesh in self._idle.items() if self._store.has_file(digest)}

    def _built(self, digest: str) -> Mesh:
        model = read_triangles(self._store.file(digest))
        return Mesh(model.vertices * (1, 1, -1), model.indices)
