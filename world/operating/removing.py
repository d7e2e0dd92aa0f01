"""Orders that take something away: a thing, a design, or a claim."""

from attrs import evolve

from protocol.actions import DismissAgent
from protocol.problems import quoted
from protocol.values import BlueprintId, ChunkId, EntityId, OwnerId, PersistenceClass
from world.agents.employing import dismiss_agent
from world.core.catalogue import Design
from world.core.entity import Entity, Mind
from world.core.outcome import Actor, Refusal
from world.core.records import Claim
from world.core.world import World
from world.designs.shipped import shipped_designs
from world.operating.accounts import named
from world.operating.orders import Report, Work
from world.rules.accounts import agent_of
from world.rules.authority import name_of, owner_name
from world.rules.goods import holds_goods
from world.rules.removal import take_down, whole_of
from world.rules.woods import sow

_MOST_NAMED = 5


def remove(world: World, subject: str, force: bool) -> Work:
    """`subject` is a thing's or a design's identity, or a design's name. `force` accepts what goes with it."""
    if thing := world.entities.get(EntityId(subject.strip().lower())):
        return _remove_thing(world, thing, force)
    return (yield from _remove_design(world, _design(world, subject.strip()), force))


def unclaim(world: World, name: str | None = None, at: tuple[float, float] | None = None) -> Report:
    """All that an account and its agents hold, or the claim over a point."""
    claims = world.store.claims_of(named(world, name).owner) if name else [_claim_over(world, *at or ())]
    with world.step():
        for claim in claims:
            world.put_claim(evolve(claim, chunks=()))
    return {
        "claims": len(claims),
        "chunks": [[chunk.x, chunk.z] for claim in claims for chunk in claim.chunks],
        "holders": sorted({owner_name(world, claim.holder) for claim in claims}),
    }


def _claim_over(world: World, x: float, z: float) -> Claim:
    claim = world.store.claim_over(ChunkId.containing(x, z))
    if claim is None:
        raise Refusal(f"nobody holds the land at ({x:g}, {z:g})")
    return claim


def _remove_thing(world: World, thing: Entity, force: bool) -> Report:
    name = name_of(world, thing)
    if not force and any(map(holds_goods, whole_of(world, thing))):
        raise Refusal(f"{name} has goods in it; --force loses them")
    with world.step():
        things = _take_away(world, thing)
    return {"name": name, "owner": owner_name(world, thing.owner), "things": things, "designs": 0}


def _take_away(world: World, thing: Entity) -> int:
    """Returns how many things went."""
    if thing.persistence is PersistenceClass.NATURAL:
        world.remove(thing.id)
        sow(world, thing)
    elif thing.has(Mind) and (agent := agent_of(world, thing.owner)):
        dismiss_agent(world, Actor(agent.employer), DismissAgent(agent.id))
        return 1 + (agent.body is not None and world.entities.get(agent.body) is None)
    else:
        return len(take_down(world, thing))
    return 1


def _design(world: World, subject: str) -> Design:
    if design := world.catalogue.get(BlueprintId(subject.lower())):
        return design
    found = world.store.designs_named(subject)
    if not found:
        raise Refusal(f"{quoted(subject)} is no thing's id, and no design's id or name")
    if len(found) > 1:
        some = "; ".join(
            f"{each.id}, by {owner_name(world, OwnerId(each.creator))}" for each in found[:_MOST_NAMED]
        )
        raise Refusal(f"{len(found):,} designs are called {quoted(subject)}; give an id: {some}")
    return world.catalogue.require(found[0].id)


def _remove_design(world: World, design: Design, force: bool) -> Work:
    store, line = world.store, design.stored.line
    if any(line == shipped.id for shipped in shipped_designs()):
        raise Refusal(f"{quoted(design.name)} is a shipped design, which every world has")
    if not force:
        _require_nothing_depends_on(world, design)
    things = 0
    # People may build from it, or include it, between the pieces.
    while built := [thing for doomed in _going_with(world, line) for thing in store.built_from(doomed)]:
        for identity in built:
            if thing := world.entities.get(identity):
                with world.step():
                    things += _take_away(world, thing)
                yield
    designs = _going_with(world, line)
    with world.step():
        for doomed in designs:
            world.catalogue.delete(doomed)
    owner = owner_name(world, design.definition.creator)
    return {"name": quoted(design.name), "owner": owner, "things": things, "designs": len(designs)}


def _going_with(world: World, line: BlueprintId) -> dict[BlueprintId, OwnerId | None]:
    """A line's versions, and then with its creator, each design that includes one at any depth."""
    going: dict[BlueprintId, OwnerId | None] = {
        version: None for version, *_ in world.store.versions_in_line(line)
    }
    unvisited = list(going)
    while unvisited:
        for includer, creator in world.store.includers(unvisited.pop()):
            if includer not in going:
                going[includer] = creator
                unvisited.append(includer)
    return going


def _require_nothing_depends_on(world: World, design: Design) -> None:
    going = _going_with(world, design.stored.line)
    creators = [creator for creator in going.values() if creator]
    losses = []
    if things := sum(map(world.store.count_built_from, going)):
        losses.append(f"{things:,} built thing{'s' * (things > 1)}")
    if creators:
        names = ", ".join(sorted({owner_name(world, each) for each in creators})[:_MOST_NAMED])
        losses.append(f"{len(creators):,} other design{'s' * (len(creators) > 1)} (by {names})")
    if losses:
        raise Refusal(f"{' and '.join(losses)} would go with {quoted(design.name)}; --force removes them too")
