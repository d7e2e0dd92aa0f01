"""A finding that may be why a floor is out of reach."""

from attrs import frozen
from shapely.geometry.base import BaseGeometry

from world.workshop.review.findings import Finding
from world.workshop.review.patches import Patch

_NEAR_M = 1.6


@frozen
class Cause:
    finding: Finding
    leads_to: BaseGeometry
    y: float
    slack_m: float = 0.55

    def explains(self, patch: Patch) -> bool:
        return abs(patch.y - self.y) <= self.slack_m and patch.plan.distance(self.leads_to) <= _NEAR_M
