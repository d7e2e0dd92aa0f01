"""Describing an entity to somebody: what it is, and what they can ask of it."""

from collections.abc import Iterator

from protocol.actions import DemolishEntity, InspectEntity, RemoveNatural, StopEntity, UseEntity
from protocol.components import Interactable, Journey
from protocol.snapshots import EntityAffordance
from protocol.values import AffordanceAudience, Permission, PersistenceClass
from world.core.entity import Entity
from world.core.outcome import Actor, Outcome
from world.core.world import World
from world.rules.authority import permissions_on, require_permission


def inspect_entity(world: World, actor: Actor, action: InspectEntity) -> Outcome:
    entity = world.entities.require(action.entity)
    require_permission(world, actor, entity, Permission.INSPECT)
    return describe(world, actor, entity)


def describe(world: World, actor: Actor, entity: Entity) -> Outcome:
    held = permissions_on(world, actor, entity)
    return Outcome(entity=entity, affordances=tuple(_affordances(entity, held)), permissions=held)


def _affordances(entity: Entity, held: Permission) -> Iterator[EntityAffordance]:
    settled = {"Entity": entity.id}
    building = AffordanceAudience.BUILDING
    if Permission.USE in held and (use := entity.get(Interactable)):
        hint = f"From within {use.range_meters:g} m."
        yield EntityAffordance("use", UseEntity.tag, use.verb, hint, settled=settled)
    if Permission.CONTROL in held and entity.has(Journey):
        yield EntityAffordance("stop", StopEntity.tag, "Stop", "End its journey here.", settled=settled)
    if Permission.DESTROY not in held:
        return
    if entity.persistence is PersistenceClass.NATURAL:
        yield EntityAffordance(
            "clear", RemoveNatural.tag, "Clear", "Take it away.", building, settled=settled
        )
    else:
        yield EntityAffordance(
            "demolish", DemolishEntity.tag, "Demolish", "Take it down.", building, settled=settled
        )
