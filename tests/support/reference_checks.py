"""What must be true of every walk, judged from its waypoints and the slow references."""

import contextlib
import itertools
import math

import numpy as np

from tests.support import reference
from tests.support.reference import FOOTPRINT, HOLDING, SAME_LEVEL, STEP
from tests.support.reference_walk import step_along
from world._spatial import SolidKind
from world._sweep import Obstacle

STRAY = 0.05
RISER_RUN = 0.0101


def check_shape(scene, ask, walk):
    """Waypoints are in order, measure their own length, bend at most twice and never turn back."""
    assert walk.points[0] == (ask.x, ask.y, ask.z, 0)
    wanted_x, wanted_z = ask.to_x - ask.x, ask.to_z - ask.z
    bends, heading = 0, None
    for a, b in itertools.pairwise(walk.points):
        east, north, run = b[0] - a[0], b[2] - a[2], b[3] - a[3]
        assert run >= 0 and abs(math.hypot(east, north) - run) < 1e-8, "the distances are wrong"
        assert east * wanted_x + north * wanted_z > -1e-8, "it turned back"
        assert b[1] - a[1] <= STEP + 2 * STRAY + run * 1.001 or run > RISER_RUN, (
            "it climbed over a step at once"
        )
        if run > 1e-4:
            bends += heading is not None and math.dist(heading, (east / run, north / run)) > 1e-5
            heading = east / run, north / run
    assert bends <= walk.slides <= 2
    assert walk.points[-1][3] <= math.hypot(wanted_x, wanted_z) + 1e-8
    if walk.obstacle == Obstacle.NONE:
        assert math.dist(walk.points[-1][:3:2], (ask.to_x, ask.to_z)) < 0.001, "it stopped for nothing"


def check_solidity(scene, ask, walk):
    """The body is in nothing where it ends or on its way, and the feet are on something."""
    marks = np.array([point[3] for point in walk.points])
    if marks[-1] == 0:
        return
    travelled = np.concatenate([np.arange(0.0031, marks[-1], 0.007), marks[-1:]])
    x, y, z = reference.along(walk, travelled)
    segment = np.searchsorted(marks, travelled) - 1
    on_riser = np.diff(marks)[segment] <= RISER_RUN
    on_riser[-1] = False
    slack = np.full(len(x), STRAY)
    slack[-1] = 0.001
    floor = reference.ground(scene, x, z)
    assert ((y >= floor - slack) | on_riser).all(), "it went under the ground"
    assert ask.y < -0.02 or (y >= -STRAY).all(), "it went under water"
    held = on_riser | (np.abs(y - floor) <= STRAY) | (ask.swims & (np.abs(y) <= STRAY))
    low, high = reference.band(y, ask.height)
    for index, solid in enumerate(scene.solids):
        if not reference.nearby_box(solid, x, z):
            continue
        if solid.kind in HOLDING:
            # A rim on a wedge is read at intervals, so the steeper it is the further it may stray.
            stray = STRAY * (1 + (solid.kind == SolidKind.WEDGE) * (solid.top - solid.bottom) / solid.depth)
            under = reference.signed_distance(solid, x, z) <= FOOTPRINT + RISER_RUN
            held |= under & (np.abs(reference.top(solid, x, z) - y) <= stray)
        raised, lowered = (
            reference.signed_distance(solid, x, z, low + by, high + by) for by in (slack, -slack)
        )
        if ((np.maximum(raised, lowered) < -1e-6) & ~on_riser).any():
            assert reference.gaps(scene, ask.x, ask.y, ask.z, ask.height)[index] < 1e-6, f"it entered {index}"
    assert held.all(), f"it was on nothing at {travelled[~held][0]}"


def check_first_leg(scene, ask, walk):
    """Coarse steps can miss the corner of a solid, so a disagreement is tried again with finer ones."""
    if math.hypot(ask.to_x - ask.x, ask.to_z - ask.z) < 0.001:
        return
    if reference.gaps(scene, ask.x, ask.y, ask.z, ask.height).min() < 1e-6:
        return
    for stride in (0.01, 0.0002):
        with contextlib.suppress(AssertionError):
            compare_first_leg(scene, ask, walk, stride)
            return
    # A footprint on a level rim may stay there when a wedge's rim rises past it, or may go up with the wedge.
    compare_first_leg(scene, ask, walk, 0.0002, keeps_rim=True)


def compare_first_leg(scene, ask, walk, stride, keeps_rim=False):
    length = math.hypot(ask.to_x - ask.x, ask.to_z - ask.z)
    east, north = (ask.to_x - ask.x) / length, (ask.to_z - ask.z) / length
    stepped = step_along(scene, ask, (east, north), length + 0.5, stride, keeps_rim)
    stop = max(d for x, _, z, d in walk.points if abs((x - ask.x) * north - (z - ask.z) * east) < 1e-9)
    assert stop <= stepped.contact + 0.001, f"it went to {stop}, past a contact at {stepped.contact}"

    passed = stepped.distances[stepped.distances <= stop]
    feet, (_, drawn, _) = stepped.feet[: len(passed)], reference.along(walk, passed)
    # Between two rims that are all but level, either will do.
    for i in np.flatnonzero(np.abs(drawn - feet) > SAME_LEVEL):
        around = stepped.feet[np.abs(stepped.distances - passed[i]) <= RISER_RUN + 2 * stride]
        assert around.min() - SAME_LEVEL <= drawn[i] <= around.max() + SAME_LEVEL, (
            f"feet at {drawn[i]}, not {feet[i]}, after {passed[i]}"
        )

    allowed = min(length, stepped.earliest_stop) - 0.002 - 2 * stride
    assert stop >= allowed, f"it stopped at {stop}, with no cause before {stepped.earliest_stop}"
