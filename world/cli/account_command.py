"""`stillworld account`."""

import json
import secrets
import sys
import sysconfig
from pathlib import Path
from typing import Any

import click
import trio

from protocol.client import Disconnected, Refused, connect
from protocol.limits import MAX_NAME_CHARS, PROTOCOL_VERSION
from protocol.messages import Hello
from protocol.problems import quoted
from world.cli.direct import world_in
from world.cli.printing import say
from world.cli.remote import DEFAULT_URL, url_serving
from world.core.outcome import Refusal
from world.rules.accounts import sign_in

_TOKEN_BYTES = 32


@click.group("account")
def account_command() -> None:
    """Make accounts."""


@account_command.command()
@click.argument("name")
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    default="stillworld-data",
    metavar="DIR",
    show_default=True,
    help="Where the world is kept. Its server may be running or not.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def add(name: str, data: Path, as_json: bool) -> None:
    """Make an account, and print its token and the settings for an MCP client."""
    name = name.strip()
    if not (0 < len(name) <= MAX_NAME_CHARS and name.isprintable()):
        raise click.UsageError(f"NAME must be 1 to {MAX_NAME_CHARS} printable characters")
    url = url_serving(data)
    try:
        token = trio.run(_register_through, url, name) if url else _register_in(data, name)
    except (Refusal, Refused, Disconnected) as error:
        taken = f"the name {quoted(name)} is taken; choose another"
        raise click.ClickException(taken if " is taken, " in str(error) else str(error)) from None
    stdio = {"mcpServers": {"stillworld": _stdio_settings(data, token)}}
    http = {"url": f"{url or DEFAULT_URL}/mcp", "headers": {"Authorization": f"Bearer {token}"}}
    if as_json:
        click.echo(json.dumps({"name": name, "token": token, **stdio, "http": http}))
        return
    say(f"Made the account {name}. Keep its token, which cannot be shown again:")
    click.echo(
        f"\n    {token}\n\nFor an MCP client that starts a command:\n\n{json.dumps(stdio, indent=2)}\n"
    )
    click.echo(
        f"For one that speaks HTTP{'' if url else ', once the world is served on the default port'}:\n"
    )
    click.echo(json.dumps({"mcpServers": {"stillworld": {"type": "http", **http}}}, indent=2))


async def _register_through(url: str, name: str) -> str:
    async with connect(url, name=name, client_name="stillworld account add") as client:
        player = client.bootstrap.player
    assert player is not None and player.token is not None
    return player.token


def _register_in(data: Path, name: str) -> str:
    token = secrets.token_urlsafe(_TOKEN_BYTES)
    with world_in(data) as world:
        sign_in(world, Hello(PROTOCOL_VERSION, login_name=name), token)
        world.commit()
    return token


def _stdio_settings(data: Path, token: str) -> dict[str, Any]:
    """A desktop client has neither the user's PATH nor their working directory."""
    installed = Path(sysconfig.get_path("scripts")) / "stillworld"
    return {
        "command": str(installed if installed.exists() else Path(sys.argv[0]).absolute()),
        "args": ["mcp", "--data", str(data.resolve())],
        "env": {"STILLWORLD_TOKEN": token},
    }
