"""The city's plan: three ring streets with houses on both sides, cut by avenues. Metres from its middle."""

import math
from collections.abc import Iterator
from random import Random

from dwellings import KINDS

_RINGS_M = (62.0, 82.0, 102.0)
_STREET_M = 5.0
_ALLEY_M = 0.5
# Bearings and widths. The one at 180 leads to the gate.
_AVENUES = {0: 6.0, 45: 7.0, 90: 6.0, 135: 7.0, 180: 11.0, 225: 9.0, 270: 7.0, 315: 7.0, 360: 6.0}
# West, east, south and north: the temple's precinct, and the graveyard's.
_PRECINCTS = ((-27.0, 27.0, 0.0, 93.0), (42.0, 82.0, -31.0, 26.0))
# A flat world has its village at the origin, so a green is left there.
_GREEN, _GREEN_M = (-63.0, -69.0), 38.0


def houses_yaml() -> str:
    dice = Random(2700)
    rows = (line for ring_m in _RINGS_M for side in (-1, 1) for line in _row(dice, ring_m, side))
    return "\n".join(["# Made by source/build.py. Here z runs south.", "place: city", "items:", *rows, ""])


def _is_free(east: float, north: float) -> bool:
    is_in_a_precinct = any(w < east < e and s < north < n for w, e, s, n in _PRECINCTS)
    return not is_in_a_precinct and math.dist((east, north), _GREEN) > _GREEN_M


def _row(dice: Random, ring_m: float, side: int) -> Iterator[str]:
    """Between each avenue and the next, houses are stretched to fill the block."""
    front_m = ring_m + side * _STREET_M / 2
    # Plots narrow toward the middle of the city, so they are measured at their inner edge.
    inner_m = front_m - (6.6 if side < 0 else 0)
    for first in range(0, 360, 45):
        along_m = math.radians(first) * inner_m + _AVENUES[first] / 2
        room_m = math.radians(45) * inner_m - (_AVENUES[first] + _AVENUES[first + 45]) / 2
        kinds = []
        while (filled_m := sum(kind.width_m + _ALLEY_M for kind in kinds)) < room_m - 5:
            kinds += dice.choices(KINDS, [kind.weight for kind in KINDS])
        for kind in kinds:
            plot_m = (kind.width_m + _ALLEY_M) * room_m / filled_m
            bearing = (along_m + plot_m / 2) / inner_m
            along_m += plot_m
            wide, high, deep = (
                (plot_m - _ALLEY_M) / kind.width_m,
                dice.uniform(0.95, 1.15),
                dice.uniform(0.95, 1.1),
            )
            middle_m = front_m + side * kind.depth_m * deep / 2
            east, north = middle_m * math.sin(bearing), middle_m * math.cos(bearing)
            if _is_free(east, north):
                yaw = (math.degrees(bearing) + (180 if side > 0 else 0)) % 360
                yield (
                    f"  - {{model: models/{kind.name}.glb, x: {east:.1f}, z: {-north:.1f}, yaw_deg: {yaw:.1f}, "
                    f"scale: [{wide:.2f}, {high:.2f}, {deep:.2f}], "
                    f"footprint: [{kind.width_m * wide:.1f}, {kind.depth_m * deep:.1f}]}}"
                )
