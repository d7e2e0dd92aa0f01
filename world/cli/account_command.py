"""`stillworld account`."""

import json
import secrets
import sys
import sysconfig
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.table import Column, Table

from protocol.limits import MAX_NAME_CHARS
from world.cli.direct import world_in
from world.cli.doors import door_of
from world.cli.options import data_option, json_option
from world.cli.ordering import give_order
from world.cli.printing import printable, say
from world.storage.opening import WORLD_FILE

_TOKEN_BYTES = 32
_NEVER_WRAPPING = 400
_STANDINGS = ("online", "operator", "banned", "muted")
_COUNTS = {"things": "things", "designs": "designs", "chunks": "claimed_chunks", "agents": "agents"}


@click.group("account")
def account_command() -> None:
    """List, make and change accounts."""


@account_command.command("list")
@data_option
@json_option
def list_accounts(data: Path, as_json: bool) -> None:
    """List the accounts, with what each one and its agents have."""
    accounts = give_order(data, "list_accounts")["accounts"]
    if as_json:
        click.echo(json.dumps(accounts))
    elif not accounts:
        say("There are no accounts yet.")
    else:
        table = Table(
            "name", *(Column(count, justify="right") for count in _COUNTS), "", box=None, pad_edge=False
        )
        for each in accounts:
            counts = (f"{each[key]:,}" for key in _COUNTS.values())
            table.add_row(printable(each["name"]), *counts, ", ".join(filter(each.get, _STANDINGS)))
        Console(markup=False, emoji=False, highlight=False, width=_NEVER_WRAPPING).print(table)


@account_command.command()
@click.argument("name")
@data_option
@json_option
def add(name: str, data: Path, as_json: bool) -> None:
    """Make an account, and print its token and the settings for an MCP client."""
    name = name.strip()
    if not (0 < len(name) <= MAX_NAME_CHARS and name.isprintable()):
        raise click.UsageError(f"NAME must be 1 to {MAX_NAME_CHARS} printable characters")
    if not (data / WORLD_FILE).exists():
        with world_in(data):
            pass
    _issue_token(data, "add_account", name, "Made the account {}.", as_json)


@account_command.command("reset-token")
@click.argument("name")
@data_option
@json_option
def reset_token(name: str, data: Path, as_json: bool) -> None:
    """Give an account a new token, and disconnect whoever used the old one."""
    _issue_token(data, "reset_token", name, "The old token of {} no longer works.", as_json)


@account_command.command()
@click.argument("name")
@data_option
@click.option("--revoke", is_flag=True, help="Make it an ordinary account again.")
def operator(name: str, data: Path, revoke: bool) -> None:
    """Make an account an operator, wherever it connects from."""
    report = give_order(data, "set_operator", name=name, to=not revoke)
    was, now = ("was not", "is no longer") if revoke else ("was already", "is now")
    say(f"{report['name']} {now if report['changed'] else was} an operator.")


def _issue_token(data: Path, order: str, name: str, headline: str, as_json: bool) -> None:
    door, token = door_of(data), secrets.token_urlsafe(_TOKEN_BYTES)
    name = give_order(data, order, name=name, token=token)["name"]
    stdio = {"mcpServers": {"stillworld": _stdio_settings(data, token)}}
    http = {"url": f"{door.url}/mcp", "headers": {"Authorization": f"Bearer {token}"}}
    if as_json:
        click.echo(json.dumps({"name": name, "token": token, **stdio, "http": http}))
        return
    say(f"{headline.format(name)} Keep this token, which cannot be shown again:")
    click.echo(
        f"\n    {token}\n\nFor an MCP client that starts a command:\n\n{json.dumps(stdio, indent=2)}\n"
    )
    click.echo(f"For one that speaks HTTP{'' if door.is_served else ', once the world is served there'}:\n")
    click.echo(json.dumps({"mcpServers": {"stillworld": {"type": "http", **http}}}, indent=2))


def _stdio_settings(data: Path, token: str) -> dict[str, Any]:
    """A desktop client has neither the user's PATH nor their working directory."""
    installed = Path(sysconfig.get_path("scripts")) / "stillworld"
    return {
        "command": str(installed if installed.exists() else Path(sys.argv[0]).absolute()),
        "args": ["mcp", "--data", str(data.resolve())],
        "env": {"STILLWORLD_TOKEN": token},
    }
