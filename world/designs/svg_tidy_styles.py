"""Style sheets and `style` attributes become plain attributes, and those that change nothing go."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from attrs import frozen

from protocol.problems import quoted
from world.designs.svg import ATTRIBUTES
from world.designs.svg_tidy_reading import MAX_EXPORT_BYTES, CannotTidy

# fmt: off
INHERITED = frozenset({
    "color", "fill", "fill-opacity", "fill-rule", "paint-order", "shape-rendering", "clip-rule",
    *(name for name in ATTRIBUTES if name.startswith("stroke")),
})
_PROPERTIES = INHERITED | {"opacity", "clip-path", "stop-color", "stop-opacity", "display", "visibility", "overflow"}
# These bear only on text, images, filters or the pointer, or are an editor's notes.
_IDLE = frozenset({
    "class", "style", "role", "focusable", "tabindex", "lang", "name", "version", "baseProfile", "zoomAndPan",
    "contentScriptType", "contentStyleType", "enable-background", "isolation", "cursor", "pointer-events",
    "line-height", "letter-spacing", "word-spacing", "writing-mode", "direction", "white-space", "unicode-bidi",
    "baseline-shift", "dominant-baseline", "alignment-baseline", "block-progression", "inline-size", "kerning",
    "shape-padding", "shape-margin", "shape-inside", "image-rendering", "color-rendering", "lighting-color",
    "color-interpolation-filters", "solid-color", "solid-opacity",
})
_IDLE_PREFIXES = ("font", "text-", "flood-", "data-", "aria-", "inkscape-", "-")
_DEFAULTS = {
    **dict.fromkeys(("marker", "marker-start", "marker-mid", "marker-end", "filter", "mask"), ("none",)),
    **dict.fromkeys(("background", "background-color"), ("none", "transparent")),
    "vector-effect": ("none",), "mix-blend-mode": ("normal",), "color-interpolation": ("srgb", "auto"),
}
# fmt: on

_MOST_SHEET_CHARS = 32 * 1024
_MOST_SELECTORS = 512
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_match_selector = re.compile(r"(?:\*|[A-Za-z]+|[.#][\w-]+)(?:[.#][\w-]+)*").fullmatch


@frozen
class _Declarations:
    ordinary: dict[str, str]
    important: dict[str, str]
    chars: int


@frozen
class _Rule:
    needs: frozenset[str]
    """Such as `rect`, `.brick` and `#first`."""
    declared: _Declarations

    @property
    def specificity(self) -> tuple[int, ...]:
        return (*(sum(each[0] == mark for each in self.needs) for mark in "#."), len(self.needs))


def apply_styles(root: Element) -> None:
    """A property that no attribute can stand for is left as `style:name`, to be refused if it is ever drawn."""
    sheet = "".join(each.text or "" for each in root.iter("style"))
    rules = sorted(_rules(sheet), key=lambda rule: rule.specificity)
    chars_applied = 0
    for element in root.iter():
        has = {
            element.tag,
            f"#{element.get('id')}",
            *(f".{each}" for each in element.get("class", "").split()),
        }
        cascade = [rule.declared for rule in rules if rule.needs <= has]
        cascade.append(_declarations(element.get("style", "")))
        chars_applied += sum(each.chars for each in cascade)
        if chars_applied > MAX_EXPORT_BYTES:
            raise CannotTidy(f"is over {MAX_EXPORT_BYTES >> 20} MiB once its styles are applied")
        for declared in [each.ordinary for each in cascade] + [each.important for each in cascade]:
            element.attrib.update(declared)
        element.attrib = {
            name: " ".join(value.split())
            for name, value in element.items()
            if not _is_idle(name.removeprefix("style:"), value)
        }


def _is_idle(name: str, value: str) -> bool:
    return name in _IDLE or name.startswith(_IDLE_PREFIXES) or value.lower() in _DEFAULTS.get(name, ())


def _rules(sheet: str) -> Iterator[_Rule]:
    if len(sheet) > _MOST_SHEET_CHARS or sheet.count("{") + sheet.count(",") > _MOST_SELECTORS:
        raise CannotTidy(
            f"has a style sheet of over {_MOST_SELECTORS} selectors or {_MOST_SHEET_CHARS >> 10} KiB"
        )
    for block in filter(str.strip, _COMMENT.sub("", sheet).split("}")):
        selectors, _, body = block.partition("{")
        if selectors.strip() == "@font-face":
            continue
        declared = _declarations(body)
        for selector in map(str.strip, selectors.split(",")):
            if not _match_selector(selector):
                raise CannotTidy(
                    f"has the style rule {quoted(selector)}; only an element, a .class or an #id can be "
                    "followed, so export it with presentation attributes"
                )
            yield _Rule(frozenset(re.findall(r"[.#]?[\w-]+", selector)), declared)


def _declarations(text: str) -> _Declarations:
    declared = _Declarations({}, {}, len(text))
    for declaration in _COMMENT.sub("", text).split(";"):
        name, _, value = declaration.partition(":")
        name, (value, bang, _) = name.strip().lower(), value.partition("!")
        if value.strip():
            kept = declared.important if bang else declared.ordinary
            kept[name if name in _PROPERTIES or name in _DEFAULTS else f"style:{name}"] = value.strip()
    if len(declared.ordinary) + len(declared.important) > 128:
        raise CannotTidy("has a style of over 128 properties")
    return declared
