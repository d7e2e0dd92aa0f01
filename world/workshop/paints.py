"""The one colour that each part is shown in."""

from protocol.blueprints import AssetPart, PartColour, ProceduralAssetDefinition
from protocol.values import AssetMaterial, MaterialId
from world.designs.palette import MATERIAL_COLOURS, colour_standing_for

Paint = tuple[float, float, float, float]
"""Red, green and blue in sRGB, and alpha."""

# A composite can carry 32 MiB of drawings. Parts that wear those beyond this much keep their own colours.
_MOST_CHARACTERS_READ = 512 * 1024


class Painter:
    """For one picture or one export."""

    def __init__(self) -> None:
        self._standing_for: dict[MaterialId, PartColour] = {}
        self._characters_read = 0

    def paint_of(self, part: AssetPart, visual: ProceduralAssetDefinition) -> Paint:
        own = part.colour or MATERIAL_COLOURS[AssetMaterial(part.material)]
        if part.surface is None or (drawn := self._drawn(part.surface, visual)) is None:
            return own.red, own.green, own.blue, own.alpha
        return own.red * drawn.red, own.green * drawn.green, own.blue * drawn.blue, own.alpha

    def _drawn(self, surface: MaterialId, visual: ProceduralAssetDefinition) -> PartColour | None:
        if surface not in self._standing_for and self._characters_read < _MOST_CHARACTERS_READ:
            for drawing in visual.materials:
                if drawing.id == surface:
                    self._characters_read += len(drawing.svg)
                    self._standing_for[surface] = colour_standing_for(drawing.svg)
        return self._standing_for.get(surface)
