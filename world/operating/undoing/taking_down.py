"""Undoing a building, or the employing of an agent."""

from protocol.actions import DismissAgent
from protocol.components import Computer, Inventory
from protocol.problems import quoted
from protocol.values import WORLD_OWNER
from world.agents.employing import dismiss_agent
from world.core.entity import Entity, Mind, Parcel
from world.core.journal import Entry, Kind
from world.core.outcome import Actor
from world.operating.undoing.scene import Scene
from world.rules.accounts import agent_of, body_of, is_body
from world.rules.authority import owner_name
from world.rules.building import vacate
from world.rules.goods import holds_goods
from world.rules.lying.keeping import keep, lying_in
from world.rules.lying.parcels import returns_to
from world.rules.stacks import compartments


def take_down(scene: Scene, entry: Entry) -> None:
    thing = scene.entity(entry.subject)
    # The entry of one that has gone is kept, since a rollback of whoever demolished it would bring it back.
    if thing is None or is_body(scene.world, thing) or _belongs_to_a_building(scene, thing):
        return
    if thing.has(Mind):
        _dismiss(scene, thing, entry)
    else:
        _take_away(scene, thing, entry)


def _take_away(scene: Scene, thing: Entity, *entries: Entry) -> None:
    world, pieces = scene.world, scene.whole_of(thing)
    if _is_left_standing(scene, thing, pieces):
        return
    scene.undone["taken_down"] += len(pieces)
    if scene.is_dry:
        scene.pretence.gone.update(piece.id for piece in pieces)
        return
    with scene.undoing(*entries):
        for piece in pieces:
            _unmake_own_items(scene, world.entities.existing(piece.id))
            world.remove(piece.id)
        vacate(world, None, pieces)


def _unmake_own_items(scene: Scene, building: Entity) -> None:
    """What they issued and nobody else has left goes as stock does, or a rollback would leave their litter."""
    if lying := lying_in(building):
        others = [
            each
            for each in lying
            if not scene.is_theirs(each.item.issuer or WORLD_OWNER)
            or not scene.is_theirs(returns_to(scene.world, building, each))
        ]
        keep(scene.world, building.id, others)


def _belongs_to_a_building(scene: Scene, thing: Entity) -> bool:
    """A parcel does, if the building that it came from is back or may yet be."""
    if not thing.has(Parcel):
        return False
    building, journal = thing[Parcel].building, scene.world.store.journal
    is_awaited = not scene.began_it(building) and any(
        entry.kind is Kind.DEMOLISHED for entry in journal.about(building)
    )
    return is_awaited or scene.entity(building) is not None


def _dismiss(scene: Scene, home: Entity, entry: Entry) -> None:
    world = scene.world
    agent, body = agent_of(world, home.owner), body_of(world, home.owner)
    assert agent is not None, "a home goes with its agent"
    if _is_left_standing(scene, home, [home, body] if body else [home]):
        return
    scene.undone["agents_dismissed"] += 1
    if scene.is_dry:
        scene.pretence.gone.update([home.id, body.id] if body else [home.id])
        return
    with scene.undoing(entry):
        dismiss_agent(world, Actor(agent.employer), DismissAgent(agent.id))
        if body and holds_goods(body):
            world.remove(body.id)


def _is_left_standing(scene: Scene, thing: Entity, pieces: list[Entity]) -> bool:
    reason = next(filter(None, (_stake_of_others(scene, piece) for piece in pieces)), None)
    if reason is None:
        return False
    if scene.is_forced:
        scene.undone["forced"] += 1
        return False
    scene.leave("standing", thing.id, scene.design(thing).name, thing.position, reason)
    return True


def _stake_of_others(scene: Scene, piece: Entity) -> str | None:
    for compartment in compartments(piece.get(Inventory) or Inventory()).values():
        for item in compartment.items:
            if not scene.is_theirs(issuer := item.issuer or WORLD_OWNER):
                return f"it holds {item.quantity:,} of {quoted(item.name)}, issued by {owner_name(scene.world, issuer)}"
    for kind in (Kind.WROTE, Kind.PROGRAMMED) if piece.has(Computer) else ():
        if other := scene.world.store.journal.latest_by_others(scene.who, piece.id, kind):
            return f"{scene.doer(other)} has programmed it"
    return None
