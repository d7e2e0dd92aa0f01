"""Watching an agent work, and checking the town that it leaves."""

import math
from collections import defaultdict
from itertools import combinations, pairwise, product

from protocol.actions import NavigateEntity, TeleportEntity, UseEntity
from protocol.components import Group, Transform
from protocol.geometry import add, rotate
from protocol.limits import TICKS_PER_SECOND
from protocol.values import WorldPosition, agent_owner
from tests.support.agents import summary
from tests.support.worlds import position_of, run_for
from world.core.area import Area
from world.designs.ribbons import centre_line
from world.workshop.reports import review_report
from world.workshop.submissions import model_of

MOST_SECONDS = 900


def work(world, agent, until=lambda _: False):
    """Runs the world until the agent has finished, or `until` likes its summary, which is returned."""
    while (now := summary(world, agent)).state != "Finished" and not until(now):
        assert now.state in ("Waiting", "Thinking"), now.reasoning
        assert world.now < MOST_SECONDS * TICKS_PER_SECOND, now.reasoning
        world.advance(world.schedule.first().ticks)
    assert world.counters.events_failed == 0
    return now


def built_by(world, agent):
    """Its things, by type."""
    things = defaultdict(list)
    for entity in map(world.entities.existing, world.store.owned_by(agent_owner(agent))):
        things[entity.entity_type].append(entity)
    return things


def apart(a, b):
    return math.hypot(a.x - b.x, a.z - b.z)


def beside(entity, right, ahead, up=0.0):
    return add(entity.position, rotate(entity[Transform].rotation, WorldPosition(right, up, ahead)))


def part_of(world, entity, name):
    return next(
        (each for each in world.entities.design(entity).placement.parts if each.part.id == name), None
    )


def reviews(world, entities):
    designs = {design.id: design for design in map(world.entities.design, entities)}
    return [review_report(model_of(world, design)) for design in designs.values()]


def faults_in(reports):
    return [each["words"] for report in reports for each in report["findings"] if each["severity"] == "fault"]


def doors_of(town):
    return [(house, door) for house in town["house"] for door in town["door"] if door[Group].root == house.id]


def go(player, body, to):
    world = player.world
    player.do(NavigateEntity(body, to))
    for _ in range(100):
        run_for(world, 2)
        if math.dist(position_of(world, body), (to.x, to.y, to.z)) < 0.1:
            return
    raise AssertionError(f"it got to {position_of(world, body)}, and not to {to}")


def on_the_ground(world, at):
    return WorldPosition(at.x, world.space.ground(at.x, at.z), at.z)


def call_at_every_house(player, body, town):
    """From the stall to the door, in through it, and upstairs."""
    world = player.world
    for house, door in doors_of(town):
        player.do(TeleportEntity(body, on_the_ground(world, beside(town["stall"][0], 0, 1.5))))
        go(player, body, on_the_ground(world, beside(door, 0, 1.2)))
        player.do(UseEntity(door.id))
        run_for(world, 1)
        go(player, body, beside(door, 0, -3))
        if upper := part_of(world, house, "upper_floor"):
            go(player, body, beside(house, 0, 0, upper.high.y))


def check_the_lie_of_the_land(world, town):
    def ground(at):
        return world.space.ground(at.x, at.z)

    assert all(apart(a.position, b.position) > 10 for a, b in combinations(town["house"], 2))
    paving = [
        (beside(road, *a), beside(road, *b), part.scale.x / 2)
        for road in town["road"]
        for part in world.entities.design(road).definition.visual.parts[:1]
        for a, b in pairwise(centre_line(part))
    ]
    for a, b, _ in paving:
        assert abs(ground(a) - ground(b)) < 0.3 * apart(a, b), "a street is steep"
    for house, door in doors_of(town):
        floor = part_of(world, house, "floor").high
        for across, along in product((-1, -0.5, 0, 0.5, 1), repeat=2):
            under = ground(beside(house, across * floor.x, along * floor.z))
            assert -0.5 < under - house.position.y < floor.y - 0.02, "a floor is buried, or is in the air"
        assert 0 < door.position.y - ground(beside(door, 0, 1)) <= 0.5
        gate = beside(house, 0, 10.5)
        assert any(_off_line(gate, a, b) <= half + 1 for a, b, half in paving), "a house faces no street"
    for a, b, half in paving:
        near = world.entities.naturals_within(Area(a.x, a.z, a.x, a.z).grown(12))
        abreast = [each.position for each in near if 0 <= _share_along(each.position, a, b) <= 1]
        assert all(_off_line(at, a, b) > half for at in abreast), "a tree is in a street"


def _share_along(at, a, b):
    return ((at.x - a.x) * (b.x - a.x) + (at.z - a.z) * (b.z - a.z)) / apart(a, b) ** 2


def _off_line(at, a, b):
    share = min(1, max(0, _share_along(at, a, b)))
    return math.hypot(a.x + share * (b.x - a.x) - at.x, a.z + share * (b.z - a.z) - at.z)
