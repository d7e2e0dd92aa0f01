"""Sound disks, however they were saved, and the schema that describes them."""

import hashlib
import json
import re
import unicodedata
import zipfile
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from jsonschema import Draft202012Validator

from tests.support.disks import box_glb, disk_files, place, write_folder, write_zip
from world.cli.disk_command import disk_command
from world.disks.manifest import Anchor, Astronomy, BadDisk, Footprint, ModelPoint, Offset, Scale, Scenery
from world.disks.reading import disk_from_files, read_disk
from world.disks.schema import schema_json

ROOT = Path(__file__).resolve().parents[2]
MANIFEST = """\
id: 2700
name: Uruk, cité # of the king
astronomy:
  year: -2699
places:
  - id: gate
    anchor: {x: 100, z: -2e2}
    structure:
      model: models/gâte.glb
      collision: media\\models\\hut.glb
      offset_m: [3, 4]
      ground_m: [5, 6]
      at_sea: no
  - id: no
    anchor: [1, 2]
    scenery: town
"""
HOUSES = """\
place: gate
items:
  - &hut {model: models/hut.glb, x: 1, z: 2, yaw_deg: 90, scale: [2, 1, 3]}
  - {<<: *hut, scale: 2, footprint: {x: 7, z: 8}}
"""
FILES = {
    "disk.yaml": MANIFEST.encode(),
    "buildings/houses.yaml": HOUSES.encode(),
    "media/models/gâte.glb": box_glb(),
    "media/models/hut.glb": box_glb(4, 3, 5),
}


def said(disk):
    return disk.id, disk.name, disk.astronomy, disk.places, disk.buildings, disk.left_out


def test_a_disk_says_what_was_written():
    disk = disk_from_files(FILES)
    gate, town = disk.places
    assert (disk.id, disk.name, disk.astronomy, disk.left_out) == (
        "2700",
        "Uruk, cité",
        Astronomy(year=-2699),
        (),
    )
    assert (gate.anchor, gate.structure.at_sea) == (Anchor(x=100, z=-200), False)
    assert (gate.structure.model, gate.structure.collision) == ("models/gâte.glb", "models/hut.glb")
    assert (gate.structure.offset_m, gate.structure.ground_m) == (Offset(x=3, z=4), ModelPoint(x=5, y=0, z=6))
    assert (town.id, town.anchor, town.scenery) == ("no", Anchor(x=1, z=2), Scenery.TOWN)
    assert [(each.id, each.place, each.yaw_deg, each.scale, each.footprint) for each in disk.buildings] == [
        ("houses/0", "gate", 90, Scale(x=2, y=1, z=3), Footprint(x=8, z=15)),
        ("houses/1", "gate", 90, Scale(x=2, y=2, z=2), Footprint(x=7, z=8)),
    ]
    assert disk.models["models/hut.glb"].high == (2, 3, 2.5)


def test_a_folder_and_every_zip_of_it_are_the_same_disk(tmp_path):
    litter = {
        "README.md": b"Hello",
        ".DS_Store": b"\0",
        "media/models/._hut.glb": b"\0",
        "media/hut.blend": b"x",
    }
    folder = write_folder(tmp_path / "uruk", FILES | litter)
    spellings = [
        FILES | litter,
        {f"./{name}": data for name, data in reversed(FILES.items())},
        {"uruk\\media\\": b""} | {f"uruk/{name}".replace("/", "\\"): data for name, data in FILES.items()},
        {f"uruk/{unicodedata.normalize('NFD', name)}": data for name, data in FILES.items()}
        | {"uruk/": b"", "__MACOSX/uruk/._disk.yaml": b"\0", "__MACOSX/uruk/buildings/._houses.yaml": b"\0"},
    ]
    zips = [write_zip(tmp_path / f"{index}.zip", files) for index, files in enumerate(spellings)]
    ascii_stand_in = {name.replace("â", "@@"): data for name, data in FILES.items()}
    unflagged = write_zip(tmp_path / "unflagged.zip", ascii_stand_in, zipfile.ZIP_STORED)
    unflagged.write_bytes(unflagged.read_bytes().replace(b"g@@te", "gâte".encode()))
    for path in (folder, folder / "disk.yaml", *zips, unflagged):
        assert read_disk(path) == disk_from_files(FILES), path


