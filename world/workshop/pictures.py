"""The five views of a design, and its floor plan, as PNG."""

from collections.abc import Iterable

from PIL import Image, ImageDraw

from protocol.problems import choices, quoted
from world.designs.storeys import storeys_in
from world.workshop.elevations import SIDES, draw_elevation, elevation_frame
from world.workshop.floor_plans import draw_plan
from world.workshop.isometric import draw_isometric, isometric_frame
from world.workshop.lettering import FAINT_INK, PAPER, write
from world.workshop.models import Model
from world.workshop.png import png_of
from world.workshop.rendering import Frame
from world.workshop.scenes import Scene, scene_of

__all__ = ["PLAN", "SIZE", "VIEWS", "Frame", "contact_sheet", "draw", "draw_views", "frame_of"]

VIEWS = ("isometric", "north", "east", "south", "west")
"""An elevation is named for the side that it is seen from."""
PLAN = "plan"
SIZE = (640, 480)
_SMALLEST_SIDE, _LARGEST_SIDE = 160, 1600
_SHEET_CELL = (640, 420)


def draw(model: Model, view: str, size: tuple[int, int] = SIZE) -> bytes:
    """Raises ValueError for an unknown view, or a side outside 160 to 1,600 pixels."""
    return draw_views(model, (view,), size)[view]


def draw_views(
    model: Model, views: Iterable[str] | None = None, size: tuple[int, int] = SIZE
) -> dict[str, bytes]:
    """By default the five, and the plan if it would show a room. A plan's size follows from its storeys."""
    scene, storeys = scene_of(model), storeys_in(model.root.components)
    if views is None:
        views = (*VIEWS, PLAN) if storeys else VIEWS
    return {
        view: draw_plan(storeys) if view == PLAN else png_of(_picture(scene, view, size)) for view in views
    }


def frame_of(model: Model, view: str, size: tuple[int, int] = SIZE) -> Frame:
    """The camera that `draw` uses. It covers the whole picture, margins included."""
    return _frame(scene_of(model), view, size)


def contact_sheet(model: Model) -> bytes:
    """All five views in one picture, with the design's measurements."""
    scene, (width, height) = scene_of(model), _SHEET_CELL
    sheet = Image.new("RGB", (2 * width, 3 * height), PAPER)
    cells = {"isometric": (0, 0), "north": (0, 1), "east": (1, 1), "south": (0, 2), "west": (1, 2)}
    for view, (column, row) in cells.items():
        sheet.paste(_picture(scene, view, _SHEET_CELL), (column * width, row * height))
    for number, line in enumerate(_key(scene)):
        write(sheet, (width + 60, 90 + 30 * number), line, "lm", 18)
    pen = ImageDraw.Draw(sheet)
    pen.line((width, 0, width, sheet.height), FAINT_INK)
    for row in (height, 2 * height):
        pen.line((0, row, sheet.width, row), FAINT_INK)
    return png_of(sheet)


def _key(scene: Scene) -> list[str]:
    low, high = (corner.round(3) + 0.0 for corner in scene.bounds())
    count = len(scene.parts.frames)
    return [
        f"{count:,} part{'s' * (count != 1)}, reaching",
        *(
            f"{axis}: {start:.7g} to {end:.7g} m"
            for axis, start, end in zip(("X (east)", "Y (up)", "Z (north)"), low, high, strict=True)
        ),
        "",
        "The front is the north (+Z) side.",
        "The four views below are square on, and to scale.",
        "In them, what is further away is darker.",
        "A pattern is shown as its average colour.",
    ]


def _frame(scene: Scene, view: str, size: tuple[int, int]) -> Frame:
    if view not in VIEWS:
        raise ValueError(f"there is no view {quoted(view)}; {choices(view, VIEWS)}")
    if not _SMALLEST_SIDE <= min(size) <= max(size) <= _LARGEST_SIDE:
        raise ValueError(f"a picture is {_SMALLEST_SIDE} to {_LARGEST_SIDE:,} pixels each way")
    return elevation_frame(*scene.bounds(), view, size) if view in SIDES else isometric_frame(scene, size)


def _picture(scene: Scene, view: str, size: tuple[int, int]) -> Image.Image:
    frame = _frame(scene, view, size)
    return draw_elevation(scene, view, frame) if view in SIDES else draw_isometric(scene, frame)
