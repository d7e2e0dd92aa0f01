"""The flags that say which world a command works on."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from world.storage.opening import WorldOptions

data_option = click.option(
    "--data",
    type=click.Path(path_type=Path),
    default="stillworld-data",
    metavar="DIR",
    show_default=True,
    help="Where the world is kept. Its server may be running or not.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")

_FLAGS = (
    click.option(
        "--data",
        type=click.Path(path_type=Path),
        default="stillworld-data",
        metavar="DIR",
        show_default=True,
        help="Where the world is kept. It is made on first use.",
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


def world_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags to a command, which receives them as one argument, `options: WorldOptions`."""

    @functools.wraps(command)
    def gathering(
        *, data: Path, seed: int | None, terrain: str | None, name: str | None, empty: bool, **others: Any
    ) -> None:
        command(options=WorldOptions(data, seed, terrain, name, empty), **others)

    with_flags: Callable[..., None] = gathering
    for flag in reversed(_FLAGS):
        with_flags = flag(with_flags)
    return with_flags
