"""What imported buildings and roads look like."""

from attrs import frozen
from PIL import ImageColor

from protocol.blueprints import PartColour
from protocol.values import AssetMaterial
from world.importers.tags import Tags, word


@frozen
class Paint:
    material: AssetMaterial
    colour: PartColour


@frozen
class Finish:
    walls: Paint
    roof: Paint


@frozen
class Paving:
    """Each has a height of its own, so surfaces that share a plane also share a colour, and never flicker."""

    paint: Paint
    top_m: float


def _paint(colour: str, material: AssetMaterial = AssetMaterial.STONE) -> Paint:
    red, green, blue = (round(min(channel / 255, 1.0), 3) for channel in ImageColor.getrgb(colour)[:3])
    return Paint(material, PartColour(red, green, blue))


FLOOR = _paint("#a39a8b")
FOUNDATION = _paint("#7d776d")

_STONE = ("#b9ad98", "#a79d8c", "#c4b9a3", "#968f84")
_SANDSTONE = ("#d2b98c", "#c7aa7b", "#dbc7a0")
_BRICK = ("#a5583f", "#96503c", "#b46d4e")
_PLASTER = ("#e8dfcb", "#e2cfa4", "#d8c2b0", "#c9cfc4")
_SLATE = ("#535a63", "#5f6670", "#4a5058")
_TILE = ("#9c5238", "#8a4a36")
_SHADES = {
    **dict.fromkeys(["stone", "limestone", "granite", "masonry"], _STONE),
    **dict.fromkeys(["plaster", "render", "stucco"], _PLASTER),
    **dict.fromkeys(["tile", "tiles", "roof_tiles"], _TILE),
    **dict.fromkeys(["concrete", "cement_block"], ("#b4b3ad", "#a3a39f")),
    **dict.fromkeys(["wood", "timber_framing"], ("#8a6542", "#75553a")),
    **dict.fromkeys(["metal", "steel", "metal_sheet"], ("#9aa2a8", "#848d94")),
    "sandstone": _SANDSTONE,
    "brick": _BRICK,
    "slate": _SLATE,
    "glass": ("#8fb2c4",),
    "copper": ("#6aa592",),
    "thatch": ("#b39b5f",),
    "grass": ("#6b8f4e",),
}
_MATERIALS = {
    **dict.fromkeys(["wood", "timber_framing", "thatch"], AssetMaterial.WOOD),
    **dict.fromkeys(["metal", "steel", "metal_sheet", "copper", "glass"], AssetMaterial.METAL),
    "grass": AssetMaterial.GRASS,
}

# All lie lower than a floor, so a street that runs through a building stays out of sight.
EARTH = Paving(_paint("#96805f"), 0.02)
FLAGSTONES = Paving(_paint("#b5ae9f"), 0.035)
STAIRS = Paving(_paint("#9b9486"), 0.05)
COBBLES = Paving(_paint("#77726b"), 0.065)
ASPHALT = Paving(_paint("#46484c"), 0.08)
_SURFACES = {
    **dict.fromkeys(["unpaved", "dirt", "earth", "ground", "sand", "grass"], EARTH),
    **dict.fromkeys(["gravel", "fine_gravel", "compacted"], EARTH),
    **dict.fromkeys(["paving_stones", "stone", "concrete"], FLAGSTONES),
    **dict.fromkeys(["sett", "cobblestone", "unhewn_cobblestone"], COBBLES),
    "asphalt": ASPHALT,
}


def finish_of(tags: Tags, variety: int) -> Finish:
    """`variety` is any number that differs between buildings and stays the same for each."""
    walls = _chosen(
        word(tags, "building:colour", "building:color", "colour", "color"),
        word(tags, "building:material", "material"),
        _STONE + _SANDSTONE + _PLASTER + _BRICK,
        variety,
    )
    roof = _chosen(
        word(tags, "roof:colour", "roof:color"), word(tags, "roof:material"), _SLATE + _TILE, variety >> 16
    )
    return Finish(walls, roof)


def paving_of(tags: Tags, usual: Paving) -> Paving:
    return _SURFACES.get(word(tags, "surface"), usual)


def _chosen(colour: str, material: str, usual: tuple[str, ...], variety: int) -> Paint:
    shades, drawn_as = _SHADES.get(material, usual), _MATERIALS.get(material, AssetMaterial.STONE)
    for spelling in (colour.replace("_", "").replace(" ", ""), f"#{colour}"):
        try:
            return _paint(spelling, drawn_as)
        except ValueError:
            continue
    return _paint(shades[variety % len(shades)], drawn_as)
