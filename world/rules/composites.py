"""A design and all that it includes, as the list of things that building it makes."""

from collections.abc import Iterator

from attrs import frozen

from protocol.geometry import add, compose, rotate
from protocol.problems import quoted
from protocol.values import ORIGIN, UNTURNED, WORLD_OWNER, BlueprintId, WorldPosition, WorldRotation
from world.core.catalogue import Design
from world.core.outcome import Refusal
from world.core.world import World
from world.designs.limits import MAX_COMPOSITE_ENTITIES, MAX_COMPOSITE_PARTS, MAX_COMPOSITE_POINTS


@frozen
class Piece:
    """One design of a composite, in the root's frame."""

    design: Design
    offset: WorldPosition = ORIGIN
    rotation: WorldRotation = UNTURNED
    tag: str | None = None
    ancestors: tuple[BlueprintId, ...] = ()
    is_trusted: bool = True
    """Whether it, and every design between it and the root, is the root's author's or the world's."""
    within: int = 0
    """The place in the list of the piece that includes it."""


def pieces_of(world: World, root: Design, *, root_is_newest: bool = False) -> list[Piece]:
    """The root first. `root_is_newest` is for a revision that the catalogue has yet to hear of."""
    return list(each_piece(world, root, root_is_newest=root_is_newest))


def each_piece(world: World, root: Design, *, root_is_newest: bool = False) -> Iterator[Piece]:
    """Reads each design only when its piece is asked for."""
    pieces = [Piece(root)]
    yield pieces[0]
    trusted_authors = (root.definition.creator, WORLD_OWNER)
    parts, points = root.definition.visual.part_count, root.point_count
    for number, whole in enumerate(pieces):
        ancestors = (*whole.ancestors, whole.design.id)
        for include in whole.design.definition.includes:
            design = world.catalogue.require(include.blueprint)
            # A stranger's design, and all within it, stays as named, or the stranger could change the root.
            is_trusted = whole.is_trusted and design.definition.creator in trusted_authors
            if is_trusted:
                is_the_root = root_is_newest and design.stored.line == root.stored.line
                design = root if is_the_root else world.catalogue.newest(design)
            if design.id in ancestors:
                raise Refusal(f"the design {quoted(design.name)} would include itself")
            parts += design.definition.visual.part_count
            points += design.point_count
            _require_within_limits(len(pieces) + 1, parts, points)
            offset = add(whole.offset, rotate(whole.rotation, include.offset))
            rotation = compose(whole.rotation, include.rotation)
            pieces.append(Piece(design, offset, rotation, include.tag, ancestors, is_trusted, number))
            yield pieces[-1]


def _require_within_limits(entities: int, parts: int, points: int) -> None:
    for count, most, what in (
        (entities, MAX_COMPOSITE_ENTITIES, "entities"),
        (parts, MAX_COMPOSITE_PARTS, "parts"),
        (points, MAX_COMPOSITE_POINTS, "path points"),
    ):
        if count > most:
            raise Refusal(f"a composite is at most {most:,} {what} in all, and this one is more")
