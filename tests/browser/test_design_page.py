"""A design's page, with its script running."""

import base64
import io
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, pairwise

import numpy as np
import trio
from PIL import Image
from playwright.sync_api import expect

from tests.support.browsers import Window
from tests.support.previews import save
from tests.support.servers import joined

LEVELS = (50, 150, 250)
# Redder to the right, greener downward, and with no blue, unlike anything else in a picture.
CELLS = "".join(
    f'<rect x="{x}" y="{y}" width="1" height="1" fill="#{red:02x}{green:02x}00"/>'
    for x, red in enumerate(LEVELS)
    for y, green in enumerate(LEVELS)
)
CHART = {
    "name": "Chart",
    "parts": [
        {"id": "box", "shape": "cube", "y": 1.5, "width": 2, "height": 2, "depth": 2}
        | {"colour": "#ffffff", "surface": "cells", "tiling": 1}
    ],
    "materials": [
        {"name": "cells", "svg": f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 3 3">{CELLS}</svg>'}
    ],
}


async def save_chart_two_includes_deep(server):
    peg = {"id": "peg", "shape": "cube", "y": 0.1, "height": 0.2, "colour": "#ffffff"}
    async with joined(server.url) as wire:
        saved = await save(server, wire, CHART)
        for name, placing in (("Stand", {"x": 2}), ("Hall", {"z": 1, "yaw": 90})):
            design = {"name": name, "parts": [peg], "includes": [{"design": saved, **placing}]}
            saved = await save(server, wire, design)
    return saved


def pixels_of(png):
    return np.asarray(Image.open(png).convert("RGB")).astype(int)


def box_of(mask):
    rows, columns = mask.nonzero()
    return np.array((columns.min(), rows.min(), columns.max(), rows.max()))


def steps_along(line):
    """How many levels up, round and round, each broad band is from the last."""
    levels = np.digitize(line / line.max(), (0.4, 0.8))
    bands = [level for level, run in groupby(levels) if len(list(run)) > 4]
    return [(after - before) % 3 for before, after in pairwise(bands)]


def test_a_pattern_is_drawn_in_place_the_right_way_round_and_by_the_metre(browser, flat):
    # Playwright's event loop has this thread.
    with ThreadPoolExecutor() as pool:
        path = f"/designs/{pool.submit(trio.run, save_chart_two_includes_deep, flat).result()}"
    with Window(browser, flat, path, is_spared=False) as window:
        expect(window.page.get_by_alt_text("with its patterns")).to_have_count(5)
        for view in ("north", "east", "south", "west"):
            url = window.page.get_by_alt_text(f"The {view} view").get_attribute("src")
            redrawn = pixels_of(io.BytesIO(base64.b64decode(url.partition(",")[2])))
            served = pixels_of(flat.get(f"{path}/{view}.png"))
            left, top, right, bottom = box = box_of(served[:, :, 2] < 8)
            assert abs(box_of(abs(redrawn - served).max(axis=2) > 2) - box).max() <= 2
            # Two metres hold six bands, or parts of seven.
            reds, greens = redrawn[top + 9, left:right, 0], redrawn[top:bottom, left + 9, 1]
            assert steps_along(reds) in ([1] * 5, [1] * 6), view
            assert steps_along(greens) in ([1] * 5, [1] * 6), view
