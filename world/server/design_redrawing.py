"""What a design's page tells its script, which puts the patterns into the pictures. It has no SVG."""

from collections.abc import Iterator
from typing import Any

import orjson
from attrs import evolve

from protocol.blueprints import PartColour
from protocol.codec import to_plain
from protocol.values import MaterialId
from world.server.bundle import bundled
from world.workshop.isometric import has_footings
from world.workshop.models import Model
from world.workshop.paints import Paint, Painter
from world.workshop.pictures import VIEWS, Frame, frame_of
from world.workshop.scenes import scene_of

_WHITE = PartColour(1, 1, 1, 1)


def redrawing_of(model: Model) -> str | None:
    """The JSON that `world/web/src/pages/plan.ts` reads. None if no part wears a drawing, or there is no script."""
    if "design-page.js" not in bundled() or not (colours := dict(_colours_standing_in(model))):
        return None
    hides_underground = has_footings(scene_of(model))
    plan = {
        "placings": [
            {"id": each.id, "offset": to_plain(each.offset), "rotation": to_plain(each.rotation)}
            for each in model.pieces
        ],
        "colours": colours,
        "cameras": {
            view: _camera(frame_of(model, view), hides_underground and view == "isometric") for view in VIEWS
        },
    }
    return orjson.dumps(plan, option=orjson.OPT_NON_STR_KEYS).decode()


def _colours_standing_in(model: Model) -> Iterator[tuple[MaterialId, Paint]]:
    painter = Painter()
    for piece in model.pieces:
        for surface, part in {part.surface: part for part in piece.visual.parts if part.surface}.items():
            yield surface, painter.paint_of(evolve(part, colour=_WHITE), piece.visual)


def _camera(frame: Frame, hides_underground: bool) -> dict[str, Any]:
    points = {"direction": frame.direction, "up": frame.up, "centre": frame.centre}
    return {name: dict(zip("XYZ", point, strict=True)) for name, point in points.items()} | {
        "metresPerPixel": frame.metres_per_pixel,
        "size": frame.size,
        "hidesUnderground": hides_underground,
    }
