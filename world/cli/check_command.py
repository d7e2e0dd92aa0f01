"""`stillworld check`."""

import json
from pathlib import Path

import click

from world.cli.options import data_option, json_option
from world.cli.ordering import require_world
from world.cli.printing import counted, say
from world.storage.checking import MOST_PROBLEMS, check_world
from world.storage.files import WORLD_FILE


@click.command("check")
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
@json_option
def check_command(file: Path | None, data: Path, as_json: bool) -> None:
    """Look for damage in a world, or in the backup FILE. Nothing is changed."""
    if file is None:
        require_world(data)
        file = data / WORLD_FILE
    problems = check_world(file)
    if as_json:
        click.echo(json.dumps({"file": str(file), "ok": not problems, "problems": problems}))
    else:
        for line in problems or [f"{file} is sound."]:
            say(line)
    if problems:
        at_least = "at least " if len(problems) == MOST_PROBLEMS else ""
        raise click.ClickException(f"{file} has {at_least}{counted(len(problems), 'problem')}")
