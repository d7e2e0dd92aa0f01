import hashlib
import struct

import numpy as np
import pytest

from world.terrain.esri import MAX_GRID_FILE_BYTES, GridError, read_grid
from world.terrain.packed_grid import HeightGrid

HEADER = "ncols 3\nnrows 2\nxllcorner 325000\nyllcorner 673000\ncellsize 2.5\nNODATA_value -9999\n"
HEIGHTS = "1.5 2 -3.25\n40 500 6.001\n"
CLEAN = HEADER + HEIGHTS
PACKED = b"SWG1" + struct.pack("<IIdd6i", 3, 2, 2.5, 2.5, 40_000, 500_000, 6_001, 1_500, 2_000, -3_250)


def heights_mm(rows, nodata="NODATA_value -9999"):
    """North to south, as in the file."""
    body = "\n".join(" ".join(map(str, row)) for row in rows)
    text = f"ncols {len(rows[0])}\nnrows {len(rows)}\ncellsize 1\n{nodata}\n{body}"
    return HeightGrid.unpack(read_grid(text.encode())).heights_mm[::-1]


def test_a_grid_packs_as_millimetres_from_the_south_west():
    assert read_grid(CLEAN.encode()) == PACKED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_the_encoding_makes_no_difference(mark, encoding):
    assert read_grid((mark + CLEAN).encode(encoding)) == PACKED


