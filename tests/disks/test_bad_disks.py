"""Disks that are rejected, and each limit from both sides."""

import os
import stat
import struct
import tracemalloc
import zipfile
from functools import cache

import numpy as np
import pytest

from tests.support.disks import box_glb, boxes, disk_files, gltf_of, packed, place, write_folder, write_zip
from world.disks import limits
from world.disks.reading import BadDisk, disk_from_files, read_disk

BARE = disk_files([place("a")])
HUT = {"model": "models/hut.glb", "x": 0, "z": 0}


def problems(disk):
    with pytest.raises(BadDisk) as caught:
        disk_from_files(disk) if isinstance(disk, dict) else read_disk(disk)
    return list(caught.value.problems)


def problem(disk):
    (only,) = problems(disk)
    return only


def problem_in_little_memory(disk):
    tracemalloc.start()
    try:
        only = problem(disk)
        assert tracemalloc.get_traced_memory()[1] < 4 << 20
    finally:
        tracemalloc.stop()
    return only


def padded(data, size):
    """YAML with a long comment, or a model with bytes after its end."""
    return data.ljust(size, b"#")


def test_every_problem_is_told_with_its_file_line_and_field():
    manifest = """\
id: Uruk
name: Uruk
places:
  - id: gate
    anchor: {x: 0, z: .nan}
    structure:
      model: ../../gate.glb
      scale_m: 21
      yaw: 3
  - {id: gate, anchor: [0, 0], scenery: castle}
"""
    houses = """\
place: gates
items:
  - {model: models/hut.glb, x: 0, z: 0, yaw_deg: 400}
  - {model: /etc/hut.glb, z: 0, scale: [1, 0.01, 1]}
"""
    found = problems(
        {
            "disk.yaml": manifest.encode(),
            "buildings/a.yaml": houses.encode(),
            "buildings/b.yaml": b"place: gate\nitems: [",
            "media/models/big.glb": bytes(limits.MAX_MODEL_BYTES + 1),
            "media/models/hut.glb": box_glb()[:-9],
        }
    )
    expected = [
        "media/models/big.glb: the file has 4,194,305 bytes, and is over the limit of 4 MiB",
        "disk.yaml:5: places['gate'].anchor.z must be a finite number",
        "disk.yaml:9: places['gate'].structure has the unknown word 'yaw'",
        "disk.yaml:8: places['gate'].structure.scale_m is 21, and must be 0.05 to 20",
        "disk.yaml:10: places['gate'].scenery cannot be the string 'castle'",
        "disk.yaml:1: id is 'Uruk', and must be lower-case",
        "disk.yaml:7: places['gate'].structure.model is '../../gate.glb', which leads outside the disk",
        "disk.yaml:10: places[1].id is 'gate', and so is an earlier one",
        "buildings/a.yaml:3: items[0].yaw_deg is 400, and must be 0 to 360",
        "buildings/a.yaml:4: items[1].x is required",
        "buildings/a.yaml:4: items[1].scale.y is 0.01, and must be 0.05 to 20",
        "buildings/a.yaml:1: place is 'gates', which is an unknown place in disk.yaml; did you mean gate?",
        "buildings/a.yaml:4: items[1].model is '/etc/hut.glb', which leads outside the disk",
        "buildings/b.yaml:3: this is not valid YAML",
        "media/models/hut.glb: the model is truncated",
    ]
    assert [line[: len(start)] for line, start in zip(found, expected, strict=True)] == expected


def test_a_misshapen_point_is_told_what_to_write_and_one_number_is_one_problem():
    gate = place("a", model="models/hut.glb", ground_m=2) | {"anchor": [1, 2, 3]}
    row = {"place": "a", "items": [HUT | {"scale": 30, "footprint": [1, 2, 3]}]}
    assert [line.split(": ")[1] for line in problems(disk_files([gate], {}, {"row": row}))] == [
        "places['a'].anchor must be [x, z] or an object of x, z, not a list of that length",
        "places['a'].structure.ground_m must be [x, z], [x, y, z] or an object of x, y, z, not 2",
        "items[0].scale is 30, and must be 0.05 to 20",
        "items[0].footprint must be a number, [x, z] or an object of x, z, not a list of that length",
    ]


def test_a_long_list_of_problems_says_that_it_was_cut():
    items = [HUT | {"yaw_deg": -n} for n in range(1, 150)]
    found = problems(disk_files([place("a")], {}, {"row": {"place": "a", "items": items}}))
    assert found[100:] == ["buildings/row.yaml: only the first 100 of its problems are listed"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the file is empty"),
        ("- a", "must be an object"),
        ("id: a\nid: b", "given twice"),
        ("id: !!python/object/apply:os.getcwd []", "means nothing in a disk"),
        ("id: a\nname: b\n---\nid: c", "a second document"),
        ("id: a\nname: ' '", "must be printable text"),
        ("places: &a [*a]", "names no anchor"),
        ("[" * 100_000, "nested more than 64 deep"),
        (
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "each alias in full",
        ),
    ],
    ids=lambda given: given[:20],
)
def test_bad_yaml_is_refused_with_its_cause(text, cause):
    assert cause in problem_in_little_memory({"disk.yaml": text.encode()})


