"""`stillworld disk`, on a world that is stopped and on one that is running."""

import hashlib
import json
import shutil
import urllib.request

import pytest
import trio

from protocol import connect
from protocol.actions import TakeBody
from protocol.messages import SimulationControl, SimulationState
from protocol.values import ChunkId, WorldPosition
from tests.installing.samples import MODELS, houses, is_blocked, structure
from tests.support.disks import boxes, disk_files, glb, place, write_folder, write_zip
from tests.support.installing import add_disk
from tests.support.servers import serving
from tests.support.shared_data import shared_file
from tests.support.terminal import terminal
from tests.support.worlds import Player, make_world
from world.storage.opening import WorldOptions, open_world

# Eight steps, which rise toward -Z.
STAIRS = glb(*boxes(*(((-2, 0, -2), (2, (n + 1) / 2, 8 - n)) for n in range(8))))


def succeeds(*arguments):
    ran = terminal(*arguments)
    assert ran.status == 0, ran.err
    return ran.out


def test_a_stopped_world_and_a_backup_that_outlives_the_folder(tmp_path):
    data, restored, backup = tmp_path / "data", tmp_path / "restored", tmp_path / "backup.sqlite"
    folder = write_folder(tmp_path / "disk", houses({}, {"model": "models/lost.glb"}, name="Ur"))
    bad = terminal("disk", "add", write_folder(tmp_path / "bad", houses({"yaw_deg": 400})), "--data", data)
    assert bad.status == 1 and "yaw_deg" in bad.err and not data.exists()
    assert "there is no world" in terminal("disk", "list", "--data", data).err

    added = succeeds("disk", "add", folder, "--data", data, "--terrain", "flat")
    assert "models/lost.glb" in added and "Added sample (Ur): 0 structures, 1 building" in added
    zipped = write_zip(tmp_path / "disk.zip", houses({}, {"model": "models/lost.glb"}, name="Ur"))
    assert "Nothing was changed" in succeeds("disk", "add", zipped, "--data", data)
    assert not list(data.glob(".import-*"))
    succeeds("backup", backup, "--data", data)
    assert "Removed sample (Ur)" in succeeds("disk", "remove", folder, "--data", data)
    assert succeeds("disk", "list", "--data", data) == "The world has no disks.\n"

    shutil.rmtree(folder)
    succeeds("restore", backup, "--data", restored)
    [listed] = json.loads(succeeds("disk", "list", "--json", "--data", restored))["disks"]
    assert (listed["id"], listed["buildings"]) == ("sample", 1)
    with open_world(WorldOptions(restored), None) as world:
        assert is_blocked(world, 50, 50)
        assert world.store.disks.file(hashlib.sha256(MODELS["block.glb"]).hexdigest()) == MODELS["block.glb"]
    assert "it has sample" in terminal("disk", "remove", folder, "--data", restored).err
    succeeds("disk", "remove", "sample", "--data", restored)
    succeeds("check", "--data", restored)


def check_media(server, shown):
    address = "/story/media/sample/models/stairs%20%C3%A5.glb"
    with server.get(f"{address}?v={shown.model_digest}") as got:
        assert (got.read(), got.headers["Content-Type"]) == (STAIRS, "model/gltf-binary")
        assert "immutable" in got.headers["Cache-Control"]
    with server.get(address, **{"If-None-Match": got.headers["ETag"]}) as again:
        assert (again.status, again.headers["Cache-Control"]) == (304, "no-cache")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(urllib.request.Request(server.url + address, method="HEAD")) as head:
        assert (head.read(), int(head.headers["Content-Length"])) == (b"", len(STAIRS))
    others = ("sample/disk.yaml", "sample/../disk.yaml", "sample/models/%00", "other/models/block.glb")
    for missing in (f"{address}?v=0", *(f"/story/media/{each}" for each in others)):
        with server.get(missing) as got:
            assert got.status == 404, missing


async def test_a_running_world_shows_a_disk_at_once_and_keeps_it_through_a_kill(tmp_path):
    data, tokens = tmp_path / "data", tmp_path / "tokens"
    files = disk_files([place("stairs", 50, 50, model="models/stairs å.glb")], {"stairs å.glb": STAIRS})
    folder = write_folder(tmp_path / "disk", files)
    with serving(data, "--terrain", "flat") as server:
        async with connect(server.url, name="ada", token_file=tokens) as client:
            await client.ask(SimulationControl(50), SimulationState)
            await client.watch([ChunkId(0, 0)])
            await client.act(TakeBody(at=WorldPosition(50, 10, 38)))
            await trio.to_thread.run_sync(succeeds, "disk", "add", folder, "--data", data)
            # The foot of the stairs is at the model's +Z, which is south.
            assert (await client.walk_to(50, 50)).y == pytest.approx(14)
            [shown] = client.props.values()
            check_media(server, shown)
        server.kill()
    shutil.rmtree(folder)
    with serving(data) as server:
        async with connect(server.url, name="ada", token_file=tokens) as client:
            await client.watch([ChunkId(0, 0)])
            assert list(client.props.values()) == [shown]
            assert (await client.walk_to(51, 50)).y == pytest.approx(14)
            await trio.to_thread.run_sync(succeeds, "disk", "remove", "sample", "--data", data)
            await trio.sleep(0.05)
            assert (await client.walk_to(52, 50)).y == 10 and not client.props


@pytest.mark.parametrize(
    ("model", "goal_z", "end"),
    [
        ("stairs", -0.2, (4, -0.2)),
        ("stairs_wood", -0.2, (4.05, -0.2)),
        ("wall_doorway_sides", 5, (0, 5)),
        ("wall_doorway", 5, None),
    ],
)
def test_a_settler_meets_the_shared_models(model, goal_z, end):
    world, data = make_world(), shared_file(f"data/models/{model}.glb").read_bytes()
    add_disk(world, structure(model, 0, 0) | {f"media/models/{model}.glb": data})
    ada = Player(world)
    _, y, z = ada.walk(ada.body((0, 10, -9)), 0, goal_z)
    assert (y - 10, z) == pytest.approx(end, abs=0.06) if end else z < 0
