"""`stillworld serve`."""

import os
import pkgutil
from contextlib import ExitStack

import click
import trio

from world.agents.thoughts import resume_turns
from world.cli.options import world_options
from world.core.store import StoreError
from world.server.language_settings import BRAIN, DEFAULT_TIMEOUT_S, DEFAULT_TOKENS_PER_HOUR, LanguageSettings
from world.server.listening import ListeningError
from world.server.running import serve
from world.server.settings import Settings
from world.storage.lock import served_at
from world.storage.opening import WorldOptions, open_world

# Named rather than imported, since it loads every tool and an HTTP client.
_LANGUAGE_BRAINS = "world.server.language_brains:LanguageBrains"


@click.command("serve")
@world_options
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8080, show_default=True, help="0 picks a free port."
)
@click.option("--no-rate-limits", is_flag=True, help="Lift per-second limits and quotas, for load tests.")
@click.option(
    "--no-scripts",
    is_flag=True,
    help="Hold every Lua process. They run again at the next start without this.",
)
@click.option(
    "--llm-url",
    envvar="STILLWORLD_LLM_URL",
    metavar="URL",
    help="An OpenAI-compatible endpoint, for the llm brain. Its key, if any, goes in STILLWORLD_LLM_KEY.",
)
@click.option(
    "--llm-model", envvar="STILLWORLD_LLM_MODEL", default="", metavar="NAME", help="The model to ask there."
)
@click.option(
    "--llm-tokens-per-hour",
    type=click.IntRange(1),
    default=DEFAULT_TOKENS_PER_HOUR,
    show_default=True,
    metavar="N",
    help="The budget of all agents together.",
)
@click.option(
    "--llm-timeout",
    type=click.FloatRange(0.1, 3600),
    default=DEFAULT_TIMEOUT_S,
    show_default=True,
    metavar="SECONDS",
    help="The longest to wait for one reply.",
)
def serve_command(
    options: WorldOptions,
    host: str,
    port: int,
    no_rate_limits: bool,
    no_scripts: bool,
    llm_url: str | None,
    llm_model: str,
    llm_tokens_per_hour: int,
    llm_timeout: float,
) -> None:
    """Run a world until it is interrupted."""
    # Never a flag: anybody on the machine can read a command line, and the lock's note repeats it.
    key = os.environ.get("STILLWORLD_LLM_KEY", "").strip()
    try:
        language = (
            LanguageSettings(llm_url, llm_model, key, llm_tokens_per_hour, llm_timeout) if llm_url else None
        )
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    settings = Settings(host, port, rate_limits=not no_rate_limits, scripts=not no_scripts)
    quotas = settings.quotas if settings.rate_limits else None
    with open_world(options, quotas, holds_scripts=no_scripts) as world, ExitStack() as while_serving:

        def announce(url: str) -> None:
            while_serving.enter_context(served_at(options.data, url))
            click.echo(f"Stillworld is ready at {url}")

        resume_turns(world, BRAIN)
        brains = [pkgutil.resolve_name(_LANGUAGE_BRAINS)(world, language).run] if language else []
        try:
            trio.run(serve, world, options.data, settings, announce, brains)
        except ListeningError as error:
            raise click.ClickException(str(error)) from error
        except StoreError as error:
            raise click.ClickException(
                f"stopped, because storage failed: {error}. Nothing that was acknowledged is lost"
            ) from error
