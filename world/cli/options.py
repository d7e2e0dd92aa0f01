"""The flags that say which world a command works on."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from world.cli.configuration_files import DATA_VARIABLE, DEFAULT_DATA, FILE_NAME, default_data
from world.storage.opening import WorldOptions

_DEFAULT = f"[default: {DATA_VARIABLE}, data in {FILE_NAME}, or {DEFAULT_DATA}]"

data_option = click.option(
    "--data",
    type=click.Path(path_type=Path),
    default=default_data,
    metavar="DIR",
    help=f"Where the world is kept.  {_DEFAULT}",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")

_FLAGS = (
    click.option(
        "--data",
        type=click.Path(path_type=Path),
        metavar="DIR",
        help=f"Where the world is kept. It is made on first use.  {_DEFAULT}",
    ),
    click.option("--seed", type=int, metavar="N", help="A new world's seed.  [default: random]"),
    click.option(
        "--terrain",
        metavar="generated|flat|FILE.asc",
        help="A new world's ground. Or the path of an ESRI ASCII grid of heights in metres.  [default: generated]",
    ),
    click.option("--name", metavar="TEXT", help="Name the world, or rename it."),
    click.option("--empty", is_flag=True, help="Leave the starter village out of a new world."),
)


def world_flags(command: Callable[..., None]) -> Callable[..., None]:
    for flag in reversed(_FLAGS):
        command = flag(command)
    return command


def world_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags to a command, which receives them as one argument, `options: WorldOptions`."""

    @functools.wraps(command)
    def gathering(
        *,
        data: Path | None,
        seed: int | None,
        terrain: str | None,
        name: str | None,
        empty: bool,
        **others: Any,
    ) -> None:
        command(options=WorldOptions(data or default_data(), seed, terrain, name, empty), **others)

    return world_flags(gathering)
