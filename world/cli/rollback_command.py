"""`stillworld rollback`."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

import click
import orjson

from protocol.problems import quoted
from world.cli.durations import DurationType, written_duration
from world.cli.options import data_option, json_option
from world.cli.ordering import give_order
from world.cli.printing import counted, say
from world.operating.orders import Report

_UNDONE = {
    "taken_down": ("thing", "taken down"),
    "brought_back": ("demolished thing", "brought back"),
    "standing_again": ("felled tree or rock", "standing again"),
    "chunks_released": ("chunk", "released"),
    "chunks_claimed_again": ("chunk", "claimed again"),
    "files": ("file", "put back"),
    "machines_reprogrammed": ("machine", "running what ran before"),
    "agents_dismissed": ("agent", "dismissed"),
    "repaired": ("damaged thing", "repaired"),
}
_LEFT = {
    "standing": "{name} {id} at {at} still stands",
    "demolished": "{name} {id} at {at} stays demolished",
    "felled": "{name} {id} at {at} stays felled",
    "released": "chunk {id} around {at} stays released",
    "file": "the file {name} of {id} at {at} is unchanged",
    "scripts": "the scripts of {name} {id} at {at} are unchanged",
}
_MOST_LISTED = 20


@click.command("rollback")
@click.argument("name")
@click.option(
    "--since", type=DurationType(), required=True, help="How far back to go, such as 30m, 1h or 2d."
)
@click.option("--dry-run", is_flag=True, help="Say what would be done, and change nothing.")
@click.option(
    "--force", is_flag=True, help="Go ahead where other people's goods or later work are in the way."
)
@data_option
@json_option
def rollback_command(
    name: str, since: timedelta, dry_run: bool, force: bool, data: Path, as_json: bool
) -> None:
    """Undo what an account or an agent has lately done.

    That is their building, demolishing, felling, claiming and programming, with that of their agents and scripts.
    Other people's work is left alone, and listed.
    """
    report = give_order(
        data, "rollback", name=name, since_s=since.total_seconds(), dry_run=dry_run, force=force
    )
    if as_json:
        click.echo(orjson.dumps(report))
        return
    for line in rollback_lines(report):
        say(line)


def rollback_lines(report: Report) -> Iterator[str]:
    whose, left = (
        f"what {quoted(report['name'])} did in the last {written_duration(report['since_s'])}",
        report["left_alone"],
    )
    undone = [(count, *_UNDONE[key]) for key, count in report["undone"].items() if count]
    if not undone:
        yield f"There is nothing to undo of {whose}."
    else:
        yield f"This would undo {whose}:" if report["dry_run"] else f"Undid {whose}:"
    for count, noun, outcome in undone:
        yield f"  {counted(count, noun).replace('tree or rocks', 'trees and rocks')} {outcome}"
    if report["forced"]:
        yield f"  other people's goods or work overridden in {counted(report['forced'], 'place')}"
    if left:
        yield f"Left alone ({len(left):,}):"
        for each in left[:_MOST_LISTED]:
            what = _LEFT[each["what"]].format(name=quoted(each["name"]), id=each["id"], at=tuple(each["at"]))
            yield f"  {what}: {each['reason']}"
        if len(left) > _MOST_LISTED:
            yield f"  and {len(left) - _MOST_LISTED:,} more, which --json lists"
        if any(each["can_force"] for each in left):
            yield "--force overrides other people's goods and work; try it with --dry-run first."
    if report["whole_for_s"] is not None:
        yield (
            f"The journal has all their doings for only the last {written_duration(report['whole_for_s'])}. "
            "Earlier ones may be missing, and only a backup has those."
        )
    if report["dry_run"]:
        yield "Nothing was changed."
    elif undone and not report["is_banned"]:
        yield "They are not banned, so they and their scripts can do it again; `stillworld ban` stops that."
