import math
import random
import re
from xml.etree.ElementTree import fromstring

import pytest

from world.designs.svg import check_drawing
from world.designs.svg_tidy import CannotTidy, tidy_drawing

XMLNS = 'xmlns="http://www.w3.org/2000/svg"'


def export(body, size='viewBox="0 0 20 20"'):
    return f'<svg {XMLNS} xmlns:xlink="http://www.w3.org/1999/xlink" xml:space="preserve" {size}>{body}</svg>'


def clean(body):
    return f'<svg {XMLNS} viewBox="0 0 20 20">{body}</svg>'


def test_an_allowed_drawing_is_not_touched():
    svg = (
        f"<?xml version='1.0'?>\r\n<!-- mine -->\n<svg {XMLNS}><rect id='a'  width='1.000000001px'/></svg>\n"
    )
    assert tidy_drawing(svg) == svg


def test_an_illustrator_export_loses_only_its_wrapping():
    svg = """
<?xml version="1.0" encoding="utf-16"?>
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [
  <!ENTITY ns_ai "http://ns.adobe.com/AdobeIllustrator/10.0/">
  <!ENTITY st0 "fill:#C00;">
]>
<svg version="1.1" xmlns="http://www.w3.org/2000/svg" xmlns:i="&ns_ai;" x="0px" viewBox="0,0,20,20"
     style="enable-background:new 0 0 20 20;"><metadata><i:x/></metadata>
<switch><foreignObject requiredExtensions="&ns_ai;"><i:pgfRef/></foreignObject>
<g i:extraneous="self" data-name="Layer 1"><circle r="4" style="&st0;"/></g></switch>
<i:pgf><![CDATA[eJz]]></i:pgf></svg>"""
    assert tidy_drawing(svg) == clean('<circle r="4" fill="#C00"/>')


@pytest.mark.parametrize(
    ("sheet", "attributes", "fill"),
    [
        (".a{fill:red}", 'fill="blue"', "red"),
        (".a{fill:red}", 'style="fill:blue"', "blue"),
        (".a{fill:red !important}", 'style="fill:blue"', "red"),
        (".b{fill:red} .a{fill:green}", "", "green"),
        ("#r{fill:red} rect.a.b{fill:green}", "", "red"),
        ("/* c */ .z,.a{fill:red} rect{fill:green} circle.a{fill:grey}", "", "red"),
    ],
)
def test_styles_follow_the_cascade(sheet, attributes, fill):
    svg = export(f'<style><![CDATA[{sheet}]]></style><rect id="r" class="a b" {attributes}/>')
    assert tidy_drawing(svg) == clean(f'<rect fill="{fill}"/>')


@pytest.mark.parametrize(
    ("body", "tidied"),
    [
        (
            '<defs><circle id="c" r="1"/></defs><use xlink:href="#c" x="2" y="3" transform="scale(2)" fill="red"/>',
            '<g transform="scale(2) translate(2 3)" fill="red"><circle r="1"/></g>',
        ),
        (
            '<symbol id="s" viewBox="1 1 2 2"><circle r="9"/></symbol><use href="#s" width="8" height="4"/>',
            '<defs><clipPath id="viewport.0"><rect width="8" height="4"/></clipPath></defs>'
            '<g clip-path="url(#viewport.0)"><g transform="matrix(2 0 0 2 0 -2)"><circle r="9"/></g></g>',
        ),
        (
            '<defs><circle id="c" r="5"/></defs><clipPath id="k"><use href="#c" x="1"/></clipPath>'
            '<rect style="clip-path:url(#k)"/>',
            '<defs><clipPath id="k"><circle transform="translate(1 0)" r="5"/></clipPath></defs>'
            '<rect clip-path="url(#k)"/>',
        ),
        (
            '<linearGradient id="a" x2="0" spreadMethod="repeat"><stop style="stop-color:red"/></linearGradient>'
            '<linearGradient id="b" xlink:href="#a" x2="2"/><rect fill="url(#b)"/>',
            '<defs><linearGradient id="b" x2="2" spreadMethod="repeat"><stop stop-color="red"/></linearGradient>'
            '</defs><rect fill="url(#b)"/>',
        ),
        (
            '<g style="display:none"><text>draft</text></g><filter id="unused"/>'
            '<g visibility="hidden"><rect/><circle style="visibility:visible;marker:none;font-size:3px"/></g>',
            "<circle/>",
        ),
    ],
    ids=["use", "symbol", "use in a clip", "gradient template", "hidden"],
)
def test_what_is_drawn_is_written_out(body, tidied):
    assert tidy_drawing(export(body)) == clean(tidied)


