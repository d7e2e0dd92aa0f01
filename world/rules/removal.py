"""Taking things down for an operator, who needs nobody's permission."""

from world.core.entity import Entity
from world.core.world import World
from world.rules.building import vacate


def whole_of(world: World, entity: Entity) -> list[Entity]:
    """A composite's pieces if this is its root, and otherwise the thing alone."""
    return [world.entities.existing(piece) for piece in world.store.pieces_of(entity.id)] or [entity]


def take_down(world: World, entity: Entity) -> list[Entity]:
    """For a built thing that is no agent's home. Returns what has gone."""
    doomed = whole_of(world, entity)
    for piece in doomed:
        world.remove(piece.id)
    vacate(world, None, doomed)
    return doomed
