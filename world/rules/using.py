"""Using a thing: what its design says that does, and the dialogue that its scripts may then hold."""

from protocol.actions import UseEntity
from protocol.components import Interactable
from protocol.features import Feature
from protocol.limits import MAX_NAME_CHARS
from protocol.motions import Proximity
from protocol.snapshots import InputField, PromptChoice
from protocol.values import OwnerId, Permission
from world.core.entity import Entity
from world.core.outcome import Actor, Outcome, Refusal
from world.core.records import Prompt
from world.core.rooms import Place
from world.core.world import World
from world.rules.accounts import body_of
from world.rules.authority import is_in_charge, name_of, permissions, require_account, require_permission
from world.rules.chat import one_line
from world.rules.features import feature_moving, require_usable, require_within_reach
from world.rules.nearness import review
from world.rules.parts import is_in_use, set_in_use, toggle
from world.rules.prompts import ask
from world.rules.reach import distance_to
from world.rules.rooms.conditions import require_let_in, require_not_shut_away
from world.rules.signals import person, signal
from world.rules.visitors import LATELY_S, note_use

MOST_OPTIONS = 16
MOST_FIELDS = 8


def use_entity(world: World, actor: Actor, action: UseEntity) -> Outcome:
    entity = world.entities.require(action.entity)
    require_permission(world, actor, entity, Permission.USE)
    use, user = entity.get(Interactable) or Interactable(), require_account(actor)
    require_not_shut_away(world, actor, entity)
    if action.feature is not None:
        return _use_feature(world, actor, entity, require_usable(world, entity, action.feature))
    if not is_in_charge(world, actor, entity.owner):
        _require_within_range(world, user, entity, use.range_meters)
    if entity.has(Proximity):
        review(world, entity)
    else:
        toggle(world, entity, use)
    _tell_scripts(world, entity, user, "use")
    return Outcome()


def _use_feature(world: World, actor: Actor, entity: Entity, feature: Feature) -> Outcome:
    user = require_account(actor)
    if not is_in_charge(world, actor, entity.owner):
        require_within_reach(world, user, entity, feature)
        _require_let_into_its_room(world, actor, entity, feature)
    if feature.when_used and not feature.by_script:
        set_in_use(world, entity, feature, not is_in_use(entity, feature))
    _tell_scripts(world, entity, user, "use", feature.name)
    return Outcome()


def _require_let_into_its_room(world: World, actor: Actor, entity: Entity, feature: Feature) -> None:
    """Unless it opens one of the room's doors, which anybody inside may need."""
    design, body = world.entities.design(entity), body_of(world, require_account(actor))
    if not (feature.room and design.layout and body):
        return
    doors = (way.door for way in design.layout.exits_of(feature.room) if way.door)
    room = design.layout.rooms[feature.room]
    if room.condition and not any(feature_moving(design, door) == feature for door in doors):
        require_let_in(world, actor, body, Place(entity, room))


def ask_user(
    world: World,
    machine: Entity,
    user: OwnerId,
    question: str,
    options: tuple[PromptChoice, ...],
    needs: tuple[InputField, ...],
) -> None:
    """A machine has one question at a time with each person."""
    for what, names, least, most in (
        ("options", [option.name for option in options], 1, MOST_OPTIONS),
        ("fields", [field.name.lower() for field in needs], 0, MOST_FIELDS),
    ):
        if not least <= len(names) <= most or len(set(names)) < len(names):
            raise Refusal(f"a question has {least} to {most} {what}, each with a name of its own")
    options = tuple(PromptChoice(_short(each.name), _short(each.label)) for each in options)
    needs = tuple(
        InputField(
            _short(each.name), _short(each.label), each.kind, _hint(each.placeholder), _hint(each.value)
        )
        for each in needs
    )
    actor, cause = Actor(machine.owner, machine.id), UseEntity(machine.id)
    ask(world, actor, user, one_line("the question", question), cause, "", LATELY_S, needs, options)


def answer_machine(
    world: World, prompt: Prompt, cause: UseEntity, option: str, values: dict[str, str]
) -> None:
    """An answer to a machine that has gone, or has been closed to this person, only clears the question."""
    machine = world.entities.get(cause.entity)
    if machine and Permission.USE in permissions(world, Actor(prompt.to), machine):
        _tell_scripts(world, machine, prompt.to, "answer", option, values)


def _tell_scripts(world: World, machine: Entity, user: OwnerId, event: str, *arguments: object) -> None:
    if machine.has_processes:
        note_use(world, machine.id, user)
        signal(world, machine, user, event, person(world, user), *arguments)


def _short(text: str) -> str:
    return one_line("a name or a label", text, MAX_NAME_CHARS)


def _hint(text: str | None) -> str | None:
    return _short(text) if text else None


def _require_within_range(world: World, user: OwnerId, entity: Entity, range_m: float) -> None:
    name, body = name_of(world, entity), body_of(world, user)
    if body is None:
        raise Refusal(f"{name} is used from within {range_m:g} m; take_body first, and walk up to it")
    distance_m = distance_to(world, body, entity)
    if distance_m > range_m:
        raise Refusal(f"{name} is {distance_m:.1f} m away, out of reach; come within {range_m:g} m to use it")
