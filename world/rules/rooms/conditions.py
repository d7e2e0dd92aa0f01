"""Whether a room would let somebody in. Nothing here changes the world."""

from protocol.components import Inventory, Movement
from protocol.problems import quoted
from protocol.rooms import ANY_ISSUER, Holding, RoomCondition, RoomProgram, title_of
from protocol.values import WorldPosition
from world.core.area import Area
from world.core.entity import Admittance, Entity, Within
from world.core.outcome import Actor, Refusal
from world.core.rooms import Place, door_of, layout_of, places_at, places_of, to_world
from world.core.world import World
from world.designs.layout import far_side
from world.rules.accounts import body_of, is_banned, is_body, is_muted
from world.rules.authority import is_in_charge, permissions
from world.rules.land import came_after, may_build_on
from world.rules.stacks import compartments

NOWHERE = Within()
# An outline may overhang its building's parts by this much, and so a neighbour's land.
_OVERHANG_M = 0.5


def label_of(place: Place) -> str:
    """How a room is written in `Within`."""
    return f"{place.building.id} {place.room.name}"


def whereabouts(walker: Entity) -> Within:
    return walker.get(Within) or NOWHERE


def why_refused(world: World, walker: Entity, place: Place, *, at_the_threshold: bool = False) -> str | None:
    """The room's words, or None. A script that has not answered refuses only at the threshold."""
    if place.room.condition is None or label_of(place) in whereabouts(walker).rooms:
        return None
    words = why_unfit(world, walker, place, at_the_threshold=at_the_threshold)
    return words if words and not _is_the_way_out(world, walker, place) else None


def why_unfit(world: World, walker: Entity, place: Place, *, at_the_threshold: bool = True) -> str | None:
    """The room's words if it does not meet the condition now, wherever it is and however it got there."""
    condition = condition_for(world, walker, place)
    if condition is None:
        return None
    if lack := lack_of(world, walker, place):
        return _if_heard(world, place, condition.refusal) or f"{_title(place)} admits only somebody {lack}"
    answer = answer_to(world, walker, place)
    if condition.script and not (answer.admits if answer else not at_the_threshold):
        words = (answer and answer.words) or condition.refusal
        return _if_heard(world, place, words) or f"{_title(place)} does not let you in"
    return None


def first_refusal(world: World, walker: Entity, at: WorldPosition) -> tuple[Place, str] | None:
    """For a walker whose feet were there now. A room that is moving turns nobody back."""
    for place in (it for it in places_at(world, at) if not it.building.is_travelling):
        if words := why_refused(world, walker, place, at_the_threshold=True):
            return place, words
    return None


def require_admitted(world: World, walker: Entity, at: WorldPosition) -> None:
    """For an action that would put it there at once, which even a room that is moving refuses."""
    for place in places_at(world, at):
        if words := why_refused(world, walker, place, at_the_threshold=True):
            raise Refusal(reason_for(place, with_program(world, place, words, place.room.on_reject) or words))


def require_let_in(world: World, actor: Actor, reacher: Entity, place: Place) -> None:
    """To have what is a room's own, being in it is not enough: a thing can be built or thrown there."""
    within, label = whereabouts(reacher), label_of(place)
    if label in within.rooms and label not in within.unadmitted:
        return
    if (words := why_unfit(world, reacher, place)) and not is_in_charge(world, actor, place.building.owner):
        raise Refusal(reason_for(place, words))


def require_not_shut_away(world: World, actor: Actor, thing: Entity) -> None:
    """A thing in a room is out of the reach of whoever the room would refuse, unless it is theirs or its door."""
    if actor.owner is None or actor.machine == thing.id or is_in_charge(world, actor, thing.owner):
        return
    for place in places_of(world, thing):
        if place.room.condition is None or _is_a_door_of(world, place, thing):
            continue
        is_the_builders = thing.owner == place.building.owner
        if place.building.is_travelling and not is_the_builders:
            continue
        reacher = world.entities.get(actor.machine) if actor.machine else body_of(world, actor.owner)
        if reacher is None:
            raise Refusal(f"that is in {_title(place)}; take_body first, and go in")
        if is_the_builders:
            require_let_in(world, actor, reacher, place)
        elif words := why_refused(world, reacher, place, at_the_threshold=True):
            raise Refusal(reason_for(place, words))


def wants_an_answer(world: World, walker: Entity, place: Place, ticks: int) -> bool:
    """Whether the room asks a script, and no answer will stand then."""
    if label_of(place) in whereabouts(walker).rooms:
        return False
    condition, answer = condition_for(world, walker, place), answer_to(world, walker, place)
    return bool(condition and condition.script and not (answer and ticks <= answer.until_ticks))


