"""`/designs`: the newest version of every line, searched and cut into pages."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from urllib.parse import urlencode

from attrs import frozen

from protocol.blueprints import BlueprintSummary
from protocol.limits import MAX_NAME_CHARS
from protocol.values import WORLD_OWNER
from world.core.world import World
from world.designs.shipped import shipped_designs
from world.rules.authority import login_name

DESIGNS_A_PAGE = 24
ORIGINS = {"shipped": "Shipped", "people": "By people", "imported": "Imported"}
"""In the order in which they are listed, so that a town's thousands come last."""

_MOST_PAGE_DIGITS = 9


@frozen
class Entry:
    design: BlueprintSummary
    origin: str
    author: str | None


@frozen
class Listing:
    search: str
    origin: str
    """Empty for all."""
    page: int
    pages: int
    counts: Mapping[str, int]
    """How many of each origin the search found."""
    entries: Sequence[Entry]

    def link(self, origin: str, page: int = 1) -> str:
        query = {"q": self.search, "origin": origin, "page": page if page > 1 else None}
        return f"designs?{urlencode({key: value for key, value in query.items() if value})}".rstrip("?")


def list_designs(world: World, query: Mapping[str, str]) -> Listing:
    """Reads no design. A page or an origin that does not exist gives the nearest that does."""
    search = query.get("q", "").strip()[:MAX_NAME_CHARS]
    origin = query["origin"] if query.get("origin") in ORIGINS else ""
    found = world.store.design_summaries()
    for word in set(search.casefold().split()):
        found = [each for each in found if word in each.name.casefold() or word in (each.entity_type or "")]
    by_origin: dict[str, list[BlueprintSummary]] = {name: [] for name in ORIGINS}
    for each in found:
        by_origin[_origin_of(each)].append(each)
    listed = by_origin[origin] if origin else [each for some in by_origin.values() for each in some]
    pages = max(1, math.ceil(len(listed) / DESIGNS_A_PAGE))
    asked = query.get("page", "")[:_MOST_PAGE_DIGITS]
    page = min(max(1, int(asked)), pages) if asked.isdecimal() else 1
    entries = [
        Entry(each, _origin_of(each), login_name(world, each.creator))
        for each in listed[(page - 1) * DESIGNS_A_PAGE : page * DESIGNS_A_PAGE]
    ]
    return Listing(
        search, origin, page, pages, {name: len(some) for name, some in by_origin.items()}, entries
    )


def _origin_of(design: BlueprintSummary) -> str:
    if design.creator != WORLD_OWNER:
        return "people"
    # By name, since a later version has another identity. An import never takes a shipped name.
    return "shipped" if design.name in _shipped_names() else "imported"


@cache
def _shipped_names() -> frozenset[str]:
    return frozenset(each.draft.name for each in shipped_designs())
