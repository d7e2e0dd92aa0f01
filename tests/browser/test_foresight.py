"""What the client expects to be refused, beside what the rules do refuse. Node runs the client's side."""

import json
import math
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from protocol.actions import (
    AnswerPrompt,
    MoveEntity,
    SpawnBlueprint,
    StopEntity,
    TeleportEntity,
    ThrowEntity,
    UseEntity,
)
from protocol.codec import encode
from protocol.components import Energy, Journey, Movement, Physics
from protocol.messages import ChunkSnapshot
from protocol.values import ChunkId, WorldPosition
from tests.support.scenes_random import random_scene, seeds
from tests.support.worlds import Player, box, draft, grid, make_world, part, position_of, run_for
from world._spatial import SolidKind

WEB = Path(__file__).parents[2] / "world/web"
ESBUILD = WEB / "node_modules/.bin/esbuild"
CHUNK, MIDDLE = ChunkId(0, 0), 64.0
# High enough that building cuts no pad.
ORIGIN_Y = 16.0
REASONS = {"in the air": "flying", "carried": "carried", "battery": "battery", "open water": "water"}

pytestmark = pytest.mark.skipif(
    not (shutil.which("node") and ESBUILD.exists()), reason="there is no Node.js, or no esbuild"
)


class Trial:
    """Asks a world for walks, and notes what a client would have known as each was asked."""

    def __init__(self, world):
        self.world, self.player = world, Player(world)
        self.walks, self.refusals, self.designs = [], [], {}

    def watch(self):
        entities, ground = self.world.entities.streamed_with(CHUNK), self.world.ground.of(CHUNK)
        self.chunk = ChunkSnapshot(CHUNK, ground.dominant_biome, ground.json, tuple(e.json for e in entities))
        self.designs = {each.blueprint: self.world.entities.design(each).definition for each in entities}

    def ask(self, body, x, z, others=()):
        world, to = self.world, WorldPosition(x, 0.0, z)
        now, *rest = (world.entities.require(each).json for each in (body, *others))
        self.walks.append({"body": now, "others": rest, "to": to, "ticks": world.now})
        self.refusals.append(world.perform(self.player.actor, MoveEntity(body, to)).error)

    def wander(self, rng, body, count, doors=()):
        """Much as somebody at the keys would: mostly pressing on the same way, and often asking too soon."""
        bearing = 0.0
        for _ in range(count):
            x, _, z = position_of(self.world, body)
            if math.hypot(x - MIDDLE, z - MIDDLE) > 5:
                bearing = math.atan2(MIDDLE - x, MIDDLE - z) + rng.uniform(-0.5, 0.5)
            else:
                square = rng.randrange(8) * math.pi / 4
                bearing = rng.choice([bearing] * 4 + [bearing + rng.gauss(0, 0.3), rng.uniform(0, 7), square])
            if doors and rng.random() < 0.1:
                self.player.do(UseEntity(rng.choice(doors)))
            distance = rng.choice([0.008, 1, 6, 6, 6])
            self.ask(body, x + distance * math.sin(bearing), z + distance * math.cos(bearing), doors)
            run_for(self.world, rng.choice([0.3] + [12] * 9))
            if self.world.entities.require(body).has(Journey) and rng.random() < 0.7:
                self.player.do(StopEntity(body))


@pytest.fixture(scope="module")
def foresee(tmp_path_factory):
    script = tmp_path_factory.mktemp("foresight") / "foresee.cjs"
    bundling = [ESBUILD, "tests/foresee.ts", "--bundle", "--platform=node", f"--outfile={script}"]
    subprocess.run(bundling, cwd=WEB, check=True, capture_output=True)

    def run(*trials):
        scenes = [{"chunk": each.chunk, "designs": each.designs, "walks": each.walks} for each in trials]
        ran = subprocess.run(["node", script], input=encode(scenes), capture_output=True, timeout=150)
        assert ran.returncode == 0, ran.stderr.decode()
        return json.loads(ran.stdout)

    return run


def reason(refusal):
    return refusal and next((name for words, name in REASONS.items() if words in refusal), "blocked")


def as_part(name, solid, centre):
    shape = "Cube" if solid.kind == SolidKind.BOX else solid.kind.name.title()
    height = solid.top - solid.bottom
    y, size = solid.bottom + height / 2, (solid.width, height, solid.depth)
    if solid.outline:
        y, size = (solid.bottom, (1, height, 1)) if shape == "Prism" else (y, (0.3, height, 1))
    at = (solid.x - centre[0], y - ORIGIN_Y, solid.z - centre[1])
    return part(name, shape, at, size, yaw=math.degrees(solid.yaw), path=solid.outline or None)


