"""A world as its rows tell it. Reading one loads nothing into the world's memory, so it hides no fault."""

from functools import cached_property, lru_cache

import attrs
import numpy as np
import orjson

from protocol.values import ChunkId
from world.core.naturals import natural_id
from world.designs.components import authored_components
from world.designs.placement import place
from world.storage.rows import definition_from_text, entity_from_row
from world.terrain.kinds import make_terrain

CELLS = 64


class Violation(AssertionError):
    def __init__(self, oracle, words):
        super().__init__(f"{oracle}: {words}")
        self.oracle = oracle


def rows_of(world, sql, *values):
    """Committed or not."""
    return world.store._db.rows(sql, *values)


class Drawing:
    def __init__(self, text):
        self.definition = definition_from_text(text, lambda _: "")
        self.components = authored_components(self.definition.components)
        self.placement = place(self.definition.visual.parts)
        self.height = max(self.placement.high.y, 0.001)


drawing_from = lru_cache(maxsize=256)(Drawing)


def drawing_of(world, blueprint):
    return drawing_from(rows_of(world, "SELECT definition FROM designs WHERE id = ?", blueprint)[0][0])


class Thing:
    def __init__(self, world, row):
        self.row, self.entity = row, entity_from_row(row)
        self.id, self.owner = self.entity.id, self.entity.owner
        self.drawing = drawing_of(world, self.entity.blueprint)

    def get(self, key):
        return self.entity.components.get(key)

    def at(self, ticks):
        at = self.entity.transform_at(ticks).position
        return at.x, at.y, at.z

    def __repr__(self):
        return f"{self.drawing.definition.name} {self.id}"


class Land:
    """The terrain before anybody has touched it."""

    def __init__(self, spec):
        self.terrain = make_terrain(spec)
        self.ground = lru_cache(maxsize=256)(self.terrain.ground)
        self.naturals = lru_cache(maxsize=256)(self._naturals)

    def _naturals(self, chunk):
        return self.terrain.naturals(chunk, self.ground(chunk))


@attrs.frozen(slots=False, eq=False)
class Picture:
    land: Land
    things: dict
    claims: dict
    """By chunk: the claim's record."""
    pads: list
    felled: dict
    """By chunk and index: when it sprouted, if it has."""
    prompts: dict
    employers: dict
    bodies: dict
    """By owner, for accounts."""
    creators: dict
    files: dict
    props: list
    """Each one's snapshot, as JSON."""
    furnished: list
    """The designs that start with items lying in them."""

    @classmethod
    def of(cls, world, land, earlier=None):
        def rows(sql):
            return rows_of(world, sql)

        known, things = earlier.things if earlier else {}, {}
        for row in rows("SELECT id, type, owner, persistence, version, components FROM entities ORDER BY id"):
            things[row[0]] = (
                known[row[0]] if row[0] in known and known[row[0]].row == row else Thing(world, row)
            )
        claims = [orjson.loads(record) for (record,) in rows("SELECT record FROM claims ORDER BY serial")]
        files = "SELECT machine, shelf, key, text FROM notes WHERE shelf IN ('files', 'deleted')"
        furnished = """SELECT id FROM designs WHERE creator != 'world' AND instr(definition, '"lying"')
                       ORDER BY id"""
        return cls(
            land,
            things,
            {ChunkId(chunk["X"], chunk["Z"]): claim for claim in claims for chunk in claim["Chunks"]},
            rows("SELECT chunk_x, chunk_z, holder, points, heights_mm FROM pads ORDER BY serial"),
            {(ChunkId(x, z), index): sprouted for x, z, index, sprouted, _ in rows("SELECT * FROM felled")},
            {row[0]: orjson.loads(row[1]) for row in rows("SELECT id, record FROM prompts ORDER BY id")},
            dict(rows("SELECT owner, employer FROM agents ORDER BY owner")),
            dict(rows("SELECT 'player:' || id, body FROM accounts")),
            dict(rows("SELECT id, creator FROM designs WHERE creator != 'world' ORDER BY id")),
            {tuple(row[:3]): row[3] for row in rows(files)},
            [text for (text,) in rows("SELECT snapshot FROM props ORDER BY disk, number")],
            [each for (each,) in rows(furnished)],
        )

    def differences(self, other):
        """The names of the fields that differ."""
        ours, theirs = ({**attrs.asdict(each, recurse=False)} for each in (self, other))
        for fields in (ours, theirs):
            fields["things"] = [thing.row for thing in fields["things"].values()]
        return [name for name in ours if ours[name] != theirs[name]]

    def changed_things(self, later):
        """Each as it was and as it is, where None is not there."""
        identities = sorted(self.things.keys() | later.things.keys())
        pairs = ((self.things.get(each), later.things.get(each)) for each in identities)
        return [(old, new) for old, new in pairs if old is not new]

    @cached_property
    def _heights(self):
        return {}

    def heights_of(self, chunk):
        if chunk not in self._heights:
            heights = self._heights[chunk] = self.land.ground(chunk).heights_mm.copy()
            for x, z, _, points, padded in self.pads:
                if (x, z) == (chunk.x, chunk.z):
                    heights.flat[np.frombuffer(points, "<u2")] = np.frombuffer(padded, "<i4")
        return self._heights[chunk]

    def heights_mm(self, columns, rows):
        """As `reference.ground` wants of a scene."""
        (east, column), (north, row) = np.divmod(columns, CELLS), np.divmod(rows, CELLS)
        if not np.ndim(columns):
            return self.heights_of(ChunkId(int(east), int(north)))[row, column]
        found = np.zeros(len(columns))
        for x, z in set(zip(east.tolist(), north.tolist(), strict=True)):
            here = (east == x) & (north == z)
            found[here] = self.heights_of(ChunkId(x, z))[row[here], column[here]]
        return found

    def naturals_in(self, chunk):
        """Those that stand or grow: each one's identity, itself, and whether it is a sapling."""
        return [
            (natural_id(chunk, index), natural, (chunk, index) in self.felled)
            for index, natural in enumerate(self.land.naturals(chunk))
            if self.felled.get((chunk, index), 0) is not None
        ]
