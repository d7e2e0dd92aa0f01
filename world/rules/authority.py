"""Who may do what. Every rule asks `permissions`, whichever way its action came in."""

from protocol.components import Group
from protocol.problems import quoted
from protocol.values import WORLD_OWNER, ChunkId, EntityId, OwnerId, Permission, PersistenceClass
from world.core.entity import Access, Entity, IncludedBy
from world.core.outcome import Actor, Refusal
from world.core.world import World
from world.rules.accounts import answerable_for, is_body, somebody_of

EVERYTHING = ~Permission.NONE
ON_ANY_THING = Permission.INSPECT | Permission.USE
ON_CLAIMED_GROUND = Permission.INSPECT | Permission.USE | Permission.TELEPORT
ON_FREE_GROUND = ON_CLAIMED_GROUND | Permission.BUILD | Permission.DESTROY
_NATURAL = PersistenceClass.NATURAL

Subject = Entity | ChunkId
"""A thing, or the ground of a chunk."""


def permissions(world: World, actor: Actor, subject: Subject) -> Permission:
    """A claim governs the ground and what grows on it. It gives no rights over anybody's things."""
    if actor.owner is None:
        return Permission.INSPECT
    if isinstance(subject, Entity) and subject.persistence is _NATURAL:
        return permissions(world, actor, subject.chunk) & (ON_ANY_THING | Permission.DESTROY)
    owner = owner_of(world, subject)
    if owner is None:
        return ON_FREE_GROUND
    if is_in_charge(world, actor, owner):
        return EVERYTHING
    access = access_to(world, subject)
    held = Permission.INSPECT | access.public | access.grants.get(actor.party, Permission.NONE)
    if actor.machine and isinstance(subject, Entity) and commands(world, actor.machine, subject):
        return held | (~Permission.HANDLE if _is_borrowed_body(world, subject) else EVERYTHING)
    return held


def is_in_charge(world: World, actor: Actor, owner: OwnerId | None) -> bool:
    """Of what this owner has: the owner is, and so is an agent's employer."""
    if owner is None or actor.machine is not None:
        return False
    return actor.owner == owner or actor.owner == answerable_for(world, owner)


def commands(world: World, machine: EntityId, thing: Entity) -> bool:
    """Whether a thing is the machine itself, or one that the machine's design includes at any depth."""
    piece: Entity | None = thing
    while piece and piece.id != machine and piece.has(IncludedBy):
        piece = world.entities.get(piece[IncludedBy].piece)
    return (piece is not None and piece.id == machine) or (thing.has(Group) and thing[Group].root == machine)


def _is_borrowed_body(world: World, entity: Entity) -> bool:
    """All that a person earns or buys is kept in their body, so its designer's script must not reach in."""
    designer = world.entities.design(entity).definition.creator
    return designer not in (entity.owner, WORLD_OWNER) and is_body(world, entity)


def owner_of(world: World, subject: Subject) -> OwnerId | None:
    if isinstance(subject, Entity):
        return subject.owner
    claim = world.store.claim_over(subject)
    return claim.holder if claim else None


def access_to(world: World, subject: Subject) -> Access:
    """The pieces of a composite share its root's, until they are given their own."""
    if isinstance(subject, ChunkId):
        claim = world.store.claim_over(subject)
        return claim.access if claim else Access(ON_FREE_GROUND)
    if access := subject.get(Access):
        return access
    group = subject.get(Group)
    root = group and world.entities.get(group.root)
    return (root and root.get(Access)) or Access(ON_ANY_THING)


def has_permission(world: World, actor: Actor, subject: Subject, needed: Permission) -> bool:
    held = permissions(world, actor, subject)
    # Flags are slow to compare, and most things that are asked for are one's own.
    return held is EVERYTHING or needed in held


def require_permission(world: World, actor: Actor, subject: Subject, needed: Permission) -> None:
    if has_permission(world, actor, subject, needed):
        return
    require_party(actor)
    if isinstance(subject, Entity) and subject.persistence is _NATURAL:
        subject = subject.chunk
    owner = owner_of(world, subject) or WORLD_OWNER
    refusal = f"that needs {needed} on {name_of(world, subject)}, which belongs to {owner_name(world, owner)}"
    if actor.machine:
        raise Refusal(f"{refusal}; a machine has only what anybody has, and what is granted to {actor.party}")
    raise Refusal(refusal if owner == WORLD_OWNER else f"{refusal}; request_access asks for it")


def require_owner(world: World, actor: Actor, subject: Subject) -> None:
    require_account(actor)
    if not is_in_charge(world, actor, owner_of(world, subject)):
        raise Refusal(f"{name_of(world, subject)} is not yours")


def require_account(actor: Actor) -> OwnerId:
    """For whatever is done in an owner's name."""
    if actor.machine:
        raise Refusal("a machine cannot do that in its owner's name")
    return require_party(actor)


def require_party(actor: Actor) -> OwnerId:
    """For what a machine may do too. Returns the owner, or the machine's."""
    if actor.owner is None:
        raise Refusal("a spectator can only watch; say hello with a LoginName to take part")
    return actor.owner


def name_of(world: World, subject: Subject) -> str:
    """What a refusal or a question calls a thing or a piece of ground."""
    if isinstance(subject, ChunkId):
        return f"the land of chunk ({subject.x}, {subject.z})"
    return quoted(world.entities.design(subject).name)


def login_name(world: World, party: str) -> str | None:
    """Or an agent's name."""
    somebody = somebody_of(world, OwnerId(party))
    return somebody.name if somebody else None


def owner_name(world: World, owner: OwnerId) -> str:
    """The login name, since a display name can be anybody's."""
    name = login_name(world, owner)
    if name is None:
        return "the world" if owner == WORLD_OWNER else owner
    return f"the agent {quoted(name)}" if owner.startswith("agent:") else quoted(name)
