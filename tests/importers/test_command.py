"""`stillworld import` as a user runs it."""

import json
import math
import os
import pty
import re
import subprocess
from itertools import pairwise

import numpy as np
import pytest
import shapely
from click.testing import CliRunner

from protocol.actions import TeleportEntity
from protocol.client import connect
from protocol.messages import SimulationControl, SimulationState
from protocol.values import WorldPosition
from tests.importers.towns import (
    EXAMPLE,
    FLAT_GROUND,
    FLOOR_M,
    centre_lines,
    collection,
    degrees,
    doorways,
    feature,
    features_near,
    line,
    plans,
    polygon,
    rectangle,
    saved,
    things,
)
from tests.support.servers import COMMAND, PATIENCE_S, run_command, serving
from tests.support.shared_data import edinburgh_files
from world.cli.import_command import import_command
from world.storage.opening import WorldOptions, open_world

HOUSE = polygon(rectangle(0, 0, 10, 6))
CLEARANCE_M = 0.1524


def imported(folder, document, *flags):
    arguments = [saved(folder, document), "--data", folder / "world", "--terrain", "flat", *flags]
    result = CliRunner().invoke(import_command, list(map(str, arguments)), catch_exceptions=False)
    assert (result.exit_code, result.stderr) == (0, "")
    return result.stdout


def roofs_in(folder):
    with open_world(WorldOptions(folder / "world"), None) as world:
        return plans(world, things(world, "building"))["roof"]


def test_json_counts_features_and_lists_what_was_skipped(tmp_path):
    town = collection(HOUSE, feature("Point", [10, 45]), line((-200, 20), (200, 20)))
    first, again = (json.loads(imported(tmp_path, town, "--json")) for _ in range(2))
    assert (first["buildings"], first["roads"], first["already_there"]) == (1, 1, 0)
    assert first["skipped"] == [
        {"feature": 1, "reason": "it is a point, and only polygons and lines are built"}
    ]
    assert (again["buildings"], again["roads"], again["already_there"]) == (0, 0, 2)


def test_the_middle_of_the_file_goes_at_the_spawn(tmp_path):
    imported(tmp_path, HOUSE)
    assert roofs_in(tmp_path).bounds == pytest.approx((-5, -3, 5, 3), abs=0.01)


def test_an_origin_and_a_place_may_be_negative(tmp_path):
    house = feature("Polygon", [degrees(rectangle(0, 0, 10, 6), (-58.4, -34.6))])
    imported(tmp_path, house, "--origin", "-58.4,-34.6", "--at", "-100,-50")
    assert roofs_in(tmp_path).bounds == pytest.approx((-100, -50, -90, -44), abs=0.002)


def test_the_printed_flags_line_a_second_file_up(tmp_path):
    flags = re.search(r"--origin \S+ --at \S+", imported(tmp_path, HOUSE, "--at", "30,40"))[0].split()
    imported(tmp_path, polygon(rectangle(10, 0, 30, 6)), *flags)
    assert roofs_in(tmp_path).bounds == pytest.approx((25, 37, 55, 43), abs=0.01)
    assert roofs_in(tmp_path).area == pytest.approx(180, abs=0.05)


def test_text_from_the_file_cannot_drive_the_terminal(tmp_path):
    nasty = "\x1b[2J\n[bold]\x9b\ud800"
    town = collection(
        polygon(rectangle(0, 0, 9, 9), height=nasty), feature(nasty, []), line((0, 0), (9, 9), power=nasty)
    )
    summary = imported(tmp_path, town)
    assert summary.count(r"\x1b[2J\n[bold]\x9b\ud800") == 3
    assert summary.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.geojson"], "absent.geojson cannot be read: No such file"),
        (["town.geojson"], "town.geojson is not valid JSON"),
        ([EXAMPLE, "--origin", "55.9"], "two numbers written LON,LAT"),
        ([EXAMPLE, "--origin", "35.7,139.7"], "latitude is 139.7"),
        ([EXAMPLE, "--at", "nan,0"], "X is nan"),
    ],
)
def test_a_mistake_gets_one_line_and_makes_no_world(tmp_path, arguments, cause):
    saved(tmp_path, EXAMPLE.read_bytes()[:-40])
    result = run_command("import", *arguments, cwd=tmp_path)
    assert result.returncode != 0
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert cause in result.stderr
    assert not (tmp_path / "stillworld-data").exists()


