"""Random play among things with weight: it always comes to rest, and a restart changes nothing."""

import random

import pytest

from protocol.actions import (
    DemolishEntity,
    MoveEntity,
    SpawnBlueprint,
    StopEntity,
    TakeBody,
    TeleportEntity,
    ThrowEntity,
    UseEntity,
)
from protocol.components import Interactable, Movement, PartChange, Physics, Visual
from protocol.geometry import from_degrees
from protocol.values import WorldPosition
from tests.support.scenes_random import noting, seeds
from tests.support.scenes_thrown import random_velocity
from tests.support.worlds import FLAT, Player, box, generated, make_world, part, run_for, run_until_still
from world.core import regions
from world.designs.poses import is_under_way
from world.designs.shipped import shipped_id
from world.rules.meetings import MEETING_EVENT

# Four regions meet here.
MIDDLE = 512
TURNS = 90


def stock(world):
    """Signs the players in, and returns the designs to play with."""
    player, *_ = (Player(world, f"player {number}") for number in range(3))
    slide = Interactable("Slide", 8, (PartChange("lid", axis="x", slide_to=3, slide_rate=2),), 2)
    spring = Physics(restitution=0.9, friction=0.2, rolling_resistance=0.1)
    return [
        *map(shipped_id, ["Ball"] * 4 + ["Crate"] * 3 + ["Door", "Door", "House"]),
        player.design(box("lid", (0, 1, 0), (4, 0.1, 4)), components=[slide]),
        player.design(box("wall", (0, 2, 0), (12, 4, 0.02))),
        player.design(part("ramp", "Wedge", (0, 1, 0), (4, 2, 4))),
        player.design(part("dome", "Sphere", (0, 0, 0), (3, 3, 3))),
        player.design(part("globe", "Sphere", (0, 0.3, 0), (0.6, 0.6, 0.6)), components=[spring]),
        player.design(box("cart", (0, 0.4, 0), (0.6, 0.8, 0.6)), components=[Movement(3), Physics()]),
        player.design(box("trolley", (0, 0.1, 0), (2, 0.2, 2)), components=[Movement(3), Physics()]),
        player.design(box("plank", (0, 0.05, 0), (3, 0.1, 1)), components=[Physics(1.62)]),
    ]


def take_turn(world, designs, chance):
    player = Player(world, f"player {chance.randrange(3)}")
    x, z = (MIDDLE + chance.choice([chance.uniform(-5, 5), chance.randint(-2, 2)]) for _ in "xz")
    there = WorldPosition(x, world.space.ground(x, z) + chance.choice([0, 0, chance.uniform(0, 6)]), z)
    world.perform(player.actor, TakeBody(at=there))
    owned = [world.entities.require(each) for each in sorted(world.store.owned_by(player.actor.owner))]

    def any_with(kind):
        return chance.choice([each.id for each in owned if each.has(kind)] or designs)

    share = chance.choice([0.3, 0.3, 1])
    velocity = WorldPosition(*(each * share for each in random_velocity(chance)))
    options = [
        SpawnBlueprint(chance.choice(designs), there, from_degrees(chance.choice([0, 90, x * 99])))
    ] * 6
    options += [ThrowEntity(any_with(Physics), velocity)] * 5 + [MoveEntity(any_with(Movement), there)] * 3
    options += [UseEntity(any_with(Interactable))] * 2 + [
        DemolishEntity(any_with(Visual), with_contents=True)
    ]
    options += [chance.choice([StopEntity(any_with(Movement)), TeleportEntity(any_with(Movement), there)])]
    world.perform(player.actor, chance.choice(options))
    run_for(world, chance.choice([0, 0.05, 0.2, chance.random()]))
    assert world.counters.actions_failed == 0


def everything(world):
    owners = [Player(world, f"player {number}").actor.owner for number in range(3)]
    return [world.entities.require(each) for owner in owners for each in sorted(world.store.owned_by(owner))]


def under_way(world):
    found = {"meeting" for event in world.store.events() if event.kind == MEETING_EVENT}
    for entity in everything(world):
        if entity.is_flying:
            found.add("roll" if entity[Physics].acceleration else "arc")
        if any(is_under_way(state.turn or state.slide) for state in entity[Visual].parts.values()):
            found.add("swing")
    return found


def terrain_of(seed):
    return FLAT if seed % 2 else generated(seed)


def test_random_play_comes_to_rest_with_everything_held_up_and_nothing_buried():
    for seed in seeds(2):
        world, chance = make_world(terrain_of(seed)), random.Random(seed)
        designs = stock(world)
        with noting("seed", seed):
            for _ in range(2 * TURNS):
                take_turn(world, designs, chance)
            run_until_still(world, most_events=20_000)
            for entity in everything(world):
                if entity.has(Physics):
                    check_rests(world, entity)


def check_rests(world, entity):
    design, at, physics = world.entities.design(entity), entity.position, entity[Physics]
    with noting(design.placement.parts[0].part.id, at):
        assert not entity.is_travelling
        under = world.flights.floor(at.x, at.y + 0.001, at.z, entity.id)
        if entity.has(Movement):
            # A footprint's rim may hold it, and what it carries may look like a step.
            stance = world.sweeper.stand(at.x, at.y, at.z, design.height_m, own=entity.id)
            under = max(under, min(stance.y, at.y))
        else:
            height = 0.01 if design.has_solid_parts else design.height_m
            assert world.flights.buried_to(at.x, at.y, at.z, height, entity.id) is None, "it is buried"
        if physics.floats or physics.swims:
            under = max(under, 0)
        assert at.y == pytest.approx(under, abs=0.002), f"nothing holds it above {under}"


@pytest.mark.parametrize("is_restarted", [True, False], ids=["restarted", "out of memory"])
def test_a_world_interrupted_in_mid_motion_has_the_same_future(tmp_path, monkeypatch, is_restarted):
    # Every region leaves memory at each commit.
    monkeypatch.setattr(regions, "LINGER_TICKS", 0)
    interrupted = set()
    for seed in seeds(2):
        path = tmp_path / f"{seed}.sqlite"
        unbroken, broken = make_world(terrain_of(seed)), make_world(terrain_of(seed), path)
        designs = stock(unbroken)
        assert stock(broken) == designs
        for turn in range(TURNS):
            for world in (unbroken, broken):
                take_turn(world, designs, random.Random(seed * 1000 + turn))
            if turn % 10 == 9:
                interrupted |= under_way(unbroken)
                broken.commit(even_the_time=True)
                assert len(broken.ground) == 0
                if is_restarted:
                    broken.store.close()
                    broken = make_world(path=path)
        for world in (unbroken, broken):
            run_until_still(world)
        with noting("seed", seed):
            assert (broken.now, everything(broken)) == (unbroken.now, everything(unbroken))
        broken.store.close()
    assert interrupted == {"arc", "roll", "swing", "meeting"}
