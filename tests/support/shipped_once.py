"""Every new world checks and encodes the same shipped designs. In the tests' processes that is done once.

Both functions are pure, and any other design goes to them as usual.
"""

from world.core import catalogue
from world.designs.shipped import shipped_designs
from world.storage import sqlite_store


def remember_shipped_designs(replace=setattr):
    shipped = shipped_designs()
    visuals, ids = {id(each.draft.visual) for each in shipped}, {each.id for each in shipped}

    def check_key(draft):
        return (draft.name, draft.revises) if id(draft.visual) in visuals else None

    def text_key(definition):
        return definition.id if definition.id in ids else None

    replace(catalogue, "check_design", _remembering(catalogue.check_design, check_key))
    replace(sqlite_store, "definition_text", _remembering(sqlite_store.definition_text, text_key))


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