def test_what_is_no_disk_is_told_so(tmp_path):
    assert problem(tmp_path) == "disk.yaml: there is no such file, and every disk has one"
    (tmp_path / "a.glb").write_bytes(box_glb())
    assert problem(tmp_path / "a.glb") == "a.glb: a disk is a folder or a zip, and this is neither"
    (tmp_path / "cut.zip").write_bytes(write_zip(tmp_path / "a.zip", BARE).read_bytes()[:-30])
    assert problem(tmp_path / "cut.zip") == "cut.zip: the zip is truncated or damaged"
    assert "more than one disk" in problem(
        write_zip(tmp_path / "b.zip", {"a/disk.yaml": b"", "b/disk.yaml": b""})
    )
    assert "keep one" in problem(BARE | {"disk.yml": b""})


def test_a_folders_links_must_stay_inside_it(tmp_path):
    outside = write_folder(tmp_path / "outside", {"hut.glb": box_glb()})
    folder = write_folder(tmp_path / "disk", BARE | {"media/models/hut.glb": box_glb()})
    (folder / "media/models/twin.glb").symlink_to("hut.glb")
    (tmp_path / "link").symlink_to(folder)
    assert list(read_disk(tmp_path / "link").models) == ["models/hut.glb", "models/twin.glb"]
    (folder / "buildings").symlink_to(outside)
    (folder / "media/models/far.glb").symlink_to(outside / "hut.glb")
    (folder / "media/models/knot.glb").symlink_to("knot.glb")
    os.mkfifo(folder / "media/models/pipe.glb")
    assert [line.split(";")[0].split(",")[0] for line in problems(folder)] == [
        "buildings: this leads outside the disk",
        "media/models/far.glb: this leads outside the disk",
        "media/models/knot.glb: this is neither a file nor a folder",
        "media/models/pipe.glb: this is neither a file nor a folder",
    ]


def test_a_link_to_a_folder_above_it_is_not_followed_for_ever(tmp_path):
    write_folder(tmp_path, BARE | {"media/models/hut.glb": box_glb()})
    (tmp_path / "media/models/again").symlink_to(".")
    assert problem(tmp_path) == "media/models/again: this is a link to a folder that holds it"


@pytest.mark.parametrize(
    "name", ["../a.txt", "media/models/../../../a.glb", "/a.glb", "C:\\a.glb", "..\\a.glb"]
)
def test_a_zips_paths_must_stay_inside_it(tmp_path, name):
    assert (
        problem(write_zip(tmp_path / "a.zip", BARE | {name: b""}))
        == f"{name}: this path leads outside the disk"
    )


def test_a_zips_odd_members_are_each_refused(tmp_path):
    link = zipfile.ZipInfo("media/models/link.glb")
    link.external_attr = stat.S_IFLNK << 16
    path = write_zip(tmp_path / "a.zip", BARE | {link: b"../../..", "./disk.yaml": b""})
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("media/models/packed.glb", box_glb(), zipfile.ZIP_BZIP2)
        archive.writestr("media/models/secret.glb", box_glb())
        archive.getinfo("media/models/secret.glb").flag_bits |= 1
    for line, cause in zip(problems(path), ("twice", "a link", "Deflate", "password"), strict=True):
        assert cause in line


def test_a_zip_is_not_expanded_past_what_it_admits_to_or_what_is_allowed(tmp_path):
    path = write_zip(tmp_path / "a.zip", BARE | {"media/models/a.glb": bytes(8 << 20)})
    data = path.read_bytes()
    for size, cause in (
        (1_000, "understates its size"),
        (8 << 20, "limit of 4 MiB"),
        (1 << 31, "limit is 64 MiB"),
    ):
        path.write_bytes(data.replace(struct.pack("<I", 8 << 20), struct.pack("<I", size)))
        assert cause in problem_in_little_memory(path)


@cache
def many(triangles_each, nodes):
    document, binary = gltf_of(boxes(((0, 0, 0), (1, 1, 1)))[0], np.tile([0, 1, 2], (triangles_each, 1)))
    return packed(document | {"nodes": [{"mesh": 0}] * nodes, "scenes": []}, binary)


def test_nodes_that_multiply_a_mesh_are_counted_before_they_are_expanded():
    assert "20,000,000 triangles" in problem_in_little_memory(
        disk_files(models={"a.glb": many(100_000, 200)})
    )


def rows(*counts):
    text = b"place: a\nitems: [&a {model: models/hut.glb, x: 0, z: 0}%s]"
    return BARE | {f"buildings/{n}.yaml": text % (b", *a" * (count - 1)) for n, count in enumerate(counts)}


