"""`stillworld ban`, `unban`, `mute`, `unmute`, `remove` and `unclaim`."""

from pathlib import Path

import click

from protocol.limits import WORLD_REACH_M
from world.cli.options import data_option
from world.cli.ordering import give_order
from world.cli.pairs import Pair, PairType
from world.cli.printing import counted, say
from world.operating.orders import Report


@click.command("ban")
@click.argument("name")
@data_option
def ban_command(name: str, data: Path) -> None:
    """Shut an account out, and hold its scripts and agents."""
    report = give_order(data, "set_banned", name=name, to=True)
    say(
        f"Banned {report['name']}.{_workers(report, 'Held')}"
        if report["changed"]
        else f"{report['name']} was already banned."
    )


@click.command("unban")
@click.argument("name")
@data_option
def unban_command(name: str, data: Path) -> None:
    """Let a banned account back in."""
    report = give_order(data, "set_banned", name=name, to=False)
    say(
        f"Unbanned {report['name']}.{_workers(report, 'Going again')}"
        if report["changed"]
        else f"{report['name']} was not banned."
    )


@click.command("mute")
@click.argument("name")
@data_option
def mute_command(name: str, data: Path) -> None:
    """Silence an account, with its agents and machines."""
    report = give_order(data, "set_muted", name=name, to=True)
    say(f"Muted {report['name']}." if report["changed"] else f"{report['name']} was already muted.")


@click.command("unmute")
@click.argument("name")
@data_option
def unmute_command(name: str, data: Path) -> None:
    """Let a muted account speak again."""
    report = give_order(data, "set_muted", name=name, to=False)
    say(f"Unmuted {report['name']}." if report["changed"] else f"{report['name']} was not muted.")


@click.command("remove")
@click.argument("subject", metavar="THING|DESIGN")
@data_option
@click.option(
    "--force", is_flag=True, help="Also lose a thing's goods, or all that is built from or includes a design."
)
def remove_command(subject: str, data: Path, force: bool) -> None:
    """Remove a thing, by its id, or a design, by its id or name."""
    report = give_order(data, "remove", subject=subject, force=force)
    gone = [counted(report[kind + "s"], kind) for kind in ("design", "thing") if report[kind + "s"]]
    say(f"Removed {report['name']}, which belonged to {report['owner']}: {' and '.join(gone)}.")


@click.command("unclaim")
@click.argument("name", required=False)
@click.option(
    "--at",
    type=PairType("X,Z", X=WORLD_REACH_M, Z=WORLD_REACH_M),
    help="In place of NAME: the one claim over this point, in metres east and north.",
)
@data_option
def unclaim_command(name: str | None, at: Pair | None, data: Path) -> None:
    """Release all of an account's land, or one claim. What stands there stays."""
    if bool(name) == bool(at):
        raise click.UsageError("give either NAME, for all of an account's land, or --at X,Z for one claim")
    report = give_order(data, "unclaim", name=name, at=at)
    if report["claims"]:
        say(f"Released {counted(len(report['chunks']), 'chunk')} held by {', '.join(report['holders'])}.")
    else:
        say(f"{name} holds no land.")


def _workers(report: Report, heading: str) -> str:
    kinds = (("script", report["processes"]), ("agent", report["agents"]))
    listed = " and ".join(counted(count, noun) for noun, count in kinds if count)
    return f" {heading}: {listed}." if listed else ""