SPELLINGS = {
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "capitals": CLEAN.upper(),
    "header reversed": "\n".join(reversed(HEADER.splitlines())) + "\n" + HEIGHTS,
    "center": CLEAN.replace("corner", "center"),
    "centre": CLEAN.replace("corner", "centre"),
    "another corner": CLEAN.replace("325000", "-12.5"),
    "dx and dy": CLEAN.replace("cellsize 2.5", "dx 2.5\ndy 2.5"),
    "no NODATA": CLEAN.replace("NODATA_value -9999\n", ""),
    "wrapped rows": HEADER + HEIGHTS.replace(" ", "\n"),
    "one line": CLEAN.replace("\n", " "),
    "tabs": CLEAN.replace(" ", "\t"),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "padding": "\n" + CLEAN.replace("\n", "  \n\n   "),
    "decimal commas": CLEAN.replace(".", ","),
    "exponents": HEADER + "1.5e0 +2.0E+00 -325e-2\n4e1 5.0E+002 6.00100000000000033\n",
    "typeset minus": CLEAN.replace("-", "−"),
    "no last newline": CLEAN.rstrip(),
    "Ctrl-Z": CLEAN + "\r\n\x1a",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_spelling_makes_no_difference(spelling):
    assert read_grid(SPELLINGS[spelling].encode()) == PACKED


def test_a_file_of_several_megabytes_keeps_every_height():
    expected_mm = np.arange(600 * 600).reshape(600, 600)
    assert np.array_equal(heights_mm((expected_mm / 1000).tolist()), expected_mm)


def test_a_fine_survey_in_metres_is_not_taken_for_degrees():
    assert HeightGrid.unpack(read_grid(CLEAN.replace("2.5", "0.05").encode())).spacing_x_m == 0.05


@pytest.mark.parametrize(
    ("nodata", "hole"),
    [
        ("NODATA_value -9999", "-9999.0"),
        ("", "-9999"),
        ("NODATA_value 0", "0"),
        ("NODATA_value nan", "nan"),
        ("NODATA_value -3.4028234663852886e+38", "-3.40282e+38"),
    ],
)
def test_a_hole_takes_the_mean_of_its_neighbours(nodata, hole):
    assert heights_mm([[9, 2, 9], [4, hole, 6], [9, 8, 9]], nodata).tolist() == [
        [9000, 2000, 9000],
        [4000, 5000, 6000],
        [9000, 8000, 9000],
    ]


def test_a_wide_hole_in_a_slope_continues_the_slope():
    slope_m = np.tile(np.arange(61) / 10, (50, 1))
    holed = slope_m.copy()
    holed[10:40, 15:45] = -9999
    assert abs(heights_mm(holed.tolist()) - slope_m * 1000).max() < 100


def test_one_height_fills_a_whole_grid():
    assert (heights_mm([[-9999] * 9] * 6 + [[-9999] * 8 + [7]]) == 7000).all()


REFUSALS = [
    (" \n", "the grid file is empty"),
    ('{"type": "Feature"}', "line 1: .* is not a keyword"),
    ("II*\0", "TIFF"),
    ("PK\x03\x04", "compressed"),
    (CLEAN.replace("cellsize", "celsize"), "line 5: 'celsize' is not a keyword"),
    (CLEAN.replace("nrows 2\n", ""), "line 6: the header ends without nrows"),
    (CLEAN.replace("cellsize", "dx"), "line 7: the header ends without dy or cellsize"),
    (CLEAN.replace("nrows", "ncols"), "line 2: ncols repeats"),
    ("ncols 3\nnrows", "line 2: nrows needs a number"),
    (CLEAN.replace("nrows 2", "nrows 2.5"), "line 2: nrows must be a whole number"),
    (CLEAN.replace("nrows 2", "nrows 0"), "line 2: nrows must be a whole number"),
    (CLEAN.replace("nrows 2", "nrows nan"), "line 2: nrows must be a whole number"),
    ("ncols 4097\nnrows 4096\n", "line 1: 4097 × 4096 samples is over the limit of 16,777,216"),
    (CLEAN.replace("2.5", "-1"), "line 5: cellsize must be above 0"),
    (CLEAN.replace("2.5", "inf"), "line 5: cellsize must be above 0"),
    (CLEAN.replace("2.5", "0.000833333"), "line 5: cellsize .* looks like degrees"),
    ("ncols 1\nnrows 1\nxllcorner -3.2\nyllcorner 55.9\ncellsize 0.05\n7", "line 5: .* looks like degrees"),
    (HEADER, "line 6: the file ends after 0 of the 6 heights"),
    (CLEAN.replace(" 6.001", ""), "line 8: the file ends after 5 of the 6 heights"),
    (CLEAN + "7\n", "line 9: '7' comes after the 6 heights"),
    (CLEAN.replace("\n", "\r\n").replace(" 500", " 5OO"), "line 8: '5OO' is not a number"),
    (CLEAN.replace(" 500", " 5_00"), "line 8: '5_00' is not a number"),
    (CLEAN.replace(" 500", " 1,500"), "line 8: the heights have both commas and points"),
    (CLEAN.replace(" 500", " 20000.5"), "line 8: '20000.5' is outside the world's heights"),
    (CLEAN.replace(" 500", " inf"), "line 8: 'inf' is outside the world's heights"),
    (CLEAN.replace("-3.25", "-32768"), "line 7: '-32768' is outside .* NODATA_value"),
    (HEADER + "-9999 " * 6, "line 7: every height is NODATA"),
]


@pytest.mark.parametrize(("text", "cause"), REFUSALS, ids=[cause for _, cause in REFUSALS])
def test_a_bad_file_is_refused_with_its_cause_and_line(text, cause):
    with pytest.raises(GridError, match=cause):
        read_grid(text.encode())


def test_a_refusal_is_one_short_printable_line():
    with pytest.raises(GridError) as refusal:
        read_grid(CLEAN.replace(" 500", " \x1b[2J" + "x" * 9000).encode())
    assert str(refusal.value).isprintable()
    assert len(str(refusal.value)) < 100


def test_an_oversized_file_is_refused():
    with pytest.raises(GridError, match="over the limit of 256 MiB"):
        read_grid(bytes(MAX_GRID_FILE_BYTES + 1))


def test_a_file_with_holes_still_matches_the_world_that_was_made_from_it():
    """A failure means that stored worlds would refuse their own files. Never edit the digest."""
    rows = [[(x * x + 7 * z) % 23 - 4 if x * z % 11 < 3 else -9999 for x in range(19)] for z in range(13)]
    assert (
        hashlib.sha256(heights_mm(rows).tobytes()).hexdigest()
        == "92467d437711e0e07003bf3402baf46189fe2723b23430e2dfe14bf45e006d82"
    )
