"""Working on a world that no server is running."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, cast

import click

from protocol.values import WORLD_OWNER
from world.cli.printing import say
from world.core.outcome import Actor, Refusal
from world.core.world import World
from world.designs.shipped import shipped_id
from world.rules.accounts import account_with_token
from world.storage.opening import WORLD_FILE, WorldOptions, open_world
from world.tools import designing
from world.tools.kit import Away, Company, Visit
from world.workshop.submissions import find_design


@contextmanager
def world_in(data: Path) -> Iterator[World]:
    """Says so if it has to found one, since the directory may have been mistyped."""
    is_new = not (data / WORLD_FILE).exists()
    with open_world(WorldOptions(data), None) as world:
        if is_new:
            say(f"There was no world in {data.absolute()}, so a new one has been made there.", err=True)
        yield world


@contextmanager
def saving_directly(
    data: Path, token: str | None
) -> Iterator[Callable[[Mapping[str, Any]], Mapping[str, Any]]]:
    """Gives a `world_create_design`. Without a token the designs are the world's, as imported ones are."""
    if token and not (data / WORLD_FILE).exists():
        raise click.ClickException(f"there is no world in {data}")
    with world_in(data) as world:
        yield partial(_save, world, _actor(world, token))


def _save(world: World, actor: Actor, described: Mapping[str, Any]) -> Mapping[str, Any]:
    if actor.owner == WORLD_OWNER and (revises := described.get("revises")):
        old = find_design(world, actor, revises)
        if old.stored.line == shipped_id(old.name):
            raise Refusal("revises: a shipped design stays as it is; save yours under its own name")
    # Saving a design asks nothing of anybody else.
    run, result = designing.create(Visit(world, actor, cast("Company", None)), described), None
    try:
        while isinstance(step := run.send(result), Away):
            result = step.work(*step.arguments)
    except StopIteration as finished:
        world.commit()
        return cast("Mapping[str, Any]", finished.value.data)
    raise AssertionError("saving a design never pauses")


def _actor(world: World, token: str | None) -> Actor:
    if token is None:
        return Actor(WORLD_OWNER)
    account = account_with_token(world, token)
    if account is None:
        raise click.ClickException(
            "the token belongs to no account here; `stillworld account add NAME` makes one"
        )
    return Actor(account.owner)
