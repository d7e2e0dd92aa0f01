from protocol.rides import Drive
from world.core.tracks import Stretch

_Bulk = tuple[float, float, float, float, float]

def first_touch(
    drive: Drive, bulk: _Bulk, other: Drive | tuple[int, list[Stretch]], other_bulk: _Bulk
) -> tuple[float, bool, float, float] | None:
    """Seconds into the leg, whether this one runs into the other or is run into, and the way (east, north) back.

    A bulk is a least and a greatest X, the same for Z, and a height. Nothing is said of the time after the other's leg.
    """
