"""Shares a design's parts out among fragments, each of which hangs together."""

from collections.abc import Iterable, Sequence

import numpy as np

from world.designs.placement import PlacedPart

TOUCHING_M = 0.05


class Joins:
    """Two parts are joined if the boxes around them touch, or one hangs from the other."""

    def __init__(self, parts: Sequence[PlacedPart]) -> None:
        self._ids = [placed.part.id for placed in parts]
        self._index = {name: index for index, name in enumerate(self._ids)}
        low = np.array([(it.low.x, it.low.y, it.low.z) for it in parts])
        high = np.array([(it.high.x, it.high.y, it.high.z) for it in parts])
        self._middles = (low + high) / 2
        reaches = (low[:, None] <= high[None] + TOUCHING_M).all(axis=2)
        self._joined = reaches & reaches.T
        for index, placed in enumerate(parts):
            if (parent := self._index.get(placed.part.parent)) is not None:
                self._joined[index, parent] = self._joined[parent, index] = True

    def islands(self, parts: Iterable[str]) -> list[list[str]]:
        """The groups into which these parts fall, taken by themselves."""
        left, found = self._in_order(parts), []
        while left:
            [island] = self.grown([left[:1]], left)
            found.append(island)
            taken = set(island)
            left = [part for part in left if part not in taken]
        return found

    def grown(self, groups: Sequence[Sequence[str]], among: Iterable[str]) -> list[list[str]]:
        """The groups take turns to take in whatever they touch, until there is no more."""
        free = np.zeros(len(self._ids), bool)
        free[[self._index[part] for part in among]] = True
        members = [[self._index[part] for part in group] for group in groups]
        for group in members:
            free[group] = False
        edges = [list(group) for group in members]
        while any(edges):
            for number, edge in enumerate(edges):
                edges[number] = np.flatnonzero(self._joined[edge].any(axis=0) & free).tolist()
                free[edges[number]] = False
                members[number] += edges[number]
        return [[self._ids[index] for index in sorted(group)] for group in members]

    def split(self, parts: Sequence[str], count: int) -> list[list[str]]:
        """Into as many groups, grown from parts that are far apart. Each island has at least one."""
        parts = self._in_order(parts)
        middles = self._middles[[self._index[part] for part in parts]]
        seeds = [parts.index(island[0]) for island in self.islands(parts)]
        while len(seeds) < min(count, len(parts)):
            # Rounded, so that a tie is broken the same way on every machine.
            gaps = np.linalg.norm(middles[:, None] - middles[seeds], axis=2).min(axis=1).round(6)
            gaps[seeds] = -1
            seeds.append(int(gaps.argmax()))
        return self.grown([[parts[seed]] for seed in seeds], parts)

    def _in_order(self, parts: Iterable[str]) -> list[str]:
        return sorted(parts, key=self._index.__getitem__)
