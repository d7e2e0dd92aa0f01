"""What the design routes give the studio to do. Each job returns a finished body, which costs the server nothing.

The imports within functions keep Pillow and the review out of the server's own process.
"""

import json
from typing import Any

import orjson

from protocol.actions import SaveBlueprint
from protocol.codec import decode, encode, to_plain
from protocol.problems import WireError
from world.designs.from_friendly import Submission, read_design
from world.designs.to_friendly import describe_design
from world.workshop.dossiers import Dossier
from world.workshop.models import Model


class Unreadable(Exception):
    """A body that is not JSON within the limits."""


def page(model: Model, dossier: Dossier) -> bytes:
    from world.server.design_page import render_design

    return render_design(model, dossier)


def description(model: Model, dossier: Dossier) -> bytes:
    from world.server.design_page import linked_description

    return orjson.dumps(linked_description(model, dossier))


def design_file(_: Model, dossier: Dossier) -> bytes:
    return orjson.dumps(describe_design(dossier.definition), option=orjson.OPT_INDENT_2)


def visual(model: Model) -> bytes:
    return encode(model.root.visual)


def glb(model: Model) -> bytes:
    from world.workshop.gltf import export_glb

    return export_glb(model)


def picture(model: Model, view: str) -> bytes:
    from world.workshop.pictures import draw

    return draw(model, view)


def submission(body: bytes) -> Submission:
    try:
        # Editors on Windows begin a file with a byte order mark, and some write UTF-16.
        plain = decode(body.decode(json.detect_encoding(body)), Any)
    except UnicodeDecodeError as error:
        raise Unreadable(f"the body is not {error.encoding.upper()} text, at byte {error.start:,}") from None
    except WireError as error:
        raise Unreadable("\n".join(error.lines("the body"))) from None
    return read_design(plain)


def preview(model: Model, draft: SaveBlueprint, with_pictures: bool) -> bytes:
    from world.server.design_page import png_url
    from world.workshop.pictures import draw_views
    from world.workshop.reports import review_report

    views = draw_views(model) if with_pictures else {}
    action = to_plain(draft)
    return orjson.dumps(
        {
            "valid": True,
            "problems": [],
            **review_report(model),
            "pictures": {view: png_url(png) for view, png in views.items()},
            "visual": action["Visual"],
            "action": action,
        }
    )
