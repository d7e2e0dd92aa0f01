"""`stillworld invite`."""

import json
import secrets
from datetime import timedelta
from pathlib import Path

import click

from world.cli.doors import door_of
from world.cli.durations import DurationType, written_duration
from world.cli.options import data_option, json_option
from world.cli.ordering import give_order
from world.cli.printing import counted, say
from world.server.settings import Registration

_CODE_BYTES = 16
_WHY_NO_USE = {
    Registration.OPEN: 'Registration is open, so nobody needs it yet; set registration = "invite".',
    Registration.CLOSED: 'Registration is closed, so it will not work yet; set registration = "invite".',
}


@click.command("invite")
@data_option
@click.option(
    "--uses",
    type=click.IntRange(1, 10_000),
    default=1,
    show_default=True,
    help="How many may register with it.",
)
@click.option("--expires", type=DurationType(), default="7d", show_default=True, help="How long it lasts.")
@click.option("--revoke-all", is_flag=True, help="Make none, and withdraw those not yet used.")
@json_option
def invite_command(data: Path, uses: int, expires: timedelta, revoke_all: bool, as_json: bool) -> None:
    """Print a link with which somebody can register."""
    if revoke_all:
        report = give_order(data, "revoke_invites")
        click.echo(json.dumps(report) if as_json else f"Withdrew {counted(report['revoked'], 'invitation')}.")
        return
    door = door_of(data)
    code, lasts_s = secrets.token_urlsafe(_CODE_BYTES), expires.total_seconds()
    give_order(data, "invite", code=code, uses=uses, lasts_s=lasts_s)
    # In the fragment, which a browser never sends, so that it reaches no proxy's log.
    link = f"{door.url}/#invite={code}"
    if as_json:
        click.echo(json.dumps({"link": link, "invite": code, "uses": uses, "expires_s": lasts_s}))
        return
    click.echo(link)
    advice = _WHY_NO_USE.get(door.registration, "")
    say(
        f"Good for {counted(uses, 'account')}, within {written_duration(lasts_s)}. {advice}".strip(), err=True
    )
