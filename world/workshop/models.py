"""A design and all that it includes, as plain data that needs no world and can be sent to another process."""

from collections.abc import Mapping

from attrs import Factory, frozen

from protocol.blueprints import ProceduralAssetDefinition
from protocol.values import ORIGIN, UNTURNED, BlueprintId, JsonText, WorldPosition, WorldRotation


@frozen
class ModelPiece:
    """One design that has passed `check_design`, and where it stands in the root's frame."""

    name: str
    visual: ProceduralAssetDefinition
    components: Mapping[str, JsonText]
    offset: WorldPosition = ORIGIN
    rotation: WorldRotation = UNTURNED
    tag: str | None = None
    id: BlueprintId | None = None
    scripts: Mapping[str, str] = Factory(dict)
    """Only the root has them."""


@frozen
class Model:
    pieces: tuple[ModelPiece, ...]
    """The root first."""
    stamp: str = ""
    """Changes whenever any of its designs does. Empty for a design that is not stored."""

    @property
    def root(self) -> ModelPiece:
        return self.pieces[0]
