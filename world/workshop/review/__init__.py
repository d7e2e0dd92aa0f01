"""Advice on a design, by arithmetic and by walking it. It refuses nothing."""

from world.designs.placement import place
from world.rules.siting import PAD_HEIGHT_M
from world.workshop.models import Model
from world.workshop.review.findings import Finding, Floor, Review, Severity

__all__ = ["Finding", "Floor", "Review", "Severity", "review"]


def review(model: Model) -> Review:
    root = model.root
    height_m = place(root.visual.parts).high.y
    solid = tuple(part.id for part in root.visual.parts if part.solid)
    if height_m >= PAD_HEIGHT_M or not solid or {"movement", "physics"} & set(root.components):
        return Review((), ())
    words = f"The design is {height_m:g} m tall, so on a slope it is tilted and holds nobody up. Drape it."
    return Review((Finding("low_design", Severity.NOTE, solid, height_m, words),), ())
