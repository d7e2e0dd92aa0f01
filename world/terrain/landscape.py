"""The shape of a generated world. Stored worlds depend on every figure here: see `fields`.

Noise alone cannot promise a good start, so near the spawn it is bent towards a plan: a level green, the
sea on one side, a hill and a wood behind, and a mountain further inland. The seed turns the plan, and
noise distorts it.
"""

import numpy as np
from attrs import frozen

from world.terrain.fields import Floats, blend, ease, length
from world.terrain.noise import Noise, hashed_direction, hashed_words, weigh

# The middle of a chunk, so that the starter village lies within one.
SPAWN_X_M = 64.0
SPAWN_Z_M = 64.0

_WARP_WAVELENGTHS_M = {"east": (520,), "north": (520,)}
_WAVELENGTHS_M = {
    "continents": (5200, 2100),
    "bays": (860, 370),
    "coves": (150, 55),
    "headlands": (640,),
    "uplands": (1500,),
    "hills": (360, 170, 80),
    "ranges": (3400,),
    "ridges": (1150, 520, 230, 100, 45),
    "woods": (640, 230, 75),
    "roughness": (21,),
}


@frozen(eq=False)
class Land:
    """The landscape at a row of points."""

    height_m: Floats
    woodedness: Floats
    """Above 0 where trees would grow, if height and slope let them."""
    patchiness: Floats
    """From about −1 to 1. It frays the edges of biomes, which would otherwise follow contours."""


@frozen(eq=False)
class _Plan:
    """Where each point lies in the plan around the spawn."""

    from_spawn_m: Floats
    inland_m: Floats
    alongshore_m: Floats

    def around(self, inland_m: float, alongshore_m: float, core_m: float, rim_m: float) -> Floats:
        """1 within `core_m` of a place in the plan, and 0 beyond `rim_m`."""
        return ease(length(self.inland_m - inland_m, self.alongshore_m - alongshore_m), rim_m, core_m)


