"""Throws stepped by rapier3d."""

import math
from collections.abc import Iterator
from itertools import starmap

import numpy as np
import rapier3d as rapier
from attrs import evolve

from bench.contest import Size, require_close
from bench.motion.rows import Sides
from bench.motion.throws import (
    GRAVITY,
    HEIGHT_M,
    MOST_STEPS,
    NEEDLE_RADIUS_M,
    STEP_S,
    Throw,
    check_steps,
    our_arcs,
    position_after,
    stepped_start,
    throws_in,
)
from bench.rapier_scene import Ground, RapierScene, rapier_scene, vector
from bench.scenes.suburb import Suburb, suburb
from world._flight import Leg

_RUN_UP_M = 0.1
_TOLERANCE_M = 0.003


class Stepper:
    """Bodies that pass through each other."""

    def __init__(self, scene: Suburb, bodies: int) -> None:
        self._world = world = rapier_scene(scene, Ground.HEIGHTFIELD).world
        world.gravity = vector(0, -GRAVITY, 0)
        world.set_num_threads(1)
        world.physics_pipeline.counters.disable()
        settings = world.integration_parameters
        settings.dt, settings.num_solver_iterations, settings.max_ccd_substeps = STEP_S, 1, 0
        # By default a near miss of 2 cm is reported as a contact.
        settings.normalized_prediction_distance = NEEDLE_RADIUS_M
        self._events = rapier.ChannelEventCollector()
        world.event_handler = self._events  # type: ignore[assignment]  # The stubs leave out their own collector.
        needle = (
            rapier.Collider.capsule_y(HEIGHT_M / 2 - NEEDLE_RADIUS_M, NEEDLE_RADIUS_M)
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
        while not events and steps < MOST_STEPS:
            step()
            steps += 1
        return steps

    def throw_all(self, starts: list[tuple[rapier.Vec3, rapier.Vec3]]) -> list[int]:
        """In one simulation, which each body leaves at its first contact."""
        for body, (middle, velocity) in zip(self._bodies, starts, strict=True):
            body.is_enabled, body.translation, body.linvel = True, middle, velocity
        landed: dict[int, int] = {}
        for steps in range(1, MOST_STEPS):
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
        return [landed.get(number, MOST_STEPS) for number in range(len(starts))]


def sides(size: Size) -> Iterator[Sides]:
    scene = suburb(size)
    throws = throws_in(scene, size)
    alone, together, judge = Stepper(scene, 1), Stepper(scene, len(throws)), rapier_scene(scene, Ground.MESH)
    starts = [(vector(*middle), vector(*velocity)) for middle, velocity in map(stepped_start, throws)]
    one_by_one = Sides(
        operations=len(throws),
        ours=our_arcs(scene, throws),
        theirs=lambda: starmap(alone.throw_one, starts),
        check=lambda legs, steps: _check(judge, throws, legs, steps),
    )
    yield one_by_one
    yield evolve(one_by_one, theirs=lambda: together.throw_all(starts))


def _check(judge: RapierScene, throws: list[Throw], legs: list[Leg], steps: list[int]) -> None:
    """An arc ends on its parabola and at a face, and stepping meets nothing sooner."""
    errors_m = [
        max(math.dist(leg.end, position_after(throw, leg.seconds)), _gap_m(judge, leg))
        for throw, leg in zip(throws, legs, strict=True)
    ]
    require_close("our first contact and the peer's face", errors_m, [0] * len(legs), _TOLERANCE_M)
    check_steps([leg.seconds for leg in legs], steps)


def _gap_m(judge: RapierScene, leg: Leg) -> float:
    """How far from touching a face the body ends, by a cast along the last of its way."""
    way = np.array(leg.end_velocity) / math.hypot(*leg.end_velocity)
    x, y, z = leg.end - way * _RUN_UP_M
    hit = judge.queries.cast_shape(
        rapier.Isometry3(vector(x, y + HEIGHT_M / 2, z)),
        vector(*way),
        rapier.SharedShape.capsule_y(HEIGHT_M / 2 - NEEDLE_RADIUS_M, NEEDLE_RADIUS_M),
        rapier.ShapeCastOptions(max_time_of_impact=2 * _RUN_UP_M),
    )
    if hit is None:
        return math.inf
    return abs((hit[1].time_of_impact - _RUN_UP_M) * hit[1].normal1.dot(vector(*way)))
