"""Seamless square tiles. The grey ones take their colour from the part that wears them."""

from collections.abc import Iterable, Sequence

from protocol.blueprints import SvgMaterial, material_id
from world.designs.svg import SVG_NAMESPACE

_SIDE = 96
_GREYS = ("#ffffff", "#e4e4e4", "#f3f3f3", "#d8d8d8", "#ededed", "#fafafa", "#dfdfdf")


def _tile(name: str, ground: str, shapes: Iterable[str]) -> SvgMaterial:
    svg = (
        f'<svg xmlns="{SVG_NAMESPACE}" width="{_SIDE}" height="{_SIDE}" viewBox="0 0 {_SIDE} {_SIDE}">'
        f'<rect width="{_SIDE}" height="{_SIDE}" fill="{ground}"/>{"".join(shapes)}</svg>'
    )
    return SvgMaterial(material_id(svg), name, svg)


def _courses(rows: int, columns: int, fills: Sequence[str], *, joint: float, rounding: float) -> list[str]:
    """Blocks in running bond. One that leaves by the right edge comes back, in its colour, on the left."""
    width, height = _SIDE / columns, _SIDE / rows
    return [
        f'<rect x="{(column + row % 2 / 2) * width + joint / 2:g}" y="{row * height + joint / 2:g}" '
        f'width="{width - joint:g}" height="{height - joint:g}" rx="{rounding:g}" '
        f'fill="{fills[(row * 3 + column % columns * (row + 2)) % len(fills)]}"/>'
        for row in range(rows)
        for column in range(-(row % 2), columns)
    ]


def _rosette() -> list[str]:
    corners = [(x, y) for x in (0, _SIDE) for y in (0, _SIDE)]
    petal = '<ellipse cx="48" cy="28" rx="6" ry="14" fill="{}" transform="rotate({} 48 48)"/>'
    return [
        *(f'<circle cx="{x}" cy="{y}" r="22" fill="#2f6f8f"/>' for x, y in corners),
        *(f'<circle cx="{x}" cy="{y}" r="10" fill="#f2e8d0"/>' for x, y in corners),
        *(petal.format("#2f6f8f" if turn % 90 else "#c8553d", turn) for turn in range(0, 360, 45)),
        '<circle cx="48" cy="48" r="7" fill="#e2a93b"/>',
    ]


def _tartan() -> list[str]:
    bands = ((8, 32, "#1d3557", 0.6), (60, 16, "#b23a30", 0.6), (22, 4, "#f0d264", 0.8))
    return [
        f'<rect {across}="{start}" {thin}="{size}" {long}="{_SIDE}" fill="{fill}" opacity="{opacity}"/>'
        for start, size, fill, opacity in bands
        for across, thin, long in (("x", "width", "height"), ("y", "height", "width"))
    ]


def _chevrons() -> list[str]:
    return [
        f'<polygon points="0,{top} 48,{top + 24} 96,{top} 96,{top + 14} 48,{top + 38} 0,{top + 14}" '
        f'fill="{"#e2a93b" if top % 48 else "#2f6f8f"}"/>'
        for top in range(-24, _SIDE, 24)
    ]


_BRICK_REDS = ("#b5603f", "#a6533a", "#c06f4b", "#ad5b40", "#9c4d36")

BRICK = _tile("brick", "#d9cdb8", _courses(8, 3, _BRICK_REDS, joint=1.5, rounding=0.5))
MASONRY = _tile("masonry", "#b0b0b0", _courses(4, 2, _GREYS, joint=2, rounding=2))
COBBLES = _tile("cobbles", "#a4a4a4", _courses(6, 4, _GREYS, joint=2, rounding=5))
SHINGLES = _tile("shingles", "#9a9a9a", _courses(4, 4, _GREYS, joint=1.5, rounding=3))
PLANKS = _tile("planks", "#a0a0a0", _courses(6, 1, _GREYS, joint=1, rounding=0))
ROSETTE = _tile("rosette", "#f2e8d0", _rosette())
TARTAN = _tile("tartan", "#3c7a57", _tartan())
CHEVRON = _tile("chevron", "#f2e8d0", _chevrons())
