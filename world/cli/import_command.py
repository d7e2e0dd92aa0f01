"""`stillworld import`: a GeoJSON file becomes buildings and roads."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click
from attrs import asdict
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from protocol.limits import WORLD_REACH_M
from world.cli.importing_aside import import_aside
from world.cli.options import world_options
from world.cli.ordering import require_same_name, tell_server
from world.cli.pairs import Pair, PairType
from world.cli.printing import counted
from world.importers.geojson import Remark
from world.importers.limits import UnusableFile
from world.importers.survey import Survey, survey_file
from world.importers.town import Report, import_town
from world.storage.import_folders import clear_abandoned_imports
from world.storage.opening import WorldInUse, WorldOptions, open_world

_MOST_REASONS_SHOWN = 50
_MOST_FEATURES_SHOWN = 10


@click.command("import")
@click.argument("file", metavar="FILE.geojson", type=click.Path(path_type=Path))
@world_options
@click.option(
    "--origin",
    type=PairType("LON,LAT", longitude=180, latitude=90),
    help="The longitude and latitude to put at --at.  [default: the middle of the file]",
)
@click.option(
    "--at",
    type=PairType("X,Z", X=WORLD_REACH_M, Z=WORLD_REACH_M),
    help="Where the origin goes, in metres east and north.  [default: the spawn]",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def import_command(
    file: Path, options: WorldOptions, origin: Pair | None, at: Pair | None, as_json: bool
) -> None:
    """Build a GeoJSON file's footprints and streets in a world, running or not."""
    try:
        survey = survey_file(file, origin)
    except UnusableFile as reason:
        raise click.ClickException(f"{file} {reason}") from reason
    clear_abandoned_imports(options.data)
    with _progress_bar() as progress:
        try:
            with open_world(options, None) as world:
                at = at or (world.terrain.spawn.x, world.terrain.spawn.z)
                report = import_town(world, survey, at, progress)
                world.commit()
        except WorldInUse:
            if (status := tell_server(options.data, "status")) is None:
                raise
            require_same_name(options, status)
            report, at = import_aside(options, survey, at, progress)
    if as_json:
        warnings = [asdict(warning) for warning in survey.warnings]
        click.echo(json.dumps(asdict(report) | {"warnings": warnings, "origin": survey.origin, "at": at}))
    else:
        click.echo("\n".join(_summary(survey, report, at)))


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("Building", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _summary(survey: Survey, report: Report, at: Pair) -> Iterator[str]:
    yield f"Built {counted(report.buildings, 'building')} and {counted(report.roads, 'road')}."
    if report.without_door:
        yield f"No free side, or no room for a doorway: {_features(report.without_door)}."
    if report.already_there:
        yield f"Already there, and left alone: {counted(report.already_there, 'feature')}."
    yield from _listed("Skipped", report.skipped)
    yield from _listed("Warnings", survey.warnings)
    if survey.origin is not None:
        longitude, latitude = survey.origin
        yield f"To line another file up with this one: --origin {longitude},{latitude} --at {at[0]},{at[1]}"


def _listed(heading: str, remarks: Sequence[Remark]) -> Iterator[str]:
    by_reason: dict[str, list[int]] = {}
    for remark in remarks:
        by_reason.setdefault(remark.reason, []).append(remark.feature)
    if by_reason:
        yield f"{heading}:"
    for reason, features in list(by_reason.items())[:_MOST_REASONS_SHOWN]:
        yield f"  {_features(features)}: {reason}"
    if len(by_reason) > _MOST_REASONS_SHOWN:
        yield f"  and {len(by_reason) - _MOST_REASONS_SHOWN:,} more reasons; --json lists them all"


def _features(indices: Sequence[int]) -> str:
    shown = ", ".join(map(str, indices[:_MOST_FEATURES_SHOWN]))
    hidden = len(indices) - _MOST_FEATURES_SHOWN
    return f"feature{'s' * (len(indices) > 1)} {shown}" + (f" and {hidden:,} more" if hidden > 0 else "")
