"""SVG, as a surface and as an editor's export. What is accepted is measured for its colour, and worn."""

from contextlib import suppress
from xml.etree.ElementTree import Element, SubElement, tostring

import attrs
import pytest

from protocol.blueprints import SvgMaterial
from tests.fuzz.mutations import damaged, renumbered
from tests.fuzz.using import use_design
from tests.support.scenes_random import seeds
from tests.support.worlds import box, draft
from world.designs.palette import colour_standing_for
from world.designs.svg import SVG_NAMESPACE, check_drawing
from world.designs.svg_tidy import CannotTidy, tidy_drawing

ID = "00000000-0000-0000-0000-000000000001"
GEOMETRY = {
    "rect": "x y width height rx",
    "circle": "cx cy r",
    "ellipse": "cx cy rx ry",
    "line": "x1 y1 x2 y2",
    "polygon": "points",
    "polyline": "points",
    "path": "d",
    "g": "",
    "defs": "",
    "stop": "offset stop-color stop-opacity",
    "linearGradient": "x1 x2 gradientTransform",
    "radialGradient": "r fx",
    "pattern": "width height viewBox patternTransform",
    "clipPath": "",
}
EXPORTED = {
    "use": "href x width",
    "symbol": "viewBox",
    "svg": "width viewBox",
    "switch": "",
    "a": "",
    "style": "",
}
HOLDERS = (
    "g",
    "defs",
    "linearGradient",
    "radialGradient",
    "pattern",
    "clipPath",
    "symbol",
    "svg",
    "switch",
    "a",
)
PAINTING = ("fill", "stroke", "stroke-width", "opacity", "fill-opacity", "color", "transform", "clip-path")
FIGURES = (
    "0",
    "-0",
    "-1",
    "1e-320",
    "1e-160",
    "1e9",
    "1e160",
    "1e308",
    "1e999",
    "-1e999",
    "50%",
    "3mm",
    "٣",
    "nan",
    "",
)
# fmt: off
TOKENS = [
    b"<![CDATA[", b"]]>", b"<!--", b"-->", b"<?x?>", b"&e;", b"&#0;", b"&#xD800;", b"&amp;", b"url(#a)", b"url(",
    b"<g>", b"</g>", b' xmlns=""', b' xmlns:a="b" a:c="d"', b"!important", b"/*",
]
PROLOGUES = [
    *[""] * 6, '<?xml version="1.0" encoding="UTF-8"?>', '<?xml version="1.0" encoding="utf-7"?>',
    '<!DOCTYPE svg [<!ENTITY e "red">]>',
]
# fmt: on


def value_for(name, rng):
    def figure():
        return (
            rng.choice(FIGURES) if rng.random() < 0.1 else str(round(rng.uniform(0, 12), rng.choice([0, 9])))
        )

    def figures(count):
        return " ".join(figure() for _ in range(count))

    def some(make):
        return " ".join(make() for _ in range(rng.choice([1, 2, 6, 6, 6, 150])))

    other = rng.choice("abc")
    if name == "d":
        counts = dict(zip("MLHVCSQTAZ", (2, 2, 1, 1, 6, 4, 4, 2, 7, 0), strict=True))
        return some(lambda: (letter := rng.choice("MLHVCSQTAZmlaz")) + figures(counts[letter.upper()]))
    if name.lower().endswith("transform"):
        counts = {"matrix": 6, "translate": 2, "scale": rng.randint(1, 2), "rotate": 3, "skewX": 1}
        return some(lambda: f"{(kind := rng.choice(list(counts)))}({figures(counts[kind])})")
    if name in ("fill", "stroke", "color", "stop-color"):
        mixed = (
            f"{rng.choice(['rgb', 'rgba', 'hsl', 'hsla'])}({figures(rng.randint(2, 4)).replace(' ', ',')})"
        )
        return rng.choice(["red", "none", "#1234", "#12", "currentColor", "inherit", f"url(#{other})", mixed])
    fixed = {"href": f"#{other}", "clip-path": f"url(#{other})", "viewBox": figures(4), "points": figures(7)}
    return fixed.get(name) or figure()


def some_drawing(rng):
    is_export = rng.random() < 0.5
    kinds = GEOMETRY | (EXPORTED if is_export else {})
    root = Element(
        "svg", xmlns=SVG_NAMESPACE, **{name: value_for(name, rng) for name in ("viewBox", "width")}
    )
    holders = [root]
    for number in range(rng.randint(3, 9)):
        tag = rng.choice(list(kinds))
        names = [*kinds[tag].split(), *rng.sample(PAINTING, rng.randint(0, 2))]
        element = SubElement(rng.choice(holders), tag, {name: value_for(name, rng) for name in names})
        element.set("id", "abcdefghi"[number])
        style = f"{(name := rng.choice(PAINTING[:6]))}:{value_for(name, rng)}"
        if tag == "style":
            element.text = f"{rng.choice(['rect', '.k', '#a', '*', 'g>g'])}{{{style}}}"
        elif is_export and rng.random() < 0.3:
            element.attrib |= {"style": style, "class": "k"}
        holders += [element] * (tag in HOLDERS)
    data = rng.choice(PROLOGUES).encode() + tostring(root)
    data = damaged(data, rng, rng.randint(1, 2), TOKENS) if rng.random() < 0.3 else renumbered(data, rng)
    return data.decode(errors="surrogateescape")


@pytest.mark.parametrize("seed", seeds(1))
def test_any_drawing_is_tidied_and_worn_or_refused(player, rng, trying):
    accepted = 0
    for _ in range(200):
        svg = some_drawing(rng)
        with trying(svg), suppress(CannotTidy):
            tidied = tidy_drawing(svg)
            assert not check_drawing(tidied)
            assert colour_standing_for(tidied).is_valid
            accepted += 1
            if accepted % 40 == 1:
                plain = draft(box("tile", (0, 1, 0), (2, 2, 2), surface=ID))
                visual = attrs.evolve(plain.visual, materials=(SvgMaterial(ID, "tile", tidied),))
                assert use_design(player, attrs.evolve(plain, visual=visual), rng)
    assert 20 < accepted < 180
