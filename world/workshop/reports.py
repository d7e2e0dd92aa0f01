"""A review as the JSON that every door gives."""

from typing import Any

from world.workshop.models import Model
from world.workshop.review import review


def review_report(model: Model) -> dict[str, Any]:
    reviewed = review(model)
    return {
        "findings": [
            {
                "severity": each.severity.value,
                "check": each.check,
                "parts": list(each.parts),
                "metres": None if each.measurement_m is None else round(each.measurement_m, 4),
                "words": each.words,
            }
            for each in reviewed.findings
        ],
        "floors": [
            {
                "parts": list(each.parts),
                "height": round(each.height_m, 3),
                "area": round(each.area_m2, 1),
                "reachable": each.is_reachable,
                "words": each.words,
            }
            for each in reviewed.floors
        ],
    }
