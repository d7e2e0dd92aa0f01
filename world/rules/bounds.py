"""The world's limits on where a thing can be."""

from protocol.limits import HIGHEST_Y_M, LOWEST_Y_M, WORLD_REACH_M
from protocol.values import WorldPosition
from world.core.outcome import Refusal


def require_within_reach(field: str, position: WorldPosition) -> None:
    if not (abs(position.x) <= WORLD_REACH_M and abs(position.z) <= WORLD_REACH_M):
        raise Refusal(
            f"{field} is beyond the world's limit: X and Z reach {WORLD_REACH_M / 1000:g} km from the origin"
        )


def require_in_world(field: str, position: WorldPosition) -> None:
    require_within_reach(field, position)
    if not LOWEST_Y_M <= position.y <= HIGHEST_Y_M:
        raise Refusal(
            f"{field} is beyond the world's limit: Y runs from {LOWEST_Y_M / 1000:g} km to {HIGHEST_Y_M / 1000:g} km"
        )
