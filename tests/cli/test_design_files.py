import json
from pathlib import Path

import pytest

from tests.support.terminal import terminal
from world.cli.design_files import DesignFile

TILE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2">\n<rect width="1" height="2"/></svg>\n'
DESIGN = {
    "name": "Café",
    "parts": [{"id": "a", "shape": "cube", "y": 0.5, "repeat": {"count": 2, "step": {"x": 2}}}],
}
YAML = "name: Café\nparts:\n  - id: a\n    shape: cube\n    y: 0.5\n    repeat:\n      count: 2\n      step: {x: 2}\n"
PART = "name: A\nparts:\n  - id: a\n    shape: cube\n"
SAVINGS = {
    "clean": str.encode,
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 unmarked": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "tabs": lambda text: text.replace("  ", "\t").encode(),
    "tabs for four": lambda text: text.replace("    ", "\t").encode(),
    "copied from a chat": lambda text: f"```yaml\n{text}\n```\n".encode(),
    "blank lines": lambda text: f"\n{text}\n \n\t\n".encode(),
}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def described(text):
    Path("d").write_text(text)
    return DesignFile(Path("d")).described


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(
    "text", [YAML, json.dumps(DESIGN, indent=2, ensure_ascii=False)], ids=["YAML", "JSON"]
)
def test_a_file_reads_the_same_however_it_was_saved_or_named(text, saving):
    for path in map(Path, ["d.json", "d.YAML", "d.txt", "d"]):
        path.write_bytes(SAVINGS[saving](text))
        assert DesignFile(path).described == DESIGN


@pytest.mark.parametrize("name", ["no", "on", "2024-01-02", "1984", "1e3", "12:30", "007", "true"])
def test_yaml_keeps_a_name_as_it_was_typed(name):
    assert described(f"name: {name}")["name"] == name


def test_yaml_reads_numbers_truths_and_merges_as_they_were_meant():
    parts = described(
        "parts:\n- &a {id: a, x: 1e3, y: 010, z: -.5, solid: yes, tag: ~}\n- {<<: *a, id: b, solid: Off}"
    )
    first = {"id": "a", "x": 1000, "y": 10, "z": -0.5, "solid": True, "tag": None}
    assert parts == {"parts": [first, first | {"id": "b", "solid": False}]}


def test_files_are_found_beside_the_design_and_an_allowed_tile_keeps_its_bytes():
    Path("art/tiles").mkdir(parents=True)
    Path("art/tiles/t.svg").write_text(TILE)
    Path("art/tiles/windows.svg").write_bytes(SAVINGS["UTF-16"](TILE))
    Path("art/m.lua").write_bytes(b"\xef\xbb\xbfprint(1)\r\n")
    Path("art/d.yaml").write_text(
        "materials: [{file: tiles/t.svg}, {svg: tiles/t.svg}, {file: 'tiles\\windows.svg'}]\nscripts: [{file: m.lua}]"
    )
    assert DesignFile(Path("art/d.yaml")).described == {
        "materials": [{"svg": TILE}] * 3,
        "scripts": [{"source": "print(1)\n"}],
    }


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(50))
MISTAKES = [
    (PART + "    colour: #8a5a2b\n", "d:5: in YAML a # begins a comment, so put '#8a5a2b' in quotes"),
    ("name: A\nparts:\n- {id: a, colour: #fff, x: 1}\n- {id: b}", "d:3: in YAML a # begins a comment"),
    ("name: Flat #3\n", "d:1: in YAML a # begins a comment, so put 'Flat #3' in quotes"),
    (PART + "    id: b\n", "d:5: 'id' is given twice; it is also on line 3"),
    ('{"name": "A",\n"name": "B"}', "d:2: 'name' is given twice"),
    (PART + "    widht: 2\n", "d:5: parts['a'] has the unknown word 'widht'; did you mean width?"),
    (PART + "    width: 200\n", "d:5: parts['a'].width is 200"),
    (PART + "    x: .nan\n", "d:5: parts['a'].x must be a finite number"),
    (PART + "    x: 1,5\n", "d:5: parts['a'].x must be a finite number"),
    (PART + "    parent: b\n", "d:3: part 'a'"),
    (PART + "   x: 1\n", "d:5: this is not valid YAML"),
    (PART + "---\n" + PART, "d:6: a second document"),
    (PART + "materials:\n- {name: m, file: gone.svg}", "d:6: materials[0]: gone.svg: there is no such file"),
    (PART + "materials:\n- {name: m, file: d, svg: x}", "d:6: materials[0]: give file or svg, not both"),
    (
        PART + "materials:\n- name: m\n  svg: <svg viewBox='0 0 1 1'><text/></svg>",
        "d:6: materials[0]: its svg has",
    ),
    (PART + "scripts:\n- {path: /m.lua, file: d}", "d:6: scripts[0]: d: a script's file must end in .lua"),
    (PART + "includes:\n- design: Shed", "d:6: includes[0]: there is no design 'Shed' (without a server"),
    ('{"name": "A",\n"parts": [{"x": NaN}]}', "d:2: 'NaN' is not a finite number"),
    ('{"name": 1' + "0" * 5000 + "}", "is not a finite number"),
    ('{"name": "A",\n"parts": [],}', "d:2: this is not valid JSON"),
    ('{"name": "\\ud800", "parts": []}', "d: the design is not valid JSON"),
    ("name: !!python/name:os.getcwd", "d:1: the tag"),
    ("a: &a [*a]", "d:1: the alias *a"),
    (BOMB, "counting each alias in full"),
    ("a: " + "[" * 64 + "]" * 64, "nested more than 64 deep"),
    ('{"a":' * 100_000, "nested more than 64 deep"),
    ("#" * (4 * 1024 * 1024 + 1), "4 MiB"),
    ("[" * 5000, "nested more than 64 deep"),
    ('// mine\n{"name": "A"}', "d:1: this is not valid JSON: it has no comments"),
    ("name:\N{NO-BREAK SPACE}A\nparts: []", "d:1: a no-break space"),
    (PART + "type: Big Shed", "d:5: the design's type"),
    ("# nothing\n", "d: the file is empty"),
    ("- 1", "must be an object"),
    ("glTF\2\0\0\0", "not text"),
    (TILE, "not a design"),
]


@pytest.mark.parametrize(("text", "words"), MISTAKES, ids=[words for _, words in MISTAKES])
def test_a_mistake_is_one_line_that_says_where(text, words):
    Path("d").write_text(text)
    result = terminal("design", "check", "d")
    [line] = result.out.splitlines()
    assert (result.status, result.err) == (1, "")
    assert words in line


def test_an_authors_text_cannot_drive_the_terminal():
    Path("\x1b[2J").write_text(json.dumps(DESIGN | {"name": "\x1b]0;x\x07", "\x9b2J": 1}))
    for flags in ([], ["--json"]):
        out = terminal("design", "check", "\x1b[2J", *flags).out
        assert "2J" in out
        assert out.replace("\n", "").isprintable()
