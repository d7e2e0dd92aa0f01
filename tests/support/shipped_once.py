"""Every new world checks, encodes, decodes and places the same shipped designs. In tests that is done once.

The functions are pure, and any other design goes to them as usual.
"""

from functools import lru_cache

import orjson

from world.core import catalogue
from world.designs.shipped import shipped_designs
from world.storage import sqlite_store
from world.storage.invariants import records, things
from world.storage.rows import definition_from_text

_ID = slice(7, 43)
"""Where a stored definition's text has it."""


def remember_shipped_designs(replace=setattr):
    shipped = shipped_designs()
    visuals, ids = {id(each.draft.visual) for each in shipped}, {each.id for each in shipped}

    def check_key(draft):
        return (draft.name, draft.revises) if id(draft.visual) in visuals else None

    def text_key(definition):
        return definition.id if definition.id in ids else None

    replace(catalogue, "check_design", _remembering(catalogue.check_design, check_key))
    replace(sqlite_store, "definition_text", _remembering(sqlite_store.definition_text, text_key))
    shapes = {_shape_of(catalogue.check_design(each.draft).draft.visual.parts) for each in shipped}

    def place_key(parts):
        return shape if (shape := _shape_of(parts)) in shapes else None

    def read(text, drawing):
        if not isinstance(text, str) or text[_ID] not in ids:
            return definition_from_text(text, drawing)
        return _definition(text, tuple((each, drawing(each)) for each in _materials_in(text)))

    replace(catalogue, "place", _remembering(catalogue.place, place_key))
    for reader in (sqlite_store, records, things):
        replace(reader, "definition_from_text", read)


def _shape_of(parts):
    return len(parts), *(part.id for part in parts[:2])


@lru_cache(256)
def _materials_in(text):
    return [material["Id"] for material in orjson.loads(text)["Visual"]["Materials"]]


@lru_cache(256)
def _definition(text, drawings):
    return definition_from_text(text, dict(drawings).__getitem__)


def _remembering(function, key_of):
    """Designs hold dicts, so they cannot be hashed. A result is used again only for an equal design."""
    last = {}

    def remembered(design):
        if (key := key_of(design)) is None:
            return function(design)
        if key not in last or last[key][0] != design:
            last[key] = design, function(design)
        return last[key][1]

    return remembered
