"""The one check that every design passes, whoever wrote it."""

from attrs import evolve, frozen

from protocol.actions import SaveBlueprint
from protocol.breaking import Breakable
from protocol.codec import decode
from protocol.features import Features
from protocol.motions import Motions
from protocol.problems import quoted
from protocol.rides import Rideable, Seats
from protocol.rooms import Rooms
from world.designs.assembly import assemble
from world.designs.components import authored_components, settle_breakable, settle_components
from world.designs.features import check_references
from world.designs.fields import about, check_identifier, check_text
from world.designs.includes import settle_includes
from world.designs.limits import MAX_PROBLEMS
from world.designs.motions import check_nothing_solid_cycles
from world.designs.placement import place
from world.designs.repeats import PartNames
from world.designs.rides import check_fit
from world.designs.rooms import check_rooms_fit
from world.designs.scripts import check_scripts
from world.designs.surfaces import bind_surfaces


@frozen
class CheckedDesign:
    """With no `problems`, `draft` is in the form that is stored. With any, it is as it was given."""

    draft: SaveBlueprint
    problems: tuple[str, ...]


def check_design(draft: SaveBlueprint) -> CheckedDesign:
    """Finds everything wrong with a design, without raising. Checking the result again changes nothing."""
    problems = about("the design's Name", check_text(draft.name))
    problems += about("the design's Visual.Name", check_text(draft.visual.name))
    problems += about(
        f"the design's EntityType {quoted(draft.entity_type)}", check_identifier(draft.entity_type)
    )

    surface_problems: list[str] = []
    visual = bind_surfaces(draft.visual, surface_problems)
    parts = assemble(visual.parts, problems)
    components = settle_components(draft.components, PartNames(parts), draft.scripts, problems)
    includes = settle_includes(draft.includes, problems)
    problems += [*check_scripts(draft.scripts), *surface_problems]
    if not problems and Breakable.key in components:
        components[Breakable.key] = settle_breakable(components[Breakable.key], place(parts), problems)
    settled = evolve(draft, visual=evolve(visual, parts=parts), components=components, includes=includes)
    if not problems and components.keys() & {Rideable.key, Seats.key}:
        problems += check_fit(settled, authored_components(components))
    if not problems and Motions.key in components:
        motions = authored_components(components)[Motions.key]
        assert isinstance(motions, Motions)
        problems += check_nothing_solid_cycles(parts, motions)
    if not problems and Rooms.key in components:
        rooms = decode(components[Rooms.key], Rooms)
        problems += about("component rooms:", check_rooms_fit(rooms, place(parts), includes))
    if not problems and Features.key in components:
        problems += about("component features:", check_references(authored_components(components), includes))

    if len(problems) > MAX_PROBLEMS:
        problems[MAX_PROBLEMS:] = [f"and {len(problems) - MAX_PROBLEMS:,} more problems"]
    return CheckedDesign(draft if problems else settled, tuple(problems))
