"""What can be asked of a thing or a piece of ground, so that a client can draw buttons knowing no action.

A client sends `action` with the fields in `settled`, and a value for each field in `needs`.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from protocol import actions
from protocol.breaking import Damage
from protocol.codec import to_plain
from protocol.components import Computer, Interactable, Inventory, Item, Journey, Script
from protocol.rides import Riding
from protocol.routes import Lap, Route
from protocol.snapshots import EntityAffordance, InputField
from protocol.values import (
    WORLD_OWNER,
    AffordanceAudience,
    ChunkId,
    InputFieldKind,
    Permission,
    PersistenceClass,
    WorldPosition,
)
from world.core.entity import Carried, Entity, Mind
from world.core.outcome import Actor
from world.core.rooms import places_of
from world.core.world import World
from world.rules.accounts import body_of
from world.rules.authority import EVERYTHING, Subject, access_to, is_in_charge, owner_of, permissions
from world.rules.boarding.places import EDGE_REACH_M, needed_for, places_on
from world.rules.breaking import may_repair
from world.rules.features import features_of
from world.rules.files import file_sizes
from world.rules.goods import has_both, holds_goods
from world.rules.hotspots import use_of
from world.rules.land import came_after, claims_under
from world.rules.lying.keeping import lying_in
from world.rules.programs import unstopped
from world.rules.stacks import compartments, is_same_kind
from world.rules.walking import is_on_its_own_lap

_VISITING, _BUILDING = AffordanceAudience.VISITING, AffordanceAudience.BUILDING
_WHO = InputField("To", "Who", InputFieldKind.TEXT, "a login name")
_NOTE = InputField("Note", "Why", InputFieldKind.TEXT, "a line for the owner")


def of_entity(world: World, actor: Actor, entity: Entity, held: Permission) -> Iterator[EntityAffordance]:
    if actor.owner is None:
        return
    about: dict[str, Any] = {"Entity": entity.id}
    if entity.persistence is PersistenceClass.NATURAL:
        if Permission.DESTROY in held:
            yield _button("clear", actions.RemoveNatural, "Clear", "Take it away.", _BUILDING, about)
        return
    if Permission.USE in held and (use := entity.get(Interactable)):
        yield _button(
            "use", actions.UseEntity, use.verb, f"From within {use.range_meters:g} m.", _VISITING, about
        )
    yield from filter(None, (use_of(entity, feature, held) for feature in features_of(world, entity)))
    is_going = (entity.has(Journey) and not entity.has(Carried)) or is_on_its_own_lap(entity)
    if Permission.CONTROL in held and entity.has(Route) and not entity.has(Lap):
        yield _button("resume", actions.ResumeRoute, "Resume", "Send it back to its route.", _VISITING, about)
    if Permission.CONTROL in held and is_going:
        yield _button("stop", actions.StopEntity, "Stop", "End its journey here.", _VISITING, about)
    if (damage := entity.get(Damage)) and may_repair(held):
        label = "Repair" if damage.broken else "Stand up"
        yield _button("repair", actions.RepairEntity, label, "Put it back as it was.", _VISITING, about)
    body = body_of(world, actor.owner)
    if body:
        yield from _riding(body, entity, held, about)
    if body and body.id != entity.id and body.has(Inventory) and entity.has(Inventory):
        yield from _trading(body, entity, held)
    if body and body.has(Inventory) and world.entities.design(entity).layout:
        yield from _lying(world, actor, body, entity, held)
    if Permission.HANDLE in held and entity.has(Inventory):
        yield from _sorting(entity[Inventory], about)
    if Permission.PROGRAM in held and entity.has(Computer):
        yield from _programming(world, entity, about)
    if Permission.DESTROY in held and not entity.has(Mind):
        yield from _demolishing(world, actor, entity, about)
    if not is_in_charge(world, actor, entity.owner) and any(
        came_after(world, entity, c) for c in claims_under(world, entity, actor.owner)
    ):
        yield _button(
            "evict", actions.EvictEntity, "Evict", "Move it off your land, unharmed.", _BUILDING, about
        )
    yield from _sharing(
        world, actor, entity, held, about, Permission.HANDLE if entity.has(Inventory) else Permission.CONTROL
    )


def of_land(world: World, actor: Actor, at: WorldPosition, held: Permission) -> Iterator[EntityAffordance]:
    if actor.owner is None:
        return
    chunk = ChunkId.containing(at.x, at.z)
    holder, chunks = owner_of(world, chunk), {"Chunks": [to_plain(chunk)]}
    if holder is None:
        yield _button("claim", actions.ClaimLand, "Claim", "Hold this chunk as yours.", _BUILDING, chunks)
    elif is_in_charge(world, actor, holder):
        yield _button("release", actions.ReleaseLand, "Release", "Give this chunk up.", _BUILDING, chunks)
    yield from _sharing(world, actor, chunk, held, {"At": to_plain(at)}, Permission.BUILD)


def _riding(
    body: Entity, entity: Entity, held: Permission, about: dict[str, Any]
) -> Iterator[EntityAffordance]:
    riding = body.get(Riding)
    if riding and entity.id in (riding.entity, body.id):
        label = "Get up" if riding.seat else "Get out"
        yield _button("leave", actions.LeaveEntity, label, "Stand beside it.", _VISITING, {"Entity": body.id})
        return
    free = [
        place for place, rider in places_on(entity) if rider is None and needed_for(entity, place) in held
    ]
    hint, has_own_seat = f"From within {EDGE_REACH_M:g} m.", any(place.seat is None for place in free)
    if has_own_seat:
        name = "drive" if entity.is_vehicle else "ride"
        yield _button(name, actions.BoardEntity, name.title(), hint, _VISITING, about)
    if named := [place.seat for place in free if place.seat]:
        # With no name, the server chooses the rideable's seat, or else the nearest.
        settled = about | {"Seat": named[0]} if has_own_seat else about
        yield _button("sit", actions.BoardEntity, "Sit", hint, _VISITING, settled)


def _demolishing(
    world: World, actor: Actor, entity: Entity, about: dict[str, Any]
) -> Iterator[EntityAffordance]:
    doomed = [*map(world.entities.require, world.store.pieces_of(entity.id))] or [entity]
    if all(Permission.DESTROY in permissions(world, actor, piece) for piece in doomed):
        hint, settled = "Take it down.", about
        if any(map(holds_goods, doomed)):
            hint, settled = "Take it down, and lose the goods in it.", about | {"WithContents": True}
        yield _button("demolish", actions.DemolishEntity, "Demolish", hint, _BUILDING, settled)


def _programming(world: World, machine: Entity, about: dict[str, Any]) -> Iterator[EntityAffordance]:
    scripts, own = [path for path in file_sizes(world, machine) if path.endswith(".lua")], machine.get(Script)
    if scripts:
        likely = own.path if own and own.path in scripts else min(scripts)
        path = InputField("ScriptPath", "Which file", InputFieldKind.TEXT, value=likely)
        hint = "Run a file in place of its program."
        yield _button("program", actions.ProgramEntity, "Program", hint, _BUILDING, about, path)
        yield _button("start", actions.StartScript, "Start", "Run one more process.", _BUILDING, about, path)
    for process in unstopped(machine):
        name, label, settled = (
            f"stop_{process.pid}",
            f"Stop {process.script_path}",
            about | {"Pid": process.pid},
        )
        yield _button(name, actions.StopScript, label, f"End process {process.pid}.", _BUILDING, settled)


def _lying(
    world: World, actor: Actor, body: Entity, building: Entity, held: Permission
) -> Iterator[EntityAffordance]:
    about = {"Entity": building.id}
    room = next((it.room for it in places_of(world, body) if it.building.id == building.id), None)
    takeable = [
        each.item
        for each in lying_in(building)
        if has_both(world, actor, body, building) or (room and each.room == room.name)
        if (Permission.HANDLE if each.guarded else Permission.USE) in held
    ]
    if takeable:
        what = InputField("Item", "What", InputFieldKind.TEXT, value=takeable[0].name)
        yield _button(
            "pick_up", actions.PickUpItem, "Pick up", "Take what lies here.", _VISITING, about, what
        )
    if room and room.placements and Permission.USE in held and (mine := body[Inventory].items):
        what = InputField("Item", "What", InputFieldKind.TEXT, value=mine[0].name)
        hint = "Leave it at the nearest placement."
        yield _button("put_down", actions.PutDownItem, "Put down", hint, _VISITING, about, what)


def _sorting(inventory: Inventory, about: dict[str, Any]) -> Iterator[EntityAffordance]:
    """Each is filled in with the first stacks that it would work on."""
    each = compartments(inventory).values()
    roomy = (stack for one in each if len(one.items) < one.slots for stack in one.items)
    if stack := next((stack for stack in roomy if stack.quantity > 1), None):
        needs = _stack("Item", "Which stack", stack), _how_many("Quantity")
        yield _button("split", actions.SplitItems, "Split", "Divide a stack.", _VISITING, about, *needs)
    for into, stack in (pair for one in each for pair in combinations(one.items, 2)):
        if is_same_kind(into, stack) and into.quantity + stack.quantity <= into.stack_limit:
            needs = _stack("Item", "Which stack", stack), _stack("Into", "Into which", into)
            yield _button("merge", actions.MergeItems, "Merge", "Join two stacks.", _VISITING, about, *needs)
            return


def _trading(body: Entity, entity: Entity, held: Permission) -> Iterator[EntityAffordance]:
    mine, theirs = body[Inventory].items, entity[Inventory].items
    if Permission.HANDLE in held:
        for name, compartment in compartments(entity[Inventory]).items():
            taking = {"From": entity.id, "To": body.id} | ({"FromInventory": name} if name else {})
            putting = {"From": body.id, "To": entity.id} | ({"ToInventory": name} if name else {})
            for verb, label, settled, items in (
                ("take", f"Take from {name}" if name else "Take", taking, compartment.items),
                ("put", f"Put in {name}" if name else "Put in", putting, mine),
            ):
                if items:
                    key, needs = f"{verb}_{name}" if name else verb, _goods("Item", "Quantity", "What", items)
                    yield _button(
                        key, actions.TransferItems, label, "Move goods.", _VISITING, settled, *needs
                    )
    elif mine and entity.owner != WORLD_OWNER:
        settled, give = {"A": body.id, "B": entity.id}, _goods("Give", "GiveQuantity", "You give", mine)
        yield _button(
            "give", actions.OfferItems, "Give", "Offer its owner a gift.", _VISITING, settled, *give
        )
        if theirs:
            take = _goods("Take", "TakeQuantity", "You get", theirs)
            yield _button(
                "trade",
                actions.OfferItems,
                "Trade",
                "Offer its owner a trade.",
                _VISITING,
                settled,
                *give,
                *take,
            )


def _sharing(
    world: World, actor: Actor, subject: Subject, held: Permission, about: dict[str, Any], likely: Permission
) -> Iterator[EntityAffordance]:
    owner = owner_of(world, subject)
    if is_in_charge(world, actor, owner):
        for name, hint, granting in (
            ("share", "Let somebody in.", True),
            ("revoke", "Take a grant back.", False),
        ):
            settled = about | {"Granting": granting}
            yield _button(
                name, actions.SetAccess, name.title(), hint, _BUILDING, settled, _WHO, _allowed(likely)
            )
        public = _allowed(access_to(world, subject).public)
        yield _button(
            "public",
            actions.SetPublicAccess,
            "Public access",
            "Say what anybody may do.",
            _BUILDING,
            about,
            public,
        )
    elif owner not in (None, WORLD_OWNER) and held != EVERYTHING:
        asked = _allowed(likely if likely not in held else next(iter(EVERYTHING & ~held)))
        yield _button(
            "ask", actions.RequestAccess, "Ask for access", "Ask its owner.", _VISITING, about, asked, _NOTE
        )


def _goods(name: str, quantity: str, label: str, items: tuple[Item, ...]) -> tuple[InputField, InputField]:
    return InputField(name, label, InputFieldKind.TEXT, value=items[0].name), _how_many(quantity)


def _stack(name: str, label: str, stack: Item) -> InputField:
    return InputField(name, label, InputFieldKind.TEXT, "a stack's Id", stack.id)


def _how_many(name: str) -> InputField:
    return InputField(name, "How many", InputFieldKind.INTEGER, value="1")


def _allowed(value: Permission) -> InputField:
    return InputField("Permissions", "What is allowed", InputFieldKind.PERMISSIONS, value=str(value))


def _button(
    name: str,
    action: type[actions.Action],
    label: str,
    hint: str,
    audience: AffordanceAudience,
    settled: dict[str, Any],
    *needs: InputField,
) -> EntityAffordance:
    return EntityAffordance(name, action.tag, label, hint, audience, needs, settled)
