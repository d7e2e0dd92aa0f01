import math
import random

import pytest

from protocol.blueprints import PartColour
from protocol.values import AssetMaterial, BiomeType
from world.designs.palette import BIOME_COLOURS, MATERIAL_COLOURS, colour_standing_for
from world.designs.svg import check_drawing


def tile(body, box='viewBox="0 0 10 10"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {box}>{body}</svg>'


def channels(svg):
    assert check_drawing(svg) == []
    colour = colour_standing_for(svg)
    assert colour.alpha == 1
    return colour.red, colour.green, colour.blue


def test_every_material_and_biome_has_a_colour_of_its_own():
    for colours, names in ((MATERIAL_COLOURS, AssetMaterial), (BIOME_COLOURS, BiomeType)):
        assert len({colours[name] for name in names if colours[name].is_valid}) == len(names)


@pytest.mark.parametrize(
    ("body", "share"),
    [
        ("", 0),
        ('<rect width="10" height="10" fill="none"/>', 0),
        ('<rect width="5" height="10"/>', 0.5),
        ('<rect width="50%" height="50%"/>', 0.25),
        ('<rect x="-8" width="10" height="90"/>', 0.2),
        ('<g opacity=".5"><rect width="10" height="10" fill-opacity="50%"/></g>', 0.25),
        ('<circle cx="5" cy="5" r="4"/>', math.pi * 0.16),
        ('<polygon points="0,0 10,0 0,10"/>', 0.5),
        ('<g transform="translate(5) scale(2)"><rect width="4" height="2"/></g>', 0.2),
        ('<rect width="10" height="2" transform="rotate(90 5 5)"/>', 0.2),
        ('<path fill-rule="evenodd" d="M0 0h10v10H0zm1 1h8v8H1z"/>', 0.36),
        ('<path d="M1 5a4 4 0 108 0a4 4 0 10-8 0"/>', math.pi * 0.16),
        ('<line y1="5" x2="10" y2="5" stroke="#000" stroke-width="2"/>', 0.2),
        ('<defs><rect width="10" height="10"/></defs>', 0),
    ],
)
def test_black_darkens_by_the_share_of_the_tile_that_it_covers(body, share):
    assert channels(tile(body)) == pytest.approx([1 - share] * 3, abs=0.025 if " 0a4" in body else 0.005)


def test_later_shapes_cover_the_ground_and_not_each_other():
    bricks = '<rect width="4" height="10"/><rect x="5" width="4" height="10"/>'
    svg = tile(
        f'<rect width="10" height="10" fill="blue"/><g fill="red">{bricks}</g>', 'width="10px" height="10"'
    )
    assert channels(svg) == pytest.approx((0.8, 0, 0.2))


@pytest.mark.parametrize(
    "fill",
    ["#f00", "#FF0000", "red", "rgb(255, 0, 0)", "rgb(100% 0% 0%)", "hsl(360, 100%, 50%)", "currentColor"],
)
def test_a_colour_is_read_however_it_is_spelt(fill):
    assert channels(tile(f'<rect width="10" height="10" color="red" fill="{fill}"/>')) == (1, 0, 0)


@pytest.mark.parametrize(
    "source",
    [
        '<linearGradient id="a"><stop stop-color="red"/><stop offset="1" stop-color="blue"/></linearGradient>',
        '<pattern id="a" width="2" height="2"><path d="M0 0h2v2H0" fill="red"/><path d="M0 0h1v2H0" fill="blue"/>'
        "</pattern>",
    ],
)
def test_a_gradient_or_a_pattern_counts_as_its_mean(source):
    assert channels(tile(f'{source}<rect width="10" height="10" fill="url(#a)"/>')) == (0.5, 0, 0.5)


def test_what_is_not_a_drawing_leaves_a_part_its_own_colour():
    assert colour_standing_for("<svg") == PartColour(1, 1, 1)


def test_nonsense_that_the_allowlist_lets_through_still_gives_a_colour():
    chance = random.Random(1)
    words = ["1e999", "-1e999", "1e-320", "0", "1", "-3", "7", ".5", "50%", "nan", ",", *"MmAaCcqtsZzhvſİ"]

    def junk(most=8):
        return " ".join(chance.choices(words, k=chance.randrange(most)))

    for _ in range(400):
        svg = tile(
            f'<linearGradient id="a"><stop offset="{junk()}" stop-color="hsl({junk()})"/></linearGradient>'
            f'<g id="b" transform="scale({junk(3)}) rotate({junk(4)})" stroke="url(#{chance.choice("ab")})">'
            f'<path d="{junk(30)} a{" ".join(chance.choices(words[:8], k=14))}" fill="rgba({junk()})" '
            f'stroke-width="{junk()}"/><circle r="{junk()}" opacity="{junk()}"/></g>',
            f'viewBox="{junk()}"',
        )
        assert all(0 <= channel <= 1 for channel in channels(svg)), svg