@pytest.mark.parametrize(
    ("size", "settled"),
    [
        ('width="25.4mm" height="72pt"', {"width": "96", "height": "96", "viewBox": "0 0 96 96"}),
        ('width="6px" height="8" viewBox="0 0 0 0"', {"width": "6", "height": "8", "viewBox": "0 0 6 8"}),
        ('width="100%" height="100%" viewBox=" 1.5,-5 4 4"', {"viewBox": "1.5 -5 4 4"}),
    ],
)
def test_a_tile_gets_a_view_box(size, settled):
    assert fromstring(tidy_drawing(export("<rect/>", size))).attrib == settled


def test_long_decimals_are_rounded_to_fit_and_move_nothing_visibly():
    dice = random.Random(1)
    numbers = [dice.uniform(-0.02, 0.02) for _ in range(1200)]
    path = "M" + " ".join(map(repr, numbers))
    svg = export(f'<path transform="scale(1000)" d="{path}"/><path d="M0 0a1 1 0 011.99999999999.5"/>')
    assert len(svg) > 16 * 1024
    tidied = tidy_drawing(svg)
    assert check_drawing(tidied) == []
    long, arc = (each.get("d") for each in fromstring(tidied))
    rounded = map(float, re.findall(r"-?[\d.]+", long))
    assert all(
        math.isclose(a * 1000, b * 1000, abs_tol=20 / 10_000) for a, b in zip(numbers, rounded, strict=True)
    )
    assert arc == "M0 0a1 1 0 0 1 2 .5"


DOUBLING = "".join(f'<g id="g{n + 1}"><use href="#g{n}"/><use href="#g{n}"/></g>' for n in range(40))


@pytest.mark.parametrize(
    ("svg", "words"),
    [
        (export("<text>Hi</text>"), "'text'.*paths"),
        (export('<image href="brick.png"/>'), "'image'"),
        (export("<defs><script>1</script></defs>"), "'script'"),
        (export('<rect onclick="x()"/>'), "'onclick'"),
        (export('<rect><animate attributeName="x"/></rect>'), "'animate'"),
        (export('<filter id="f"/><rect style="filter:url(#f)"/>'), "'filter'"),
        (export('<mask id="m"/><g mask="url(#m)"><rect/></g>'), "'mask'"),
        (export('<rect style="mix-blend-mode:multiply"/>'), "'mix-blend-mode'"),
        (export('<rect style="transform:rotate(5deg)"/>'), "style 'transform'"),
        (export("<style>g > rect{fill:red}</style>"), "'g > rect'"),
        (export("<style>@import 'other.css';</style>"), "@import"),
        (export('<use href="other.svg#a"/>'), "other.svg#a.*fetched"),
        (export('<rect style="fill:url(other.svg#a)"/>'), "other.svg#a"),
        (export('<use href="#gone"/>'), "#gone.*lacks"),
        (export('<g id="a"><use href="#a"/></g>'), "within itself"),
        (export('<pattern id="a" href="#a"/><rect fill="url(#a)"/>'), "within itself"),
        (export(f'<rect id="g0"/>{DOUBLING}'), "10,000 elements"),
        (export("<g>" * 2000 + "</g>" * 2000), "100 deep"),
        (export('<rect x="1"/>' * 2000), "16 KiB"),
        (export("<rect/>", ""), "neither a viewBox"),
        ('<!DOCTYPE svg [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>' + export("&b;"), "DOCTYPE"),
        ('<!DOCTYPE svg [<!ENTITY a SYSTEM "other.txt">]>' + export("&a;"), "DOCTYPE"),
        ('<?xml version="1.0"?>\n<!DOCTYPE\nsvg>\n<svg><g></svg>', "line 4"),
        ("<html/>", "not an SVG"),
    ],
    ids=lambda each: each[-30:],
)
def test_what_cannot_be_kept_is_refused_by_name(svg, words):
    with pytest.raises(CannotTidy, match=words):
        tidy_drawing(svg)
