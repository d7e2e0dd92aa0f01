"""A design and all that it includes, as the list of things that building it makes."""

from attrs import frozen

from protocol.geometry import add, compose, rotate
from protocol.problems import quoted
from protocol.values import ORIGIN, UNTURNED, WORLD_OWNER, BlueprintId, WorldPosition, WorldRotation
from world.core.catalogue import Design
from world.core.outcome import Refusal
from world.core.world import World
from world.designs.limits import MAX_COMPOSITE_ENTITIES


@frozen
class Piece:
    """One design of a composite, in the root's frame."""

    design: Design
    offset: WorldPosition = ORIGIN
    rotation: WorldRotation = UNTURNED
    tag: str | None = None
    ancestors: tuple[BlueprintId, ...] = ()


def pieces_of(world: World, root: Design, *, root_is_newest: bool = False) -> list[Piece]:
    """The root first. `root_is_newest` is for a revision that the catalogue has yet to hear of."""
    pieces = [Piece(root)]
    for whole in pieces:
        ancestors = (*whole.ancestors, whole.design.id)
        for include in whole.design.definition.includes:
            design = world.catalogue.require(include.blueprint)
            # A stranger's design stays as it was named, or the stranger could change this one.
            if design.definition.creator in (whole.design.definition.creator, WORLD_OWNER):
                is_the_root = root_is_newest and design.stored.line == root.stored.line
                design = root if is_the_root else world.catalogue.newest(design)
            if design.id in ancestors:
                raise Refusal(f"the design {quoted(design.name)} would include itself")
            if len(pieces) == MAX_COMPOSITE_ENTITIES:
                raise Refusal(
                    f"a composite is at most {MAX_COMPOSITE_ENTITIES} entities, and this one is more"
                )
            offset = add(whole.offset, rotate(whole.rotation, include.offset))
            pieces.append(
                Piece(design, offset, compose(whole.rotation, include.rotation), include.tag, ancestors)
            )
    return pieces
