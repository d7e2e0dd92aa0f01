"""A throw through the suburb solved to its first contact, against the same throw stepped at 60 Hz."""

import math
import random
from collections.abc import Iterator
from itertools import starmap

import numpy as np
import rapier3d as rapier
from attrs import evolve

from bench.contest import Contest, Disagreement, Size, require_close
from bench.rapier_scene import Ground, RapierScene, rapier_scene, vector
from bench.scenes.suburb import Suburb, suburb
from world._flight import Flights, Leg

GRAVITY = 9.81
HEIGHT_M = 0.3
STEP_S = 1 / 60
_HAND_M = 1.5
_FURTHEST_M = 40
_RADIUS_M = 0.001
_MOST_STEPS = 600
_RUN_UP_M = 0.1
_TOLERANCE_M = 0.003
_MOST_SHARE_MISSED = 0.05

Vector = tuple[float, float, float]
Throw = tuple[Vector, Vector]


class Stepper:
    """Bodies that pass through each other. Each is a needle that cannot turn, since ours is an upright line."""

    def __init__(self, scene: Suburb, bodies: int) -> None:
        self._world = world = rapier_scene(scene, Ground.HEIGHTFIELD).world
        world.gravity = vector(0, -GRAVITY, 0)
        world.set_num_threads(1)
        world.physics_pipeline.counters.disable()
        settings = world.integration_parameters
        settings.dt, settings.num_solver_iterations, settings.max_ccd_substeps = STEP_S, 1, 0
        # By default a near miss of 2 cm is reported as a contact.
        settings.normalized_prediction_distance = _RADIUS_M
        self._events = rapier.ChannelEventCollector()
        world.event_handler = self._events  # type: ignore[assignment]  # The stubs leave out their own collector.
        needle = (
            rapier.Collider.capsule_y(HEIGHT_M / 2 - _RADIUS_M, _RADIUS_M)
            .active_events(rapier.ActiveEvents.COLLISION_EVENTS)
            .collision_groups(rapier.InteractionGroups(rapier.Group(1), rapier.Group(2)))
        )
        body = rapier.RigidBody.dynamic().enabled_rotations((False, False, False)).can_sleep(False)
        self._bodies = [world.rigid_bodies[world.add_body(body, [needle])] for _ in range(bodies)]
        self._numbers = {body.colliders[0]: number for number, body in enumerate(self._bodies)}

    def throw_one(self, middle: rapier.Vec3, velocity: rapier.Vec3) -> int:
        """How many steps it takes to report a contact."""
        body, step, events = self._bodies[0], self._world.step, self._events
        body.translation, body.linvel = middle, velocity
        # The first step reports the end of the last throw's contact.
        step()
        events.clear()
        steps = 1
        while not events and steps < _MOST_STEPS:
            step()
            steps += 1
        return steps

    def throw_all(self, starts: list[tuple[rapier.Vec3, rapier.Vec3]]) -> list[int]:
        """In one simulation, which each body leaves at its first contact."""
        for body, (middle, velocity) in zip(self._bodies, starts, strict=True):
            body.is_enabled, body.translation, body.linvel = True, middle, velocity
        landed: dict[int, int] = {}
        for steps in range(1, _MOST_STEPS):
            self._world.step()
            for event in self._events.drain_collision_events():
                if event.started:
                    number = self._numbers[
                        event.collider1 if event.collider1 in self._numbers else event.collider2
                    ]
                    landed.setdefault(number, steps)
                    self._bodies[number].is_enabled = False
            if len(landed) == len(starts):
                break
        return [landed.get(number, _MOST_STEPS) for number in range(len(starts))]


def contests(size: Size) -> Iterator[Contest[Leg, int]]:
    scene = suburb(size)
    throws = _throws(scene, 150 if size is Size.FULL else 40)
    flights, alone, together = Flights(scene.space), Stepper(scene, 1), Stepper(scene, len(throws))
    arcs = [(*throw, GRAVITY, HEIGHT_M) for throw in throws]
    # Half a step's gravity is added, which puts each of the integrator's points on the true parabola.
    starts = [
        (vector(x, y + HEIGHT_M / 2, z), vector(east, up + GRAVITY * STEP_S / 2, north))
        for (x, y, z), (east, up, north) in throws
    ]
    judge = rapier_scene(scene, Ground.MESH)
    contest = Contest(
        work="a throw solved; stepped at 60 Hz",
        peer="rapier3d",
        target=100,
        operations=len(throws),
        ours=lambda: starmap(flights.arc, arcs),
        theirs=lambda: starmap(alone.throw_one, starts),
        check=lambda legs, steps: _check(judge, throws, legs, steps),
    )
    yield contest
    yield evolve(
        contest,
        work=f"a throw solved; one of {len(throws)} stepped together",
        target=None,
        theirs=lambda: together.throw_all(starts),
    )


def _throws(scene: Suburb, count: int) -> list[Throw]:
    """By hand, from anywhere that a person can stand: 5 to 18 m/s, and 15° to 75° above the level."""
    chance = random.Random(5)
    throws: list[Throw] = []
    while len(throws) < count:
        x, z = (chance.uniform(_FURTHEST_M, scene.side_m - _FURTHEST_M) for _ in range(2))
        y = scene.space.surface(x, scene.space.ground(x, z), z)
        speed, bearing = chance.uniform(5, 18), chance.uniform(0, math.tau)
        elevation = math.radians(chance.uniform(15, 75))
        level, up = speed * math.cos(elevation), speed * math.sin(elevation)
        if scene.has_room(x, y, z):
            throws.append(((x, y + _HAND_M, z), (level * math.sin(bearing), up, level * math.cos(bearing))))
    return throws


def _check(judge: RapierScene, throws: list[Throw], legs: list[Leg], steps: list[int]) -> None:
    """An arc ends on its parabola and at a face, and stepping meets nothing sooner."""
    errors_m = [
        max(math.dist(leg.end, _position_after(throw, leg.seconds)), _gap_m(judge, leg))
        for throw, leg in zip(throws, legs, strict=True)
    ]
    require_close("our first contact and the peer's face", errors_m, [0] * len(legs), _TOLERANCE_M)
    late = np.array(steps) - [leg.seconds / STEP_S for leg in legs]
    require_close("our time of flight and the peer's", np.minimum(late, 0), [0] * len(legs), 0)
    # A contact is reported by the step after the one that made it. A corner can be missed between two steps.
    if (missed := np.count_nonzero(late > 2.01)) > len(legs) * _MOST_SHARE_MISSED:
        raise Disagreement(f"stepping went past our first contact in {missed} of {len(legs)} throws")


def _position_after(throw: Throw, seconds: float) -> Vector:
    (x, y, z), (east, up, north) = throw
    return x + east * seconds, y + (up - GRAVITY * seconds / 2) * seconds, z + north * seconds


def _gap_m(judge: RapierScene, leg: Leg) -> float:
    """How far from touching a face the body ends, by a cast along the last of its way."""
    way = np.array(leg.end_velocity) / math.hypot(*leg.end_velocity)
    x, y, z = leg.end - way * _RUN_UP_M
    hit = judge.queries.cast_shape(
        rapier.Isometry3(vector(x, y + HEIGHT_M / 2, z)),
        vector(*way),
        rapier.SharedShape.capsule_y(HEIGHT_M / 2 - _RADIUS_M, _RADIUS_M),
        rapier.ShapeCastOptions(max_time_of_impact=2 * _RUN_UP_M),
    )
    if hit is None:
        return math.inf
    return abs((hit[1].time_of_impact - _RUN_UP_M) * hit[1].normal1.dot(vector(*way)))
