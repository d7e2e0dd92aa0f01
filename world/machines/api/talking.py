"""Words for people, and messages for other machines."""

from typing import Any

from lua.sandbox import BadCall
from protocol.snapshots import InputField, PromptChoice
from protocol.values import OwnerId
from world.core.outcome import Actor, Refusal
from world.machines.api.offering import CHANGING, Offer, Thing, as_text, read
from world.machines.host import Call
from world.rules.chat import machine_says
from world.rules.messaging import send_message
from world.rules.using import ask_user

offer = Offer("world")


def person_in(who: Actor) -> OwnerId:
    if who.machine or who.owner is None:
        raise Refusal("that is a thing, and only a person can be asked")
    return who.owner


@offer("say", CHANGING)
def say(call: Call, text: str) -> None:
    with call.world.step():
        machine_says(call.world, call.world.entities.require(call.program.machine), text)
        call.require_turn_to_talk()


@offer("ask", CHANGING)
def ask(call: Call, who: Actor, question: str, options: Any = ("OK",), fields: Any = ()) -> None:
    choices = tuple(read(each, PromptChoice, "an option") for each in _named(options, "options"))
    needs = tuple(read({"kind": "text"} | each, InputField, "a field") for each in _named(fields, "fields"))
    with call.world.step():
        ask_user(call.world, call.machine, person_in(who), question, choices, needs)
        call.require_turn_to_talk(person_in(who))


@offer("send", CHANGING)
def send(call: Call, to: Thing, message: Any = None) -> None:
    with call.world.step():
        send_message(call.world, call.machine, to, message)


def _named(entries: Any, what: str) -> list[dict[Any, Any]]:
    """Each entry as a table with a name and a label. A bare string is both."""
    if entries and not isinstance(entries, list | tuple):
        raise BadCall(f"the {what} must be a list")
    tables = [each if isinstance(each, dict) else {"name": each} for each in entries or ()]
    return [
        {key: as_text(value) for key, value in ({"label": each.get("name")} | each).items()}
        for each in tables
    ]
