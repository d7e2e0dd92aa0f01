"""Dream text with its words exchanged and its bytes damaged."""

import re
from contextlib import suppress

import pytest

from tests.fuzz.mutations import damaged
from tests.support.dreams import MILLPOND, WALKER, YARD
from tests.support.scenes_random import seeds
from world.cli.design_dreams import DreamFile
from world.cli.design_files import UnusableDesign, source_text
from world.workshop.reports import review_report

# fmt: off
TOKENS = [
    b"/*", b"//", b"(", b")", b"*0", b"/0", b"%", b"*1e-9", b"-", b"repeat r(index=i,count=512){", b"joint j(){", b"}",
    b"let i(value=[i,i,i]);", b",taper=0", b",taper=9", b",motion=spin(axis=x,deg_s=1)", b",bone=root", b"```",
]
# fmt: on
_find_values = re.compile(rb"(?<==)(?:\[[^]]*]|\w+)").finditer


def exchanged(data, rng):
    """With one argument given another's value, which keeps the syntax sound."""
    old, new = rng.sample(list(_find_values(data)), 2)
    return data[: old.start()] + new[0] + data[old.end() :]


@pytest.mark.parametrize("seed", seeds(1))
def test_damaged_dream_text_is_used_or_refused_at_a_line(rng, trying, tmp_path):
    path, files, accepted = tmp_path / "a.dream", [MILLPOND.read_bytes(), WALKER.encode(), YARD.encode()], 0
    for _ in range(50):
        data = rng.choice(files)
        data = exchanged(data, rng) if rng.random() < 0.4 else damaged(data, rng, rng.randint(1, 2), TOKENS)
        path.write_bytes(data)
        with trying(data), suppress(UnusableDesign):
            text = source_text(path)
            try:
                dream = DreamFile(path, text)
            except UnusableDesign as refused:
                assert all(re.match(rf"{re.escape(str(path))}:\d+: ", each) for each in refused.args)
                continue
            accepted += 1
            if accepted % 10 == 0:
                review_report(dream.line_up())
                review_report(dream.models()[-1])
    assert accepted
