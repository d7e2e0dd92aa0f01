"""`stillworld serve`."""

import pkgutil
import time
from contextlib import ExitStack

import click
import trio

from world.agents.thoughts import resume_turns
from world.cli.configuration import Configuration
from world.cli.configuration_flags import configured
from world.cli.configuration_warnings import log_configuration
from world.cli.logs import log_what_python_would_print, start_logging
from world.cli.options import world_flags
from world.core.store import StoreError
from world.core.world import Quotas, World
from world.server.language_settings import BRAIN
from world.server.listening import ListeningError
from world.server.running import serve
from world.storage.damage import Damaged
from world.storage.lock import served_at, serving_url
from world.storage.opening import WorldInUse, WorldOptions, open_world

# Named rather than imported, since it loads every tool and an HTTP client.
_LANGUAGE_BRAINS = "world.server.language_brains:LanguageBrains"
_PATIENCE_S, _RETRY_S = 3, 0.02


@configured
@click.command("serve")
@world_flags
def serve_command(configuration: Configuration, seed: int | None, terrain: str | None, empty: bool) -> None:
    """Run a world until it is interrupted.

    Flags beat STILLWORLD_* variables, which beat stillworld.toml.
    """
    start_logging(configuration.log)
    log_configuration(configuration)
    settings, language = configuration.settings, configuration.language
    options = WorldOptions(configuration.data, seed, terrain, configuration.name, empty)
    quotas = settings.quotas if settings.rate_limits else None
    with ExitStack() as while_serving:
        world = _open_once_free(while_serving, options, quotas, holds_scripts=not settings.scripts)

        def announce(url: str) -> None:
            while_serving.enter_context(served_at(options.data, url))
            click.echo(f"Stillworld is ready at {url}")

        log_what_python_would_print()
        resume_turns(world, BRAIN)
        brains = [pkgutil.resolve_name(_LANGUAGE_BRAINS)(world, language).run] if language else []
        try:
            trio.run(serve, world, options.data, settings, announce, brains)
        except ListeningError as error:
            raise click.ClickException(str(error)) from error
        except Damaged as error:
            raise click.ClickException(f"stopped, because {error}") from error
        except StoreError as error:
            raise click.ClickException(
                f"stopped, because storage failed: {error}. Nothing that was acknowledged is lost"
            ) from error


def _open_once_free(
    held: ExitStack, options: WorldOptions, quotas: Quotas | None, *, holds_scripts: bool
) -> World:
    """A command such as `status` holds a stopped world for a moment, which is no reason to fail."""
    deadline_s = time.monotonic() + _PATIENCE_S
    while True:
        try:
            return held.enter_context(open_world(options, quotas, holds_scripts=holds_scripts))
        except WorldInUse:
            if serving_url(options.data) or time.monotonic() > deadline_s:
                raise
            time.sleep(_RETRY_S)
