import json
import socket
from pathlib import Path

import pytest
import trimesh
from PIL import Image

from tests.support.servers import serving
from tests.support.shared_data import shared_file
from tests.support.terminal import terminal
from world.storage.opening import WorldOptions, open_world

EXAMPLES = Path(__file__).parents[2] / "examples"
BLOCK = {"id": "block", "shape": "cube", "y": 1, "width": 0.5, "height": 2, "depth": 0.25}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    data = tmp_path_factory.mktemp("world")
    with serving(data, "--terrain", "flat") as server:
        server.data = data
        server.token = json.loads(terminal("account", "add", "ada", "--data", data, "--json").out)["token"]
        yield server


def design(*arguments, file="d.json", env=None, **words):
    Path(file).write_text(json.dumps({"name": "Block", "parts": [BLOCK], **words}))
    return terminal("design", arguments[0], file, *arguments[1:], **(env or {}))


@pytest.mark.parametrize("name", ["shelter.yaml", "turnstile.json"])
def test_the_examples_have_no_fault_and_checking_leaves_nothing_behind(name, tmp_path):
    result = terminal("design", "check", EXAMPLES / name, "--strict")
    assert (result.status, list(tmp_path.iterdir())) == (0, [])
    assert "0 faults" in result.out


def test_a_fault_is_advice_unless_the_check_is_strict():
    tread = {"id": "tread", "shape": "cube", "y": 0.26, "height": 0.52, "solid": True, "tag": "step"}
    stair = [tread | {"repeat": {"count": 4, "step": {"y": 0.52, "z": 1}}}]
    lenient, strict = design("check", parts=stair), design("check", "--strict", "--json", parts=stair)
    assert (lenient.status, strict.status) == (0, 1)
    fault = json.loads(strict.out)["findings"][0]
    assert fault["severity"] == "fault"
    assert fault["words"] in lenient.out


def test_standard_input_is_checked_and_every_problem_is_listed():
    text = b"name: A\nparts:\n- {id: a, shape: cube, yaw: 999}\n- {id: b, shape: cube, colour: red}"
    result = terminal("design", "check", "-", "--json", stdin=text)
    assert result.status == 1
    assert [each.split(": ")[0] for each in json.loads(result.out)["problems"]] == [
        "standard input:3",
        "standard input:4",
    ]


def test_it_is_drawn_as_five_pictures_as_one_of_them_or_as_a_sheet():
    for flags in (["-o", "new/views"], ["-o", "east.png", "--view", "east"], []):
        assert design("render", *flags).status == 0
    assert {each.stem for each in Path("new/views").iterdir()} == {
        "isometric",
        "north",
        "east",
        "south",
        "west",
    }
    assert Path("east.png").read_bytes() == Path("new/views/east.png").read_bytes()
    with Image.open("d.png") as sheet, Image.open("east.png") as view:
        assert sheet.height > view.height


def test_an_export_opens_in_another_reader_at_its_own_size():
    assert design("export", "-o", "block.glb").status == 0
    assert trimesh.load("block.glb").extents == pytest.approx([0.5, 2, 0.25])


@pytest.mark.parametrize(("verb", "file"), [("render", "d.png"), ("export", "d.glb"), ("export", "d.json")])
def test_the_input_is_never_overwritten(verb, file):
    assert design(verb, "-o", f"./{file}", file=file).status != 0
    assert json.loads(Path(file).read_text())["name"] == "Block"


def test_a_server_saves_revises_and_includes_by_name(server):
    env = {"STILLWORLD_URL": server.url + "/mcp", "STILLWORLD_TOKEN": server.token}
    first = json.loads(design("save", "--url", server.url, "--json", env=env, name="Shed").out)
    assert (first["outcome"], first["page"]) == ("created", f"{server.url}/designs/{first['id']}")
    flags = ("--data", server.data, "--token", server.token)
    again = design("save", *flags, name="Shed", revises="shed", type="shed")
    assert f"updated: Shed, version 1, id {first['id']}" in again.out
    assert first["page"] in again.out
    assert design("check", "--url", server.url, includes=[{"design": "Shed", "x": 3}]).status == 0
    refused = design("save", *flags, includes=[{"design": "Shedd"}])
    assert refused.status == 1
    assert "d.json:1: includes[0]: there is no design 'Shedd'; did you mean Shed?" in refused.err


def test_saving_without_a_token_or_a_server_says_what_to_do(server):
    assert "account add" in design("save", "--url", server.url).err
    assert "no account" in design("save", "--url", server.url, "--token", "wrong").err
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"127.0.0.1:{unanswered.getsockname()[1]}"
        result = design("save", "--url", url, "--token", "any")
    assert result.status == 1
    assert f"no server answers at http://{url}" in result.err
    assert "no world in typo" in design("save", "--data", "typo", "--token", "any").err
    assert not Path("typo").exists()


def test_with_no_server_it_is_saved_straight_into_the_world():
    options = WorldOptions(Path("w"), terrain="flat")
    with open_world(options, None):
        assert "in use" in design("save", "--data", "w").err
    token = json.loads(terminal("account", "add", "ada", "--data", "w", "--json").out)["token"]
    assert design("save", "--data", "w", "--token", token, name="Hers").status == 0
    assert design("save", "--data", "w", name="Ours").status == 0
    assert "no account" in design("save", "--data", "w", "--token", "wrong", name="Nobody's").err
    assert "shipped" in design("save", "--data", "w", name="Nobody's", revises="Door").err
    with open_world(options, None) as world:
        creators = {each.name: each.creator for each in world.store.design_summaries()}
        assert creators["Hers"] == world.store.account_named("ada").owner
    assert (creators["Ours"], creators.get("Nobody's")) == ("world", None)


def test_every_real_tile_saves(server):
    tiles = sorted(shared_file("data/patterns").glob("*.svg"))
    assert tiles
    for tile in tiles:
        words = {"materials": [{"name": "tile", "file": str(tile)}], "parts": [BLOCK | {"surface": "tile"}]}
        result = design("save", "--url", server.url, "--token", server.token, name=tile.stem, **words)
        assert result.out.startswith("created"), result.err
