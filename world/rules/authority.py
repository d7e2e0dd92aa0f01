"""Who may do what. Every rule asks here."""

from protocol.problems import quoted
from protocol.values import OwnerId, Permission, PersistenceClass
from world.core.entity import Entity
from world.core.outcome import Actor, Refusal
from world.core.world import World

EVERYTHING = ~Permission.NONE


def permissions_on(world: World, actor: Actor, entity: Entity) -> Permission:
    if actor.owner is None:
        return Permission.INSPECT
    if actor.owner == entity.owner:
        return EVERYTHING
    anybody = Permission.INSPECT | Permission.USE
    return anybody | Permission.DESTROY if entity.persistence is PersistenceClass.NATURAL else anybody


def require_permission(world: World, actor: Actor, entity: Entity, needed: Permission) -> None:
    if needed not in permissions_on(world, actor, entity):
        require_account(actor)
        raise Refusal(f"that needs {needed} on {name_of(world, entity)}, which belongs to {entity.owner}")


def require_account(actor: Actor) -> OwnerId:
    if actor.owner is None:
        raise Refusal("a spectator can only watch; say hello with a LoginName to take part")
    return actor.owner


def name_of(world: World, entity: Entity) -> str:
    """What a refusal calls an entity."""
    return quoted(world.entities.design(entity).name)
