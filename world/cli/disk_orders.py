"""`stillworld disk add`, `remove` and `list`."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from world.cli.disk_command import disk_argument, disk_command, sound_disk
from world.cli.options import data_option, json_option, world_options
from world.cli.ordering import give_order, require_same_name, tell_server
from world.cli.printing import counted, say
from world.disks.manifest import BadDisk
from world.disks.reading import read_disk
from world.operating.orders import Report
from world.storage.files import WORLD_FILE
from world.storage.import_folders import clear_abandoned_imports, import_folder
from world.storage.opening import WorldInUse, WorldOptions, open_world
from world.storage.prepared_disks import prepare_disk

_MOST_NAMED = 20
_DIGEST_SHOWN = 12


@disk_command.command("add")
@disk_argument
@world_options
@click.option("--force", is_flag=True, help="Add it even over players' things and claims, which all stay.")
@json_option
def add_command(path: Path, options: WorldOptions, force: bool, as_json: bool) -> None:
    """Add the folder or zip at PATH to a world, running or not, in place of any disk with its id."""
    disk = sound_disk(path, as_json)
    _make_or_match(options, is_quiet=as_json)
    clear_abandoned_imports(options.data)
    with import_folder(options.data) as folder:
        prepare_disk(folder, disk)
        report = give_order(options.data, "add_disk", prepared=folder.name, force=force)
    if as_json:
        click.echo(json.dumps(report | {"left_out": disk.left_out, "warnings": disk.warnings}))
        return
    for line in (*disk.warnings, *disk.left_out, *_added(report)):
        say(line)


@disk_command.command("remove")
@click.argument("disk", metavar="ID|PATH")
@data_option
@json_option
def remove_command(disk: str, data: Path, as_json: bool) -> None:
    """Take a disk out of a world, with its buildings and scenery. What players built there stays."""
    held = {each["id"] for each in give_order(data, "list_disks")["disks"]}
    report = give_order(data, "remove_disk", subject=disk if disk in held else _id_of(disk))
    if as_json:
        click.echo(json.dumps(report))
    else:
        say(f"Removed {_named(report)}: {_contents(report)}.")


@disk_command.command("list")
@data_option
@json_option
def list_command(data: Path, as_json: bool) -> None:
    """List a world's disks, in the order in which they were added."""
    report = give_order(data, "list_disks")
    if as_json:
        click.echo(json.dumps(report))
        return
    for disk in report["disks"]:
        say(f"{_named(disk)}, digest {disk['digest'][:_DIGEST_SHOWN]}: {_contents(disk)}")
    if not report["disks"]:
        say("The world has no disks.")


def _make_or_match(options: WorldOptions, is_quiet: bool) -> None:
    is_new = not (options.data / WORLD_FILE).exists()
    if not is_new and options == WorldOptions(options.data):
        return
    try:
        with open_world(options, None):
            pass
    except WorldInUse:
        if (status := tell_server(options.data, "status")) is None:
            raise
        require_same_name(options, status)
    if is_new and not is_quiet:
        say(f"There was no world in {options.data.absolute()}, so a new one has been made there.", err=True)


def _id_of(given: str) -> str:
    """What was given, unless it is the path of a disk."""
    if not Path(given).exists():
        return given
    try:
        return read_disk(Path(given)).id
    except BadDisk as bad:
        raise click.ClickException(
            f"{given} cannot be read as a disk ({bad.problems[0]}); give the id that `stillworld disk list` shows"
        ) from None


def _named(disk: Report) -> str:
    return f"{disk['id']} ({disk['name']})"


def _contents(disk: Report) -> str:
    counts = [counted(disk["structures"], "structure"), counted(disk["buildings"], "building")]
    counts.append(f"{counted(disk['scenery'], 'piece')} of scenery")
    return ", ".join(counts + ["the sky"] * disk["sets_the_sky"])


def _added(report: Report) -> Iterator[str]:
    disk = report["disk"]
    if report["outcome"] == "unchanged":
        yield f"The world already has {_named(disk)}, exactly as it is. Nothing was changed."
        return
    yield f"{report['outcome'].capitalize()} {_named(disk)}: {_contents(disk)}."
    if disk["has_astronomy"] and not disk["sets_the_sky"]:
        yield "Its astronomy is not used, since an earlier disk sets the sky."
    for reason, count in report["scenery_left_out"].items():
        yield f"Left out {counted(count, 'piece')} of scenery: {reason}."
    if moved := report["moved_aside"]:
        yield f"Set down {counted(moved, 'thing')} that can move outside its buildings."
    if count := report["stands_on_the_worlds"]:
        yield f"It stands on {counted(count, 'thing')} of the world's, such as the starter village or an import."
    yield from (f"It stands on {each}." for each in report["stands_on"][:_MOST_NAMED])
    if len(report["stands_on"]) > _MOST_NAMED:
        yield f"It stands on {len(report['stands_on']) - _MOST_NAMED:,} more; --json lists them all."
