"""Copies what an export really draws into a new tree, with every `use`, `symbol` and `href` written out."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement

from protocol.problems import quoted
from world.designs.svg import ATTRIBUTES
from world.designs.svg_tidy_reading import MAX_EXPORT_DEPTH, MAX_EXPORT_TAGS, CannotTidy
from world.designs.svg_tidy_sizes import Size, fitting, length, spelled
from world.designs.svg_tidy_styles import INHERITED

_SHAPES = frozenset({"rect", "circle", "ellipse", "line", "polyline", "polygon", "path"})
_GROUPS = frozenset({"g", "a", "switch"})
_DEFINITIONS = frozenset({"linearGradient", "radialGradient", "pattern", "clipPath"})
# fmt: off
_UNDRAWN = _DEFINITIONS | {
    "defs", "symbol", "title", "desc", "metadata", "style", "view", "filter", "mask", "marker", "font",
    "font-face", "color-profile",
}
# fmt: on
_FOLLOWED = frozenset({"id", "href", "target", "display", "visibility", "overflow", "requiredFeatures"})
_PLACING = frozenset({"x", "y", "width", "height", "viewBox", "preserveAspectRatio"})
_MOST_CHARS_COPIED = 512 * 1024
_MOST_COMPLAINTS = 20
_ADVICE = {"text": "; turn it into paths", "image": "; trace it into paths"}
_find_references = re.compile(r"""url\(\s*["']?#([\w.:-]+)""").findall


def redraw(export: Element, size: Size) -> Element:
    """What is hidden or never used is left behind. Raises `CannotTidy` for the rest that cannot be kept."""
    return _Redrawing(export, size).whole()


class _Redrawing:
    def __init__(self, export: Element, size: Size) -> None:
        self._export, self._size = export, size
        self._by_id = {each.get("id"): each for each in reversed(list(export.iter()))}
        self._parents = {child: parent for parent in export.iter() for child in parent}
        self._defs = Element("defs")
        self._wanted: list[str] = []
        self._ever_wanted: set[str] = set()
        self._complaints: dict[str, None] = {}
        self._visits = self._chars = 0

    def whole(self) -> Element:
        root = Element("svg", self._kept(self._export))
        root.extend(self._children(self._export, (), is_visible=True))
        for identity in self._wanted:  # It grows, as one definition names another.
            source = self._by_id.get(identity)
            if source is not None and source.tag in _DEFINITIONS:
                self._defs.append(self._definition(source))
        if self._complaints:
            raise CannotTidy(*list(self._complaints)[:_MOST_COMPLAINTS])
        if len(self._defs):
            root.insert(0, self._defs)
        return root

    def _children(self, parent: Element, above: tuple[Element, ...], is_visible: bool) -> list[Element]:
        children, is_visible = list(parent), _is_visible(parent, is_visible)
        if parent.tag == "switch":
            # Illustrator offers its private copy first, behind an extension that only it has.
            children = [each for each in children if "requiredExtensions" not in each.attrib]
            children = [each for each in children if each.tag not in _UNDRAWN][:1]
        return [copy for child in children for copy in self._drawn(child, (*above, parent), is_visible)]

    def _drawn(self, source: Element, above: tuple[Element, ...], is_visible: bool) -> Iterator[Element]:
        self._spend(0)
        if len(above) > MAX_EXPORT_DEPTH:
            raise CannotTidy(f"nests its elements more than {MAX_EXPORT_DEPTH} deep, once each use is copied")
        if source.tag in _UNDRAWN or source.get("display") == "none":
            return
        if source.tag == "use":
            yield from self._used(source, above, _is_visible(source, is_visible))
        elif source.tag == "svg":
            yield from self._viewport(source, source, above, is_visible)
        elif source.tag in _GROUPS:
            yield from _grouped(self._kept(source), self._children(source, above, is_visible))
        elif source.tag not in _SHAPES and source.tag != "stop":
            self._refuse(f"the element {quoted(source.tag)}", _ADVICE.get(source.tag, ""))
        elif source.tag == "stop" or _is_visible(source, is_visible):
            self._children(source, above, is_visible)  # They draw nothing, but an animation must be named.
            yield Element(source.tag, self._kept(source))

    def _used(self, use: Element, above: tuple[Element, ...], is_visible: bool) -> Iterator[Element]:
        target = self._target(use)
        if target is use or target in above:
            raise CannotTidy(f"uses {quoted(use.get('href', ''))} within itself")
        self._children(use, above, is_visible)
        if target.tag in ("symbol", "svg"):
            copies = list(self._viewport(target, use, (*above, use), is_visible))
        else:
            copies = list(self._drawn(target, (*above, use), is_visible))
        outer = self._placed(use)
        if above[-1].tag != "clipPath":
            yield from _grouped(outer, copies)
            return
        # A group clips nothing, so the shape itself takes the place of the use.
        for copy in copies:
            if "clip-path" in outer:
                self._refuse("one clipPath within another")
            moves = f"{outer.get('transform', '')} {copy.get('transform', '')}".strip()
            yield Element(copy.tag, outer | copy.attrib | ({"transform": moves} if moves else {}))

    def _viewport(
        self, source: Element, sizer: Element, above: tuple[Element, ...], is_visible: bool
    ) -> Iterator[Element]:
        width, height = (
            length(sizer.get(name) or source.get(name) or "100%", whole)
            for name, whole in zip(("width", "height"), self._size, strict=True)
        )
        inside = self._children(source, above, is_visible)
        if any("%" in value for each in inside for part in each.iter() for value in _geometry(part)):
            self._refuse(f"a length in % inside the element {quoted(source.tag)}")
        fit = fitting(source, (width, height))
        inside = list(_grouped({"transform": fit} if fit else {}, inside))
        if source.get("overflow") not in ("visible", "auto"):
            identity = f"viewport.{len(self._defs)}"
            clip = SubElement(self._defs, "clipPath", id=identity)
            SubElement(clip, "rect", width=spelled(width), height=spelled(height))
            inside = list(_grouped({"clip-path": f"url(#{identity})"}, inside))
        yield from _grouped(self._placed(source), inside)

    def _placed(self, source: Element) -> dict[str, str]:
        """The attributes of a group that stands for it, with its x and y as a transform."""
        kept = {name: value for name, value in self._kept(source).items() if name not in _PLACING}
        x, y = length(source.get("x", "0"), self._size[0]), length(source.get("y", "0"), self._size[1])
        if x or y:
            kept["transform"] = f"{kept.get('transform', '')} translate({spelled(x, y)})".strip()
        return kept

    def _definition(self, source: Element) -> Element:
        """With whatever it takes from its templates, and from the groups that it is lifted out of."""
        templates = [source]
        while "href" in templates[-1].attrib:
            self._spend(0)
            if (template := self._target(templates[-1])) in templates:
                raise CannotTidy(f"uses {quoted(source.get('href', ''))} within itself")
            templates.append(template)
        holder = next((each for each in templates if len(each)), source)
        attributes: dict[str, str] = {}
        for template in templates:
            attributes = self._kept(template) | attributes
        ancestor = self._parents.get(holder)
        while ancestor is not None and ancestor is not self._export:
            attributes = {name: value for name, value in ancestor.items() if name in INHERITED} | attributes
            ancestor = self._parents.get(ancestor)
        copy = Element(source.tag, {"id": source.attrib["id"], **attributes})
        copy.extend(self._children(holder, (), is_visible=True))
        return copy

    def _target(self, source: Element) -> Element:
        href = source.get("href", "")
        if not href.startswith("#"):
            raise CannotTidy(f"refers to {quoted(href)}, outside itself, and nothing is ever fetched")
        if href[1:] not in self._by_id:
            raise CannotTidy(f"refers to {quoted(href)}, which it lacks")
        return self._by_id[href[1:]]

    def _kept(self, source: Element) -> dict[str, str]:
        kept = {}
        for name, value in source.items():
            self._spend(len(name) + len(value), visits=0)
            if name in _FOLLOWED:
                continue
            if name not in ATTRIBUTES:
                what = "style" if name.startswith("style:") else "attribute"
                self._refuse(f"the {what} {quoted(name.removeprefix('style:'))}")
            elif value:
                kept[name] = value
                new = set(_find_references(value)[:1]) - self._ever_wanted
                self._wanted += new
                self._ever_wanted |= new
        return kept

    def _spend(self, chars: int, visits: int = 1) -> None:
        self._visits, self._chars = self._visits + visits, self._chars + chars
        if self._visits > MAX_EXPORT_TAGS or self._chars > _MOST_CHARS_COPIED:
            raise CannotTidy(
                f"is over {MAX_EXPORT_TAGS:,} elements or {_MOST_CHARS_COPIED >> 10} KiB once each use is "
                "copied, far more than a surface can hold"
            )

    def _refuse(self, what: str, advice: str = "") -> None:
        self._complaints[f"has {what}, which a surface cannot keep{advice}"] = None


def _is_visible(element: Element, inherited: bool) -> bool:
    return {"visible": True, "hidden": False, "collapse": False}.get(element.get("visibility", ""), inherited)


def _geometry(element: Element) -> list[str]:
    return [value for name, value in element.items() if name not in INHERITED and name != "opacity"]


def _grouped(attributes: dict[str, str], children: list[Element]) -> Iterator[Element]:
    if attributes and children:
        group = Element("g", attributes)
        group.extend(children)
        yield group
    else:
        yield from children
