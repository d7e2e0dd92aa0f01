"""Whether what is meant to break or be knocked over can be hit at all."""

from collections.abc import Iterator

from protocol.breaking import Breakable, Knockable
from protocol.geometry import is_upright
from protocol.problems import quoted
from world.designs.components import authored_components
from world.designs.placement import place
from world.workshop.models import ModelPiece
from world.workshop.review.findings import Finding, Severity


def check_hittable(root: ModelPiece) -> Iterator[Finding]:
    if not root.components.keys() & {Breakable.key, Knockable.key}:
        return
    breakable = authored_components(root.components).get(Breakable.key)
    zones = breakable.zones if isinstance(breakable, Breakable) else ()
    solid = {
        placed.part.id
        for placed in place(root.visual.parts).parts
        if placed.part.solid and not placed.part.draped and is_upright(placed.rotation)
    }
    missed = [(f"The zone {quoted(it.name)}", it.parts[:1]) for it in zones if solid.isdisjoint(it.parts)]
    for subject, parts in missed if zones or solid else [("It", ())]:
        words = f"{subject} has no upright solid part, so no hit can damage it. Set solid on one."
        yield Finding("nothing_to_hit", Severity.NOTE, parts, None, words)
