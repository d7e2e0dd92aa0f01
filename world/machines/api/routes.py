"""Following a route, and going back to it."""

from typing import Any

from lua.sandbox import BadCall
from protocol import actions
from world.designs.routes import Route
from world.designs.words import read_words
from world.machines.api.knowing import subject_of
from world.machines.api.offering import CHANGING, Offer, Thing
from world.machines.host import Call
from world.rules.routes import joining

offer = Offer("world")


@offer("follow", CHANGING)
def follow(call: Call, route: Any = None, entity: Thing | None = None) -> None:
    problems: list[str] = []
    words = None if route is None else read_words(route, Route, problems, "the route")
    if problems:
        raise BadCall("; ".join(problems))
    action = actions.SetRoute(subject_of(call, entity).id, words.on_the_wire() if words else None)
    with call.world.growing_step():
        joining.set_route(call.world, call.actor, action, at_once=False)


@offer("resume", CHANGING)
def resume(call: Call, entity: Thing | None = None) -> None:
    action = actions.ResumeRoute(subject_of(call, entity).id)
    with call.world.growing_step():
        joining.resume_route(call.world, call.actor, action, at_once=False)
