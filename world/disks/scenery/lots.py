"""Where one thing of a place stands."""

import math

from attrs import frozen

from protocol.actions import SaveBlueprint
from protocol.values import BlueprintId


@frozen
class Lot:
    """One thing on the ground, in metres east and north of the anchor, facing the bearing `yaw_deg`."""

    design: BlueprintId | SaveBlueprint
    """A shipped design, or a draft that is saved with the disk. Drafts of one name are the same."""
    x: float
    z: float
    yaw_deg: float


@frozen
class Spot:
    """A position and a bearing, from which others are paced out."""

    x: float = 0.0
    z: float = 0.0
    yaw_deg: float = 0.0

    def step(self, right_m: float = 0.0, ahead_m: float = 0.0, turn_deg: float = 0.0) -> "Spot":
        """Moves, and then turns clockwise."""
        sine, cosine = math.sin(math.radians(self.yaw_deg)), math.cos(math.radians(self.yaw_deg))
        x, z = self.x + right_m * cosine + ahead_m * sine, self.z + ahead_m * cosine - right_m * sine
        return Spot(x, z, self.yaw_deg + turn_deg)

    def metres_to(self, other: "Spot") -> float:
        return math.hypot(other.x - self.x, other.z - self.z)

    def holding(self, design: BlueprintId | SaveBlueprint) -> Lot:
        return Lot(design, round(self.x, 3) + 0.0, round(self.z, 3) + 0.0, round(self.yaw_deg, 2) % 360.0)
