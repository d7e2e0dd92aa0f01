"""`world_board`, `world_drive` and `world_leave`."""

from attrs import frozen

from protocol.actions import BoardEntity, BoostEntity, JumpEntity, LeaveEntity, SteerEntity, StopEntity
from protocol.geometry import level_distance
from protocol.limits import TICKS_PER_SECOND
from world.core.outcome import Refusal
from world.designs.limits import Bounds
from world.designs.words import word
from world.rules.boarding import driven_by
from world.tools.describing import news, whereabouts
from world.tools.kit import Reply, Run, Visit
from world.tools.waiting import LONGEST_WAIT_S, pause_until, until_still

_CONTROL = Bounds(-1, 1)


@frozen
class Board:
    entity: str = word("A thing that has `ride` or `seats` in world_look.")
    seat: str | None = word("One of its `seats`. If left out: the driver's, or the nearest free.", None)


@frozen
class Controls:
    throttle: float = word("Below 0 it brakes, then reverses.", 0.0, _CONTROL)
    steer: float = word("Above 0 it turns right.", 0.0, _CONTROL)
    climb: float = word("Above 0 a plane climbs.", 0.0, _CONTROL)
    seconds: float = word("How long to hold the controls so.", 2.0, Bounds(0, 30))
    boost: bool = word("Starts with a car's boost.", False)
    jump: bool = word("Starts with a hop. A car or a plane has none.", False)
    stop: bool = word("Whether then to brake to rest. If false the controls stay set while you think.", True)
    entity: str | None = word("An empty vehicle of your own, in place of the one that you drive.", None)


@frozen
class Leave:
    pass


def board(visit: Visit, asked: Board) -> Reply:
    """Gets into a vehicle, on to a ride or on to a seat, from within 6 m and with no wall between."""
    body = visit.body().id
    visit.perform(BoardEntity(visit.entity(asked.entity).id, asked.seat))
    return Reply(whereabouts(visit.world, visit.world.entities.require(body)) | news(visit))


def drive(visit: Visit, asked: Controls) -> Run:
    """Holds the controls of the vehicle that you have boarded for some seconds, brakes, and says where it is.
    It finds no way by itself, and stops at whatever it hits."""
    world = visit.world
    visit.require_token()
    vehicle = visit.entity(asked.entity) if asked.entity else driven_by(world, visit.body())
    if vehicle is None:
        raise Refusal("you are not driving anything; world_board gets you into a vehicle")
    start, until_s = vehicle.transform_at(world.now).position, visit.company.real_s() + LONGEST_WAIT_S
    # These come first, so that a refusal does not leave the throttle open.
    for is_asked, action in ((asked.boost, BoostEntity), (asked.jump, JumpEntity)):
        if is_asked:
            visit.perform(action(vehicle.id))
    visit.perform(SteerEntity(vehicle.id, asked.throttle, asked.steer, asked.climb))
    end_ticks = world.now + round(asked.seconds * TICKS_PER_SECOND)
    while world.now < end_ticks and (left_s := until_s - visit.company.real_s()) > 0:
        yield pause_until(world, end_ticks, left_s)
    if asked.stop:
        visit.perform(StopEntity(vehicle.id))
        yield from until_still(visit, vehicle.id, until_s)
    vehicle = world.entities.require(vehicle.id)
    metres = round(level_distance(start, vehicle.transform_at(world.now).position), 1)
    return Reply({**whereabouts(world, vehicle), "metresFromStart": metres, **news(visit)})


def leave(visit: Visit, _: Leave) -> Reply:
    """Gets off what you ride or sit on, on to clear ground beside it. A vehicle stays where it is left."""
    body = visit.body().id
    visit.perform(LeaveEntity())
    return Reply(whereabouts(visit.world, visit.world.entities.require(body)) | news(visit))
