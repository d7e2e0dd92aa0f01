"""Puts what a reader accepted to use, since only that reaches the kernels, and checks what is left behind."""

import json
import math

from protocol import actions
from protocol.codec import encode
from protocol.geometry import from_degrees
from protocol.values import WorldPosition
from tests.support.worlds import FLAT, generated, grid, run_for
from world.designs.from_friendly import read_design
from world.designs.shipped import shipped_id
from world.server import design_jobs
from world.workshop.dossiers import look_up
from world.workshop.pictures import VIEWS, draw
from world.workshop.reports import review_report


def some_terrain(rng):
    def crags(x, z):
        return 6 + 9 * math.sin(x / 7) * math.cos(z / 5)

    return rng.choice([FLAT, generated(rng.randrange(100)), grid(crags, size_m=64)])


def attempt(player, action):
    """A refusal is as good as a success. A fault is neither."""
    outcome = player.world.perform(player.actor, action)
    assert player.world.counters.actions_failed == 0, action
    if outcome.entity:
        assert_is_stored(player.world, outcome.entity.id)
    return outcome


def assert_is_stored(world, identity):
    """NaN is written as null and equals nothing, so it cannot come back from a row as it went in."""
    stored = world.store.entity(identity)
    assert stored is None or stored == world.entities.get(identity)


def assert_all_is_readable(world):
    world.commit()
    assert (world.counters.actions_failed, world.counters.events_failed) == (0, 0)
    for identity in world.store._db.column("SELECT id FROM entities"):
        assert_is_stored(world, identity)
    for summary in world.store.design_summaries():
        assert world.store.design(summary.id) == world.catalogue.require(summary.id).stored


def near(at, reach_m, rng):
    return WorldPosition(
        *(each + rng.choice([0, 1, 1]) * rng.uniform(-reach_m, reach_m) for each in (at.x, at.y, at.z))
    )


def go_among(player, at, reach_m, rng):
    """Walks, finds a way and throws, through and round `at`."""
    walkers = [attempt(player, actions.TakeBody()).entity]
    start = near(at, reach_m, rng)
    ball = attempt(player, actions.SpawnBlueprint(shipped_id("Ball"), start)).entity
    if ball:
        aim = WorldPosition(at.x - start.x, at.y - start.y + 3, at.z - start.z)
        attempt(player, actions.ThrowEntity(ball.id, near(aim, 2, rng)))
    for walker in filter(None, walkers):
        attempt(player, actions.TeleportEntity(walker.id, near(at, reach_m, rng)))
        for kind in (actions.MoveEntity, actions.NavigateEntity):
            attempt(player, kind(walker.id, near(at, rng.choice([0, reach_m]), rng)))
            run_for(player.world, rng.choice([0.3, 8]))
    if ball:
        assert_is_stored(player.world, ball.id)
        attempt(player, actions.DemolishEntity(ball.id))


def use_design(player, draft, rng):
    """Whether it was accepted."""
    saved = attempt(player, draft).design
    if saved is None:
        return False
    _show(player.world, saved.id, rng)
    _build(player, saved.id, rng)
    return True


def _show(world, blueprint, rng):
    model, dossier = look_up(world, world.catalogue.require(blueprint))
    json.dumps(review_report(model), allow_nan=False)
    assert draw(model, rng.choice(VIEWS), (160, 160)).startswith(b"\x89PNG")
    assert design_jobs.glb(model).startswith(b"glTF")
    assert json.loads(design_jobs.description(model, dossier)) and encode(dossier.definition)
    read_design(json.loads(design_jobs.design_file(model, dossier)))


def _build(player, blueprint, rng):
    world = player.world
    spot = near(world.terrain.spawn, 40, rng)
    x, z = rng.choice([(spot.x, spot.z)] * 6 + [(128.0, 0.0), (99_990.0, -100_000.0)])
    at = WorldPosition(x, world.space.ground(x, z) + rng.choice([0, 0, 0, 0.3, -1, 5]), z)
    turn = rng.choice([from_degrees(0), from_degrees(rng.uniform(0, 360)), from_degrees(90, 0.01, 180)])
    built = attempt(player, actions.SpawnBlueprint(blueprint, at, turn)).entity
    if built is None:
        return
    attempt(player, actions.UseEntity(built.id))
    go_among(player, at, rng.choice([2, 8, 30]), rng)
    attempt(player, actions.ThrowEntity(built.id, near(WorldPosition(0, 5, 0), rng.choice([1, 50]), rng)))
    run_for(world, 3)
    attempt(player, rng.choice([actions.MoveEntity, actions.NavigateEntity])(built.id, near(at, 10, rng)))
    run_for(world, 3)
    assert_is_stored(world, built.id)
    if rng.random() < 0.7:
        attempt(player, actions.DemolishEntity(built.id, with_contents=True))