def test_the_digest_is_of_every_path_and_byte_and_never_changes():
    files = {"disk.yaml": b"{id: a, name: b}", "buildings/.hidden.yaml": b""}
    assert disk_from_files(files).digest == hashlib.sha256(b"disk.yaml\x0016\x00{id: a, name: b}").hexdigest()
    changes = [{}, {"media/models/hut.glb": box_glb(9)}, {"media/models/spare.glb": box_glb()}]
    assert len({disk_from_files(FILES | change).digest for change in changes}) == 3


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: re.sub(r"(?m)^(  )+", lambda indent: "\t" * (len(indent[0]) // 2), text).encode(),
        lambda text: f"---\n{text}...".encode("cp1252"),
        lambda text: f"```yaml\n{text}```\n".encode(),
    ],
)
def test_yaml_is_read_as_editors_save_it(save):
    saved = FILES | {"disk.yaml": save(MANIFEST), "buildings/houses.yaml": save(HOUSES)}
    assert said(disk_from_files(saved)) == said(disk_from_files(FILES))


def test_a_missing_model_leaves_out_only_what_needs_it():
    items = [{"model": f"models/{name}.glb", "x": 0, "z": 0} for name in ("lost", "hut", "lost")]
    places = [
        place("a", model="models/lost.glb"),
        place("b", model="models/hut.glb", collision="models/gone.glb"),
    ]
    disk = disk_from_files(
        disk_files(
            [*places, place("c", model="models/hut.glb")],
            {"hut.glb": box_glb()},
            {"row": {"place": "a", "items": items}},
        )
    )
    assert [each.structure is not None for each in disk.places] == [False, False, True]
    assert [each.id for each in disk.buildings] == ["row/1"]
    assert [re.sub(r":\d+:", ":", line) for line in disk.left_out] == [
        "disk.yaml: places['a'].structure.model is models/lost.glb, which is not in media/, "
        "so the structure is left out",
        "disk.yaml: places['b'].structure.collision is models/gone.glb, which is not in media/, "
        "so the structure is left out",
        "buildings/row.yaml: items[0].model is models/lost.glb, which is not in media/, so 2 buildings are left out",
    ]


def test_a_model_whose_case_is_wrong_is_pointed_to():
    disk = disk_from_files(disk_files([place("a", model="models/Hut.glb")], {"hut.GLB": box_glb()}))
    assert disk.left_out[0].endswith("left out; did you mean models/hut.GLB?")


def test_a_preset_is_its_scenery_and_one_number_is_a_square_footprint():
    row = {"place": "a", "items": [{"model": "models/hut.glb", "x": 0, "z": 0, "footprint": 5}]}
    places = [place("a", scenery={"preset": "graveyard"})]
    disk = disk_from_files(disk_files(places, {"hut.glb": box_glb()}, {"row": row}))
    assert (disk.places[0].scenery, disk.buildings[0].footprint) == (Scenery.GRAVEYARD, Footprint(x=5, z=5))


def test_the_schema_in_the_repository_is_current():
    assert (ROOT / "datadisk.schema.json").read_bytes() == schema_json(), (
        "run: python -m world.disks.schema > datadisk.schema.json"
    )
    Draft202012Validator.check_schema(json.loads(schema_json()))


