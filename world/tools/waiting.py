"""`world_wait`, and the waiting that other tools do."""

import enum
from collections.abc import Generator
from typing import Any

from attrs import frozen

from protocol.limits import TICKS_PER_SECOND
from protocol.routes import Lap
from protocol.values import EntityId
from world.core.entity import Entity
from world.core.laps import next_stop_ticks
from world.core.tracks import motion_end_ticks
from world.core.world import World
from world.designs.limits import Bounds
from world.designs.words import word
from world.rules.accounts import body_of
from world.rules.navigating import is_busy
from world.rules.prompts import waiting_for
from world.tools.describing import news, whereabouts
from world.tools.kit import Away, Pause, Reply, Run, Visit

# MCP clients commonly give up on a call after a minute.
LONGEST_WAIT_S = 45
# A motion can be cut short, or the clock change speed, without the waiter being told.
_LONGEST_PAUSE_S = 0.5
_SHORTEST_PAUSE_S = 0.002
_WHILE_SEARCHING_S = 0.05


class Awaited(enum.StrEnum):
    ARRIVAL = "arrival"
    PROMPT = "prompt"
    CHAT = "chat"
    TIME = "time"


@frozen
class Wait:
    for_: Awaited = word("What to wait for.", Awaited.ARRIVAL)
    seconds: float = word("The longest to wait, in real seconds.", 20.0, Bounds(0, LONGEST_WAIT_S))
    entity: str | None = word("For arrival: what is moving. Your body, if left out.", None)


def wait(visit: Visit, asked: Wait) -> Run:
    """Waits until a walk, a ride or a throw has ended, a prompt is waiting for you, or somebody speaks; or just
    waits. Returns at once if that is already so, and gives the prompts and the chat either way."""
    world, company = visit.world, visit.company
    owner, until_s = visit.require_token(), company.real_s() + asked.seconds

    def has_happened() -> bool:
        if asked.for_ == Awaited.PROMPT:
            return bool(waiting_for(world, visit.actor))
        return asked.for_ == Awaited.CHAT and bool(company.heard)

    if asked.for_ == Awaited.ARRIVAL:
        mover: Entity | None = yield from until_still(visit, visit.entity(asked.entity).id, until_s)
        timed_out = bool(mover and _is_under_way(world, mover))
    else:
        while not has_happened() and company.real_s() < until_s:
            yield Pause(max(until_s - company.real_s(), _SHORTEST_PAUSE_S))
        mover, timed_out = body_of(world, owner), asked.for_ != Awaited.TIME and not has_happened()
    return Reply({"timedOut": timed_out, **(whereabouts(world, mover) if mover else {}), **news(visit)})


def until_still(visit: Visit, identity: EntityId, until_s: float) -> Generator[Away | Pause, Any, Entity]:
    """Returns the entity, which is still travelling if time ran out."""
    world = visit.world
    while (
        _is_under_way(world, entity := world.entities.require(identity))
        and (left_s := until_s - visit.company.real_s()) > 0
    ):
        if not entity.is_travelling:
            yield Pause(_WHILE_SEARCHING_S)
            continue
        stop_ticks = next_stop_ticks(entity[Lap], world.now) if entity.has(Lap) else None
        yield pause_until(world, stop_ticks or motion_end_ticks(entity), left_s)
    return entity


def _is_under_way(world: World, entity: Entity) -> bool:
    """A thing on a lap has arrived while it waits at a stop."""
    return next_stop_ticks(entity[Lap], world.now) != world.now if entity.has(Lap) else is_busy(entity)


def pause_until(world: World, ticks: int, left_s: float) -> Pause:
    """It may end sooner, so look again afterwards."""
    ends_s = (ticks - world.now) / TICKS_PER_SECOND / world.speed if world.speed else left_s
    return Pause(max(min(ends_s, left_s, _LONGEST_PAUSE_S), _SHORTEST_PAUSE_S))
