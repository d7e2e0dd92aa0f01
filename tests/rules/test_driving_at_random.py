"""Random controls among thin walls, ramps and hills."""

import contextlib
import math
import os
import random

import pytest

from protocol.actions import BoostEntity, DemolishEntity
from protocol.components import Movement
from tests.support.vehicles import SIZES, Vehicle
from tests.support.worlds import Player, box, grid, make_world, part, run_for, run_until_still
from world.core.outcome import Refusal
from world.rules.driving import hop

SEEDS = range(int(os.environ.get("STILLWORLD_TRIALS", "1")))
HILLS = grid(lambda x, z: 5 + 3 * math.sin(x / 9) * math.cos(z / 7) - 4 * math.sin(z / 23 + x / 31), 128)
# It has islands, and one in the very middle to build the yard from.
LAKE = grid(lambda x, z: 0.5 if x == z == 64 else 2 * math.sin(x / 9) * math.cos(z / 7) - 1.5, 128)
HALF_YARD_M = 40


def walled_yard(player, chance, y):
    """Four walls 2 cm thick and a roof, about (64, 64), and clutter. What can move cuts no pad."""
    side, still = 2 * HALF_YARD_M + 1, [Movement(1)]
    walls = [box(f"x{way + 1}", (way * HALF_YARD_M, 10, 0), (0.02, 60, side)) for way in (-1, 1)]
    walls += [box(f"z{way + 1}", (0, 10, way * HALF_YARD_M), (side, 60, 0.02)) for way in (-1, 1)]
    walls.append(box("roof", (0, 30, 0), (side, 0.02, side)))
    for index in range(14):
        bearing, away_m = chance.uniform(0, math.tau), chance.uniform(14, 38)
        x, z = away_m * math.sin(bearing), away_m * math.cos(bearing)
        size = chance.uniform(0.1, 8), chance.uniform(0.2, 5), chance.uniform(0.1, 8)
        at = x, player.world.space.ground(64 + x, 64 + z) - y + size[1] / 2, z
        shape = chance.choice(["Cube", "Wedge", "Cylinder"])
        size = (size[0], size[1], size[0]) if shape == "Cylinder" else size
        walls.append(part(f"part{index}", shape, at, size, yaw=chance.uniform(0, 180)))
    player.build(*walls, at=(64, y, 64), components=still)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("profile", SIZES)
def test_nothing_gets_through_a_thin_wall_and_everything_comes_to_rest(profile, seed):
    chance, world = random.Random(f"{profile} {seed}"), make_world(LAKE if profile == "boat" else HILLS)
    player, y = Player(world), world.space.ground(64, 64)
    walled_yard(player, chance, y)
    it = Vehicle(player, profile, (69, 0, 69) if profile == "boat" else (64, y, 64), chance.uniform(0, 360))
    seen = [it.at]
    for _ in range(60):
        it.steer(
            chance.choice([1, 1, 1, 1, 0, -1]), chance.choice([0, 0, 1, -1]), chance.choice([0, 1, 1, -1])
        )
        world.perform(player.actor, BoostEntity(it.id))
        if chance.random() < 0.3:
            with contextlib.suppress(Refusal), world.step():
                hop(world, it.entity)
        for _ in range(chance.choice([1, 3, 10, 30])):
            run_for(world, 0.1)
            x, y, z = it.at
            assert max(abs(x - 64), abs(z - 64)) < HALF_YARD_M - min(SIZES[profile][::2]) / 2 + 0.02
            assert y > world.space.ground(x, z) - 0.1
            assert math.dist(seen[-1], it.at) < 7
            seen.append(it.at)
    assert sum(map(math.dist, seen, seen[1:])) > 30
    assert world.counters.events_processed < len(seen), "no more than ten a second"
    it.steer(0)
    run_until_still(world, 100)
    assert (it.drive, world.counters.actions_failed) == (None, 0)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_car_gets_through_a_thin_wall_at_boost_speed(world, player, seed):
    chance = random.Random(seed)
    player.build(box("wall", (0, 2, 0), (128, 4, 0.001)), at=(64, 10, 100))
    for _ in range(12):
        yaw, run_m = chance.uniform(-1, 1), chance.uniform(84, 92)
        at = 64 - run_m * math.sin(yaw), 10, 100 - run_m * math.cos(yaw)
        car = Vehicle(player, "car", at, math.degrees(yaw)).steer(1, seconds=3.1)
        player.do(BoostEntity(car.id))
        run_for(world, 0.93)
        assert car.speed == pytest.approx(52)
        assert max(z for _, _, z in car.watch(0.8, 0.02)) == pytest.approx(98.3, abs=0.8)
        player.do(DemolishEntity(car.id))
