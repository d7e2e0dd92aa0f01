"""Reading ESRI ASCII grids, as GIS programs, editors and spreadsheets save them."""

import codecs
import itertools
import math
import re
from collections.abc import Iterator

import numpy as np
from attrs import frozen

from protocol.limits import HIGHEST_Y_M, LOWEST_Y_M
from world.terrain.fields import Floats, Mask, millimetres
from world.terrain.holes import fill_holes
from world.terrain.packed_grid import HeightGrid

MAX_GRID_SAMPLES = 4096 * 4096
MAX_GRID_FILE_BYTES = 256 * 1024 * 1024

_DEFAULT_NODATA = -9999.0
_BLOCK_CHARS = 1 << 20
_WORD = re.compile(r"\S+")
_SPACE = re.compile(r"\s")
_KEYWORDS = {
    "ncols": "ncols",
    "nrows": "nrows",
    "xllcorner": "x",
    "xllcenter": "x",
    "xllcentre": "x",
    "yllcorner": "y",
    "yllcenter": "y",
    "yllcentre": "y",
    "cellsize": "cellsize",
    "dx": "dx",
    "dy": "dy",
    "nodata_value": "nodata",
    "nodata": "nodata",
}


class GridError(ValueError):
    """One line that says what is wrong with a grid file, and where."""


@frozen
class _Setting:
    keyword: str
    value: float
    offset: int


@frozen
class _Header:
    columns: int
    rows: int
    spacing_x_m: float
    spacing_z_m: float
    nodata: float
    end: int


def read_grid(data: bytes) -> bytes:
    """The packed grid for `TerrainSpec.grid`. Equal samples and spacing give equal bytes."""
    if len(data) > MAX_GRID_FILE_BYTES:
        raise GridError(f"the grid file is over the limit of {MAX_GRID_FILE_BYTES >> 20} MiB")
    text = _decode(data)
    header = _read_header(text)
    return _read_heights(text, header).pack()