class Landscape:
    def __init__(self, seed: int) -> None:
        self._warp = Noise(seed, _WARP_WAVELENGTHS_M)
        self._noise = Noise(seed, _WAVELENGTHS_M)
        self._inland = hashed_direction(f"{seed} inland")
        side, hill, wood, mountain = (int(word) / 4294967296.0 for word in hashed_words(f"{seed} plan", 4))
        self._handedness = 1.0 if side < 0.5 else -1.0
        self._hill_m = (170.0 + 90.0 * hill, 240.0 - 130.0 * hill)
        self._wood_m = (40.0 + 120.0 * wood, -190.0 + 60.0 * wood)
        self._mountain_m = (1600.0, 1400.0 * mountain - 700.0)

    def sample(self, x_m: Floats, z_m: Floats) -> Land:
        east_m, north_m = x_m - SPAWN_X_M, z_m - SPAWN_Z_M
        from_spawn_m = length(east_m, north_m)
        warp = self._warp.sample(x_m, z_m)
        warp_m = 70.0 * ease(from_spawn_m, 0.0, 500.0)
        east_m, north_m = east_m + warp["east"][0] * warp_m, north_m + warp["north"][0] * warp_m
        noise = self._noise.sample(east_m, north_m)
        to_east, to_north = self._inland
        plan = _Plan(
            from_spawn_m,
            inland_m=east_m * to_east + north_m * to_north,
            alongshore_m=(north_m * to_east - east_m * to_north) * self._handedness,
        )

        ashore_m = self._ashore_m(noise, plan)
        height_m = _shelf_m(ashore_m) + self._hills_m(noise, plan, ashore_m)
        height_m += self._mountains_m(noise, plan, ashore_m)
        green_m = 6.5 + 0.015 * plan.inland_m + 0.3 * noise["hills"][2]
        return Land(
            height_m=blend(green_m, height_m, ease(from_spawn_m, 52.0, 170.0)),
            woodedness=self._woodedness(noise, plan),
            patchiness=0.5 * noise["woods"][2] + 0.3 * noise["ridges"][4] + 0.2 * noise["roughness"][0],
        )

    def _ashore_m(self, noise: dict[str, Floats], plan: _Plan) -> Floats:
        """Very roughly the distance from the coast, and negative at sea."""
        wild_m = 230.0 + weigh(noise["continents"], 1300.0, 620.0)
        planned_m = 150.0 + plan.inland_m / (1.0 + np.abs(plan.inland_m) / 2200.0)
        broad_m = blend(planned_m, wild_m, ease(plan.from_spawn_m, 200.0, 3200.0))
        broad_m = blend(broad_m, 1100.0, plan.around(*self._mountain_m, 200.0, 1300.0))
        broad_m = blend(broad_m, -900.0, plan.around(-2600.0, 0.0, 500.0, 2300.0))
        bays_m = weigh(noise["bays"], 330.0, 170.0) * ease(plan.from_spawn_m, 60.0, 620.0)
        return broad_m + bays_m + weigh(noise["coves"], 52.0, 13.0)

    def _hills_m(self, noise: dict[str, Floats], plan: _Plan, ashore_m: Floats) -> Floats:
        swell = 0.75 + weigh(noise["hills"], 0.8, 0.36, 0.09)
        # A smooth max(swell, 0): valleys bottom out, instead of dipping under the sea.
        swell = 0.5 * (swell + np.sqrt(swell * swell + 0.04))
        hills_m = swell * blend(15.0, 42.0, ease(noise["uplands"][0], -0.6, 0.4))
        hills_m *= ease(plan.from_spawn_m, 30.0, 280.0)
        hills_m = blend(hills_m, 30.0 + 14.0 * swell, plan.around(*self._hill_m, 0.0, 170.0))
        # Hills stand back from most shores, behind a beach. On a headland they drop straight into the sea.
        headland = ease(noise["headlands"][0], 0.15, 0.6) * ease(plan.from_spawn_m, 200.0, 420.0)
        hills_m *= ease(ashore_m, 0.0, blend(260.0, 40.0, headland))
        hummocks_m: Floats = 0.2 * noise["roughness"][0] * ease(ashore_m, 0.0, 80.0)
        return hills_m + hummocks_m

    def _mountains_m(self, noise: dict[str, Floats], plan: _Plan, ashore_m: Floats) -> Floats:
        planned = plan.around(*self._mountain_m, 0.0, 1150.0)
        wild = ease(noise["ranges"][0], -0.05, 0.7) * ease(ashore_m, 100.0, 1000.0)
        massif = blend(wild * ease(plan.from_spawn_m, 500.0, 1400.0), 1.0, planned)
        # Folding noise at zero makes crests. Each octave is strongest on the crests of the last.
        crests = np.maximum(1.0 - 1.15 * np.abs(noise["ridges"]), 0.0)
        crests *= crests
        for octave in range(1, len(crests)):
            crests[octave] *= 0.3 + 0.7 * crests[octave - 1]
        crags_m = weigh(crests, 170.0, 95.0, 46.0, 20.0, 8.0) + 1.2 * noise["roughness"][0]
        # The planned summit is above the snow line even where it falls between crests.
        summit_m = blend(90.0 + crags_m, 265.0 + 0.6 * crags_m, planned * planned)
        return massif * blend(crags_m, summit_m, massif)

    def _woodedness(self, noise: dict[str, Floats], plan: _Plan) -> Floats:
        woodedness = weigh(noise["woods"], 0.7, 0.5, 0.3) + 0.09 * noise["roughness"][0] - 0.04
        woodedness = blend(woodedness, 0.55 + 0.4 * woodedness, plan.around(*self._wood_m, 30.0, 150.0))
        # Glades open wherever the finest octave dips, however deep the wood.
        woodedness = np.minimum(woodedness, noise["woods"][2] + 0.15 * noise["roughness"][0] + 0.55)
        clearing_m = 140.0 + 60.0 * noise["coves"][1]
        return blend(-0.6, woodedness, ease(plan.from_spawn_m, 50.0, np.maximum(clearing_m, 90.0)))


def _shelf_m(ashore_m: Floats) -> Floats:
    """Ground that crosses sea level at a beach's slope, and levels off both ways."""
    return 0.07 * ashore_m / (1.0 + np.abs(ashore_m) / np.where(ashore_m > 0.0, 260.0, 800.0))
