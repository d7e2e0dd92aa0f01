"""`world_move` and `world_throw`."""

from attrs import frozen

from protocol.actions import MoveEntity, NavigateEntity, ThrowEntity
from protocol.geometry import level_distance
from protocol.limits import MAX_THROW_M_PER_S
from protocol.rides import Riding
from protocol.values import WorldPosition
from world.core.outcome import Refusal
from world.designs.limits import Bounds
from world.designs.words import word
from world.rules.boarding.leaving import get_up
from world.rules.navigating import is_busy, see_search_through, why_stopped
from world.rules.walking import controlled, require_able_to_walk
from world.rules.ways import Walker
from world.tools.describing import news, whereabouts
from world.tools.kit import Pause, Reply, Run, Visit
from world.tools.routes import REACHED_M, Destination, Spot, destination_of, shortfall
from world.tools.waiting import LONGEST_WAIT_S, until_still

_SPEED = Bounds(-MAX_THROW_M_PER_S, MAX_THROW_M_PER_S)
_WAIT = f"Whether to answer only once it has stopped, or after {LONGEST_WAIT_S} s."
_UNFORESEEN = "somebody in the way, or a change along the route"


@frozen
class Move(Destination):
    run: bool = word("Goes at a run.", False)
    wait: bool = word(_WAIT, True)


@frozen
class Throw:
    entity: str = word("A thing with weight that you own or may Control.")
    x: float = word("Metres a second, east.", 0.0, _SPEED)
    y: float = word("Metres a second, up.", 0.0, _SPEED)
    z: float = word(f"Metres a second, north. The whole speed is at most {MAX_THROW_M_PER_S:g}.", 0.0, _SPEED)
    wait: bool = word(_WAIT, True)


def move(visit: Visit, asked: Move) -> Run:
    """Finds a way round walls, through open doorways and up stairs, and walks it at about 1.4 m/s; `y` picks the
    storey. If there is no way it stays put, and names any shut door. With `straight` or `via` it goes in straight
    lines instead, up steps of up to 0.5 m, along walls and off ledges. Says where it ended, and why if short."""
    visit.require_token()
    if visit.entity(asked.entity).has(Riding):
        with visit.world.step():
            get_up(visit.world, controlled(visit.world, visit.actor, visit.entity(asked.entity).id))
    if asked.finds_its_way:
        return (yield from _navigate(visit, asked))
    if asked.via and not asked.wait:
        raise Refusal("via needs wait, since each stretch starts when the one before has ended")
    world, identity = visit.world, visit.entity(asked.entity).id
    until_s, stopped_by, reached = visit.company.real_s() + LONGEST_WAIT_S, None, 0
    for stop in asked.stops:
        walker, to = world.entities.require(identity), WorldPosition(stop.x, 0.0, stop.z)
        try:
            visit.perform(MoveEntity(identity, to, asked.run))
        except Refusal as refusal:
            if not reached:
                raise
            stopped_by = str(refusal)
            break
        at = walker.transform_at(world.now).position
        walk = Walker.of(world, walker).walk(world, at.x, at.y, at.z, stop.x, stop.z)
        foreseen = shortfall(world, world.entities.design(walker), walk, stop)
        if not asked.wait:
            return Reply(
                {**whereabouts(world, world.entities.require(identity)), "willBeStoppedBy": foreseen}
            )
        walker = yield from until_still(visit, identity, until_s)
        if walker.is_travelling:
            stopped_by = _still_walking(stop)
            break
        if level_distance(walker.position, to) > REACHED_M:
            stopped_by = why_stopped(walker) or foreseen or _UNFORESEEN
            break
        reached += 1
    progress = {"arrived": stopped_by is None, "stoppedBy": stopped_by} | (
        {"pointsReached": reached} if asked.via else {}
    )
    return Reply({**progress, **whereabouts(world, world.entities.require(identity)), **news(visit)})


def _navigate(visit: Visit, asked: Move) -> Run:
    world, stopped_by = visit.world, None
    walker = controlled(world, visit.actor, visit.entity(asked.entity).id)
    require_able_to_walk(world, walker)
    to = destination_of(world, Walker.of(world, walker), walker.transform_at(world.now).position, asked)
    until_s = visit.company.real_s() + LONGEST_WAIT_S
    try:
        visit.perform(NavigateEntity(walker.id, to, asked.run))
        for _ in see_search_through(world, walker.id):
            yield Pause(0)
    except Refusal as refusal:
        stopped_by = str(refusal)
    if not asked.wait:
        return Reply({**whereabouts(world, world.entities.require(walker.id)), "willBeStoppedBy": stopped_by})
    if stopped_by is None:
        walker = yield from until_still(visit, walker.id, until_s)
        if is_busy(walker):
            stopped_by = _still_walking(asked)
        elif why_stopped(walker) or level_distance(walker.position, to) > REACHED_M:
            stopped_by = why_stopped(walker) or _UNFORESEEN
    progress = {"arrived": stopped_by is None, "stoppedBy": stopped_by}
    return Reply({**progress, **whereabouts(world, world.entities.require(walker.id)), **news(visit)})


def _still_walking(to: Spot) -> str:
    return f"nothing, but {LONGEST_WAIT_S} s is up; it is still walking to x {to.x:g}, z {to.z:g}"


def throw(visit: Visit, asked: Throw) -> Run:
    """Gives a thing a velocity from wherever it is. It flies, bounces and rolls, and you are told where it rests."""
    visit.require_token()
    identity = visit.entity(asked.entity).id
    visit.perform(ThrowEntity(identity, WorldPosition(asked.x, asked.y, asked.z)))
    thrown = yield from until_still(visit, identity, visit.company.real_s() + LONGEST_WAIT_S * asked.wait)
    return Reply({**whereabouts(visit.world, thrown), **news(visit)})
