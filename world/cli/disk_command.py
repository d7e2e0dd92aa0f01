"""`stillworld disk`, and its `check`."""

import json
from pathlib import Path

import click

from world.cli.options import json_option
from world.cli.printing import counted, say
from world.disks.manifest import BadDisk, Disk
from world.disks.reading import read_disk

disk_argument = click.argument("path", type=click.Path(path_type=Path, readable=False))


@click.group("disk")
def disk_command() -> None:
    """Check, add, remove or list datadisks: packs of buildings, towns and a sky."""


@disk_command.command()
@disk_argument
@click.option(
    "--data", metavar="DIR", expose_value=False, help="Taken as by the other commands. No world is needed."
)
@json_option
def check(path: Path, as_json: bool) -> None:
    """Say all that is wrong with the folder or zip at PATH, or else what it holds."""
    disk = sound_disk(path, as_json)
    counts = {
        "place": len(disk.places),
        "structure": sum(place.structure is not None for place in disk.places),
        "building": len(disk.buildings),
        "model": len(disk.models),
        "triangle": sum(len(model.indices) for model in disk.models.values()),
    }
    if as_json:
        report = {"ok": True, "problems": [], "id": disk.id, "name": disk.name, "digest": disk.digest}
        notes = {"left_out": disk.left_out, "warnings": disk.warnings}
        click.echo(json.dumps(report | {f"{noun}s": count for noun, count in counts.items()} | notes))
        return
    for line in (*disk.warnings, *disk.left_out):
        say(line)
    say(f"{disk.id} ({disk.name}) is sound: {', '.join(counted(n, noun) for noun, n in counts.items())}.")
    say(f"Its digest is {disk.digest}.")


def sound_disk(path: Path, as_json: bool = False) -> Disk:
    """Or else lists its problems, and ends the command."""
    try:
        return read_disk(path)
    except BadDisk as bad:
        if as_json:
            click.echo(json.dumps({"ok": False, "problems": bad.problems}))
        else:
            for line in bad.problems:
                say(line, err=True)
        raise click.ClickException(
            f"{path} is rejected, with {counted(len(bad.problems), 'problem')}"
        ) from None