def test_a_terminal_is_shown_progress_and_the_json_stays_clean(tmp_path):
    ours, theirs = pty.openpty()
    command = [COMMAND, "import", EXAMPLE, "--data", tmp_path, "--terrain", "flat", "--json"]
    with os.fdopen(ours, "rb", 0) as screen, os.fdopen(theirs, "wb", 0) as terminal:
        environment = os.environ | {"TERM": "xterm"}
        result = subprocess.run(
            command, stdout=subprocess.PIPE, stderr=terminal, env=environment, timeout=PATIENCE_S
        )
        terminal.write(b"end")
        drawn = b""
        while not drawn.endswith(b"end"):
            drawn += screen.read(65_536)
    assert b"15/15" in drawn
    assert json.loads(result.stdout)["buildings"] == 10


def district_of_edinburgh(folder, origin, radius_m):
    """The buildings and streets that come within `radius_m` of `origin`, untouched, in one file."""
    members = [member for file in edinburgh_files() for member in features_near(file, origin, radius_m)]
    return saved(folder, collection(*members))


def house_and_street(data):
    """A doorway with 3 m of plain wall to one side, and the end of a stretch of street in plain view of it."""
    with open_world(WorldOptions(data), None) as world:
        buildings = things(world, "building")
        solid = plans(world, buildings)["roof"].buffer(0.001)
        stretches = [stretch for path in centre_lines(world) for stretch in pairwise(np.array(path))]
        for plan in (plans(world, [each]) for each in buildings):
            for middle, outward in doorways(plan["roof"], plan["wall"]):
                along = outward[::-1] * (1, -1)
                front = middle + 3 * along + 2 * outward
                wall = shapely.LineString([middle + 0.7 * along, middle + 3.5 * along])
                yard = shapely.LineString([middle + outward, middle + 3.5 * along + outward]).buffer(0.9)
                if not plan["wall"].buffer(0.002).covers(wall) or solid.intersects(yard):
                    continue
                for start, end in stretches:
                    route = shapely.LineString([start, end, front])
                    if math.dist(start, end) > 15 and route.length < 80 and solid.distance(route) > 0.5:
                        return middle, outward, along, (start, end)
    raise AssertionError("no doorway is in view of a street")


@pytest.fixture(params=["the example", "Edinburgh"])
def served_town(request, tmp_path):
    origin = (-20, 50) if request.param == "the example" else (-3.1895, 55.9498)
    file = EXAMPLE if request.param == "the example" else district_of_edinburgh(tmp_path, origin, 90)
    data = tmp_path / "world"
    result = run_command(
        "import", file, "--data", data, "--terrain", "flat", "--origin", "{},{}".format(*origin)
    )
    assert result.returncode == 0, result.stderr
    sights = house_and_street(data)
    with serving(data) as server:
        yield server, *sights


async def test_a_client_walks_a_street_meets_a_wall_slides_along_it_and_goes_in(served_town):
    server, door, outward, along, (start, end) = served_town

    def near_door(aside_m, out_m):
        return (door + aside_m * along + out_m * outward).tolist()

    async def walk_to(x, z):
        at = await client.walk_to(x, z)
        return at.x, at.z, at.y

    async with connect(server.url, name="visitor") as client:
        await client.ask(SimulationControl(50), SimulationState)
        body = await client.take_body()
        await client.act(
            TeleportEntity(body.id, WorldPosition(float(start[0]), FLAT_GROUND, float(start[1])))
        )
        assert await walk_to(*end.tolist()) == pytest.approx((*end, FLAT_GROUND))
        assert await walk_to(*near_door(3, 2)) == pytest.approx((*near_door(3, 2), FLAT_GROUND))

        stopped = await walk_to(*near_door(3, -2))
        assert stopped == pytest.approx((*near_door(3, CLEARANCE_M), FLAT_GROUND), abs=0.01)
        slid = await walk_to(*near_door(1, -1))
        assert slid == pytest.approx((*near_door(1, CLEARANCE_M), FLAT_GROUND), abs=0.01)

        await walk_to(*near_door(0, 0.6))
        inside = await walk_to(*near_door(0, -0.7))
        assert inside == pytest.approx((*near_door(0, -0.7), FLAT_GROUND + FLOOR_M))
