"""`world_move` and `world_throw`."""

from attrs import frozen

from protocol.actions import MoveEntity, ThrowEntity
from protocol.geometry import level_distance
from protocol.limits import MAX_THROW_M_PER_S
from protocol.values import WorldPosition
from world.core.outcome import Refusal
from world.designs.limits import Bounds
from world.designs.words import word
from world.tools.describing import news, whereabouts
from world.tools.kit import Reply, Run, Visit
from world.tools.routes import REACHED_M, Destination, shortfall, sweep_for
from world.tools.waiting import LONGEST_WAIT_S, until_still

_SPEED = Bounds(-MAX_THROW_M_PER_S, MAX_THROW_M_PER_S)
_WAIT = f"Whether to answer only once it has stopped, or after {LONGEST_WAIT_S} s."


@frozen
class Move(Destination):
    wait: bool = word(_WAIT, True)


@frozen
class Throw:
    entity: str = word("A thing with weight that you own or may Control.")
    x: float = word("Metres a second, east.", 0.0, _SPEED)
    y: float = word("Metres a second, up.", 0.0, _SPEED)
    z: float = word(f"Metres a second, north. The whole speed is at most {MAX_THROW_M_PER_S:g}.", 0.0, _SPEED)
    wait: bool = word(_WAIT, True)


def move(visit: Visit, asked: Move) -> Run:
    """Walks in straight lines, up steps of up to 0.5 m and along walls, at about 1.4 m/s. It finds no way round
    anything, so give `via` for doorways and stairs. Says where the walk ended, and why if it fell short."""
    visit.require_token()
    if asked.via and not asked.wait:
        raise Refusal("via needs wait, since each stretch starts when the one before has ended")
    world, identity = visit.world, visit.entity(asked.entity).id
    until_s, stopped_by, reached = visit.company.real_s() + LONGEST_WAIT_S, None, 0
    for stop in asked.stops:
        walker, to = world.entities.require(identity), WorldPosition(stop.x, 0.0, stop.z)
        try:
            visit.perform(MoveEntity(identity, to))
        except Refusal as refusal:
            if not reached:
                raise
            stopped_by = str(refusal)
            break
        design, at = world.entities.design(walker), walker.transform_at(world.now).position
        foreseen = shortfall(world, design, sweep_for(world, design, identity, at, stop), stop)
        if not asked.wait:
            return Reply(
                {**whereabouts(world, world.entities.require(identity)), "willBeStoppedBy": foreseen}
            )
        walker = yield from until_still(visit, identity, until_s)
        if walker.is_travelling:
            stopped_by = (
                f"nothing, but {LONGEST_WAIT_S} s is up; it is still walking to x {stop.x:g}, z {stop.z:g}"
            )
            break
        if level_distance(walker.position, to) > REACHED_M:
            stopped_by = foreseen or "somebody in the way, or a change along the route"
            break
        reached += 1
    progress = {"arrived": stopped_by is None, "stoppedBy": stopped_by} | (
        {"pointsReached": reached} if asked.via else {}
    )
    return Reply({**progress, **whereabouts(world, world.entities.require(identity)), **news(visit)})


def throw(visit: Visit, asked: Throw) -> Run:
    """Gives a thing a velocity from wherever it is. It flies, bounces and rolls, and you are told where it rests."""
    visit.require_token()
    identity = visit.entity(asked.entity).id
    visit.perform(ThrowEntity(identity, WorldPosition(asked.x, asked.y, asked.z)))
    thrown = yield from until_still(visit, identity, visit.company.real_s() + LONGEST_WAIT_S * asked.wait)
    return Reply({**whereabouts(visit.world, thrown), **news(visit)})
