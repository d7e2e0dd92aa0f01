"""`stillworld mcp`."""

import logging
from pathlib import Path

import click
import trio

from world.cli.remote import server_options


@click.command("mcp")
@server_options
def mcp_command(url: str | None, data: Path, token: str | None) -> None:
    """Join a desktop MCP client to a running world."""
    # The SDK takes as long to load as the whole server, and `stillworld --help` would wait for it.
    from world.cli.mcp_relay import Relay

    logging.getLogger("mcp").setLevel(logging.ERROR)
    trio.run(Relay(url, data, token).run)
