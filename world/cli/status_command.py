"""`stillworld status`."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import click

from world.cli.configuration import settings_for
from world.cli.durations import written_duration
from world.cli.options import data_option, json_option
from world.cli.ordering import give_order
from world.cli.printing import counted, say
from world.cli.remote import url_serving
from world.operating.orders import Report
from world.storage.opening import WORLD_FILE
from world.storage.scheduled_backups import newest_backup

_MOST_NAMES_SHOWN = 20
_COUNTED = ("account", "thing", "design", "claimed chunk", "agent", "script", "scheduled event")


@click.command("status")
@data_option
@json_option
def status_command(data: Path, as_json: bool) -> None:
    """Say what a world holds, and who is in it."""
    report = give_order(data, "status")
    directory = (
        report.pop("backups_directory") if "process" in report else settings_for(data).backups.directory
    )
    backup = newest_backup(data, directory and Path(directory))
    report |= {
        "backup": backup and {"path": str(backup.path), "age_s": max(round(backup.age_s), 0)},
        "running": "process" in report,
        "url": url_serving(data),
        "bytes": sum(file.stat().st_size for file in data.glob(f"{WORLD_FILE}*")),
        "free_bytes": shutil.disk_usage(data).free,
    }
    if as_json:
        click.echo(json.dumps(report))
        return
    for heading, text in _lines(report):
        say(f"{heading:8}{text}")


def _lines(report: Report) -> Iterator[tuple[str, str]]:
    yield "World", f"{report['name']}, on {report['terrain']} terrain with seed {report['seed']}"
    if report["running"]:
        uptime = written_duration(report["uptime_s"])
        yield (
            "Server",
            f"process {report['process']}, at {report['public_url'] or report['url']}, up for {uptime}",
        )
        yield "Entry", f"registration is {report['registration']}"
        yield "Online", _online(report["online"], report["connections"])
        if report["faults"]:
            yield "Faults", f"{report['faults']:,} since it started; the log has them"
    else:
        yield "Server", "not running"
    yield "Clock", f"{written_duration(report['clock_s'])}, at speed {report['speed']}"
    yield "Holds", ", ".join(counted(report[f"{noun}s".replace(" ", "_")], noun) for noun in _COUNTED)
    yield "Disk", f"{report['bytes'] / 1e6:,.1f} MB, with {report['free_bytes'] / 1e9:,.1f} GB free"
    backup = report["backup"]
    yield (
        "Backup",
        f"{backup['path']}, {written_duration(backup['age_s'])} ago"
        if backup
        else "no scheduled one has been taken",
    )


def _online(names: list[str], connections: int) -> str:
    hidden = len(names) - _MOST_NAMES_SHOWN
    shown = ", ".join(names[:_MOST_NAMES_SHOWN]) + (f" and {hidden:,} more" if hidden > 0 else "")
    return f"{shown or 'nobody'} ({counted(connections, 'connection')})"
