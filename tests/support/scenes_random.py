"""Seeded scenes, and chains of walks through them."""

import math
import os
import random
from contextlib import contextmanager

import attrs
import numpy as np

from tests.support import reference
from tests.support.scenes import PLACES, Scene, Solid, flat_mm
from world._spatial import SolidKind
from world._sweep import Obstacle

HEIGHTS = [0.3, 0.8, 1.2, 1.75, 1.75, 1.75, 2.0, 3.0]
HALF_SIDE = 4.0


def seeds(count):
    """STILLWORLD_TRIALS multiplies the count, and STILLWORLD_SEED is the first seed."""
    first = int(os.environ.get("STILLWORLD_SEED", "0"))
    return range(first, first + math.ceil(count * float(os.environ.get("STILLWORLD_TRIALS", "1"))))


@contextmanager
def noting(*facts):
    try:
        yield
    except Exception as failure:
        failure.add_note(" ".join(map(str, facts)))
        raise


def terrain(rng):
    """Flat, rolling, cliffs or a shore. It repeats every 13 points, which is out of step with the chunks."""
    style = rng.choice(["flat", "flat", "flat", "rolling", "cliffs", "shore"])
    if style == "flat":
        return flat_mm
    mean, spread = {"rolling": (10_000, 500), "cliffs": (10_000, 2_200), "shore": (300, 900)}[style]
    table = np.random.default_rng(rng.getrandbits(32)).integers(mean - spread, mean + spread, (13, 13))
    if rng.random() < 0.3:
        table = table // 500 * 500
    return lambda columns, rows: table[rows % 13, columns % 13]


def outline(rng, width, depth, aligned):
    if aligned:
        shape = [(-1, -1), (1, -1), (1, 1), (0.5, 1), (0.5, 0), (-0.5, 0), (-0.5, 1), (-1, 1)]
    else:
        count = rng.randint(4, 10)
        spokes = [((i + rng.uniform(0, 0.8)) * math.tau / count, rng.uniform(0.25, 1)) for i in range(count)]
        shape = [(length * math.cos(angle), length * math.sin(angle)) for angle, length in spokes]
    return tuple((x * width / 2, z * depth / 2) for x, z in shape[:: rng.choice([1, -1])])


def random_solids(rng, scene, aligned):
    """One feature: a solid, a stack or a flight. Aligned figures are whole quarter metres, so that things touch."""

    def between(low, high):
        return rng.randint(math.ceil(low * 4), int(high * 4)) / 4 if aligned else rng.uniform(low, high)

    x, z = (middle + between(-HALF_SIDE, HALF_SIDE) for middle in scene.centre)
    base = max(0.0, float(reference.ground(scene, x, z)))
    yaw = rng.randrange(4) * math.pi / 2 if aligned else rng.uniform(0, math.tau)
    width, depth = between(0.25, 4), between(0.25, 4)
    bottom = base + rng.choice([0, 0, -1, between(0, 2)])
    solid = Solid(SolidKind.BOX, x, z, width, depth, bottom, max(base, bottom) + between(0.05, 2.5), yaw)
    match rng.choice(
        ["box", "wall", "step", "step", "ceiling", "flight", "wedge", "wedge", "outline", "round"]
    ):
        case "wall":
            return [attrs.evolve(solid, width=2 * width, depth=0.02)]
        case "step":
            return [attrs.evolve(solid, bottom=base - 1, top=base + between(0.01, 0.6))]
        case "ceiling":
            under = base + between(0.5, 2.6)
            return [attrs.evolve(solid, bottom=under, top=under + between(0.02, 0.3))]
        case "flight":
            rise, going, gap = between(0.1, 0.55), between(0, 0.5), rng.choice([0, 0, 0.03, between(0, 0.3)])
            treads = []
            for i in range(rng.randint(2, 5)):
                x, z = solid.to_world(0, i * (going + gap))
                treads.append(
                    Solid(SolidKind.BOX, x, z, width, going or 1, base + i * rise, base + (i + 1) * rise, yaw)
                )
            return treads
        case "wedge":
            return [attrs.evolve(solid, kind=SolidKind.WEDGE)]
        case "outline":
            kind = rng.choice([SolidKind.PRISM, SolidKind.PRISM, SolidKind.RIBBON])
            return [attrs.evolve(solid, kind=kind, outline=outline(rng, width, depth, aligned))]
        case "round":
            kind = rng.choice([SolidKind.SPHERE, SolidKind.CYLINDER, SolidKind.CONE])
            return [attrs.evolve(solid, kind=kind, depth=rng.choice([width, depth]))]
    return [solid]


def random_scene(seed, rough_place=None):
    """`rough_place` is where it stands if its ground is not flat."""
    rng = random.Random(seed)
    scene, aligned = Scene([], terrain(rng), rng.choice(PLACES)), rng.random() < 0.35
    if rough_place and scene.heights_mm is not flat_mm:
        scene = attrs.evolve(scene, centre=rough_place)
    for _ in range(rng.randint(2, 14)):
        scene.solids.extend(random_solids(rng, scene, aligned))
    return scene, rng


def random_point(rng, scene):
    x, z = (middle + rng.uniform(-HALF_SIDE - 1, HALF_SIDE + 1) for middle in scene.centre)
    return (round(x * 4) / 4, round(z * 4) / 4) if rng.random() < 0.3 else (x, z)


@attrs.frozen
class Ask:
    """The arguments of `Sweeper.walk`."""

    x: float
    y: float
    z: float
    to_x: float
    to_z: float
    height: float
    swims: bool
    falls: bool = False

    def of(self, sweeper):
        return sweeper.walk(**attrs.asdict(self))


def random_walks(scene, rng, sweeper, chains=4, links=5, falls=False):
    """Yields (ask, walk). Each chain starts somewhere clear, and goes on from where it ends or is stopped."""
    for _ in range(chains):
        height, swims = rng.choice(HEIGHTS), rng.random() < 0.4
        x, z = random_point(rng, scene)
        stance = sweeper.stand(x, float(reference.ground(scene, x, z)) + rng.choice([0, 5]), z, height, swims)
        if stance.obstacle:
            continue
        y = stance.y
        for _ in range(links):
            to_x, to_z = random_point(rng, scene)
            to_x, to_z = rng.choice([(to_x, to_z)] * 4 + [(x, to_z), (to_x, z)])
            ask = Ask(x, y, z, to_x, to_z, height, swims, falls)
            walk = ask.of(sweeper)
            yield ask, walk
            x, y, z, travelled = walk.points[-1]
            if travelled and rng.random() < 0.25:
                x, y, z = map(float, reference.along(walk, rng.uniform(0, travelled)))
                y = sweeper.stand(x, y, z, height, swims).y
            elif walk.obstacle == Obstacle.LEDGE:
                y = sweeper.stand(x, y, z, height, swims).y
