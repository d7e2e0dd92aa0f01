"""Everything stored but things: each record can be read, and agrees with the rows that index it."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Any

import apsw
import numpy as np
import orjson

from protocol.blueprints import material_id
from protocol.codec import from_plain
from protocol.limits import HEIGHTMAP_RESOLUTION
from protocol.values import ChunkId
from world.core.computing import Shelf
from world.core.entity import Mind
from world.core.journal import Kind
from world.core.naturals import natural_id
from world.core.plain import plain_from
from world.core.records import Agent, Claim, Prompt
from world.designs.components import authored_components
from world.rules.woods import GROWN_EVENT
from world.storage.deed_text import deed_from_text
from world.storage.invariants.reading import column, each_row
from world.storage.rows import definition_from_text, name_key
from world.terrain.kinds import make_terrain
from world.terrain.source import TerrainKind, TerrainSpec

_DISAGREES = "disagrees with its own row"


def problems(db: apsw.Connection) -> Iterator[str]:
    for noun, sql, judge in (
        ("the world", "name, created_at, terrain, seed, generator_version, grid FROM world", _world),
        ("account", "login_name, login_key FROM accounts", _account),
        ("design", "id, version, creator, name, entity_type, part_count, definition FROM designs", _design),
        ("material", "id, svg FROM materials", _material),
        ("claim", "serial, holder, chunk_count, record FROM claims", _claim),
        ("prompt", "id, asker, asked, record FROM prompts", _prompt),
        ("the record of", "owner, employer, name_key, is_dismissed, record FROM agents", _agent),
        ("pad", "serial, points, heights_mm FROM pads", _pad),
        ("felled tree", "natural_index, chunk_x, chunk_z, sprouted_ticks, mature_ticks FROM felled", _felled),
        ("an errand of", "machine, arguments FROM errands", _errand),
        ("a note of", "machine, shelf, text FROM notes", _note),
        ("journal entry", "number, kind, deed FROM journal", _deed),
        ("the log of", "machine, text FROM logs", lambda *_: ()),
    ):
        yield from each_row(db, noun, f"SELECT {sql}", partial(judge, db))


def _world(_: apsw.Connection, name: str, created_at: str, kind: str, *terrain: Any) -> tuple[()]:
    datetime.fromisoformat(created_at)
    make_terrain(TerrainSpec(TerrainKind(kind), *terrain))
    return ()


def _account(_: apsw.Connection, login_name: str, login_key: str) -> Iterator[str]:
    if name_key(login_name) != login_key:
        yield "cannot be found by its name"


def _design(db: apsw.Connection, *row: Any) -> Iterator[str]:
    design = definition_from_text(row[-1], lambda _: "")
    authored_components(design.components)
    summary = design.id, design.version, design.creator, design.name, design.entity_type
    if (*summary, design.visual.part_count) != row[:-1]:
        yield _DISAGREES
    for table, key, wanted in (
        ("includes", "included", {each.blueprint for each in design.includes}),
        ("material_uses", "material", {each.id for each in design.visual.materials}),
    ):
        # Neither table is indexed by design, so the rows that should be there are looked up one by one.
        sql = f"SELECT {key} FROM {table} WHERE {key} = ? AND design = ?"
        if not all(column(db, sql, each, design.id) for each in wanted):
            yield f"lacks a row in {table}"


def _material(_: apsw.Connection, identity: str, svg: str) -> Iterator[str]:
    if material_id(svg) != identity:
        yield "is not the drawing that it was"


def _claim(db: apsw.Connection, serial: int, holder: str, chunk_count: int, record: str) -> Iterator[str]:
    claim = from_plain(orjson.loads(record), Claim, strict=False)
    if (claim.serial, claim.holder, len(claim.chunks)) != (serial, holder, chunk_count):
        yield _DISAGREES
    listed = set(db.execute("SELECT chunk_x, chunk_z FROM claimed WHERE claim = ?", (serial,)))
    if listed != {(chunk.x, chunk.z) for chunk in claim.chunks}:
        yield "is not listed under the chunks that it covers"


def _prompt(_: apsw.Connection, identity: str, asker: str, asked: str, record: str) -> Iterator[str]:
    prompt = from_plain(orjson.loads(record), Prompt, strict=False)
    if (prompt.id, prompt.asking.party, prompt.to) != (identity, asker, asked):
        yield _DISAGREES


def _agent(db: apsw.Connection, *row: Any) -> Iterator[str]:
    agent = from_plain(orjson.loads(row[-1]), Agent, strict=False)
    if (agent.owner, agent.employer, name_key(agent.name), agent.is_dismissed) != row[:-1]:
        yield _DISAGREES
    sql = "SELECT owner FROM entities WHERE id = ? AND components -> ? IS NOT NULL"
    if not agent.is_dismissed and column(db, sql, agent.home, Mind.key) != {agent.owner}:
        yield "names a home that is not there"


def _pad(_: apsw.Connection, serial: int, points: bytes, heights_mm: bytes) -> Iterator[str]:
    indexes = np.frombuffer(points, "<u2")
    if len(indexes) != len(np.frombuffer(heights_mm, "<i4")) or (indexes >= HEIGHTMAP_RESOLUTION**2).any():
        yield "does not fit a chunk's heightmap"


def _felled(db: apsw.Connection, index: int, x: int, z: int, *growth: int | None) -> Iterator[str]:
    sql = "SELECT ticks FROM events WHERE entity = ? AND kind = ?"
    if growth != (None, None) and (
        None in growth or not column(db, sql, natural_id(ChunkId(x, z), index), GROWN_EVENT)
    ):
        yield f"of chunk ({x}, {z}) has sprouted, and will never be grown"


def _deed(_: apsw.Connection, number: int, kind: str, deed: str) -> tuple[()]:
    deed_from_text(Kind(kind), deed)
    return ()


def _errand(_: apsw.Connection, machine: str, arguments: str) -> Iterator[str]:
    if not isinstance(plain_from(arguments), list):
        yield "has arguments that are not a list"


def _note(_: apsw.Connection, machine: str, shelf: str, text: str) -> Iterator[str]:
    if shelf == Shelf.STORE and not isinstance(plain_from(text), dict | list):
        yield "is a store that is not a table"
