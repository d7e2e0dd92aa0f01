"""Felling, and growing back. A tree sprouts some time after it has gone, if nothing stands in its place."""

from protocol.actions import RemoveNatural
from protocol.components import Growth, Transform
from protocol.limits import TICKS_PER_SECOND
from protocol.values import ChunkId, Permission, PersistenceClass
from world.core.area import Area
from world.core.entity import Entity
from world.core.naturals import natural_address
from world.core.outcome import Actor, Outcome, Refusal
from world.core.records import Event
from world.core.tracks import can_move
from world.core.world import EventRule, World
from world.rules.authority import name_of, require_permission
from world.rules.siting import CLEARING_M, is_in_the_way
from world.terrain.source import NaturalKind

SPROUT_ALARM = "sprout"
GROWN_EVENT = "grown"
SPROUTS_AFTER_TICKS = 10 * 60 * TICKS_PER_SECOND
GROWS_FOR_TICKS = 20 * 60 * TICKS_PER_SECOND
PROP_CLEARING_M = 1.0


def remove_natural(world: World, actor: Actor, action: RemoveNatural) -> Outcome:
    entity = world.entities.require(action.entity)
    require_permission(world, actor, entity, Permission.DESTROY)
    if entity.persistence is not PersistenceClass.NATURAL:
        raise Refusal(f"{name_of(world, entity)} was built; demolish_entity takes it down")
    world.remove(entity.id)
    sow(world, entity)
    return Outcome(removed=True)


def let_woods_return(world: World, *vacated: Area) -> None:
    """Trees that a building displaced cost nothing while it stands, and are sown again when it has gone."""
    by_chunk: dict[ChunkId, list[Area]] = {}
    for area in (each.grown(CLEARING_M) for each in vacated):
        for chunk in area.chunks():
            by_chunk.setdefault(chunk, []).append(area)
    for chunk, areas in by_chunk.items():
        for natural in world.entities.felled_in(chunk):
            if any(area.contains(natural.position.x, natural.position.z) for area in areas):
                sow(world, natural)


def sprout(world: World, event: Event) -> None:
    address = natural_address(event.entity)
    tree = address and next(
        (each for each in world.entities.felled_in(address[0]) if each.id == event.entity), None
    )
    if not tree:
        return
    at = tree.position
    if is_under_a_prop(world, tree):
        return
    for other in world.entities.touching(Area(at.x, at.z, at.x, at.z).grown(CLEARING_M).chunks()):
        is_fixed = other.persistence is PersistenceClass.BUILT and not can_move(other)
        if is_fixed and is_in_the_way(world, tree, world.entities.design(other), other[Transform]):
            return
    world.entities.put(tree.having(Growth(world.now, world.now + GROWS_FOR_TICKS)))
    world.schedule.set(GROWN_EVENT, tree.id, world.now + GROWS_FOR_TICKS)


def is_under_a_prop(world: World, natural: Entity) -> bool:
    at = natural.position
    near = world.props.within(Area(at.x, at.z, at.x, at.z).grown(PROP_CLEARING_M))
    return any(prop.distance(at.x, at.z) <= PROP_CLEARING_M for prop in near)


def is_tree(natural: Entity) -> bool:
    return natural.entity_type == NaturalKind.TREE.lower()


def sow(world: World, natural: Entity) -> None:
    if is_tree(natural):
        world.schedule.set(SPROUT_ALARM, natural.id, world.now + SPROUTS_AFTER_TICKS)


def _mature(world: World, tree: Entity, _: Event) -> None:
    world.entities.put(tree.having(without=(Growth,)))
    world.counters.grown_to_maturity += 1


GROWN_RULE = EventRule(_mature)
