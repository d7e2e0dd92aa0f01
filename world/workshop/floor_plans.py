"""Floor plans, drawn from rooms and exits alone. See docs/floor-plans.md."""

import math
import textwrap
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import shapely
from PIL import Image, ImageDraw
from shapely.geometry.base import BaseGeometry
from shapely.ops import polylabel

from protocol.rooms import Room
from world.designs.layout import Volume
from world.designs.storeys import Storey, Way, label_of
from world.workshop.lettering import (
    FAINT_INK,
    INK,
    PAPER,
    Colour,
    Spot,
    figure,
    fill,
    round_step,
    width_of,
    write,
)
from world.workshop.png import png_of

SIZE = (640, 480)
MOST_ON_A_SHEET = 12
_MARGIN_PX = 64
_WALL_PX = 4
_DOORWAY_M = 1.0
_LETTER_SIZES = (16, 13, 11)
_FLOOR: Colour = (238, 228, 208)
_RESTRICTED: Colour = (226, 206, 206)
_WAY: Colour = (36, 104, 168)
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--")


def draw_storeys(storeys: Sequence[Storey]) -> list[bytes]:
    """A PNG of each, all at one scale and in register."""
    return [png_of(_Sheet(storeys).drawn(storey)) for storey in storeys]


def draw_plan(storeys: Sequence[Storey]) -> bytes:
    """One PNG of the lowest storeys, side by side."""
    if not storeys:
        blank = Image.new("RGB", SIZE, PAPER)
        write(blank, (SIZE[0] / 2, SIZE[1] / 2), "It has no room to show.", size=16)
        return png_of(blank)
    shown, (width, height) = storeys[:MOST_ON_A_SHEET], SIZE
    columns = min(len(shown), 2 if len(shown) <= 4 else 3)
    whole = Image.new("RGB", (columns * width, math.ceil(len(shown) / columns) * height), PAPER)
    for number, storey in enumerate(shown):
        left, top = number % columns * width, number // columns * height
        whole.paste(_Sheet(storeys).drawn(storey), (left, top))
        ImageDraw.Draw(whole).rectangle((left - 1, top - 1, left + width, top + height), outline=FAINT_INK)
    if more := len(storeys) - len(shown):
        write(whole, (whole.width - 16, whole.height - 20), f"Storeys above, on its page: {more}", "rm")
    return png_of(whole)


def printable(words: str | None, otherwise: str) -> str:
    """The font has little beyond ASCII. Accents are dropped, and other scripts give way to `otherwise`."""
    letters = unicodedata.normalize("NFKD", (words or "").translate(_PLAIN_MARKS))
    plain = " ".join("".join(each for each in letters if not unicodedata.combining(each)).split())
    return plain if plain and plain.isascii() and plain.isprintable() else otherwise.replace("_", " ")


