import hashlib
import math
import uuid

import pytest

from protocol.blueprints import SvgMaterial
from tests.designs.drafts import accepted, part, problems, refusal
from tests.support.shared_data import shared_file
from world.designs.svg import ELEMENTS, check_drawing


def svg(body="", attributes=""):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8" {attributes}>{body}</svg>'


def placeholder(number):
    return str(uuid.UUID(int=number))


def drawing(number, source=None, name=None):
    return SvgMaterial(
        placeholder(number), name or f"tile {number}", source or svg(f'<rect width="{number}"/>')
    )


def test_a_placeholder_becomes_the_digest_of_the_drawing_and_parts_follow_it():
    wall = part("wall", size=(6, 3, 0.3), surface=placeholder(1), surface_tiling=1.4)
    visual = accepted(wall, materials=[drawing(1)]).visual
    digest = str(uuid.UUID(hashlib.sha256(drawing(1).svg.encode()).hexdigest()[:32]))
    assert visual.materials == (SvgMaterial(digest, "tile 1", drawing(1).svg),)
    assert (visual.parts[0].surface, visual.parts[0].surface_tiling) == (digest, 1.4)


def test_one_drawing_given_twice_is_kept_once():
    parts = [part("a", surface=placeholder(1)), part("b", surface=placeholder(2), repeat=(2, (1, 0, 0)))]
    visual = accepted(*parts, materials=[drawing(1, svg()), drawing(2, svg())]).visual
    assert [each.name for each in visual.materials] == ["tile 1"]
    assert {each.surface for each in visual.parts} == {visual.materials[0].id}


def test_a_part_cannot_wear_a_drawing_that_its_design_does_not_carry():
    assert "does not carry" in refusal(part(surface=placeholder(2)), materials=[drawing(1)])


def test_a_part_cannot_name_an_id_that_two_drawings_share():
    assert "share" in refusal(part(surface=placeholder(1)), materials=[drawing(1), drawing(1, svg())])


def test_a_design_carries_at_most_eight_drawings():
    accepted(materials=[drawing(number) for number in range(8)])
    assert "limit is 8" in refusal(materials=[drawing(number) for number in range(9)])


def test_a_drawing_is_at_most_16_kib_counted_in_bytes():
    room = 16 * 1024 - len(svg("<title></title>"))
    accepted(materials=[drawing(1, svg(f"<title>{'x' * room}</title>"))])
    assert "16,385 bytes" in refusal(materials=[drawing(1, svg(f"<title>é{'x' * (room - 1)}</title>"))])


def test_tiling_is_from_a_hundredth_to_a_hundred_a_metre():
    accepted(part("a", surface_tiling=0.01), part("b", surface_tiling=100))
    for tiling in (0.0099, 100.01, 0, -1, math.nan):
        assert "SurfaceTiling" in refusal(part(surface_tiling=tiling))


def test_all_sixteen_elements_can_be_used_together():
    body = """<title>All</title><!-- a note --><defs>
        <linearGradient id="l"><stop offset="0" stop-color="rgb(1, 2, 3)"/></linearGradient>
        <radialGradient id="r"/><clipPath id="c"><circle r="3"/></clipPath>
        <pattern id="p" width="2" height="2"><rect width="1" height="1" fill="url(#l)"/></pattern></defs>
        <g transform="translate(1 1) rotate(45)" clip-path="url('#c')"><ellipse fill="url( #p ) red"/>
        <line stroke="url(#r)"/><polyline points="0,0 1,1"/><polygon/><path d="M0 0h8z"/></g>"""
    source = '\ufeff<?xml version="1.0" encoding="UTF-8"?>\r\n' + svg(body)
    assert len(ELEMENTS) == 16 and all(f"<{name}" in source for name in ELEMENTS)
    assert accepted(materials=[drawing(1, source)]).visual.materials[0].svg == source


@pytest.mark.parametrize(
    ("source", "named"),
    [
        *(
            (svg(f"<g><{name}/></g>"), name)
            for name in ("script", "style", "image", "use", "text", "foreignObject")
        ),
        *((svg(f"<{name}/>"), name) for name in ("a", "animate", "set", "filter", "mask", "RECT")),
        (svg('<rect xmlns="urn:other"/>'), "urn:other"),
        (svg("<title><script/></title>"), "script"),
        (svg("", 'onload="f()"'), "onload"),
        (svg('<rect onclick="f()"/>'), "onclick"),
        (svg('<rect style="fill:red"/>'), "style"),
        (svg('<pattern href="#a" id="a"/>'), "href"),
        (svg('<pattern q:href="#a" id="a"/>', 'xmlns:q="http://www.w3.org/1999/xlink"'), "href"),
        (svg("", 'xml:base="other.svg"'), "base"),
        (svg('<rect fill="url(other.svg#a)"/>'), "url(#name)"),
        (svg('<rect fill="URL( other.svg )"/>'), "url(#name)"),
        (svg('<rect id="a" fill="url(#a) url(other.svg)"/>'), "url(#name)"),
        (svg('<rect fill="&#117;rl(other.svg)"/>'), "url(#name)"),
        (svg('<rect fill="\\75rl(other.svg)"/>'), "url(#name)"),
        (svg("<rect fill=\"image-set('other.png')\"/>"), "url(#name)"),
        (svg('<rect fill="url(#gone)"/>'), "#gone"),
        ("<!DOCTYPE svg>" + svg(), "DOCTYPE"),
        ('<!DOCTYPE svg [<!ENTITY a "aaaa">]>' + svg("&a;"), "DOCTYPE"),
        ('<?xml-stylesheet href="other.css"?>' + svg(), "processing instruction"),
        ('<?xml version="1.0" encoding="UTF-16"?>' + svg(), "UTF-16"),
        (svg("<title><![CDATA[x]]></title>"), "CDATA"),
        (svg("<g/>words"), "text"),
        (svg("<g>"), "well-formed"),
        ("<svg/>", "xmlns"),
        ('<g xmlns="http://www.w3.org/2000/svg"/>', "root"),
        (svg("\ud800"), "Unicode"),
        (svg('<pattern id="a"/><pattern id="b"><rect fill="url(#a)"/></pattern>'), "within another"),
        (svg('<pattern id="a"/><g fill="url(#a)"><pattern id="b"/></g>'), "within another"),
        (svg('<clipPath id="a" clip-path="url(#a)"/>'), "within another"),
    ],
)
def test_a_drawing_outside_the_allowlist_is_refused_by_name(source, named):
    found = refusal(materials=[drawing(1, source, "brick")])
    assert "'brick'" in found and named in found


def test_a_drawing_nests_at_most_32_deep():
    assert check_drawing(svg("<g>" * 31 + "</g>" * 31)) == []
    for depth in (32, 2000):
        assert check_drawing(svg("<g>" * depth + "</g>" * depth)) == ["nests its elements more than 32 deep"]


def test_each_fault_in_a_drawing_is_reported_once():
    assert len(problems(materials=[drawing(1, svg('<use/><use/><rect style=""/><rect style=""/>'))])) == 2


@pytest.mark.parametrize("name", ["hero-brick-wall", "hero-hexagons", "carto-plant_nursery"])
def test_plain_real_tiles_pass_as_they_are(name):
    assert check_drawing(shared_file(f"data/patterns/{name}.svg").read_text()) == []


def test_the_empty_identity_is_no_surface_unless_a_drawing_has_it():
    wall = part("wall", surface=placeholder(0))
    assert accepted(wall).visual.parts[0].surface is None
    assert accepted(wall, materials=[drawing(0)]).visual.parts[0].surface is not None