def among_random_solids(seed):
    scene, rng = random_scene(seed)
    heights = {
        (x, z): scene.heights_mm(x // 2, z // 2) / 1000 for x in range(48, 82, 2) for z in range(48, 82, 2)
    }
    trial = Trial(make_world(grid(lambda x, z: heights.get((x, z), 10), size_m=128)))
    world, player = trial.world, trial.player
    parts = (as_part(f"p{i}", each, scene.centre) for i, each in enumerate(scene.solids))
    # Now and then an outline is refused, or the middle is under water. Then there is only the ground to walk on.
    if design := world.perform(player.actor, draft(*parts)).design:
        world.perform(player.actor, SpawnBlueprint(design.id, WorldPosition(MIDDLE, ORIGIN_Y, MIDDLE)))
    height = rng.choice([0.3, 0.8, 1.2, 1.75, 1.75, 1.75, 1.75, 3])
    weight = rng.choice([(), (Physics(),), (Physics(),), (Physics(floats=True, swims=True),)])
    figure = box("trunk", (0, height / 2, 0), (0.3, height, 0.3), solid=False)
    body = player.build(figure, at=(20, 10, 20), components=(Movement(1.4), *weight))
    trial.watch()
    for _ in range(4):
        x, z = (MIDDLE + rng.uniform(-4, 4) for _ in "xz")
        spot = WorldPosition(x, world.space.ground(x, z) + rng.choice([0, 0, 5]), z)
        if not world.perform(player.actor, TeleportEntity(body, spot)).error:
            trial.wander(rng, body, 25)
    return trial


def about_a_house(seed):
    rng, trial = random_scene(seed)[1], Trial(make_world())
    trial.player.spawn("House", (MIDDLE, 10, MIDDLE), rng.choice([0, rng.uniform(0, 360)]))
    door = next(each.id for each in trial.world.entities.streamed_with(CHUNK) if each.entity_type == "door")
    body = trial.player.body((MIDDLE, 10.2, MIDDLE))
    trial.watch()
    trial.wander(rng, body, 150, [door])
    return trial


def test_no_walk_that_would_be_accepted_is_withheld_and_nearly_every_refusal_is_foreseen(foresee):
    trials = [*map(among_random_solids, seeds(10)), *map(about_a_house, seeds(2))]
    answers = [refusal for trial in trials for refusal in trial.refusals]
    outcomes = Counter(zip(map(bool, answers), map(bool, foresee(*trials)), strict=True))
    wrongly_withheld, caught, missed = outcomes[False, True], outcomes[True, True], outcomes[True, False]
    assert wrongly_withheld == 0
    assert caught > len(answers) / 10
    assert missed < caught / 20


def test_each_reason_is_foreseen_by_name(foresee):
    trial = Trial(make_world(grid(lambda x, z: 10 if x < 100 else max(-5, 60 - x / 2), size_m=256)))
    world, player = trial.world, trial.player
    figure = box("trunk", (0, 0.9, 0), (0.3, 1.8, 0.3), solid=False)
    flat = player.build(figure, at=(10, 10, 10), components=(Movement(1), Energy(1, 3600)))
    dry = player.build(figure, at=(110, 5, 10), components=(Movement(1), Physics()))
    lift = player.spawn("Lift", (40, 10, 40))
    rider = player.body((40, 10.2, 40))
    run_for(world, 5)
    trial.watch()
    trial.ask(flat, 12.0, 10.0)
    trial.ask(dry, 125.0, 10.0)
    player.do(ThrowEntity(dry, WorldPosition(0.0, 5.0, 0.0)))
    trial.ask(dry, 100.0, 10.0)
    player.do(AnswerPrompt(player.do(UseEntity(lift)).prompt.id, "first"))
    run_for(world, 1)
    trial.ask(rider, 40.0, 50.0, [lift])
    assert foresee(trial) == list(map(reason, trial.refusals)) == ["battery", "water", "flying", "carried"]


def test_a_shut_door_is_in_the_way_but_not_once_it_swings_nor_while_its_design_is_unknown(foresee):
    trial = Trial(make_world())
    door, body = trial.player.spawn("Door", (MIDDLE, 10, MIDDLE)), trial.player.body((MIDDLE, 10, 62))
    trial.player.walk(body, MIDDLE, 70)
    trial.watch()
    trial.ask(body, MIDDLE, 70.0, [door])
    trial.player.do(UseEntity(door))
    trial.ask(body, MIDDLE, 70.0, [door])
    assert foresee(trial) == list(map(reason, trial.refusals)) == ["blocked", None]
    del trial.designs[trial.world.entities.require(door).blueprint]
    assert foresee(trial) == [None, None]
