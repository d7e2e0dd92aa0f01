"""Seeded hashes and gradient noise. Stored worlds depend on every bit of them: see `fields`."""

import hashlib
import math
import struct
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from world.terrain.fields import Floats

# Within one cell of a lattice, single precision is plenty, as exactly defined, and much quicker.
_Singles = NDArray[np.float32]

_EAST_STRIDE = np.uint32(0x9E3779B1)
_NORTH_STRIDE = np.uint32(0x85EBCA77)


def hashed_words(label: str, count: int) -> NDArray[np.uint32]:
    """Random-looking words that depend on the label alone."""
    return np.frombuffer(hashlib.shake_128(label.encode()).digest(4 * count), "<u4")


def hashed_direction(label: str) -> tuple[float, float]:
    """A unit vector, east and north, that depends on the label alone."""
    east, north = (word + 0.5 for word in struct.unpack("<hh", hashed_words(label, 1).tobytes()))
    size = math.sqrt(east * east + north * north)
    return east / size, north / size


class Noise:
    """Named stacks of octaves, all sampled in one pass because a numpy call costs more than its work.

    An octave is gradient noise from about −1 to 1, on a lattice turned and shifted by the seed.
    """

    def __init__(self, seed: int, wavelengths_m: Mapping[str, Sequence[int]]) -> None:
        self._rows: dict[str, slice] = {}
        turns: list[list[float]] = []
        words = []
        for name, stack in wavelengths_m.items():
            self._rows[name] = slice(len(turns), len(turns) + len(stack))
            for wavelength_m in stack:
                label = f"{seed} {name} {wavelength_m}"
                turns.append([part / wavelength_m for part in hashed_direction(f"{label} turn")])
                words.append(hashed_words(label, 3))
        self._cos, self._sin = np.array(turns).T[:, :, None]
        self._keys, shift_u, shift_v = np.array(words, np.uint32).T[:, :, None]
        self._shift_u, self._shift_v = shift_u / 4294967296.0, shift_v / 4294967296.0

    def sample(self, x_m: Floats, z_m: Floats) -> dict[str, Floats]:
        """Each stack at a row of points, indexed [octave, point]."""
        cell_u, u = _split(x_m * self._cos + z_m * self._sin + self._shift_u)
        cell_v, v = _split(z_m * self._cos - x_m * self._sin + self._shift_v)
        corner = cell_u * _EAST_STRIDE + cell_v * _NORTH_STRIDE + self._keys
        above = corner + _NORTH_STRIDE
        past_u, past_v, fade_u = u - 1.0, v - 1.0, _fade(u)
        south = _mix(_ramp(corner, u, v), _ramp(corner + _EAST_STRIDE, past_u, v), fade_u)
        north = _mix(_ramp(above, u, past_v), _ramp(above + _EAST_STRIDE, past_u, past_v), fade_u)
        octaves = _mix(south, north, _fade(v)).astype(np.float64)
        octaves /= 16384.0
        return {name: octaves[rows] for name, rows in self._rows.items()}


def weigh(octaves: Floats, *weights: float) -> Floats:
    """A weighted sum, added in a fixed order."""
    total: Floats = octaves[0] * weights[0]
    for octave, weight in zip(octaves[1:], weights[1:], strict=True):
        total += octave * weight
    return total


def _split(at: Floats) -> tuple[NDArray[np.uint32], _Singles]:
    cell = np.floor(at)
    # Casting a negative float straight to unsigned is undefined, and processors differ.
    return cell.astype(np.int32).view(np.uint32), (at - cell).astype(np.float32)


def _fade(along: _Singles) -> _Singles:
    faded: _Singles = along * along * along * (along * (along * 6.0 - 15.0) + 10.0)
    return faded


def _mix(first: _Singles, second: _Singles, share_of_second: _Singles) -> _Singles:
    """Overwrites `second`: fresh arrays are much of the cost here."""
    second -= first
    second *= share_of_second
    second += first
    return second


def _ramp(corner: NDArray[np.uint32], u: _Singles, v: _Singles) -> _Singles:
    """The height at (u, v) of a plane through a lattice corner, tilted by that corner's hash."""
    bits = corner >> 16
    bits ^= corner
    bits *= np.uint32(0x7FEB352D)
    bits ^= bits >> 15
    bits *= np.uint32(0x846CA68B)
    bits ^= bits >> 16
    signed = bits.view(np.int32)
    height = (signed >> 16).astype(np.float32)
    height *= u
    signed &= 0xFFFF
    signed -= 0x8000
    height += signed.astype(np.float32) * v
    return height