@cache
def with_json_of(collections):
    document, binary = gltf_of(*boxes(((0, 0, 0), (1, 1, 1))))
    own = sum(map(str(document).count, "[{"))
    return packed(document | {"extras": [[]] * (collections - own - 1)}, binary)


def filling(over):
    model = padded(box_glb(), limits.MAX_MODEL_BYTES)
    files = BARE | {f"media/models/{n}.glb": model for n in range(15)}
    return files | {"media/models/last.glb": model[: len(model) - len(BARE["disk.yaml"]) + over]}


def much_yaml(over):
    full = padded(b"{place: a, items: []} ", 1 << 20)
    files = BARE | {f"buildings/{n}.yaml": full for n in range(3)}
    return files | {"buildings/last.yaml": full[: len(full) - len(BARE["disk.yaml"]) + over]}


def hut_at(over, **item):
    buildings = {"row": {"place": "a", "items": [HUT | item]}}
    return disk_files([place("a", z=-99_000 - over)], {"hut.glb": box_glb(10)}, buildings)


LIMITS = {
    "limit of 4 MiB": lambda over: disk_files(models={"a.glb": padded(box_glb(), (4 << 20) + over)}),
    "limit of 1 MiB": lambda over: {"disk.yaml": padded(BARE["disk.yaml"], (1 << 20) + over)},
    "limit of 64 MiB": filling,
    "YAML over its limit of 4 MiB": much_yaml,
    "at most 200": lambda over: disk_files(models={f"{'a' * (183 + over)}.glb": box_glb()}),
    "the limit is 256": lambda over: disk_files([place(f"p{n}") for n in range(256 + over)]),
    "the limit is 500,000": lambda over: disk_files(
        models={"a.glb": many(166_667, 3) if over else many(5_000, 100)}
    ),
    "limit of 2,000,000 triangles": lambda over: disk_files(
        models=dict.fromkeys(("a.glb", "b.glb", "c.glb", "d.glb"), many(5_000, 100))
        | dict.fromkeys(["e.glb"] * over, many(1, 1))
    ),
    "100,001 objects": lambda over: disk_files(models={"a.glb": with_json_of(100_000 + over)}),
    "limit of 400,000 objects": lambda over: disk_files(
        models={f"{n}.glb": with_json_of(80_000 + over * (n == 4)) for n in range(5)}
    ),
    "the limit is 4,000": lambda over: disk_files(
        [place("a", model="models/a.glb", scale_m=20)], {"a.glb": box_glb(height=200 + over)}
    ),
    "the limit is 2,048": lambda over: disk_files(
        [place("a", model="models/a.glb", scale_m=2)], {"a.glb": box_glb(depth=1_024 + over)}
    ),
    "a footprint must be": lambda over: disk_files(
        [place("a")], {"hut.glb": box_glb(200 + over)}, {"row": {"place": "a", "items": [HUT]}}
    ),
    "items[0] is beyond the edge": lambda over: hut_at(over, z=1_000),
    "offset_m puts it beyond": lambda over: disk_files(
        [place("a", 99_999, model="models/a.glb", offset_m=[1 + over, 0])]
    ),
}


@pytest.mark.parametrize("cause", LIMITS)
def test_a_disk_may_reach_a_limit_and_not_pass_it(cause):
    assert disk_from_files(LIMITS[cause](0)).id == "sample"
    assert cause in problem(LIMITS[cause](1))


def test_buildings_are_counted_in_a_file_and_across_files(monkeypatch):
    assert disk_from_files(rows(6_000)).id == "sample"
    assert "items has 6,001 entries, and the limit is 6,000" in problem(rows(6_001))
    monkeypatch.setattr(limits, "MAX_BUILDINGS", 5)
    assert disk_from_files(rows(3, 2)).id == "sample"
    assert "over its limit of 5 buildings" in problem(rows(3, 3))


def test_files_are_counted_in_a_zip_and_in_a_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ENTRIES", 5)
    notes = [f"buildings/{n}.txt" for n in range(6)]
    assert read_disk(write_zip(tmp_path / "a.zip", BARE | dict.fromkeys(notes[:4], b""))).id == "sample"
    assert "5 files" in problem(write_zip(tmp_path / "a.zip", BARE | dict.fromkeys(notes[:5], b"")))
    assert read_disk(write_folder(tmp_path, BARE | dict.fromkeys(notes[:5], b""))).id == "sample"
    assert "5 files" in problem(write_folder(tmp_path, dict.fromkeys(notes, b"")))


def test_aliases_are_counted_across_files(monkeypatch):
    in_the_manifest, in_a_file, in_an_item = 16, 5, 7
    monkeypatch.setattr(limits, "MAX_YAML_VALUES", in_the_manifest + 2 * in_a_file + 20 * in_an_item)
    assert disk_from_files(rows(10, 10)).id == "sample"
    assert "each alias in full" in problem(rows(10, 11, 1))
