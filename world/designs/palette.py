"""The colours of materials and biomes, and the one colour that stands for a drawing."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError

import numpy as np
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring
from PIL import ImageColor

from protocol.blueprints import PartColour
from protocol.values import AssetMaterial, BiomeType
from world.designs.svg_shapes import Floats, measure, number, numbers, transform_of


def _colour(digits: str) -> PartColour:
    return PartColour(*(round(channel / 255, 3) for channel in bytes.fromhex(digits)))


MATERIAL_COLOURS: Mapping[AssetMaterial, PartColour] = {
    AssetMaterial.GRASS: _colour("7aa957"),
    AssetMaterial.FOREST_GRASS: _colour("54833f"),
    AssetMaterial.WOOD: _colour("9a6b40"),
    AssetMaterial.LEAVES: _colour("478a45"),
    AssetMaterial.STONE: _colour("a3a19b"),
    AssetMaterial.WATER: _colour("4d94c9"),
    AssetMaterial.METAL: _colour("8f9aa6"),
    AssetMaterial.WHITE: _colour("ffffff"),
    AssetMaterial.BLACK: _colour("26272b"),
    AssetMaterial.RED: _colour("cc4036"),
    AssetMaterial.BLUE: _colour("3869c7"),
    AssetMaterial.YELLOW: _colour("f0cb42"),
    AssetMaterial.ORANGE: _colour("e88630"),
}
BIOME_COLOURS: Mapping[BiomeType, PartColour] = {
    BiomeType.OCEAN: _colour("b5ad8a"),  # The bed: water is drawn over it.
    BiomeType.BEACH: _colour("e3d5a6"),
    BiomeType.GRASSLAND: _colour("a3c27e"),
    BiomeType.FOREST: _colour("7fa768"),
    BiomeType.ROCK: _colour("aaa59c"),
    BiomeType.SNOW: _colour("f1f4f7"),
}

_INHERITED = {
    "fill": "black",
    "stroke": "none",
    "color": "black",
    "fill-opacity": "1",
    "stroke-opacity": "1",
    "stroke-width": "1",
}
_NOTHING = np.zeros(4)


@lru_cache(maxsize=256)
def colour_standing_for(svg: str) -> PartColour:
    """The mean of what a drawing paints, by area. Bare tile counts as white, which leaves a part its own colour.

    It is an estimate: shapes are taken to overlap only once the tile is full, and clips are ignored.
    """
    try:
        root = fromstring(svg, forbid_dtd=True)
    except (ParseError, DefusedXmlException):
        return MATERIAL_COLOURS[AssetMaterial.WHITE]
    with np.errstate(all="ignore"):
        mean = _Drawing(root).mean_of_tile(root)
    return PartColour(*(round(float(channel), 3) for channel in (mean[:3] + 1 - mean[3]).clip(0, 1)))


class _Drawing:
    """Its paints are red, green, blue and alpha, with the first three already multiplied by the last."""

    def __init__(self, root: Element) -> None:
        self._by_id = {element.get("id"): element for element in reversed(list(root.iter()))}
        self._referred: dict[str, Floats] = {}

    def mean_of_tile(self, tile: Element) -> Floats:
        box = numbers(tile.get("viewBox", ""))
        if len(box) != 4:
            box = [0, 0, number(tile.get("width"), 100, 100), number(tile.get("height"), 100, 100)]
        x, y, width, height = box
        if min(width, height) < 1e-9:
            return _NOTHING
        to_tile = np.array([[1 / width, 0, -x / width], [0, 1 / height, -y / height], [0, 0, 1]])
        mean = np.zeros(4)
        for share, paint in reversed(list(self._coats(tile, _INHERITED, 1, to_tile, (width, height)))):
            if share > 0:
                bare = 1 - mean[3]
                mean += paint * (bare if share >= 1 or share * paint[3] > bare else share)
        return mean

    def _coats(
        self,
        element: Element,
        inherited: Mapping[str, str],
        opacity: float,
        to_tile: Floats,
        size: tuple[float, float],
    ) -> Iterator[tuple[float, Floats]]:
        """In the order of painting, each with the share of the tile that it covers."""
        style = {**inherited, **{k: v for k, v in element.items() if k in inherited and v != "inherit"}}
        opacity *= _fraction(element.get("opacity"))
        if transform := element.get("transform"):
            to_tile = to_tile @ transform_of(transform)
        if _name(element) in ("svg", "g", "pattern"):
            for child in element:
                if _name(child) != "pattern":
                    yield from self._coats(child, style, opacity, to_tile, size)
            return
        area, length = measure(_name(element), element, to_tile, size)
        stretch = math.sqrt(abs(to_tile[0, 0] * to_tile[1, 1] - to_tile[0, 1] * to_tile[1, 0]))
        for kind, share in (("fill", area), ("stroke", length * number(style["stroke-width"], 1) * stretch)):
            text = style["color" if style[kind].lower() == "currentcolor" else kind]
            yield share, self._paint(text.strip()) * opacity * _fraction(style[f"{kind}-opacity"])

    def _paint(self, text: str) -> Floats:
        if not text.lower().startswith("url"):
            return _plain(text)
        name = text.partition("#")[2].partition(")")[0].strip("\"' ")
        if name not in self._referred:
            self._referred[name] = _NOTHING  # What it is to itself.
            if (source := self._by_id.get(name)) is not None and _name(source) == "pattern":
                self._referred[name] = self.mean_of_tile(source)
            elif source is not None and (stops := [each for each in source if _name(each) == "stop"]):
                self._referred[name] = _mean_of_gradient(stops)
        return self._referred[name]


def _mean_of_gradient(stops: list[Element]) -> Floats:
    paints = [_plain(stop.get("stop-color", "black")) * _fraction(stop.get("stop-opacity")) for stop in stops]
    offsets = np.maximum.accumulate([_fraction(stop.get("offset", "0")) for stop in stops])
    shares = np.diff([0, *(offsets[1:] + offsets[:-1]) / 2, 1])
    return np.asarray(shares @ np.array(paints))


def _plain(text: str) -> Floats:
    function, _, arguments = text.lower().strip().partition("(")
    words = arguments.replace(",", " ").replace("/", " ").split()
    alpha = _fraction(words[3]) if len(words) > 3 else 1.0
    if function.startswith("rgb") and len(words) >= 3:
        return _multiplied([number(word, whole=255) for word in words[:3]], alpha)
    if function.startswith("hsl") and len(words) >= 3:
        saturation, lightness = (min(max(number(word, whole=100), 0), 100) for word in words[1:3])
        function = f"hsl({number(words[0]) % 360:.1f},{abs(saturation):.1f}%,{abs(lightness):.1f}%)"
    try:
        red, green, blue, *rest = ImageColor.getrgb(function)
    except ValueError:
        return _NOTHING
    return _multiplied([red, green, blue], rest[0] / 255 if rest else alpha)


def _multiplied(channels: list[float], alpha: float) -> Floats:
    return np.array([min(max(channel / 255, 0), 1) * alpha for channel in (*channels, 255)])


def _fraction(text: str | None) -> float:
    return min(max(number(text, 1), 0), 1)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
