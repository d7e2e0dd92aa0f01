"""Building from a design, and demolishing."""

from collections.abc import Sequence

from attrs import evolve

from protocol.actions import DemolishEntity, SpawnBlueprint
from protocol.components import Component, Energy, Group, Inventory, Physics, Readouts, Transform, Visual
from protocol.geometry import add, compose, normalised, rotate
from protocol.limits import SEA_LEVEL_M
from protocol.lying import Lying
from protocol.values import WORLD_OWNER, EntityId, ItemId, OwnerId, Permission, PersistenceClass
from world.core.area import design_area
from world.core.catalogue import Design
from world.core.entity import Entity, Heft, IncludedBy, Mind
from world.core.outcome import Actor, Outcome, Refusal
from world.core.tracks import can_move
from world.core.world import World
from world.designs.components import KEPT_IN_THE_DESIGN
from world.designs.rides import profile_of
from world.designs.routes import goes_round
from world.rules.accounts import answerable_for
from world.rules.authority import name_of, require_account, require_permission
from world.rules.berthing import berthed, is_boat
from world.rules.bounds import require_in_world
from world.rules.composites import pieces_of
from world.rules.driving import settle_vehicle
from world.rules.earthworks import lift_pads
from world.rules.energy import start_draining
from world.rules.flight import settle
from world.rules.goods import holds_goods
from world.rules.inspecting import describe
from world.rules.land import chunks_reached, require_build
from world.rules.lying.keeping import stocked
from world.rules.programs import start_automatically
from world.rules.routes.joining import chunks_of_routes, start_going_round
from world.rules.siting import clear_the_way, meet_the_hill
from world.rules.stacks import compartments, with_compartment
from world.rules.woods import let_woods_return, sow


def spawn_blueprint(world: World, actor: Actor, action: SpawnBlueprint) -> Outcome:
    require_account(actor)
    design = world.catalogue.require(action.blueprint)
    rotation = normalised(action.rotation)
    if rotation is None:
        raise Refusal("Rotation must be a quaternion with a length, such as X 0, Y 0, Z 0, W 1")
    return describe(world, actor, build(world, actor, design, Transform(action.position, rotation)))


def demolish_entity(world: World, actor: Actor, action: DemolishEntity) -> Outcome:
    entity = world.entities.require(action.entity)
    require_permission(world, actor, entity, Permission.DESTROY)
    if entity.persistence is PersistenceClass.NATURAL:
        raise Refusal(f"{name_of(world, entity)} was not built; remove_natural takes it away")
    if entity.has(Mind):
        raise Refusal(f"{name_of(world, entity)} is where an agent thinks; dismiss_agent takes it away")
    doomed = [world.entities.require(piece) for piece in world.store.pieces_of(entity.id)] or [entity]
    for piece in doomed:
        require_permission(world, actor, piece, Permission.DESTROY)
        if holds_goods(piece) and not action.with_contents:
            raise Refusal(
                f"{name_of(world, piece)} has goods in it; take them out, or set WithContents to lose them"
            )
    for piece in doomed:
        world.remove(piece.id)
    vacate(world, Actor(entity.owner), doomed)
    return Outcome(removed=True)


def vacate(world: World, builder: Actor | None, gone: Sequence[Entity]) -> None:
    """Gives the ground back after things have left it. With no builder, no claim holds it back."""
    for entity in gone:
        lift_pads(world, builder, entity)
    let_woods_return(world, *(design_area(world.entities.design(it).placement, it[Transform]) for it in gone))


