"""Seeded scenes to throw things through, and the throws."""

import math

import attrs
import numpy as np

from tests.support import reference, reference_flight
from tests.support.scenes import Solid
from tests.support.scenes_random import HALF_SIDE, random_point, random_scene
from world._spatial import SolidKind

CAGE_HALF_SIDE = HALF_SIDE + 2
CAGE_TOP = 17.0
GRAVITIES = [9.81, 9.81, 9.81, 1.62, 0.1, 100]


def cage(rng, centre):
    """Four walls and a lid, 2 cm thick. Each wall is two flush pieces that meet at its middle."""
    kind, half, solids = rng.choice([SolidKind.BOX, SolidKind.PRISM, SolidKind.RIBBON]), CAGE_HALF_SIDE, []
    for quarter in range(4):
        middle = Solid(kind, *centre, half + 0.02, 0.02, -5, CAGE_TOP, quarter * math.pi / 2)
        corners = () if kind == SolidKind.BOX else tuple(middle.local_polygon.exterior.coords[:-1])
        for side in (-1, 1):
            x, z = middle.to_world(side * (half / 2 + 0.01), half + 0.01)
            solids.append(attrs.evolve(middle, x=x, z=z, outline=corners))
    return [*solids, Solid(SolidKind.BOX, *centre, 2 * half + 1, 2 * half + 1, CAGE_TOP, CAGE_TOP + 0.02)]


def scene_for_throws(seed, **options):
    """Half of them are caged, so that a fast throw stays among the solids."""
    scene, rng = random_scene(seed, **options)
    is_caged = rng.random() < 0.5
    if is_caged:
        scene.solids.extend(cage(rng, scene.centre))
    return scene, rng, is_caged


def free_point(rng, scene, height):
    """In the air, on the ground or on a top, and often in line with a solid's middle or with the scene's."""
    while True:
        x, z = random_point(rng, scene)
        mark_x, mark_z = rng.choice([scene.centre, *((solid.x, solid.z) for solid in scene.solids[:4])])
        x, z = rng.choice([(x, z)] * 4 + [(mark_x, z), (x, mark_z), (mark_x, mark_z)])
        tops = reference_flight.floors(scene, np.array([[x, 0, z]]))[:, 0]
        y = rng.choice([top for top in tops.tolist() if top < CAGE_TOP])
        y = max(y, 0.0) + rng.choice([0, 0, 0.25, 1, rng.uniform(0, 4)])
        is_inside_cage = max(abs(x - scene.centre[0]), abs(z - scene.centre[1])) < CAGE_HALF_SIDE
        # On an outline's face is inside it, and the rules move a thing off before it is thrown.
        gaps = [
            reference.signed_distance(solid, x, z, y, y + height) - 1e-8 * bool(solid.outline)
            for solid in scene.solids
        ]
        is_clear = min(gaps) > -1e-9 and not reference_flight.is_buried(scene, np.array([[x, y, z]]), height)
        if is_clear and is_inside_cage and y + height < CAGE_TOP and y >= tops[0]:
            return x, y, z


def random_velocity(rng):
    way = [rng.gauss(0, 1), rng.gauss(0, 0.6), rng.gauss(0, 1)]
    if rng.random() < 0.4:
        way = [rng.choice([-1, 0, 0, 1]), rng.choice([-1, 0, 0, 1, way[1]]), rng.choice([-1, 0, 0, 1])]
    speed = rng.choice([100, rng.uniform(0, 100), rng.uniform(0, 12), rng.uniform(0, 12), 4, rng.random()])
    return tuple(speed * each / (math.hypot(*way) or 1) for each in way)
