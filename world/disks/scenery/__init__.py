"""The places that a disk can ask for by name, as ordinary designs and where each stands."""

from random import Random

from world.disks.scenery.graveyard import lay_graveyard
from world.disks.scenery.lots import Lot
from world.disks.scenery.town import lay_town

__all__ = ["Lot", "lay_out"]

_PLANS = {"town": lay_town, "graveyard": lay_graveyard}


def lay_out(kind: str, seed: int | str) -> list[Lot]:
    """In building order: what cuts the largest pads comes first, and what lies on the ground comes last."""
    return _PLANS[kind](Random(seed))