def _decode(data: bytes) -> str:
    if data.startswith((b"PK\x03\x04", b"\x1f\x8b")):
        raise GridError("the grid file is compressed; unpack it first")
    if data.startswith((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")):
        raise GridError("this is a TIFF, not an ESRI ASCII grid; convert it with gdal_translate -of AAIGrid")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    else:
        encoding = "utf-8-sig"
    return data.decode(encoding, errors="replace").rstrip("\x1a\0 \t\r\n")


def _refusal(text: str, offset: int, cause: str) -> GridError:
    breaks = text.count("\n", 0, offset) + text.count("\r", 0, offset) - text.count("\r\n", 0, offset)
    return GridError(f"line {breaks + 1}: {cause}")


def _quoted(word: str) -> str:
    return repr(word if len(word) <= 24 else word[:24] + "…")


def _plain(numbers: str) -> str:
    """Respell numbers for `float`, which would otherwise also read 1_0 as ten."""
    return numbers.replace(",", ".").replace("−", "-").replace("_", "?")


def _number(word: str) -> float | None:
    try:
        return float(_plain(word))
    except ValueError:
        return None


def _read_settings(text: str) -> tuple[dict[str, _Setting], int]:
    """The header's settings, and the offset at which the heights begin."""
    settings: dict[str, _Setting] = {}
    words = _WORD.finditer(text)
    for word in words:
        keyword = word[0].lower()
        name = _KEYWORDS.get(keyword)
        if name is None:
            if _number(word[0]) is None and (word[0][0].isalpha() or not settings):
                cause = (
                    f"{_quoted(word[0])} is not a keyword of an ESRI ASCII grid, such as ncols or cellsize"
                )
                raise _refusal(text, word.start(), cause)
            return settings, word.start()
        if name in settings:
            raise _refusal(text, word.start(), f"{keyword} repeats {settings[name].keyword}")
        following = next(words, None)
        value = _number(following[0]) if following else None
        if value is None:
            found = _quoted(following[0]) if following else "the end of the file"
            raise _refusal(text, word.start(), f"{keyword} needs a number, not {found}")
        settings[name] = _Setting(keyword, value, word.start())
    return settings, len(text)


def _read_header(text: str) -> _Header:
    if not text:
        raise GridError("the grid file is empty")
    settings, end = _read_settings(text)

    def require(*names: str) -> _Setting:
        for name in names:
            if name in settings:
                return settings[name]
        raise _refusal(text, end, f"the header ends without {' or '.join(names)}")

    counts = require("ncols"), require("nrows")
    for count in counts:
        if count.value < 1 or not count.value.is_integer():
            cause = f"{count.keyword} must be a whole number above 0, not {count.value:g}"
            raise _refusal(text, count.offset, cause)
    columns, rows = (count.value for count in counts)
    if columns * rows > MAX_GRID_SAMPLES:
        cause = (
            f"{columns:g} × {rows:g} samples is over the limit of {MAX_GRID_SAMPLES:,}; crop or resample it"
        )
        raise _refusal(text, counts[0].offset, cause)

    spacings = require("dx", "cellsize"), require("dy", "cellsize")
    corner_x, corner_y = (settings[name].value if name in settings else 0.0 for name in "xy")
    for spacing in spacings:
        if not 0 < spacing.value < math.inf:
            raise _refusal(text, spacing.offset, f"{spacing.keyword} must be above 0, not {spacing.value:g}")
        if _is_in_degrees(spacing.value, corner_x, corner_y):
            cause = (
                f"{spacing.keyword} {spacing.value:g} looks like degrees; "
                "project the grid to metres first, for example with gdalwarp -t_srs"
            )
            raise _refusal(text, spacing.offset, cause)

    nodata = settings["nodata"].value if "nodata" in settings else _DEFAULT_NODATA
    return _Header(int(columns), int(rows), spacings[0].value, spacings[1].value, nodata, end)


def _is_in_degrees(spacing: float, corner_x: float, corner_y: float) -> bool:
    """Surveys as fine as a few centimetres exist, but their corners are not longitudes and latitudes."""
    on_the_globe = abs(corner_x) <= 360 and abs(corner_y) <= 91 and (corner_x, corner_y) != (0, 0)
    return spacing < 0.01 or (spacing <= 0.1 and on_the_globe)


def _blocks(text: str, start: int) -> Iterator[tuple[int, str]]:
    """Cut between words, so that a large file never becomes millions of strings at once."""
    while start < len(text):
        gap = _SPACE.search(text, start + _BLOCK_CHARS)
        end = gap.end() if gap else len(text)
        yield start, text[start:end]
        start = end


def _word_refusal(text: str, start: int, index: int, cause: str) -> GridError:
    word = next(itertools.islice(_WORD.finditer(text, start), index, None))
    return _refusal(text, word.start(), f"{_quoted(word[0])} {cause}")


def _read_numbers(text: str, start: int, block: str) -> Floats:
    words = _plain(block).split()
    try:
        return np.fromiter(map(float, words), np.float64, len(words))
    except ValueError:
        index = next(index for index, word in enumerate(words) if _number(word) is None)
        raise _word_refusal(text, start, index, "is not a number") from None


def _are_holes(values: Floats, nodata: float) -> Mask:
    # The lowest float32 is a common marker, and is often written to fewer digits in one place than another.
    tolerance = 1e-4 if abs(nodata) > 1e30 else 0.0
    return np.isnan(values) | np.isclose(values, nodata, rtol=tolerance, atol=0.0)


def _read_heights(text: str, header: _Header) -> HeightGrid:
    expected = header.columns * header.rows
    promised = f"{expected:,} heights ({header.columns} × {header.rows}) that the header promises"
    heights_mm = np.zeros(expected, np.int32)
    known = np.zeros(expected, np.bool_)
    count = 0
    for start, block in _blocks(text, header.end):
        values = _read_numbers(text, start, block)
        if count + len(values) > expected:
            raise _word_refusal(text, start, expected - count, f"comes after the {promised}")
        holes = _are_holes(values, header.nodata)
        values[holes] = 0.0
        outside = (values < LOWEST_Y_M) | (values > HIGHEST_Y_M)
        if outside.any():
            cause = (
                f"is outside the world's heights, {LOWEST_Y_M:,.0f} to {HIGHEST_Y_M:,.0f} m; "
                "if it marks a hole, give it as NODATA_value"
            )
            raise _word_refusal(text, start, int(outside.argmax()), cause)
        heights_mm[count : count + len(values)] = millimetres(values)
        known[count : count + len(values)] = ~holes
        count += len(values)

    if count < expected:
        raise _refusal(text, len(text), f"the file ends after {count:,} of the {promised}")
    if not known.any():
        raise _refusal(text, header.end, "every height is NODATA")
    _refuse_mixed_decimal_marks(text, header)
    shape = (header.rows, header.columns)
    # The file's first row is the northernmost.
    filled = fill_holes(heights_mm.reshape(shape)[::-1], known.reshape(shape)[::-1])
    return HeightGrid(filled, header.spacing_x_m, header.spacing_z_m)


def _refuse_mixed_decimal_marks(text: str, header: _Header) -> None:
    """Beside 998.5, the comma of 1,002 marks thousands, and reading it as a point would dig a pit."""
    comma = text.find(",", header.end)
    if comma >= 0 and text.find(".", header.end) >= 0:
        cause = "the heights have both commas and points; use one decimal mark and no thousands separator"
        raise _refusal(text, comma, cause)
