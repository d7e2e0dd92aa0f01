"""Motions are charged for their events, on a clock that only those and waiting move."""

import pytest

from protocol.actions import BoardEntity, SetPublicAccess, SteerEntity, ThrowEntity, UseEntity
from protocol.components import Physics, Visual
from protocol.limits import TICKS_PER_SECOND
from protocol.routes import Lap
from protocol.values import Permission, WorldPosition
from tests.support.halls import Peer
from tests.support.lodges import saved, slab, square
from tests.support.seating import put, ridden_by, vehicle
from tests.support.sharing import fresh_world, players
from tests.support.worlds import box
from world.server.hall import Hall
from world.server.motion_shares import MOTION_BURST_S
from world.server.settings import Settings
from world.server.turns import Turns

SHARE = 0.2


class Costly:
    """Each event of a `dear` thing takes `cost_s`, and nothing else takes any time."""

    def __init__(self, world, dear, cost_s, **settings):
        self.world, self.now_s, self.spent_s = world, 0.0, 0.0
        self.turns = Turns(Hall(world, 0.0, Settings(**settings)), lambda: self.now_s)
        happen = world._happen

        def at_a_cost(event):
            happen(event)
            if event.entity in dear:
                self.now_s += cost_s
                self.spent_s += cost_s

        world._happen = at_a_cost

    def wait(self, seconds):
        until_s = self.now_s + seconds
        while max(due_s := self.turns.next_due_s(), self.now_s) < until_s:
            self.now_s = max(self.now_s, due_s)
            self.turns.take()
        self.now_s = max(self.now_s, until_s)
        self.turns.take()
        assert self.world.counters.events_failed == 0

    @property
    def behind_s(self):
        return self.now_s - self.world.now / TICKS_PER_SECOND


def small(player, at, **capability):
    design = {"name": "Small", "parts": [slab("it", -0.3, -0.3, 0.3, 0.3, 0, 0.5, solid=False)]}
    return player.spawn(saved(player, design | {"capability": capability}), at)


def gate(owner):
    """A room that admits anybody, but has to look at whoever comes."""
    room = {"name": "gate", "outline": square(-1, -3, 1, 3), "condition": {"permission": "Inspect"}}
    lawn = slab("lawn", -1, -3, 1, 3, 0, 0.01, solid=False)
    owner.spawn(
        saved(owner, {"name": "Gate", "parts": [lawn], "capability": {"rooms": [room]}}), (50, 10, 50)
    )


def shuttle(owner, **capability):
    route = {"points": [{"x": 0}, {"x": 10}], "speed": 10, "mode": "shuttle"}
    return small(owner, (45, 10, 50), route=route, **capability)


def a_lap(ada, bo):
    gate(bo)
    return shuttle(ada, walkSpeed=10)


def a_passenger(ada, bo):
    gate(bo)
    tram, body = shuttle(bo, seats=[{"name": "seat", "y": 0.5}]), ada.body((44, 10, 50))
    ada.do(BoardEntity(tram))
    return body


def a_borrowed_car(ada, bo):
    car = put(bo, vehicle(), 50, 50)
    bo.do(SetPublicAccess(Permission.CONTROL, entity=car))
    ada.body((53, 10, 50))
    ada.do(BoardEntity(car))
    ada.do(SteerEntity(car, 0.3, 1))
    return car


def a_ball(ada, _):
    ball = ada.build(box("ball", (0, 0.1, 0), (0.2, 0.2, 0.2)), components=[Physics(restitution=1.0)])
    ada.do(ThrowEntity(ball, WorldPosition(0, 2, 0)))
    return ball


def is_moving(world, identity):
    thing = world.entities.existing(identity)
    return thing.is_travelling or thing.has(Lap)


@pytest.mark.parametrize("start", [a_lap, a_passenger, a_borrowed_car, a_ball])
def test_a_motion_past_its_share_is_ended_and_nobody_elses_is(start, caplog):
    ada, bo = players(world := fresh_world(), "ada", "bo")
    thing, bystander = start(ada, bo), put(bo, vehicle(), 500, 500)
    bo.do(SteerEntity(bystander, 0.3, 1))
    server = Costly(world, {thing}, cost_s=0.5)
    listener = Peer(server.turns, {"LoginName": "ada", "Token": "ada-token"})
    server.wait(MOTION_BURST_S - 0.5)
    assert is_moving(world, thing)
    server.wait(30)
    assert not is_moving(world, thing) and not ridden_by(world, thing) and is_moving(world, bystander)
    assert MOTION_BURST_S < server.spent_s < 4 * MOTION_BURST_S and server.behind_s < 0.01
    [line] = [each["Text"] for each in listener.heard() if each["type"] == "chat"]
    assert "20% of a processor, in bursts of 2 s" in line
    assert [each.account for each in caplog.records] == ["ada"]


@pytest.mark.parametrize(
    ("cost_s", "speed", "rate_limits"),
    [(SHARE / 2, 1, True), (0.5, 1, False), (SHARE / 2, 10, True)],
    ids=["within the share", "limits lifted", "a fast clock"],
)
def test_otherwise_it_goes_on(cost_s, speed, rate_limits):
    ada, bo = players(world := fresh_world(), "ada", "bo")
    world.speed, thing = speed, a_lap(ada, bo)
    server = Costly(world, {thing}, cost_s, rate_limits=rate_limits)
    while server.spent_s < 5 * MOTION_BURST_S and is_moving(world, thing):
        server.wait(5)
    assert is_moving(world, thing)


def hares(ada, bo):
    herd = {small(ada, (50, 10, 50), roam={"radius": 4, "fleeRange": 30}) for _ in range(10)}
    bo.set_off(bo.body((35, 10, 55)), 65, 55)
    return herd


def automatic_doors(ada, bo):
    opening = {"changes": [{"part": "it", "axis": "x", "slideTo": 1, "slideRate": 9}]}
    doors = {small(ada, (50, 10, 50), opensWhenNear=opening) for _ in range(10)}
    bo.set_off(bo.body((45, 10, 51)), 55, 51)
    return doors


def levers(ada, bo):
    pull = {"useVerb": "Pull", "whenUsed": [{"part": "it", "turnTo": 90, "turnRate": 90}], "andBackAfter": 2}
    row = {small(ada, (50, 10, 50), **pull) for _ in range(10)}
    bo.body((52, 10, 50))
    for lever in sorted(row):
        bo.do(UseEntity(lever))
    return row


@pytest.mark.parametrize("start", [hares, automatic_doors, levers])
def test_reactions_past_their_share_are_late_and_their_owners_other_things_go_on(start):
    ada, bo = players(world := fresh_world(), "ada", "bo")
    things, car = start(ada, bo), put(ada, vehicle(), 500, 500)
    ada.do(SteerEntity(car, 0.3, 1))
    server = Costly(world, things, cost_s=0.5)
    server.wait(10)
    assert MOTION_BURST_S < server.spent_s <= MOTION_BURST_S + SHARE * server.now_s + 0.5
    server.wait(200)
    assert is_moving(world, car) and len(world.schedule) == 1
    assert not any(world.entities.existing(each)[Visual].parts for each in things)


def test_one_long_pause_stops_nothing():
    ada, bo = players(world := fresh_world(), "ada", "bo")
    dear = {thing := a_lap(ada, bo)}
    server = Costly(world, dear, cost_s=60)
    while not server.spent_s:
        server.now_s = server.turns.next_due_s()
        server.turns.take()
    dear.clear()
    server.wait(5)
    assert is_moving(world, thing)