class _Sheet:
    """One storey's picture, with north up."""

    def __init__(self, storeys: Sequence[Storey]) -> None:
        corners = [(it.x, it.z) for storey in storeys for room in storey.rooms for it in room.outline]
        west, south, east, north = shapely.MultiPoint(corners).bounds
        self._middle = ((west + east) / 2, (south + north) / 2)
        across, down = (side - 2 * _MARGIN_PX for side in SIZE)
        self._pixels_a_metre = min(across / (east - west), down / (north - south))
        self._picture = Image.new("RGB", SIZE, PAPER)

    def drawn(self, storey: Storey) -> Image.Image:
        plans = [shapely.Polygon([self._at(it.x, it.z) for it in room.outline]) for room in storey.rooms]
        for room, plan in zip(storey.rooms, plans, strict=True):
            self._fill(plan, _RESTRICTED if room.condition else _FLOOR)
        for plan in plans:
            corners = shapely.get_coordinates(plan).tolist()
            for ends in pairwise(corners):
                self._fill(shapely.LineString(ends).buffer(_WALL_PX / 2, cap_style="square"), INK)
        marks = shapely.union_all([self._mark(way) for way in storey.ways])
        for room, plan in zip(storey.rooms, plans, strict=True):
            self._label(room, plan, marks)
        self._furnish(storey)
        return self._picture

    def _at(self, x: float, z: float) -> Spot:
        east, north = x - self._middle[0], z - self._middle[1]
        return SIZE[0] / 2 + east * self._pixels_a_metre, SIZE[1] / 2 - north * self._pixels_a_metre

    def _fill(self, plan: BaseGeometry, colour: Colour) -> None:
        fill(self._picture, [(x, y) for x, y in shapely.get_coordinates(plan).tolist()], colour)

    def _mark(self, way: Way) -> BaseGeometry:
        """Returns the space that it takes."""
        label = printable(way.exit.map.label, way.exit.name) if way.exit.map.label else ""
        if way.climb:
            (x, y), up = self._at(way.exit.position.x, way.exit.position.z), math.copysign(8, way.climb)
            self._fill(shapely.Polygon([(x - 9, y + up), (x + 9, y + up), (x, y - up)]), _WAY)
            # Toward the middle, where it will not cut the wall that stairs run along.
            is_north = way.exit.position.z >= Volume(way.room).middle.z
            words_at, label = (x, y + (19 if is_north else -19)), label or ("up" if way.climb > 0 else "down")
        else:
            (x, y), (right, down) = self._doorway(way)
            reach_px = 14 + abs(right) * width_of(label or " ", 12) / 2
            words_at = (x + right * reach_px, y + down * reach_px)
        if not label:
            return shapely.Point(x, y).buffer(8)
        half_px = width_of(label, 12) / 2 + 3
        middle_px = min(max(words_at[0], half_px), SIZE[0] - half_px)
        words = shapely.box(middle_px - half_px, words_at[1] - 8, middle_px + half_px, words_at[1] + 8)
        self._fill(words, PAPER)
        write(self._picture, (middle_px, words_at[1]), label, size=12, colour=_WAY)
        return words.union(shapely.Point(x, y).buffer(10)).convex_hull

    def _doorway(self, way: Way) -> tuple[Spot, Spot]:
        """Opens the wall. Returns where, and which way is out of the room."""
        at = way.exit.position
        volumes = [Volume(room) for room in (way.room, way.beyond) if room]
        on_walls = [volume.nearest_on_outline(at.x, at.z) for volume in volumes]
        east, north = volumes[0].outward_at(*on_walls[0])
        half_px = max(4.0, _DOORWAY_M * self._pixels_a_metre / 2)

        def slab(x: float, y: float, thickness_px: float) -> shapely.Polygon:
            ends = [(x + north * side, y + east * side) for side in (-half_px, half_px)]
            return shapely.LineString(ends).buffer(thickness_px / 2, cap_style="flat")

        spots = [self._at(*each) for each in on_walls]
        opening = shapely.union_all([slab(*each, _WALL_PX + 2) for each in spots]).convex_hull
        self._fill(opening, _FLOOR)
        x, y = opening.centroid.x, opening.centroid.y
        if way.exit.door:
            self._fill(slab(x, y, 3), _WAY)
        return (x, y), (east, -north)

    def _label(self, room: Room, plan: shapely.Polygon, marks: BaseGeometry) -> None:
        """As large as fits, in the widest clear space. What cannot fit is cut short."""
        clear = max(shapely.get_parts(plan.difference(marks)), key=lambda each: each.area, default=plan)
        clear = plan if clear.is_empty else clear
        widest = polylabel(clear, 1)
        is_central = clear.contains(plan.centroid) and (
            clear.boundary.distance(plan.centroid) >= min(50, 0.8 * clear.boundary.distance(widest))
        )
        at = plan.centroid if is_central else widest
        level = shapely.LineString([(at.x - SIZE[0], at.y), (at.x + SIZE[0], at.y)])
        room_px = 2 * at.distance(level.intersection(plan.boundary)) - 2 * _WALL_PX
        words = printable(label_of(room), room.name)
        most_lines = max(1, min(3, int(plan.boundary.distance(at) / 9)))
        for size in _LETTER_SIZES:
            letters = max(4, int(room_px * len(words) / max(1, width_of(words, size))))
            lines = textwrap.wrap(words, letters, max_lines=most_lines, placeholder="...")
            if " ".join(lines) == words:
                break
        else:
            lines = lines if lines != ["..."] else [words[: letters - 1] + "."]
        for number, line in enumerate(lines):
            write(self._picture, (at.x, at.y + (number - (len(lines) - 1) / 2) * (size + 3)), line, size=size)

    def _furnish(self, storey: Storey) -> None:
        picture, (width, height) = self._picture, SIZE
        write(picture, (16, 20), f"Floor at {figure(round(storey.floor, 2) + 0.0)} m", "lm", 16)
        write(picture, (width - 16, 20), "North (+Z) is up", "rm", colour=FAINT_INK)
        length_m = round_step(50 / self._pixels_a_metre)
        end_px = 16 + length_m * self._pixels_a_metre
        self._fill(shapely.box(16, height - 21, end_px, height - 18), FAINT_INK)
        write(picture, (end_px + 8, height - 20), f"{figure(length_m)} m", "lm", colour=FAINT_INK)
