"""What the catalogue knows about a stored design, as plain data that can be sent to another process."""

from attrs import evolve, field, frozen

from protocol.blueprints import BlueprintDefinition
from protocol.values import BlueprintId
from world.core.catalogue import Design
from world.core.outcome import Refusal
from world.core.world import World
from world.rules.authority import login_name
from world.rules.composites import pieces_of
from world.workshop.models import Model
from world.workshop.submissions import model_of


@frozen
class Version:
    id: BlueprintId
    version: int
    name: str


@frozen
class Dossier:
    definition: BlueprintDefinition = field(eq=False, repr=False)
    """Left out of comparisons, since its model's stamp already stands for it."""
    author: str | None
    versions: tuple[Version, ...]
    """Its whole line, the oldest first."""
    included: tuple[Version, ...]
    """What each of its includes would be built from now."""
    unbuildable: str | None
    """Why it cannot be built now, as when what it includes has since grown too large."""


def look_up(world: World, design: Design) -> tuple[Model, Dossier]:
    """The model of a design that cannot be built leaves out its includes."""
    it, unbuildable = design.definition, None
    try:
        model = model_of(world, design)
        included = [piece.design for piece in pieces_of(world, design)[1:] if piece.within == 0]
    except Refusal as refusal:
        model = model_of(world, Design(evolve(design.stored, definition=evolve(it, includes=()))))
        included = [world.catalogue.require(each.blueprint) for each in it.includes]
        unbuildable = str(refusal)
    return model, Dossier(
        it,
        login_name(world, it.creator),
        tuple(Version(*row) for row in world.store.versions_in_line(design.stored.line)),
        tuple(Version(each.id, each.definition.version, each.name) for each in included),
        unbuildable,
    )
