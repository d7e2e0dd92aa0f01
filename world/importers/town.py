"""Builds a survey in a world, by the same rules as anybody's designs."""

import uuid
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import shapely
from attrs import Factory, define, frozen
from shapely import LineString, Polygon
from shapely.affinity import translate
from shapely.errors import GEOSException

from protocol.actions import SaveBlueprint
from protocol.blueprints import ProceduralAssetDefinition
from protocol.components import Transform
from protocol.limits import SEA_LEVEL_M, WORLD_REACH_M
from protocol.values import UNTURNED, WORLD_OWNER, EntityId
from world.core.outcome import THE_WORLD, Refusal
from world.core.world import World
from world.designs.ribbons import Point
from world.designs.shipped import shipped_designs
from world.importers.buildings import building_sections
from world.importers.doorways import choose_doorway
from world.importers.geojson import Remark
from world.importers.limits import Unbuildable
from world.importers.outlines import GRID_M
from world.importers.paints import finish_of
from world.importers.roads import road_sections, square_sections
from world.importers.sections import Section
from world.importers.shells import shell_on
from world.importers.surroundings import Surroundings
from world.importers.survey import OUTSIDE_THE_WORLD, Building, Road, Survey
from world.importers.tags import name_of
from world.rules.authoring import create_design
from world.rules.building import build

# Stored worlds hold identities made from this, so a change to it, or to `_identity`, would double their towns.
_NAMESPACE = uuid.UUID("5f0c1f0e-7a52-4d8b-9a53-3c1d6e2b8f47")


@define
class Report:
    """Every count is of features."""

    buildings: int = 0
    roads: int = 0
    already_there: int = 0
    without_door: list[int] = Factory(list)
    skipped: list[Remark] = Factory(list)


@frozen
class Built:
    """What one feature became."""

    feature: int
    is_building: bool
    things: tuple[EntityId, ...]


@frozen
class _Site:
    """One polygon or line of a feature, where it goes in the world."""

    shape: Polygon | LineString
    identity: uuid.UUID

    def entity_id(self, section: int) -> EntityId:
        return EntityId(str(uuid.uuid5(self.identity, str(section))))


def import_town(
    world: World,
    survey: Survey,
    at: Point,
    progress: Callable[[int, int], None] = lambda done, total: None,
    note: Callable[[Built], None] = lambda built: None,
) -> Report:
    """Puts the survey's origin at `at`. Nothing is on disk until the caller commits."""
    report = Report(skipped=list(survey.skipped))
    jobs = list(_jobs(world, survey, at, report))
    footprints = [site.shape for work, sites in jobs if isinstance(work, Building) for site in sites]
    surroundings = Surroundings(world, [shape for shape in footprints if isinstance(shape, Polygon)])
    for done, (work, sites) in enumerate(jobs):
        progress(done, len(jobs))
        try:
            if isinstance(work, Building):
                things = _raise_building(world, surroundings, work, sites, report)
            else:
                things = _lay_road(world, work, sites, report)
            note(Built(work.feature, isinstance(work, Building), tuple(things)))
        except (Unbuildable, Refusal) as reason:
            report.skipped.append(Remark(work.feature, "; ".join(str(reason).splitlines()[:3])))
        except GEOSException as error:
            report.skipped.append(Remark(work.feature, f"its outline could not be repaired: {error}"))
    progress(len(jobs), len(jobs))
    report.skipped.sort()
    return report


def _jobs(
    world: World, survey: Survey, at: Point, report: Report
) -> Iterator[tuple[Building | Road, list[_Site]]]:
    """What is still to be built. The rest goes in `report`."""
    first_with: dict[uuid.UUID, int] = {}
    for work in survey.works:
        sites = list(_sites(work, at))
        missing = [site for site in sites if world.entities.get(site.entity_id(0)) is None]
        new = [site for site in missing if site.identity not in first_with]
        if np.abs(shapely.bounds([site.shape for site in sites])).max() > WORLD_REACH_M:
            report.skipped.append(Remark(work.feature, OUTSIDE_THE_WORLD))
        elif not missing:
            report.already_there += 1
        elif not new:
            report.skipped.append(
                Remark(work.feature, f"it repeats feature {first_with[missing[0].identity]}")
            )
        else:
            first_with |= {site.identity: work.feature for site in new}
            yield work, new


def _sites(work: Building | Road, at: Point) -> Iterator[_Site]:
    shapes: Sequence[Polygon | LineString]
    shapes = work.footprints if isinstance(work, Building) else [*work.lines, *work.squares]
    for shape in shapes:
        placed = translate(shape, *at)
        yield _Site(placed, _identity("building" if isinstance(work, Building) else "road", placed))


def _identity(entity_type: str, shape: Polygon | LineString) -> uuid.UUID:
    millimetres = np.rint(shapely.get_coordinates(shape) / GRID_M).astype(np.int64)
    return uuid.uuid5(_NAMESPACE, f"{entity_type} {shape.geom_type} {millimetres.tolist()}")


def _raise_building(
    world: World, surroundings: Surroundings, building: Building, sites: Sequence[_Site], report: Report
) -> list[EntityId]:
    finish = finish_of(building.tags, sites[0].identity.int)
    has_door = False
    things: list[EntityId] = []
    with world.step():
        for site in sites:
            assert isinstance(site.shape, Polygon)
            shell = shell_on(world.space, site.shape, building.height_m)
            doorway = choose_doorway(world.space, surroundings, shell)
            sections = building_sections(shell, doorway, finish)
            things += _erect(world, site, name_of(building.tags, "Building"), "building", sections)
            has_door |= doorway is not None
    report.buildings += 1
    if not has_door:
        report.without_door.append(building.feature)
    return things


def _lay_road(world: World, road: Road, sites: Sequence[_Site], report: Report) -> list[EntityId]:
    things: list[EntityId] = []
    with world.step():
        for site in sites:
            if isinstance(site.shape, Polygon):
                sections = square_sections(world.space, site.shape, road.paving)
            else:
                sections = road_sections(world.space, site.shape, road.width_m, road.paving)
            things += _erect(world, site, name_of(road.tags, "Road"), "road", sections)
    report.roads += 1
    return things


def _erect(
    world: World, site: _Site, name: str, entity_type: str, sections: Iterator[Section]
) -> Iterator[EntityId]:
    made = list(sections)
    if not made:
        raise Unbuildable("it is too small to build")
    if any(world.space.ground(each.origin.x, each.origin.z) < SEA_LEVEL_M for each in made):
        raise Unbuildable("it stands in open water")
    # Programs find shipped designs by name.
    if any(name.casefold() == shipped.draft.name.casefold() for shipped in shipped_designs()):
        name = f"{name} ({entity_type})"
    for number, section in enumerate(made):
        entity_id = site.entity_id(number)
        if world.entities.get(entity_id) is None:
            draft = SaveBlueprint(name, entity_type, ProceduralAssetDefinition(name, section.parts))
            design = create_design(world, WORLD_OWNER, draft)
            stands = Transform(section.origin, UNTURNED)
            yield build(world, THE_WORLD, design, stands, keep_ground=True, entity_id=entity_id).id