def answer_to(world: World, walker: Entity, place: Place) -> Admittance | None:
    answer = whereabouts(walker).answers.get(label_of(place))
    return answer if answer and world.now <= answer.until_ticks else None


def condition_for(world: World, walker: Entity, place: Place) -> RoomCondition | None:
    """None if the room asks nothing of this walker."""
    building, condition = place.building, place.room.condition
    if condition is None or walker.id == building.id or is_exempt(world, walker, building):
        return None
    return condition if _is_on_its_own_ground(world, place) else None


def is_exempt(world: World, walker: Entity, building: Entity) -> bool:
    """The builder's own things go anywhere. The builder's body is judged like anybody's."""
    return walker.owner == building.owner and not is_somebody(world, walker)


def is_somebody(world: World, walker: Entity) -> bool:
    """A body, even in the step that takes it."""
    return world.is_new_body(walker.id) or is_body(world, walker)


def outline_of(world: World, place: Place) -> list[tuple[float, float]]:
    """Seen from above, in the world."""
    room = place.room
    corners = (
        to_world(place.building, WorldPosition(it.x, room.floor, it.z), world.now) for it in room.outline
    )
    return [(corner.x, corner.z) for corner in corners]


def walks(entity: Entity) -> bool:
    """Whether rooms take any notice of it."""
    return entity.has(Movement)


def _is_on_its_own_ground(world: World, place: Place) -> bool:
    """A claim made after the building came does not count, or anybody could unlock it by claiming."""
    building = place.building
    for chunk in Area.around(outline_of(world, place)).grown(-_OVERHANG_M).chunks():
        claim = world.store.claim_over(chunk)
        if (
            claim
            and came_after(world, building, claim)
            and not may_build_on(world, Actor(building.owner), chunk)
        ):
            return False
    return True


def lack_of(world: World, walker: Entity, place: Place) -> str | None:
    """What it would need besides a script's answer."""
    condition = place.room.condition or RoomCondition()
    if condition.holding and not _holds(walker, condition.holding, place.building):
        return f"holding {quoted(condition.holding.name)}"
    if condition.permission:
        actor = Actor(walker.owner, None if is_somebody(world, walker) else walker.id)
        if condition.permission not in permissions(world, actor, place.building):
            return f"with {condition.permission} on its building"
    return None


def _holds(walker: Entity, wanted: Holding, building: Entity) -> bool:
    issuer = wanted.issuer or building.owner
    return any(
        item.name == wanted.name and issuer in (ANY_ISSUER, item.issuer)
        for compartment in compartments(walker.get(Inventory) or Inventory()).values()
        for item in compartment.items
    )


def _is_the_way_out(world: World, walker: Entity, place: Place) -> bool:
    """Whoever came through a room may go back through it, if no exits lead outside without a condition."""
    within, layout = whereabouts(walker), layout_of(world, place.building)
    if layout is None or label_of(place) not in within.passed:
        return False
    rooms = {name: Place(place.building, room) for name, room in layout.rooms.items()}
    reached = [name for name, each in rooms.items() if label_of(each) in within.rooms]
    for name in reached:
        for way in layout.exits_of(name):
            beyond = far_side(way, name)
            if beyond is None:
                return False
            if beyond not in reached and rooms[beyond].room.condition is None:
                reached.append(beyond)
    return bool(reached)


def _is_a_door_of(world: World, place: Place, thing: Entity) -> bool:
    layout = layout_of(world, place.building)
    doors = (
        (door_of(world, place.building, way) for way in layout.exits_of(place.room.name)) if layout else ()
    )
    return any(door and door[0].id == thing.id for door in doors)


def _title(place: Place) -> str:
    return f"the room {quoted(title_of(place.room))}"


def with_program(world: World, place: Place, words: str | None, program: RoomProgram | None) -> str | None:
    """All that is said at a threshold."""
    said = _if_heard(world, place, program.say if program else None)
    return " ".join(dict.fromkeys(filter(None, (words, said)))) or None


def _if_heard(world: World, place: Place, words: str | None) -> str | None:
    """A room's words reach whoever passes, unasked, so they are its owner's speech."""
    owner = place.building.owner
    return None if not words or is_muted(world, owner) or is_banned(world, owner) else words


def reason_for(place: Place, words: str) -> str:
    """An author's words are marked as the room's, so that they cannot pass for the server's."""
    return words if words.startswith(_title(place)) else f"{_title(place)} refuses: {words}"
