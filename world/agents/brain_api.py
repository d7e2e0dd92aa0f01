"""What a Lua brain can call: `agent`, and as much of a machine's API as makes sense for somebody with a body."""

import heapq
import math
from typing import Any

from attrs import evolve

from lua.sandbox import BadCall
from protocol import actions
from protocol.components import Sensor
from protocol.geometry import from_degrees
from protocol.messages import ChatSend
from protocol.values import ChatScope, ChunkId, WorldPosition
from world.agents.brain_host import BrainCall
from world.agents.thoughts import completing, finish, remembering
from world.core.area import Area
from world.core.entity import Parked
from world.core.outcome import Outcome, Refusal
from world.core.tracks import triple
from world.core.world import World
from world.designs.from_friendly import read_design
from world.designs.limits import SENSOR_RANGE_M, SENSOR_RESULTS
from world.designs.validation import CheckedDesign
from world.machines.api import FUNCTIONS
from world.machines.api.offering import CHANGING, READING, SEARCHING, Dialect, Offer, identity_in, read
from world.rules.accounts import body_of
from world.rules.authority import owner_of
from world.rules.bounds import require_within_reach
from world.rules.chat import one_line, say_aloud, speak
from world.rules.land import may_build_on
from world.rules.rooms.describing import in_plain_words
from world.rules.sensing import things_near
from world.rules.signals import THINK, thing, think_at
from world.workshop.submissions import find_design, settled_draft

DESIGNING = 20_000
EVENTS = (THINK, "arrived", "landed", "items", "chat", "prompt", "timer", "threshold")
_ONLY_FOR_MACHINES = {
    f"world.{name}"
    for name in (
        "battery",
        "may",
        "pieces",
        "riders",
        "carry",
        "ask",
        "send",
        "accept",
        "restock",
        "senseWithin",
        "admit",
        "refuse",
        "relocate",
        "place",
    )
}
_AT_HAND_M = 40
_EYES = Sensor(SENSOR_RANGE_M.most, int(SENSOR_RESULTS.most))

in_world, of_agent = Offer("world"), Offer("agent")


@in_world("scan", SEARCHING)
def scan(call: BrainCall, type_: str | None = None, range_: float = math.inf) -> list[Any]:
    body = call.itself
    return things_near(call.world, body.transform_at(call.world.now).position, _EYES, type_, range_, body.id)


@in_world("say", CHANGING)
def say(call: BrainCall, text: str, to: Any = None) -> None:
    name = (
        None if to is None else read(to.get("name") if isinstance(to, dict) else to, str, "argument 2 (to)")
    )
    with call.world.step():
        line = ChatSend(text, ChatScope.LOCAL if name is None else ChatScope.DIRECT, name)
        say_aloud(call.world, speak(call.world, call.actor, line))
        call.require_turn_to_talk()


@of_agent("info", READING)
def info(call: BrainCall) -> dict[str, Any]:
    it = call.agent
    described = {"id": it.id, "name": it.name, "owner": it.owner, "employer": it.employer, "home": it.home}
    return described | ({"body": it.body} if it.body and call.world.entities.get(it.body) else {})


@of_agent("goals", READING)
def goals(call: BrainCall) -> list[Any]:
    return [{"name": goal.name, "completed": goal.completed} for goal in call.agent.goals]


@of_agent("complete", SEARCHING)
def complete(call: BrainCall, goal: Any) -> None:
    call.keep_agent(completing(call.agent, goal))


@of_agent("reason", SEARCHING)
def reason(call: BrainCall, text: str) -> None:
    call.keep_agent(evolve(call.agent, reasoning=one_line("the text", text)))


@of_agent("remember", SEARCHING)
def remember(call: BrainCall, key: str, text: str | None = None) -> None:
    call.keep_agent(remembering(call.agent, key, text))


@of_agent("recall", READING)
def recall(call: BrainCall, key: str) -> tuple[str | None]:
    return (call.agent.memory.get(key),)


@of_agent("next", SEARCHING)
def think_again(call: BrainCall, seconds: float = 0.0) -> None:
    ticks = call.ticks_after(seconds)
    call.keep_agent(evolve(call.agent, is_finished=False))
    with call.world.step():
        think_at(call.world, call.agent, ticks)


@of_agent("finish", SEARCHING)
def stop_thinking(call: BrainCall) -> None:
    with call.world.step():
        finish(call.world, call.agent)


