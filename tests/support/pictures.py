"""Short ways to make a model, and to read a picture of one."""

import io

import numpy as np
from PIL import Image

from protocol.blueprints import PartColour
from tests.support.worlds import draft
from world.designs.validation import check_design
from world.workshop.models import Model, ModelPiece

RED, GREEN, BLUE = PartColour(1, 0, 0), PartColour(0, 1, 0), PartColour(0, 0, 1)


def visual(*parts):
    checked = check_design(draft(*parts))
    assert not checked.problems, checked.problems
    return checked.draft.visual


def model(*parts, includes=()):
    return Model((ModelPiece("Thing", visual(*parts), {}), *includes))


def pixels(png):
    Image.open(io.BytesIO(png), formats=["PNG"]).verify()
    return np.asarray(Image.open(io.BytesIO(png)), int)


def where(picture, colour):
    """The pixels that are a pure colour, however it is lit."""
    is_on = np.array([colour.red, colour.green, colour.blue]) > 0
    return picture[..., is_on].min(axis=-1) > 3 * picture[..., ~is_on].max(axis=-1) + 60


def middle(mask):
    """Column and row."""
    rows, columns = np.nonzero(mask)
    assert rows.size
    return columns.mean() + 0.5, rows.mean() + 0.5


def at(picture, spot):
    return picture[int(spot[1]), int(spot[0])]
