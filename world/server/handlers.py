"""What the server does with each kind of message. A handler says no by raising `Refusal`."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import attrs

from protocol import messages
from protocol.actions import GoToRoom, NavigateEntity
from protocol.limits import MAX_WATCHED_CHUNKS, SIMULATION_SPEEDS, WORLD_REACH_M
from protocol.values import RequestId
from world.agents.thoughts import summaries
from world.core.entities import is_in_world
from world.core.outcome import DONE, Outcome, Refusal
from world.designs.validation import CheckedDesign
from world.rules.navigating import see_search_through
from world.rules.preparing import PREPARED_FOR, prepare
from world.rules.prompts import waiting_for
from world.server import greeting, talk
from world.server.hall import Hall
from world.server.metrics import measure
from world.server.session import Session

Handler = Callable[[Hall, Session, Any], Iterator[None] | None]
"""One with much to do is a generator, and yields wherever others may have a turn."""


def action_request(
    hall: Hall, session: Session, message: messages.ActionRequest, checked: CheckedDesign | None = None
) -> Iterator[None]:
    if isinstance(message.action, PREPARED_FOR):
        _held = yield from prepare(hall.world, session.actor, message.action)
    if checked is None:
        outcome = hall.world.perform(session.actor, message.action)
    else:
        with hall.world.catalogue.trusting(checked):
            outcome = hall.world.perform(session.actor, message.action)
    if isinstance(message.action, NavigateEntity | GoToRoom) and outcome.error is None:
        yield from see_search_through(hall.world, message.action.entity)
    if outcome is DONE or outcome == DONE:
        session.tell_success(message.request_id)
    else:
        session.tell(_result(message.request_id, outcome))


def _result(request_id: RequestId, outcome: Outcome) -> messages.ActionResult:
    fields: dict[str, Any] = attrs.asdict(outcome, recurse=False) | {
        "entity": outcome.entity and outcome.entity.json
    }
    return messages.ActionResult(request_id, success=outcome.error is None, **fields)


def _chunk_subscribe(hall: Hall, session: Session, message: messages.ChunkSubscribe) -> Iterator[None]:
    for index, chunk in enumerate(message.chunks):
        if not is_in_world(chunk):
            raise Refusal(
                f"Chunks[{index}] is ({chunk.x}, {chunk.z}), beyond the world's limit of "
                f"{WORLD_REACH_M / 1000:.0f} km from the origin"
            )
    new = [chunk for chunk in dict.fromkeys(message.chunks) if chunk not in session.watching]
    total = len(session.watching) + len(new)
    if total > MAX_WATCHED_CHUNKS:
        raise Refusal(
            f"Chunks would bring those watched to {total}, and the limit is {MAX_WATCHED_CHUNKS}; "
            "unsubscribe from some first"
        )
    hall.streaming.by_address.require_room(session.address, new)
    for chunk in new:
        yield from hall.world.entities.warm(chunk)
        yield from hall.streaming.props.approach(session, chunk)
        if session.has_hung_up:
            return
        # The address's other connections have had turns since.
        hall.streaming.by_address.require_room(session.address, [chunk])
        hall.publish()
        hall.streaming.watch(session, chunk)
        yield


def _chunk_unsubscribe(hall: Hall, session: Session, message: messages.ChunkUnsubscribe) -> None:
    left = [chunk for chunk in dict.fromkeys(message.chunks) if chunk in session.watching]
    for chunk in left:
        hall.streaming.unwatch(session, chunk)
    if left and session.watching:
        hall.publish()
        hall.streaming.restate_laps(session, left)
    hall.streaming.props.look_away(session)


def _simulation_control(hall: Hall, session: Session, message: messages.SimulationControl) -> None:
    if not session.is_operator:
        raise Refusal(
            "only an operator, or somebody connected from the machine the world runs on, may change its speed"
        )
    if message.speed not in SIMULATION_SPEEDS:
        raise Refusal(f"Speed must be one of {', '.join(map(str, SIMULATION_SPEEDS))}, not {message.speed}")
    hall.set_speed(message.speed)


def _clock_request(hall: Hall, session: Session, message: messages.ClockRequest) -> None:
    session.tell(messages.Clock(message.nonce, hall.simulation))


def _metrics_request(hall: Hall, session: Session, _: messages.MetricsRequest) -> None:
    session.tell(messages.ServerMetrics(measure(hall)))


def _blueprint_request(hall: Hall, session: Session, message: messages.BlueprintRequest) -> None:
    definition: Any = hall.world.catalogue.require(message.blueprint).json
    session.tell(messages.Blueprint(definition))


def _blueprint_list_request(hall: Hall, session: Session, _: messages.BlueprintListRequest) -> None:
    session.tell(messages.BlueprintList(tuple(hall.world.store.design_summaries())))


def _agent_list_request(hall: Hall, session: Session, _: messages.AgentListRequest) -> None:
    session.tell(messages.AgentList(summaries(hall.world)))


def _prompt_list_request(hall: Hall, session: Session, _: messages.PromptListRequest) -> None:
    session.tell(messages.PromptList(waiting_for(hall.world, session.actor)))


HANDLERS: Mapping[type[messages.ClientMessage], Handler] = {
    messages.Hello: greeting.hello,
    messages.PlayerListRequest: greeting.player_list,
    messages.ChatSend: talk.chat_send,
    messages.ActionRequest: action_request,
    messages.ChunkSubscribe: _chunk_subscribe,
    messages.ChunkUnsubscribe: _chunk_unsubscribe,
    messages.SimulationControl: _simulation_control,
    messages.ClockRequest: _clock_request,
    messages.MetricsRequest: _metrics_request,
    messages.BlueprintRequest: _blueprint_request,
    messages.BlueprintListRequest: _blueprint_list_request,
    messages.AgentListRequest: _agent_list_request,
    messages.PromptListRequest: _prompt_list_request,
}
