"""`stillworld import` while a real server runs the world."""

import json
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from tests.importers.towns import EXAMPLE
from tests.support.servers import chunks, joined, serving
from world.cli.import_command import import_command
from world.storage.checking import check_world
from world.storage.opening import WORLD_FILE, OpeningError, WorldInUse, WorldOptions, open_world


def imported(data, *flags):
    arguments = [str(EXAMPLE), "--data", str(data), *flags]
    return CliRunner().invoke(import_command, arguments, catch_exceptions=False, standalone_mode=False).stdout


def libraries_in(process, *names):
    """None on a system that does not say."""
    maps = Path(f"/proc/{process.pid}/maps")
    return [name for name in names if name in maps.read_text()] if maps.exists() else None


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    data = tmp_path_factory.mktemp("world")
    (data / ".import-killed").mkdir()
    with serving(data, "--terrain", "flat", "--seed", "1", "--name", "Home", afresh=True) as server:
        assert not (data / ".import-killed").exists()
        yield data, server


async def test_a_watcher_is_sent_the_town_and_the_output_is_as_offline(served, tmp_path):
    data, server = served
    (data / ".import-killed").mkdir()
    flags = "--terrain", "flat", "--name", "Home", "--at", "64,64", "--json"
    async with joined(server.url) as wire:
        await wire.heard({"type": "chunk_subscribe", "Chunks": chunks((0, 0))})
        output = imported(data, *flags)
        told = [each for message in await wire.heard() for each in message.get("Updated", ())]
    assert output == imported(tmp_path, *flags)
    assert sum(each["Type"] == "building" for each in told) >= json.loads(output)["buildings"] == 10
    assert not list(data.glob(".import-*"))
    assert check_world(data / WORLD_FILE) == []
    assert libraries_in(server.process, "apsw", "shapely", "pyproj") in (["apsw"], None)


def test_flags_that_contradict_the_world_are_refused(served):
    data, _ = served
    with pytest.raises(OpeningError) as refusal:
        imported(data, "--seed", "2")
    assert str(refusal.value).startswith(f"the world in {data} has seed 1, not --seed 2")
    with pytest.raises(click.ClickException, match="--name cannot rename"):
        imported(data, "--name", "Away")
    assert not list(data.glob(".import-*"))


def test_a_world_held_by_something_other_than_a_server_is_refused(tmp_path):
    with open_world(WorldOptions(tmp_path, terrain="flat"), None), pytest.raises(WorldInUse):
        imported(tmp_path)
