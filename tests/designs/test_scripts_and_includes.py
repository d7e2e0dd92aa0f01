import math
import uuid

import pytest

from protocol.blueprints import BlueprintPart
from protocol.values import EMPTY_ID, UNTURNED, WorldPosition, WorldRotation
from tests.designs.drafts import accepted, refusal

COMPUTER = {"computer": {"StorageBytes": 65536}}
DOOR = str(uuid.UUID(int=7))


def test_scripts_need_a_computer():
    assert "need a computer" in refusal(scripts={"/main.lua": ""})


def test_the_script_component_names_one_of_the_scripts():
    components = COMPUTER | {"script": {"Path": "/other.lua"}}
    assert "'/other.lua'" in refusal(components=components, scripts={"/main.lua": ""})


def test_a_script_is_at_most_32_kib():
    accepted(components=COMPUTER, scripts={"/a.lua": "é" * 16384})
    assert "32,769 bytes" in refusal(components=COMPUTER, scripts={"/a.lua": "é" * 16384 + " "})


def test_the_scripts_together_fit_the_computer():
    small = {"computer": {"StorageBytes": 1024}}
    accepted(components=small, scripts={"/a": "x" * 512, "/b": "x" * 512})
    assert "take 1,025" in refusal(components=small, scripts={"/a": "x" * 512, "/b": "x" * 513})


def test_a_design_has_at_most_64_scripts_with_paths_of_128_characters():
    accepted(components=COMPUTER, scripts={f"/{number:0127}": "" for number in range(64)})
    assert "limit is 64" in refusal(components=COMPUTER, scripts={f"/{number}": "" for number in range(65)})
    assert "limit is 128" in refusal(components=COMPUTER, scripts={"/" + "a" * 128: ""})


@pytest.mark.parametrize(
    "path", ["", "/", "a.lua", "/a/", "//a", "/../a", "/a/./b", "C:\\a.lua", "/a\n", "/a\0"]
)
def test_a_script_path_is_absolute_and_plain(path):
    assert "must be absolute" in refusal(components=COMPUTER, scripts={path: ""})


def test_a_path_cannot_be_both_a_file_and_a_folder():
    assert "folder" in refusal(components=COMPUTER, scripts={"/lib": "", "/lib/a.lua": ""})


def test_a_design_includes_at_most_sixteen_others():
    assert len(accepted(includes=(BlueprintPart(DOOR),) * 16).includes) == 16
    assert "limit is 16" in refusal(includes=(BlueprintPart(DOOR),) * 17)


def test_an_include_sits_within_256_metres():
    accepted(includes=(BlueprintPart(DOOR, WorldPosition(-256, 0, 0)),))
    for offset in ((256.01, 0, 0), (182, 0, 182), (0, 257, 0), (math.nan, 0, 0)):
        found = refusal(includes=(BlueprintPart(DOOR, WorldPosition(*offset), tag="front_door"),))
        assert "'front_door'" in found and "limit is 256 m" in found


def test_an_includes_rotation_is_brought_to_unit_length():
    stored = accepted(includes=(BlueprintPart(DOOR, rotation=WorldRotation(0, 0, 0, 2)),))
    assert stored.includes[0].rotation == UNTURNED
    assert "Rotation" in refusal(includes=(BlueprintPart(DOOR, rotation=WorldRotation(0, 0, 0, 0)),))


def test_an_include_names_a_design_and_has_a_short_tag():
    accepted(includes=(BlueprintPart(DOOR, tag="t" * 64),))
    assert "Tag" in refusal(includes=(BlueprintPart(DOOR, tag="t" * 65),))
    assert "names no design" in refusal(includes=(BlueprintPart(EMPTY_ID),))
