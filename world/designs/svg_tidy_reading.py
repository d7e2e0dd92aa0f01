"""An exported SVG as a tree of SVG's own elements and attributes, with plain names."""

import re
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from protocol.limits import MAX_MESSAGE_BYTES
from protocol.problems import quoted
from world.designs.svg import SVG_NAMESPACE

MAX_EXPORT_BYTES = MAX_MESSAGE_BYTES
MAX_EXPORT_TAGS = 10_000
MAX_EXPORT_ATTRIBUTES = 100_000
MAX_EXPORT_DEPTH = 100

_XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
_XHTML_SCRIPT = "{http://www.w3.org/1999/xhtml}script"
_MOST_DOCTYPE_CHARS = 64 * 1024
_match_doctype = re.compile(r"<!DOCTYPE[^\[>]*+(?:\[(.*?)\]\s*)?>", re.DOTALL).match
# Illustrator names its namespaces and styles this way. Such text can neither hold markup nor multiply.
_PLAIN_ENTITY = re.compile(r"""<!ENTITY\s+([\w.-]+)\s+(?:"([^"<&%]{0,400})"|'([^'"<&%]{0,400})')\s*>""")
# The parser writes a namespace out in full in the name of every element and attribute that is in it.
_MOST_NAMESPACE_CHARS = 256
_find_long_namespace = re.compile(
    rf"""\sxmlns[^=\s]*+\s*+=\s*+(?:"[^"]{{{_MOST_NAMESPACE_CHARS + 1}}}|'[^']{{{_MOST_NAMESPACE_CHARS + 1}}})"""
).search
_ENTITY_USE = re.compile(r"&([\w.-]+);")


class CannotTidy(Exception):
    """Its arguments are complaints, each to follow the drawing's name."""


def read_export(svg: str) -> Element:
    if len(svg) > MAX_EXPORT_BYTES:
        raise CannotTidy(f"is over {MAX_EXPORT_BYTES >> 20} MiB, the most that is tidied")
    if svg.count("<") > MAX_EXPORT_TAGS:
        raise CannotTidy(f"has over {MAX_EXPORT_TAGS:,} tags, the most that are tidied")
    if "<?xml-stylesheet" in svg:
        raise CannotTidy("links to a style sheet, and nothing is ever fetched")
    svg = _without_doctype(_without_declaration(svg))
    if svg.count("=") > MAX_EXPORT_ATTRIBUTES:
        raise CannotTidy(f"has over {MAX_EXPORT_ATTRIBUTES:,} attributes, the most that are tidied")
    if _find_long_namespace(svg):
        raise CannotTidy(f"names a namespace of over {_MOST_NAMESPACE_CHARS} characters")
    try:
        root: Element = fromstring(svg, forbid_dtd=True)
    except DefusedXmlException:
        raise CannotTidy("has a DOCTYPE that cannot be read; delete it") from None
    except (ParseError, UnicodeError) as error:
        raise CannotTidy(f"is not well-formed XML: {error}") from None
    _keep_svg_alone(root, depth=1)
    if root.tag != "svg":
        raise CannotTidy(f"is not an SVG: its root is {quoted(root.tag)}")
    return root


def _without_declaration(svg: str) -> str:
    """Lines keep their numbers, here and below."""
    return re.sub(r"\A\s*<\?xml\s[^>]*>", lambda found: _blanked(found[0]), svg.removeprefix("\ufeff"))


def _without_doctype(svg: str) -> str:
    start = svg.find("<!DOCTYPE")
    doctype = _match_doctype(svg, start, start + _MOST_DOCTYPE_CHARS) if start >= 0 else None
    if doctype is None:
        return svg
    declared = doctype[1] or ""
    if _PLAIN_ENTITY.sub("", declared).strip():
        raise CannotTidy("has a DOCTYPE that declares more than short entities of plain text")
    entities = {name: double or single for name, double, single in _PLAIN_ENTITY.findall(declared)}
    body = svg[doctype.end() :]
    if body.count("&") > MAX_EXPORT_TAGS:
        raise CannotTidy(f"uses entities over {MAX_EXPORT_TAGS:,} times")
    return (
        svg[:start] + _blanked(doctype[0]) + _ENTITY_USE.sub(lambda use: entities.get(use[1], use[0]), body)
    )


def _blanked(text: str) -> str:
    return "\n" * text.count("\n")


def _keep_svg_alone(element: Element, depth: int) -> None:
    """What is in another namespace is an editor's own, and draws nothing."""
    if depth > MAX_EXPORT_DEPTH:
        raise CannotTidy(f"nests its elements more than {MAX_EXPORT_DEPTH} deep")
    element.tag = element.tag.removeprefix(f"{{{SVG_NAMESPACE}}}")
    if element.tag in ("script", _XHTML_SCRIPT):
        raise CannotTidy("has the element 'script', which a surface cannot keep")
    if _XLINK_HREF in element.attrib:
        element.attrib.setdefault("href", element.attrib[_XLINK_HREF])
    element.attrib = {name: value for name, value in element.items() if not name.startswith("{")}
    for child in element:
        _keep_svg_alone(child, depth + 1)
    element[:] = [child for child in element if not child.tag.startswith("{")]
