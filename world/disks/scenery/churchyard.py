"""What stands in a graveyard. Most of it hangs from a draped strip, and so follows a hill without cutting it."""

from functools import cache

from attrs import evolve

from protocol.actions import SaveBlueprint
from protocol.values import AssetMaterial
from world.designs.shipped.kit import BEVELED, CONE, CUBE, CYLINDER, SPHERE, Paint, Piece, design, piece
from world.disks.scenery.paints import BOARDS, DRESSED, MARIGOLDS, ROSES, RUBBLE, SLATES, TIMBER
from world.disks.scenery.roofs import gabled_roof
from world.disks.scenery.streets import strip

WALL_LENGTH_M = 4.0

_GRAVEL = Paint(AssetMaterial.STONE, "#b5ae9f")
_TURF = Paint(AssetMaterial.GRASS, "#5f8a48")
_EARTH = Paint(AssetMaterial.WOOD, "#6f5a44")
_GRANITE = Paint(AssetMaterial.STONE, "#85878a")
_MARBLE = Paint(AssetMaterial.WHITE, "#e4e0d6")
_LETTERING = Paint(AssetMaterial.BLACK, "#4a4a4c")
_YEW = Paint(AssetMaterial.LEAVES, "#2c5536")
_SUNLIT_YEW = Paint(AssetMaterial.LEAVES, "#386642")


@cache
def wall() -> SaveBlueprint:
    """Runs along Z from a pier at its origin, in blocks that step with the ground."""
    pieces = [
        piece("pier", CUBE, (0, 0.35, 0), (0.66, 2.1, 0.66), RUBBLE, solid=True),
        piece("pier_cap", BEVELED, (0, 1.1, 0), (0.8, 0.16, 0.8), DRESSED, parent="pier"),
        piece("block", CUBE, (0, 0.15, 0.5), (0.44, 1.7, 1), RUBBLE, solid=True, repeat=(4, (0, 0, 1))),
        piece("coping", CUBE, (0, 0.9, 0), (0.56, 0.1, 1), DRESSED, parent="block"),
    ]
    return _on_a_strip("Graveyard Wall", "wall", strip("bed", 0.7, 0.06, (0, WALL_LENGTH_M), _GRAVEL), pieces)


@cache
def lychgate() -> SaveBlueprint:
    """Fills one length of wall, and is walked through along Z."""
    across = (2, (2.6, 0, 0))
    pieces = [
        piece("cheek", CUBE, (-1.55, 0.2, 0), (0.9, 1.8, 2.2), RUBBLE, solid=True, repeat=(2, (3.1, 0, 0))),
        piece("back_post", CUBE, (-1.3, 1.8, -0.9), (0.18, 1.4, 0.18), TIMBER, repeat=across),
        piece("front_post", CUBE, (-1.3, 1.8, 0.9), (0.18, 1.4, 0.18), TIMBER, repeat=across),
        *gabled_roof(2.5, (3.2, 1.4, 2.2), BOARDS, SLATES, 0.4),
    ]
    return design("Lychgate", "gate", pieces)


@cache
def yew() -> SaveBlueprint:
    pieces = [
        piece("trunk", CYLINDER, (0, 0.6, 0), (0.5, 2.2, 0.5), TIMBER, solid=True, tag="trunk"),
        piece("skirt", SPHERE, (0, 2.7, 0), (2.8, 3.0, 2.8), _YEW, tag="foliage"),
        piece("crown", SPHERE, (0.1, 4.1, 0), (2.1, 3.2, 2.1), _SUNLIT_YEW, tag="foliage"),
        piece("tip", CONE, (0.1, 5.8, 0), (1.4, 1.8, 1.4), _SUNLIT_YEW, tag="foliage"),
    ]
    return _on_a_strip("Yew", "yew", strip("bed", 0.6, 0.06, (-0.3, 0.3), _EARTH), pieces)


@cache
def graves() -> tuple[SaveBlueprint, ...]:
    """Each has its head at its origin, and its foot toward +Z."""
    headstone = [
        piece("stone", CUBE, (0, 0.25, 0), (0.7, 1.1, 0.14), _GRANITE, solid=True),
        piece("top", CYLINDER, (0, 0.55, 0), (0.7, 0.136, 0.7), _GRANITE, parent="stone", pitch=90),
        piece(
            "line",
            CUBE,
            (0, 0.25, 0.07),
            (0.4, 0.03, 0.01),
            _LETTERING,
            parent="stone",
            repeat=(3, (0, 0.12, 0)),
        ),
        piece("posy", SPHERE, (0.1, 0.14, 0.45), (0.3, 0.24, 0.3), ROSES),
    ]
    cross = [
        piece("base", BEVELED, (0, 0.05, 0), (0.6, 0.6, 0.4), DRESSED),
        piece("shaft", CUBE, (0, 0.8, 0), (0.16, 1.1, 0.14), _MARBLE, parent="base", solid=True),
        piece("arms", CUBE, (0, 0.22, 0), (0.66, 0.16, 0.13), _MARBLE, parent="shaft"),
    ]
    tomb = [
        piece("chest", CUBE, (0, 0.15, 0.9), (0.8, 1.1, 1.8), DRESSED, solid=True),
        piece("lid", BEVELED, (0, 0.61, 0), (1.0, 0.14, 2.0), _GRANITE, parent="chest"),
    ]
    obelisk = [
        piece("base", BEVELED, (0, 0.15, 0), (0.7, 0.9, 0.7), _GRANITE, solid=True),
        piece("shaft", CYLINDER, (0, 1.05, 0), (0.34, 1.3, 0.34), _MARBLE, parent="base"),
        piece("urn", SPHERE, (0, 0.78, 0), (0.36, 0.34, 0.36), _MARBLE, parent="shaft"),
        piece("posy", SPHERE, (-0.1, 0.14, 0.7), (0.3, 0.24, 0.3), MARIGOLDS),
    ]
    return tuple(
        _on_a_strip(name, "grave", strip("bed", 0.9, 0.16, (0, 1.9), bed), pieces)
        for name, bed, pieces in (
            ("Headstone", _TURF, headstone),
            ("Grave Cross", _EARTH, cross),
            ("Chest Tomb", _GRAVEL, tomb),
            ("Grave Column", _GRAVEL, obelisk),
        )
    )


def _on_a_strip(name: str, entity_type: str, bed: Piece, pieces: list[Piece]) -> SaveBlueprint:
    hung = [evolve(each, part=evolve(each.part, parent=each.part.parent or bed.part.id)) for each in pieces]
    return design(name, entity_type, [bed, *hung])
