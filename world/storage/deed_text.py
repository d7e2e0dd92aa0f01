"""The journal's deeds as JSON."""

from typing import Any

import numpy as np
import orjson

from protocol.codec import from_plain, to_plain
from protocol.components import Growth, Process, Script
from protocol.snapshots import LogLine
from protocol.values import ChunkId
from world.core.computing import Shelf
from world.core.journal import Deed, Demolition, Felling, Kind, Programming, Remains, Writing
from world.core.records import Claim, Event, Pad, StoredDesign
from world.storage.machine_rows import errand_from_row, errand_row, program_from_row, program_row
from world.storage.rows import definition_from_text, definition_text, entity_from_row, entity_row


def deed_text(deed: Deed) -> str:
    return orjson.dumps(_plain(deed), option=orjson.OPT_SERIALIZE_NUMPY).decode()


def deed_from_text(kind: Kind, text: str) -> Deed:
    plain = orjson.loads(text)
    match kind:
        case Kind.DEMOLISHED:
            ticks, remains, pads = plain
            return Demolition(
                ticks, tuple(_remains(*each) for each in remains), tuple(_pad(*each) for each in pads)
            )
        case Kind.FELLED:
            return Felling(plain and from_plain(plain, Growth, strict=False))
        case Kind.RELEASED:
            return from_plain(plain, Claim, strict=False)
        case Kind.WROTE:
            return Writing(*plain)
        case Kind.PROGRAMMED:
            script, processes, stopped, errands = plain
            return Programming(
                script and from_plain(script, Script, strict=False),
                tuple(from_plain(each, Process, strict=False) for each in processes),
                tuple(map(program_from_row, stopped)),
                tuple(map(errand_from_row, errands)),
            )
        case Kind.REDESIGNED:
            line, definition, drawings = plain
            return StoredDesign(definition_from_text(definition, drawings.__getitem__), line)
    return None


def _plain(deed: Deed) -> Any:
    match deed:
        case Demolition():
            pads = [(at.x, at.z, pad.serial, pad.holder, pad.points, pad.heights_mm) for at, pad in deed.pads]
            return deed.ticks, list(map(_plain_remains, deed.remains)), pads
        case Felling():
            return deed.growth and to_plain(deed.growth)
        case Claim():
            return to_plain(deed)
        case Writing():
            return deed.written, deed.was_deleted, deed.left
        case Programming():
            return (
                deed.script and to_plain(deed.script),
                list(map(to_plain, deed.processes)),
                list(map(program_row, deed.stopped)),
                list(map(errand_row, deed.errands)),
            )
        case StoredDesign():
            drawings = {each.id: each.svg for each in deed.definition.visual.materials}
            return deed.line, definition_text(deed.definition), drawings
    return None


def _plain_remains(remains: Remains) -> Any:
    return (
        entity_row(remains.entity)[:-2],
        [(each.ticks, each.sequence, each.kind, each.entity, each.other) for each in remains.events],
        list(map(program_row, remains.programs)),
        list(map(errand_row, remains.errands)),
        remains.notes,
        [(line.ticks, line.pid, line.text) for line in remains.log],
    )


def _remains(entity: Any, events: Any, programs: Any, errands: Any, notes: Any, log: Any) -> Remains:
    return Remains(
        entity_from_row(entity),
        tuple(Event(*each) for each in events),
        tuple(map(program_from_row, programs)),
        tuple(map(errand_from_row, errands)),
        tuple((Shelf(shelf), key, text) for shelf, key, text in notes),
        tuple(LogLine(*line) for line in log),
    )


def _pad(x: int, z: int, serial: int, holder: Any, points: Any, heights_mm: Any) -> tuple[ChunkId, Pad]:
    return ChunkId(x, z), Pad(serial, holder, np.array(points, np.uint16), np.array(heights_mm, np.int32))
