"""The allowlist that a surface's drawing is held to: it paints, and can neither run nor load anything."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from protocol.problems import quoted
from world.designs.fields import check_source
from world.designs.limits import MAX_DRAWING_BYTES, MAX_DRAWING_DEPTH

SVG_NAMESPACE = "http://www.w3.org/2000/svg"
# fmt: off
ELEMENTS = frozenset({
    "svg", "g", "defs", "title", "rect", "circle", "ellipse", "line", "polyline", "polygon", "path",
    "linearGradient", "radialGradient", "stop", "pattern", "clipPath",
})
ATTRIBUTES = frozenset({
    "id", "version", "viewBox", "preserveAspectRatio", "transform",
    "x", "y", "width", "height", "rx", "ry", "cx", "cy", "r", "x1", "y1", "x2", "y2", "points", "d",
    "color", "opacity", "fill", "fill-opacity", "fill-rule", "paint-order", "shape-rendering",
    "stroke", "stroke-width", "stroke-opacity", "stroke-linecap", "stroke-linejoin", "stroke-miterlimit",
    "stroke-dasharray", "stroke-dashoffset", "clip-path", "clip-rule", "clipPathUnits",
    "offset", "stop-color", "stop-opacity", "fx", "fy", "fr", "spreadMethod",
    "gradientUnits", "gradientTransform", "patternUnits", "patternContentUnits", "patternTransform",
})
_FUNCTIONS = ("rgb", "rgba", "hsl", "hsla", "matrix", "translate", "scale", "rotate", "skewx", "skewy")
# fmt: on

# These hold shapes that are drawn again wherever they are used, so a chain of them multiplies the work.
_REDRAWN = ("pattern", "clipPath")
_match_declaration = re.compile(r"\ufeff?<\?xml\s[^>]*>").match
_find_encoding = re.compile(r"""encoding\s*=\s*["']([^"']*)""").search
_match_local_target = re.compile(r"""\s*(["']?)#([\w.:-]+)\1\s*\)""").match


def check_drawing(svg: str) -> list[str]:
    """Complaints to follow the drawing's name, each made once."""
    if complaints := list(check_source(svg, MAX_DRAWING_BYTES)):
        return complaints
    complaints += _check_markup(svg)
    try:
        root = fromstring(svg, forbid_dtd=True)
    except DefusedXmlException:
        return [*complaints, "has a DOCTYPE, which is not allowed"]
    except ParseError as error:
        return [*complaints, f"is not well-formed XML: {error}"]
    if root.tag != f"{{{SVG_NAMESPACE}}}svg":
        complaints.append(f'must have <svg xmlns="{SVG_NAMESPACE}"> as its root')
    # Of two elements with one id, a browser takes the first.
    kinds = {element.get("id", ""): _name(element) for element in reversed(list(root.iter()))}
    complaints += _check_element(root, kinds, depth=1, in_redrawn=False, under_pattern=False)
    return list(dict.fromkeys(complaints))


def _check_markup(svg: str) -> Iterator[str]:
    """What a parsed tree no longer shows."""
    declaration = _match_declaration(svg)
    encoding = _find_encoding(declaration[0]) if declaration else None
    if encoding and encoding[1].lower() not in ("utf-8", "us-ascii", "iso-8859-1"):
        yield f"declares the encoding {quoted(encoding[1])}, and must be UTF-8"
    if "<?" in svg[declaration.end() if declaration else 0 :]:
        yield "has a processing instruction, which is not allowed"
    if "<![CDATA[" in svg:
        yield "has a CDATA section, which is not allowed"


def _name(element: Element) -> str:
    return element.tag.removeprefix(f"{{{SVG_NAMESPACE}}}")


def _check_element(
    element: Element, kinds: Mapping[str, str], *, depth: int, in_redrawn: bool, under_pattern: bool
) -> Iterator[str]:
    name = _name(element)
    if depth > MAX_DRAWING_DEPTH:
        yield f"nests its elements more than {MAX_DRAWING_DEPTH} deep"
        return
    if name not in ELEMENTS:
        yield f"has the element {quoted(name)}, which is not allowed"
    elif name != "title" and "".join([element.text or "", *(child.tail or "" for child in element)]).strip():
        yield f"has text inside {quoted(name)}, which is not allowed"

    used: set[str | None] = set()
    for attribute, value in element.items():
        if attribute not in ATTRIBUTES:
            yield f"has the attribute {quoted(attribute)}, which is not allowed"
        elif (targets := _local_targets(value)) is None:
            yield f"has {attribute}={quoted(value)}; the only reference allowed is url(#name), into itself"
        else:
            yield from (
                f"refers to {quoted('#' + id_)}, which it lacks" for id_ in targets if id_ not in kinds
            )
            used.update(map(kinds.get, targets))

    in_redrawn = in_redrawn or name in _REDRAWN
    if (in_redrawn and used.intersection(_REDRAWN)) or (name == "pattern" and under_pattern):
        yield "uses one pattern or clipPath within another, which is not allowed"
    under_pattern = under_pattern or "pattern" in used
    for child in element:
        yield from _check_element(
            child, kinds, depth=depth + 1, in_redrawn=in_redrawn, under_pattern=under_pattern
        )


def _local_targets(value: str) -> list[str] | None:
    """The ids that an attribute's value refers to, or None if it could refer to anything else."""
    if "\\" in value:  # A CSS escape can spell url in disguise.
        return None
    targets = []
    for before, after in pairwise(value.split("(")):
        function = before.rstrip().lower()
        if function.endswith("url") and (target := _match_local_target(after)):
            targets.append(target[2])
        elif not function.endswith(_FUNCTIONS):
            return None
    return targets