# fmt: off
STRUCTURES = {
    True: [
        {}, {"scale_m": 0.05}, {"scale_m": 20}, {"yaw_deg": -360}, {"offset_m": [1, 2]}, {"ground_m": [1, 2, 3]},
        {"ground_m": {"z": 2}}, {"visible_m": 20_000}, {"collision": "media/models/a.GLB"}, {"collision": None},
        {"offset_m": [1, 2, 3]},
    ],
    False: [
        {"scale_m": 0.049}, {"scale_m": 20.1}, {"yaw_deg": 361}, {"offset_m": [1]}, {"offset_m": [1, 1e5]},
        {"visible_m": 20_001}, {"at_sea": 1}, {"model": "a.glb"}, {"model": "models/a.gltf"}, {"scale": 1},
        {"scenery": "town"},
    ],
}
ITEMS = {
    True: [
        {}, {"yaw_deg": 0}, {"yaw_deg": 360}, {"scale": 0.05}, {"scale": [20, 1, 1]}, {"scale": {"y": 2}},
        {"footprint": [0.1, 200]}, {"footprint": 5}, {"x": -10_000},
    ],
    False: [
        {"yaw_deg": -0.1}, {"yaw_deg": 360.1}, {"scale": 0.04}, {"scale": [1, 21, 1]}, {"scale": [1, 1]},
        {"scale": "big"}, {"footprint": [1, 201]}, {"footprint": {"x": 1}}, {"x": None}, {"z": 10_001},
        {"footprint": 201},
    ],
}
TOPS = {
    True: [
        {"id": "a" * 64, "name": "👩\u200d🔧"},
        {"astronomy": {"year": -8_000, "obliquity_deg": 180, "sidereal_day_seconds": 60}},
        {"places": [place(f"p{n}", scenery="town" if n else None) for n in range(17)]},
        {"places": [place("a", scenery={"preset": "town"})]},
    ],
    False: [
        {"id": "a" * 65}, {"id": "a:b"}, {"id": ".."}, {"name": None}, {"name": "a" * 65},
        {"astronomy": {"year": 1.5}}, {"astronomy": {"year": 12_001}}, {"astronomy": {"sidereal_day_seconds": 0}},
        {"places": [place(f"p{n}", scenery="town") for n in range(17)]},
        {"places": [place("a", scenery={"preset": "castle"})]},
        {"places": [place("a", scenery={"preset": "town"}, model="models/a.glb")]},
    ],
}
# fmt: on


@pytest.mark.parametrize("is_sound", [True, False])
def test_the_schema_and_the_reader_draw_the_same_lines(is_sound):
    schema = json.loads(schema_json())
    validators = {
        "disk.yaml": Draft202012Validator(schema),
        "buildings/row.yaml": Draft202012Validator(schema["$defs"]["buildings"]),
    }
    model = {"model": "models/a.glb"}
    disks = [
        *(disk_files(**top) for top in TOPS[is_sound]),
        *(disk_files([place("a", **model | each)]) for each in STRUCTURES[is_sound]),
        *(
            disk_files([place("a")], {}, {"row": {"place": "a", "items": [model | {"x": 0, "z": 0} | each]}})
            for each in ITEMS[is_sound]
        ),
    ]
    for files in disks:
        assert all(validators[name].is_valid(yaml.safe_load(files[name])) for name in files) == is_sound, (
            files
        )
        if is_sound:
            disk_from_files(files)
        else:
            with pytest.raises(BadDisk):
                disk_from_files(files)


def test_the_manuals_example_is_sound():
    manifest, houses = re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/datadisks.md").read_text())[:2]
    models = {f"media/models/{name}.glb": box_glb() for name in ("temple", "house")}
    disk = disk_from_files({"disk.yaml": manifest.encode(), "buildings/lane.yaml": houses.encode(), **models})
    assert (len(disk.places), len(disk.buildings), disk.left_out) == (2, 2, ())


def test_the_command_needs_no_world_and_keeps_a_disks_text_off_the_terminal(tmp_path):
    def check(path, *flags):
        return CliRunner().invoke(
            disk_command, ["check", str(path), "--data", str(tmp_path / "data"), *flags]
        )

    sound = write_folder(tmp_path / "sound", FILES)
    assert "2 places, 1 structure, 2 buildings, 2 models, 24 triangles" in check(sound).stdout
    assert json.loads(check(sound, "--json").stdout)["digest"] == disk_from_files(FILES).digest
    bad = write_zip(tmp_path / "bad.zip", {"disk.yaml": b'{id: "\\e[2J"}', "../\x1b[2J": b""})
    refused = check(bad)
    assert (refused.exit_code, "\x1b" in refused.output, "with 3 problems" in refused.output) == (
        1,
        False,
        True,
    )
    assert len(json.loads(check(bad, "--json").stdout)["problems"]) == 3
    assert not (tmp_path / "data").exists()
