"""Every tool, and the one way to call one."""

import json
from collections.abc import Mapping
from typing import Any

from attrs import evolve

from protocol.codec import decode
from protocol.problems import WireError, choices, quoted
from world.core.outcome import Refusal
from world.designs.vocabulary import FriendlyDesign
from world.designs.words import read_words
from world.tools import acting, designing, guides, looking, places, riding, routes, travelling, waiting
from world.tools.fitting import bounded
from world.tools.kit import Reply, Run, Tool, Visit

TOOLS: Mapping[str, Tool] = {
    tool.name: tool
    for tool in (
        Tool("world_help", guides.help_with, guides.Help, only_reads=True),
        Tool("world_look", looking.look, looking.Look),
        Tool("world_list", looking.list_of, looking.List, only_reads=True),
        Tool("world_read_design", designing.read, designing.Read, only_reads=True),
        Tool(
            "world_preview_design",
            designing.preview,
            FriendlyDesign,
            only_reads=True,
            reads_own_arguments=True,
        ),
        Tool("world_create_design", designing.create, FriendlyDesign, reads_own_arguments=True),
        Tool("world_build", designing.build, designing.Build),
        Tool("world_route", routes.route, routes.Route, only_reads=True),
        Tool("world_move", travelling.move, travelling.Move),
        Tool("world_describe_place", places.describe, places.Describe),
        Tool("world_go_to_room", places.go, places.Go),
        Tool("world_throw", travelling.throw, travelling.Throw),
        Tool("world_board", riding.board, riding.Board),
        Tool("world_drive", riding.drive, riding.Controls),
        Tool("world_leave", riding.leave, riding.Leave),
        Tool("world_use", acting.use, acting.Use),
        Tool("world_answer", acting.answer, acting.Answer),
        Tool("world_say", acting.say, acting.Say),
        Tool("world_wait", waiting.wait, waiting.Wait, only_reads=True),
        Tool("world_act", acting.act, acting.Act),
    )
}


def begin(visit: Visit, name: str, arguments: Mapping[str, Any], tools: Mapping[str, Tool] = TOOLS) -> Run:
    """Nothing happens until the first `send`. Any `send` can raise `Refusal`."""
    tool = tools.get(name)
    if tool is None:
        raise Refusal(f"there is no tool {quoted(name)}; {choices(name, tools)}")
    given: Any = _within_limits(arguments)
    if not tool.reads_own_arguments:
        problems: list[str] = []
        given = read_words(given, tool.arguments, problems, name)
        if problems:
            raise Refusal("\n".join(problems))
    started = tool.run(visit, given)
    reply = started if isinstance(started, Reply) else (yield from started)
    return evolve(reply, data=bounded(reply.data))


def _within_limits(arguments: Mapping[str, Any]) -> Mapping[str, Any]:
    """Held to the same as a message: its size, its depth, finite numbers and valid text."""
    try:
        return decode(json.dumps(arguments, separators=(",", ":"), allow_nan=False), Mapping[str, Any])  # type: ignore[type-abstract]
    except WireError as error:
        raise Refusal("\n".join(error.lines("the call"))) from None
    except ValueError:
        raise Refusal("every number in a call must be finite") from None
