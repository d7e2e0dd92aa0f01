"""`stillworld serve`."""

from contextlib import ExitStack

import click
import trio

from world.cli.options import world_options
from world.core.store import StoreError
from world.core.world import Quotas
from world.server.listening import ListeningError
from world.server.running import serve
from world.storage.lock import served_at
from world.storage.opening import WorldOptions, open_world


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
def serve_command(
    options: WorldOptions, host: str, port: int, no_rate_limits: bool, no_scripts: bool
) -> None:
    """Run a world until it is interrupted."""
    quotas = None if no_rate_limits else Quotas()
    with open_world(options, quotas, holds_scripts=no_scripts) as world, ExitStack() as while_serving:

        def announce(url: str) -> None:
            while_serving.enter_context(served_at(options.data, url))
            click.echo(f"Stillworld is ready at {url}")

        try:
            trio.run(serve, world, host, port, not no_rate_limits, announce)
        except ListeningError as error:
            raise click.ClickException(str(error)) from error
        except StoreError as error:
            raise click.ClickException(
                f"stopped, because storage failed: {error}. Nothing that was acknowledged is lost"
            ) from error
