"""Throws stepped by Jolt."""

import math
from collections.abc import Iterator
from itertools import starmap

import culverin
from attrs import evolve

from bench.contest import Size, require_close
from bench.jolt_scene import UPRIGHT, jolt_scene
from bench.motion.rows import Sides
from bench.motion.throws import (
    GRAVITY,
    HEIGHT_M,
    MOST_STEPS,
    NEEDLE_RADIUS_M,
    STEP_S,
    Throw,
    Vector,
    check_steps,
    our_arcs,
    position_after,
    stepped_start,
    throws_in,
)
from bench.scenes.suburb import Suburb, suburb
from world._flight import Flights, Leg

# The share of its speed that a body keeps at each step. culverin cannot turn Jolt's drag off.
_KEPT = 1 - 0.05 * STEP_S


class Stepper:
    """Bodies that pass through each other."""

    def __init__(self, scene: Suburb, bodies: int) -> None:
        self._world = jolt_scene(scene, bodies).world
        self._bodies = [
            self._world.create_body(
                (number, 1000, 0),
                UPRIGHT,
                (HEIGHT_M / 2 - NEEDLE_RADIUS_M, NEEDLE_RADIUS_M),
                culverin.SHAPE_CAPSULE,
                # Without this a small, fast body goes through the ground.
                ccd=True,
                category=1,
                mask=2,
                allowed_dofs=culverin.DOF_TRANSLATION_X
                | culverin.DOF_TRANSLATION_Y
                | culverin.DOF_TRANSLATION_Z,
            )
            for number in range(bodies)
        ]
        self._world.step(0)

    def throw_one(self, middle: Vector, velocity: Vector) -> int:
        """How many steps it takes to report a contact."""
        step, events = self._world.step, self._world.get_contact_events
        self._launch(self._bodies[0], middle, velocity)
        # The first step reports the end of the last throw's contact.
        step(STEP_S)
        events()
        steps = 1
        while not events() and steps < MOST_STEPS:
            step(STEP_S)
            steps += 1
        return steps

    def throw_all(self, starts: list[Throw]) -> list[int]:
        """In one simulation, in which each body is put to sleep at its first contact."""
        for body, start in zip(self._bodies, starts, strict=True):
            self._launch(body, *start)
        self._world.step(STEP_S)
        self._world.get_contact_events()
        flying, landed = set(self._bodies), {}
        for steps in range(2, MOST_STEPS):
            self._world.step(STEP_S)
            for event in self._world.get_contact_events():
                for body in flying.intersection(event[:2]):
                    flying.remove(body)
                    landed[body] = steps
                    self._world.deactivate(body)
            if not flying:
                break
        return [landed.get(body, MOST_STEPS) for body in self._bodies]

    def _launch(self, body: int, middle: Vector, velocity: Vector) -> None:
        self._world.set_position(body, *middle)
        self._world.set_linear_velocity(body, *velocity)
        self._world.activate(body)


def sides(size: Size) -> Iterator[Sides]:
    scene = suburb(size)
    throws = throws_in(scene, size)
    alone, together = Stepper(scene, 1), Stepper(scene, len(throws))
    starts = [stepped_start(throw) for throw in throws]
    one_by_one = Sides(
        operations=len(throws),
        ours=our_arcs(scene, throws),
        theirs=lambda: starmap(alone.throw_one, starts),
        check=lambda legs, steps: _check(Flights(scene.space), throws, legs, steps),
    )
    yield one_by_one
    yield evolve(one_by_one, theirs=lambda: together.throw_all(starts))


def _check(flights: Flights, throws: list[Throw], legs: list[Leg], steps: list[int]) -> None:
    """Drag bends Jolt's path off the parabola, so its steps are checked against our solver on that path."""
    errors_m = [
        math.dist(leg.end, position_after(throw, leg.seconds))
        for throw, leg in zip(throws, legs, strict=True)
    ]
    require_close("our first contact and the parabola", errors_m, [0] * len(legs), 0.001)
    seconds = [_seconds_with_drag(flights, throw) for throw in throws]
    check_steps(seconds, steps, most_early=0.1)


def _seconds_with_drag(flights: Flights, throw: Throw) -> float:
    """By an arc from each of Jolt's points to the next."""
    (x, y, z), (east, up, north) = throw[0], stepped_start(throw)[1]
    for step in range(MOST_STEPS):
        east, up, north = east * _KEPT, (up - GRAVITY * STEP_S) * _KEPT, north * _KEPT
        leg = flights.arc((x, y, z), (east, up + GRAVITY * STEP_S / 2, north), GRAVITY, HEIGHT_M)
        if leg.seconds <= STEP_S:
            return step * STEP_S + leg.seconds
        x, y, z = x + east * STEP_S, y + up * STEP_S, z + north * STEP_S
    return math.inf
