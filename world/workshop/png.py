"""An RGB picture as PNG. Pillow's writer tries several filters on every row, and cannot be told not to."""

import struct
import zlib

import numpy as np
from PIL import Image

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _RGB, _LESS_THE_ROW_ABOVE = 8, 2, 2


def png_of(picture: Image.Image) -> bytes:
    rows = np.asarray(picture).reshape(picture.height, 3 * picture.width)
    filtered = np.full((picture.height, 1 + 3 * picture.width), _LESS_THE_ROW_ABOVE, np.uint8)
    filtered[:, 1:] = rows
    filtered[1:, 1:] -= rows[:-1]
    chunks = (
        (b"IHDR", struct.pack(">IIBBBBB", *picture.size, _BITS, _RGB, 0, 0, 0)),
        (b"IDAT", zlib.compress(filtered.tobytes(), 1)),
        (b"IEND", b""),
    )
    return _SIGNATURE + b"".join(
        struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))
        for name, body in chunks
    )
