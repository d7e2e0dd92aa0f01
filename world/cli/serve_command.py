"""`stillworld serve`."""

import pkgutil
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
from world.server.language_settings import BRAIN
from world.server.listening import ListeningError
from world.server.running import serve
from world.storage.damage import Damaged
from world.storage.lock import served_at
from world.storage.opening import WorldOptions, open_world

# Named rather than imported, since it loads every tool and an HTTP client.
_LANGUAGE_BRAINS = "world.server.language_brains:LanguageBrains"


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
    with (
        open_world(options, quotas, holds_scripts=not settings.scripts) as world,
        ExitStack() as while_serving,
    ):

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
