"""Saving, revising and deleting designs."""

from attrs import evolve

from protocol.actions import DeleteBlueprint, SaveBlueprint
from protocol.blueprints import BlueprintDefinition, DesignResult
from protocol.problems import quoted
from protocol.values import WORLD_OWNER, BlueprintId, DesignOutcome, OwnerId
from world.core.catalogue import Design
from world.core.outcome import Actor, Outcome, Refusal
from world.core.records import StoredDesign
from world.core.world import World
from world.designs.limits import MAX_INCLUDES
from world.rules.accounts import answerable_for
from world.rules.authority import is_in_charge, require_account
from world.rules.composites import pieces_of


def save_blueprint(world: World, actor: Actor, action: SaveBlueprint) -> Outcome:
    creator = require_account(actor)
    if action.revises is None:
        return Outcome(design=_result(create_design(world, creator, action), DesignOutcome.CREATED))
    old = _own_design(world, creator, action.revises)
    return Outcome(design=_revise(world, old.definition.creator, old, action))


def delete_blueprint(world: World, actor: Actor, action: DeleteBlueprint) -> Outcome:
    design = _own_design(world, require_account(actor), action.blueprint)
    if built := world.store.count_built_from(design.id):
        things = "1 thing is" if built == 1 else f"{built:,} things are"
        raise Refusal(f"{things} built from {quoted(design.name)}; demolish what is built from it first")
    if includers := world.store.includers(design.id):
        whole = world.catalogue.require(includers[0][0])
        raise Refusal(
            f"{quoted(design.name)} is included in {quoted(whole.name)} ({whole.id}), so it must stay"
        )
    world.catalogue.delete(design.id)
    return Outcome(design=_result(design, DesignOutcome.DELETED))


def create_design(
    world: World, creator: OwnerId, draft: SaveBlueprint, blueprint: BlueprintId | None = None
) -> Design:
    """The first version of a new line."""
    _require_room(world, creator)
    draft = _checked(world, draft)
    blueprint = blueprint or BlueprintId(world.new_id())
    return _store(world, StoredDesign(definition_of(world, blueprint, creator, draft), line=blueprint))


def _revise(world: World, creator: OwnerId, old: Design, draft: SaveBlueprint) -> DesignResult:
    newest = world.catalogue.newest(old)
    if newest.id != old.id:
        raise Refusal(
            f"{quoted(old.name)} has been superseded by version {newest.definition.version}; revise {newest.id}"
        )
    was = old.definition
    revised = definition_of(world, old.id, creator, _checked(world, draft))
    revised = evolve(revised, version=was.version, supersedes=was.supersedes)
    if evolve(revised, created_at=was.created_at) == was:
        return _result(old, DesignOutcome.UNCHANGED)

    built = world.store.count_built_from(old.id)
    is_pinned = creator != WORLD_OWNER and _is_within_a_strangers(world, old)
    if not built and not is_pinned:
        _require_room(world, creator, in_place_of=old.id)
        return _result(_store(world, evolve(old.stored, definition=revised)), DesignOutcome.UPDATED)
    _require_room(world, creator)
    revised = evolve(revised, id=BlueprintId(world.new_id()), version=was.version + 1, supersedes=old.id)
    new = _store(world, evolve(old.stored, definition=revised))
    return evolve(_result(new, DesignOutcome.SUPERSEDED), supersedes=old.id, built_from_previous=built)


def _is_within_a_strangers(world: World, design: Design) -> bool:
    """Whether somebody else's design includes this version, at any depth."""
    unvisited, seen = [design.id], {design.id}
    while unvisited:
        for includer, creator in world.store.includers(unvisited.pop()):
            if creator != design.definition.creator:
                return True
            if includer not in seen:
                seen.add(includer)
                unvisited.append(includer)
    return False


def _own_design(world: World, creator: OwnerId, blueprint: BlueprintId) -> Design:
    design = world.catalogue.require(blueprint)
    if not is_in_charge(world, Actor(creator), design.definition.creator):
        raise Refusal(f"{quoted(design.name)} is not yours: it was designed by {design.definition.creator}")
    return design


def _require_room(world: World, creator: OwnerId, in_place_of: BlueprintId | None = None) -> None:
    if world.quotas is None or creator == WORLD_OWNER:
        return
    quotas, account = world.quotas, answerable_for(world, creator)
    if in_place_of is None and world.store.count_designs(account) >= quotas.designs:
        raise Refusal(f"an account may keep {quotas.designs:,} designs; delete one first")
    if world.store.designs_reach(account, quotas.design_bytes, but=in_place_of):
        raise Refusal(
            f"an account may keep {quotas.design_bytes:,} bytes of designs; delete a large one first"
        )


def _checked(world: World, draft: SaveBlueprint) -> SaveBlueprint:
    checked = world.catalogue.check(draft)
    problems = list(checked.problems)
    for number, include in enumerate(draft.includes[:MAX_INCLUDES]):
        if world.catalogue.get(include.blueprint) is None:
            problems.append(f"include {number} names the design {include.blueprint}, which does not exist")
    if problems:
        raise Refusal("\n".join(problems))
    return checked.draft


def definition_of(
    world: World, blueprint: BlueprintId, creator: OwnerId, draft: SaveBlueprint
) -> BlueprintDefinition:
    return BlueprintDefinition(
        id=blueprint,
        name=draft.name,
        creator=creator,
        version=1,
        created_at=world.wall_time(),
        visual=draft.visual,
        entity_type=draft.entity_type,
        components=draft.components,
        scripts=draft.scripts,
        includes=draft.includes,
    )


def _store(world: World, stored: StoredDesign) -> Design:
    pieces_of(world, Design(stored), root_is_newest=True)
    world.catalogue.put(stored)
    return world.catalogue.require(stored.definition.id)


def _result(design: Design, outcome: DesignOutcome) -> DesignResult:
    return DesignResult(design.id, design.name, design.definition.version, outcome)
