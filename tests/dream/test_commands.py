import json
from pathlib import Path

import pytest
from PIL import Image

from tests.support.dreams import MILLPOND
from tests.support.terminal import terminal


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_example_has_no_fault_however_it_was_saved_and_is_drawn():
    pasted = f"```dream\n{MILLPOND.read_text()}```".replace("\n", "\r\n").encode("utf-16")
    result = terminal("design", "check", "-", "--strict", "--json", stdin=pasted)
    report = json.loads(result.out)
    assert (result.status, report["name"], len(report["designs"])) == (0, "Dream", 6)
    assert "standard input:43: note: a capsule is approximated" in report["notes"][-1]
    drawn = terminal("design", "render", MILLPOND, "--view", "north")
    assert "millpond.dream:42: note: a capsule" in drawn.err
    # Only the sails are this red.
    assert any(
        r > 150 and g < 110 for _, (r, g, _b) in Image.open("millpond.png").convert("RGB").getcolors(1 << 20)
    )


def test_many_places_are_saved_as_one_design_and_revised_in_place():
    text = """dream 2; material m(colors=[#abc]);
    object o(label="Tub"){part p(shape=box,material=m,at=[0,5,0],size=[10,10,WIDE]);}
    repeat row(index=i,count=17){place it(object=o,at=[i*20,0]);}"""

    def save(wide):
        Path("long_row.dream").write_text(text.replace("WIDE", wide))
        return terminal("design", "save", "long_row.dream", "--data", "w", "--revise", "--json")

    assert (save("9000").status, Path("w").exists()) == (1, False)
    first, second = (json.loads(save(wide).out)["designs"] for wide in ("10", "12"))
    assert [it["name"] for it in first] == ["Tub", "Long row (group 1)", "Long row (group 2)", "Long row"]
    assert [it["id"] for it in first] == [it["id"] for it in second]
    assert [it["outcome"] for it in (first[0], second[0], second[-1])] == ["created", "updated", "unchanged"]
