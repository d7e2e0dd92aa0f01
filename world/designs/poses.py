"""A design's parts as one entity now has them."""

from collections.abc import Mapping

from attrs import evolve

from protocol.blueprints import AssetPart
from protocol.components import PartMotion, PartState
from protocol.motion import posed_part
from world.designs.placement import Placement, place


def is_under_way(motion: PartMotion | None) -> bool:
    """A motion that has finished is rewritten to start where it ends, so this needs no clock."""
    return motion is not None and motion.from_ != motion.to


def place_posed(at_rest: Placement, states: Mapping[str, PartState]) -> Placement:
    """Stopped parts are where they now are. A moving one, and all that hangs from it, is not solid."""
    moving: set[str] = set()
    parts: list[AssetPart] = []
    for placed in at_rest.parts:
        part, state = placed.part, states.get(placed.part.id)
        if state is not None:
            part = evolve(
                posed_part(part, state, 0), solid=part.solid if state.solid is None else state.solid
            )
        if part.parent in moving or (
            state is not None and (is_under_way(state.turn) or is_under_way(state.slide))
        ):
            moving.add(part.id)
            part = evolve(part, solid=False)
        parts.append(part)
    return place(parts)
