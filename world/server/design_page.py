"""One design's description, as JSON and as a page. Only the studio's process imports this."""

import base64
import io
from typing import Any

from PIL import Image

from world.designs.storeys import label_of, storeys_in
from world.server.design_redrawing import redrawing_of
from world.server.pages import render
from world.workshop.descriptions import describe
from world.workshop.dossiers import Dossier
from world.workshop.floor_plans import draw_storeys
from world.workshop.models import Model
from world.workshop.pictures import PLAN, VIEWS


def linked_description(model: Model, dossier: Dossier) -> dict[str, Any]:
    """Its URLs are relative to its own, so that they hold behind a proxy's prefix."""
    page = f"../designs/{dossier.definition.id}"
    return {
        **describe(model, dossier),
        "pictures": {view: f"{page}/{view}.png" for view in VIEWS},
        "links": {
            "page": page,
            "design": f"{page}/design.json",
            "visual": f"{page}/visual.json",
            "glb": f"{page}.glb",
            **({PLAN: f"{page}/{PLAN}.png"} if storeys_in(model.root.components) else {}),
        },
    }


def render_design(model: Model, dossier: Dossier) -> bytes:
    described, storeys = linked_description(model, dossier), storeys_in(model.root.components)
    return render(
        "design.html",
        it=described,
        scripts=dossier.definition.scripts,
        redrawing=redrawing_of(model),
        plans=list(zip(storeys, map(png_url, draw_storeys(storeys)), strict=True)),
        label=label_of,
        swatch=_swatch,
        figures=_figures,
    )


def png_url(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def _swatch(colour: str) -> str:
    """A picture, since the pages' policy allows no style attribute."""
    png = io.BytesIO()
    Image.new("RGBA", (1, 1), colour).save(png, "PNG")
    return png_url(png.getvalue())


def _figures(*numbers: float, between: str = ", ") -> str:
    """To the millimetre, with real minus signs."""
    return between.join(f"{round(each, 3) + 0.0:.10g}".replace("-", "−") for each in numbers)