def build(
    world: World,
    actor: Actor,
    design: Design,
    transform: Transform,
    *,
    keep_ground: bool = False,
    entity_id: EntityId | None = None,
) -> Entity:
    """Builds a design and all that it includes, and returns the root. `keep_ground` cuts and tilts nothing."""
    owner, at = require_account(actor), transform.position
    require_in_world("Position", at)
    pieces = pieces_of(world, design)
    require_room(world, owner, [piece.design for piece in pieces])
    places = [
        Transform(
            add(at, rotate(transform.rotation, piece.offset)), compose(transform.rotation, piece.rotation)
        )
        for piece in pieces
    ]
    for place in places[1:]:
        require_in_world("an included design's position", place.position)
    for piece, place in zip(pieces, places, strict=True):
        require_build(world, actor, chunks_reached(piece.design, place))
    chunks_of_routes(zip((piece.design for piece in pieces), places, strict=True))
    if world.space.surface(at.x, at.y, at.z) < SEA_LEVEL_M and not is_boat(design):
        raise Refusal(
            f"there is open water at ({at.x:g}, {at.z:g}), and nothing can be built on it but a boat"
        )

    root = entity_id or EntityId(world.new_id())
    built: list[Entity] = []
    for number, (piece, place) in enumerate(zip(pieces, places, strict=True)):
        identity = EntityId(world.new_id()) if number else root
        cleared = clear_the_way(world, actor, piece.design, place)
        if profile_of(piece.design.components):
            laid = berthed(world, piece.design, place)
        else:
            laid = place if keep_ground else meet_the_hill(world, actor, identity, piece.design, place)
        if laid != place:
            # A tilt can carry a part over a border.
            require_build(world, actor, chunks_reached(piece.design, laid))
        entity = new_entity(world, identity, owner, piece.design, laid)
        if piece.within:
            entity = entity.having(IncludedBy(built[piece.within].id))
        if can_move(entity):
            # It may be anywhere by the time that it is demolished.
            for natural in cleared:
                sow(world, natural)
        built.append(world.entities.put(entity.having(Group(root, piece.tag)) if len(pieces) > 1 else entity))
    for entity in built:
        start_draining(world, entity)
        if goes_round(entity.components):
            start_going_round(world, world.entities.require(entity.id))
        elif entity.has(Physics):
            settle(world, world.entities.require(entity.id))
        elif entity.is_vehicle:
            settle_vehicle(world, world.entities.require(entity.id))
    start_automatically(world, built)
    return world.entities.require(root)


def require_room(world: World, owner: OwnerId, designs: Sequence[Design]) -> None:
    """For a thing of each."""
    if world.quotas is None or owner == WORLD_OWNER:
        return
    quotas, account = world.quotas, answerable_for(world, owner)
    if world.store.count_entities(account) + len(designs) > quotas.things:
        raise Refusal(f"an account may own {quotas.things:,} things; demolish some first")
    more = sum(design.heft_bytes for design in designs)
    if more and more + world.store.heft_of_things(account) > quotas.part_bytes:
        raise Refusal(
            f"the parts of an account's things may take {quotas.part_bytes:,} bytes of memory, and these would add "
            f"{more:,}; use fewer or narrower parts, or demolish some large things first"
        )


def new_entity(
    world: World, identity: EntityId, owner: OwnerId, design: Design, transform: Transform
) -> Entity:
    components = [
        transform,
        Visual(design.id),
        *(
            _fitted(world, owner, part)
            for key, part in design.components.items()
            if key not in KEPT_IN_THE_DESIGN
        ),
    ]
    if owner != WORLD_OWNER and design.heft_bytes:
        components.append(Heft(design.heft_bytes))
    by_key = {component.key: component for component in components}
    entity = Entity(identity, design.definition.entity_type, owner, PersistenceClass.BUILT, by_key)
    return stocked(world, entity, design) if Lying.key in by_key else entity


def _fitted(world: World, owner: OwnerId, authored: Component) -> Component:
    """An authored component with the server's own fields filled in."""
    match authored:
        case Inventory():
            for name, compartment in compartments(authored).items():
                items = tuple(
                    evolve(item, id=ItemId(world.new_id()), issuer=owner) for item in compartment.items
                )
                authored = with_compartment(authored, name, evolve(compartment, items=items))
        case Energy():
            return evolve(authored, charge_wh=authored.capacity_wh, as_of_ticks=world.now)
        case Readouts(by_key=by_key):
            return Readouts({key: evolve(readout, as_of_ticks=world.now) for key, readout in by_key.items()})
    return authored
