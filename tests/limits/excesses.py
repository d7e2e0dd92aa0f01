"""Inputs far past a limit. Run as a program, it caps its own memory and prints what became of each."""

import json
import resource
import sys
import time
from pathlib import Path

from protocol.blueprints import BlueprintPart
from tests.support.halls import Venue
from tests.support.servers import action
from tests.support.worlds import Player, box, draft
from world.cli.design_files import DesignFile, UnusableDesign
from world.designs.palette import colour_standing_for
from world.designs.svg_tidy import CannotTidy, tidy_drawing
from world.importers.limits import UnusableFile
from world.importers.survey import survey_file
from world.terrain.esri import GridError, read_grid

MIB = 1 << 20
SPARE_BYTES = 192 * MIB
MOST_SECONDS = 60
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">'
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 9}">' for n in range(30))
ENTITY_BOMB = f'<!DOCTYPE svg [<!ENTITY e0 "ha">{LAUGHS}]>{SVG}<title>&e30;</title></svg>'
ID = "00000000-0000-0000-0000-000000000001"


def filled(unit, before="", after="", size=4 * MIB):
    return before + unit * ((size - len(before) - len(after)) // len(unit)) + after


def saving(*parts, materials=()):
    visual = {"Name": "A", "Parts": parts, "Materials": materials}
    return json.dumps(action("save_blueprint", Name="A", EntityType="a", Visual=visual))


def repeated(number, count):
    repeat = {"Count": count, "Step": {"X": 0.1, "Y": 0, "Z": 0}}
    return {
        "Id": f"p{number}",
        "Parent": f"p{number - 1}" * bool(number % 8),
        "Primitive": "Cube",
        "Repeat": repeat,
    }


def messages():
    yield "nesting", "64 deep", filled("[")
    yield "nested objects", "64 deep", filled('{"a":')
    yield "tiny objects", "100,000", filled("{},", "[", "{}]")
    yield "tiny values", "300,000", filled("0,", '{"type":[', "NaN]}")
    yield "brackets in strings", "300,000", filled('"[",', "[", "0]")
    yield "one number", "not valid JSON", filled("9")
    yield "a long line", "500", filled("a", '{"type":"chat_send","Text":"', '"}')
    yield "a huge repeat", "2 to 64", saving(repeated(0, 2**62))
    yield "repeats of repeats", "512", saving(*(repeated(number, 64) for number in range(512)))
    yield (
        "entities",
        "DOCTYPE",
        saving(repeated(0, 2), materials=[{"Id": ID, "Name": "a", "Svg": ENTITY_BOMB}]),
    )


def design_files():
    aliases = "".join(f"b{n}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(40))
    yield "aliases", "300,000", f"a: &a0 [x]\n{aliases}"
    yield "merges", "1,024", "a: 1\n<<: [" + ",".join(f"{{k{n}: 0}}" for n in range(200_000)) + "]"
    yield "parts", "512", filled("- {id: a, shape: cube}\n", "name: a\nparts:\n")
    yield "JSON values", "1,024", filled("0,", '{"a":[', "0]}")
    yield "nesting", "64 deep", filled("- ")
    yield "tabs", "300,000 lines", filled("\t\n", after="{")


def drawings():
    uses = "".join(f'<g id="a{n + 1}">' + f'<use href="#a{n}"/>' * 9 + "</g>" for n in range(30))
    attributes = " ".join(f'a:a{number}=""' for number in range(50_000))
    yield "entities", "DOCTYPE", ENTITY_BOMB
    yield "uses", "10,000 elements", f'{SVG}<rect id="a0" width="1" height="1"/>{uses}</svg>'
    yield "a namespace", "256 characters", f'{SVG}<g xmlns:a="{"x" * MIB}" {attributes}/></svg>'
    yield (
        "a style",
        "4 MiB",
        f"{SVG}<style>{'g,' * 500}g{{fill:{'a ' * 15_000}}}</style>{'<g/>' * 9_900}</svg>",
    )
    yield "empty rings", "accepted", filled("z", f'{SVG}<path d="M1 1', '"/></svg>', 16_000)


def towns():
    yield "tiny features", "3,000,000", filled("{},", '{"features":[', "{}]}", 32 * MIB)
    yield "tiny documents", "50,000", filled("{}")
    yield "a list of numbers", "50,000", filled("0,", "[", "0]")
    yield "nesting", "nests too deeply", filled("[", size=MIB)
    yield "one long line", "10,000", filled("[1,1],", '{"type":"LineString","coordinates":[', "[1,1]]}", MIB)


def grids():
    yield "a huge header", "16,777,216", "ncols 1e9 nrows 1e9 cellsize 1 0"
    yield "an empty promise", "ends after 2", "ncols 4096 nrows 4096 cellsize 1 0 0"
    yield "surplus heights", "comes after", filled("1 ", "ncols 1 nrows 1 cellsize 2 ", size=16 * MIB)


class Readers:
    def __init__(self, folder):
        self._path, self._venue = folder / "input", Venue(limits_rates=False)
        self._peer = self._venue.join("ada")

    def message(self, text):
        self._venue.turns.receive(self._peer.session, text)
        self._venue.wait(1)
        told = self._peer.heard()[-1]
        return told.get("Error") or told.get("Message")

    def includes(self, depth):
        """Each line of designs is revised to include the one before it sixteen times, the last first."""
        player, part = Player(self._venue.world), box("a", (0, 1, 0), (1, 1, 1))
        lines = [player.design(part, name=f"Level {number}") for number in range(depth)]
        for number in reversed(range(1, depth)):
            includes = (BlueprintPart(lines[number - 1]),) * 16
            lines[number] = player.design(
                part, name=f"Level {number}", includes=includes, revises=lines[number]
            )
        return player.refused(draft(part, includes=(BlueprintPart(lines[-1]),)))

    def design_file(self, text):
        self._path.write_text(text)
        DesignFile(self._path)

    def drawing(self, text):
        colour_standing_for(tidy_drawing(text))

    def town(self, text):
        self._path.write_text(text)
        return "".join(each.reason for each in survey_file(self._path).skipped)

    def grid(self, text):
        read_grid(text.encode())


def cap_myself():
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + SPARE_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS,) * 2)


def main(folder):
    readers = Readers(folder)
    # The first product of matrices sets aside address space, whatever the input.
    readers.drawing(f'{SVG}<rect transform="scale(2)" width="1" height="1"/></svg>')
    cap_myself()
    for read, cases in (
        (readers.message, messages()),
        (readers.includes, [("a bomb", "256 entities", 12)]),
        (readers.design_file, design_files()),
        (readers.drawing, drawings()),
        (readers.town, towns()),
        (readers.grid, grids()),
    ):
        for name, expected, given in cases:
            began_s = time.process_time()
            try:
                said = read(given) or "accepted"
            except (UnusableDesign, CannotTidy, UnusableFile, GridError) as refusal:
                said = str(refusal)
            spent_s = round(time.process_time() - began_s, 3)
            print(json.dumps([f"{read.__name__}: {name}", spent_s, expected, said[:300]]), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
