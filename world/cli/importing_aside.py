"""Imports into a running world: the town is built in a copy, and the server is told to publish it."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from attrs import evolve, frozen

from world.cli.ordering import give_order
from world.designs.ribbons import Point
from world.importers.geojson import Remark
from world.importers.lots import lots_of
from world.importers.survey import Survey
from world.importers.town import Built, Report, import_town
from world.operating import orders
from world.storage.backups import copy_world
from world.storage.deliveries import serial_of, write_lots
from world.storage.files import WORLD_FILE
from world.storage.import_folders import import_folder
from world.storage.opening import OpeningError, WorldOptions, open_world

Progress = Callable[[int, int], None]

# In a busy world, some feature might be overtaken every time.
_MOST_PREPARATIONS = 2


@frozen
class Prepared:
    name: str
    """Its file, from the data directory."""
    at: Point
    report: Report
    built: list[Built]

    def report_after(self, published: orders.Report) -> Report:
        skipped = [Remark(*each) for each in published["skipped"]]
        left_out = {*published["already_there"], *(each.feature for each in skipped)}
        built = [each for each in self.built if each.feature not in left_out]
        return Report(
            buildings=sum(each.is_building for each in built),
            roads=sum(not each.is_building for each in built),
            already_there=self.report.already_there + len(published["already_there"]),
            without_door=[feature for feature in self.report.without_door if feature not in left_out],
            skipped=sorted(self.report.skipped + skipped),
        )


def import_aside(
    options: WorldOptions, survey: Survey, at: Point | None, progress: Progress
) -> tuple[Report, Point]:
    """Also returns where the origin went. If the server has stopped meanwhile, publishes directly."""
    for preparation in range(1, _MOST_PREPARATIONS + 1):
        with prepared_aside(options, survey, at, progress) as town:
            is_last = preparation == _MOST_PREPARATIONS
            published = give_order(options.data, "publish_import", prepared=town.name, skip_overtaken=is_last)
        if published["is_published"]:
            break
    return town.report_after(published), town.at


@contextmanager
def prepared_aside(
    options: WorldOptions, survey: Survey, at: Point | None, progress: Progress
) -> Iterator[Prepared]:
    with import_folder(options.data) as folder:
        # Opening a world locks its directory, and the folder is locked already.
        copy = folder / "copy"
        copy.mkdir()
        copy_world(options.data, copy / WORLD_FILE)
        try:
            town = _build_in(copy, options, survey, at, progress)
        except OpeningError as error:
            raise OpeningError(str(error).replace(str(copy), str(options.data))) from error
        yield town


def _build_in(
    copy: Path, options: WorldOptions, survey: Survey, at: Point | None, progress: Progress
) -> Prepared:
    built: list[Built] = []
    copied_at_serial = serial_of(copy / WORLD_FILE)
    with open_world(evolve(options, data=copy), None) as world:
        # With the world's own key, the copy would hand out the identities that the world is handing out.
        world.info = evolve(world.info, id_key=secrets.token_bytes(32))
        at = at or (world.terrain.spawn.x, world.terrain.spawn.z)
        report = import_town(world, survey, at, progress, built.append)
        lots = list(lots_of(world, built))
        world.commit()
    write_lots(copy / WORLD_FILE, lots, copied_at_serial)
    return Prepared(str(Path(copy.parent.name, copy.name, WORLD_FILE)), at, report, built)