@of_agent("land", READING)
def land(call: BrainCall, x: float, z: float) -> dict[str, Any]:
    chunk = ChunkId.containing(_place(x, z).x, z)
    described = {
        "chunk": {"x": chunk.x, "z": chunk.z},
        "mayBuild": may_build_on(call.world, call.actor, chunk),
    }
    return described | ({"holder": holder} if (holder := owner_of(call.world, chunk)) else {})


@of_agent("look", SEARCHING)
def look(call: BrainCall, x: float, z: float, range_: float, type_: str | None = None) -> list[Any]:
    world, at = call.world, _place(x, z)
    at = evolve(at, y=world.space.ground(x, z))
    found = (
        _built_near(world, at, range_)
        if type_ is None
        else things_near(world, at, _EYES, type_, range_, None)
    )
    return [
        each | {"reach": world.entities.design(world.entities.existing(each["id"])).placement.reach_m}
        for each in found
    ]


@of_agent("create_blueprint", DESIGNING)
def create_blueprint(call: BrainCall, design: Any) -> tuple[str, str]:
    draft = settled_draft(call.world, call.actor, read_design(design))
    # Reading it has checked it.
    with call.world.catalogue.trusting(CheckedDesign(draft, ())):
        saved = call.perform(draft).design
    assert saved is not None
    return saved.id, saved.outcome.value


@of_agent("build", DESIGNING)
def build(
    call: BrainCall, design: str, x: float, z: float, yaw: float = 0.0, y: float | None = None
) -> dict[str, Any]:
    world, at = call.world, _place(x, z)
    at = evolve(at, y=round(world.space.ground(x, z), 3) if y is None else y)
    built = call.perform(
        actions.SpawnBlueprint(find_design(world, call.actor, design).id, at, from_degrees(yaw))
    ).entity
    assert built is not None
    return thing(world, built)


@of_agent("act", CHANGING)
def act(call: BrainCall, name: str, fields: Any = None) -> dict[str, Any]:
    if not isinstance(fields or {}, dict):
        raise BadCall("argument 2 (fields) must be a table with named fields")
    given = {key: identity_in(value) or value for key, value in (fields or {}).items()}
    action = read(given | {actions.Action.tag_key: name}, actions.Action, "the fields")
    if (
        isinstance(action, actions.ProgramEntity | actions.StopScript)
        and action.entity == call.program.machine
    ):
        raise Refusal("a brain cannot stop or replace itself; agent.finish() ends its work")
    return _result(call, call.perform(action))


def _place(x: float, z: float) -> WorldPosition:
    require_within_reach("that place", at := WorldPosition(x, 0.0, z))
    return at


def _built_near(world: World, at: WorldPosition, range_m: float) -> list[dict[str, Any]]:
    """Asks the store, since growing the woods of nine chunks would take longer than an event may."""
    range_m = min(max(range_m, 0.0), _EYES.range_meters)
    chunks = Area(at.x, at.z, at.x, at.z).grown(range_m).chunks()
    near = map(world.entities.existing, {each for chunk in chunks for each in world.store.touching(chunk)})
    found = [
        (distance_m, other.id, other)
        for other in near
        if not other.has(Parked)
        if (distance_m := math.dist(triple(at), triple(other.transform_at(world.now).position))) <= range_m
    ]
    nearest = heapq.nsmallest(_EYES.max_results, found)
    return [thing(world, other) | {"distance": distance_m} for distance_m, _, other in nearest]


def _result(call: BrainCall, outcome: Outcome) -> dict[str, Any]:
    told = {
        "entity": outcome.entity and thing(call.world, outcome.entity),
        "design": outcome.design and outcome.design.id,
        "permissions": None if outcome.permissions is None else str(outcome.permissions),
        "item": outcome.item,
        "text": outcome.text,
        "place": in_plain_words(outcome.place),
    }
    return {key: value for key, value in told.items() if value is not None}


class _ReadyCall(BrainCall):
    """Reads the land round the body before the event is timed. After a restart, that alone can outlast an event."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        if body := body_of(self.world, self.program.owner):
            at = body.transform_at(self.world.now).position
            for chunk in Area(at.x, at.z, at.x, at.z).grown(_AT_HAND_M).chunks():
                self.world.entities.populate(chunk)


_SHARED = {name: function for name, function in FUNCTIONS.items() if name not in _ONLY_FOR_MACHINES}
BRAINS = Dialect(_SHARED | in_world.functions | of_agent.functions, EVENTS, _ReadyCall)
