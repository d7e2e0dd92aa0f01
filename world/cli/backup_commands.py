"""`stillworld backup` and `stillworld restore`."""

import json
import os
from datetime import UTC, datetime
from pathlib import Path

import click

from world.cli.configuration_files import FILE_NAME
from world.cli.options import data_option, json_option
from world.cli.ordering import require_world
from world.cli.printing import say
from world.storage.backups import copy_world
from world.storage.checking import check_world
from world.storage.files import WORLD_FILE, companions_of
from world.storage.lock import NOTE_FILE
from world.storage.opening import directory_held
from world.storage.operator_socket import SOCKET_FILE
from world.storage.restoring import INCOMING_FILE, finish_restoring, restore_world, world_files


@click.command("backup")
@click.argument("file", type=click.Path())
@data_option
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@json_option
def backup_command(file: str, data: Path, force: bool, as_json: bool) -> None:
    """Copy a world to one file, without stopping it.

    If FILE is a directory, the copy is made in it and named for the time.
    """
    require_world(data)
    destination = Path(file)
    if destination.is_dir() or file.endswith(os.sep):
        destination = _unused_name_in(destination)
    if not destination.parent.is_dir():
        raise click.ClickException(f"there is no directory {destination.parent}")
    if _is_a_worlds_own(destination, data):
        raise click.ClickException(f"{destination} is one of a world's own files; give another FILE")
    if destination.exists() and not destination.is_file():
        raise click.ClickException(f"{destination} is not an ordinary file; give another FILE")
    if os.path.lexists(destination) and not force:
        raise click.ClickException(f"{destination} exists; give --force to replace it")
    copy_world(data, destination)
    size = destination.stat().st_size
    if as_json:
        click.echo(json.dumps({"file": str(destination), "bytes": size}))
    else:
        say(f"Backed up the world in {data} to {destination} ({size / 1e6:,.1f} MB).")


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
@click.option("--force", is_flag=True, help="Replace the world that is there. It is kept aside.")
@json_option
def restore_command(file: Path, data: Path, force: bool, as_json: bool) -> None:
    """Put a backup in a world's place. Its server must be stopped."""
    if file.resolve() == (data / WORLD_FILE).resolve():
        raise click.ClickException(f"{file} is the world itself; give a backup as FILE")
    # The quick refusals come before the slow check, and a new directory is made only for a sound file.
    if data.exists():
        with directory_held(data):
            _require_leave(data, force)
    if problems := check_world(file):
        raise click.ClickException(
            f"{file} was not restored: {problems[0]}"
            + ("; `stillworld check FILE` lists the other problems" if problems[1:] else "")
        )
    with directory_held(data):
        _require_leave(data, force)
        kept = restore_world(file, data)
    if as_json:
        click.echo(json.dumps({"data": str(data), "replaced": kept and str(kept)}))
    else:
        say(f"Restored {file} to {data}." + (f" The world that was there is in {kept}." if kept else ""))


def _require_leave(data: Path, force: bool) -> None:
    finish_restoring(data)
    if world_files(data) and not force:
        raise click.ClickException(
            f"there is a world in {data}; give --force to replace it and keep it aside"
        )


def _unused_name_in(directory: Path) -> Path:
    stem = f"world-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    path, number = directory / f"{stem}.sqlite", 1
    while os.path.lexists(path):
        number += 1
        path = directory / f"{stem}-{number}.sqlite"
    return path


def _is_a_worlds_own(path: Path, data: Path) -> bool:
    """This world's by any name, or one that may be open elsewhere."""
    live = (data / WORLD_FILE).resolve()
    others = NOTE_FILE, INCOMING_FILE, SOCKET_FILE, FILE_NAME
    own = live, *companions_of(live), *(data.resolve() / name for name in others)
    return path.resolve() in own or (path.name == WORLD_FILE and path.with_name(NOTE_FILE).exists())
