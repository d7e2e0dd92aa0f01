"""`outlines`: seeded simple polygons with a given number of points, every other one convex."""

import math

import numpy as np
from numpy.typing import NDArray


def mixed_outlines(points: int, count: int) -> list[NDArray[np.float64]]:
    """Each is stretched, turned and moved its own way, and half of them run clockwise."""
    chance = np.random.default_rng(points)
    outlines = []
    for number in range(count):
        angles = (np.arange(points) + chance.uniform(0, 0.8, points)) * math.tau / points
        radii = chance.uniform(0.3, 1, points) if number % 2 else np.ones(points)
        drawn = radii * (chance.uniform(4, 20) * np.cos(angles) + 1j * chance.uniform(4, 20) * np.sin(angles))
        placed = drawn * np.exp(1j * chance.uniform(0, math.tau)) + complex(*chance.uniform(-30, 30, 2))
        ring = placed[:: chance.choice([1, -1])]
        outlines.append(np.column_stack([ring.real, ring.imag]))
    return outlines
