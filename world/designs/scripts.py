"""The files that a design puts on its computer."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

from protocol.problems import quoted
from world.designs.fields import about, check_source
from world.designs.limits import MAX_SCRIPT_BYTES, MAX_SCRIPT_PATH_CHARS, MAX_SCRIPTS

_is_absolute_path = re.compile(r"(/[A-Za-z0-9_.-]+)+").fullmatch


def check_scripts(scripts: Mapping[str, str]) -> Iterator[str]:
    if len(scripts) > MAX_SCRIPTS:
        yield f"the design has {len(scripts):,} scripts, and the limit is {MAX_SCRIPTS}"
    files = dict(islice(scripts.items(), MAX_SCRIPTS))
    for path, source in files.items():
        complaints = about("has a path that", check_script_path(path))
        if not complaints and any(other.startswith(f"{path}/") for other in files):
            complaints.append("is also the folder of another script")
        yield from about(f"script {quoted(path)}", [*complaints, *check_source(source, MAX_SCRIPT_BYTES)])


def check_script_path(path: str) -> Iterator[str]:
    if len(path) > MAX_SCRIPT_PATH_CHARS:
        yield f"has {len(path):,} characters, and the limit is {MAX_SCRIPT_PATH_CHARS}"
    elif not _is_absolute_path(path) or {".", ".."}.intersection(path.split("/")):
        yield "must be absolute, like /home/main.lua: letters, digits, _, - and ., with no . or .. step"


def stored_bytes(scripts: Mapping[str, str]) -> int:
    return sum(len(source.encode(errors="replace")) for source in scripts.values())
