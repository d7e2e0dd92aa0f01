"""The worlds that released versions made, which `keep_world.py` has kept."""

import json
import lzma
from pathlib import Path

KEPT = Path(__file__).parent / "kept"
KEPT_FORMATS = sorted(
    int(path.name.split(".")[0].removeprefix("format-")) for path in KEPT.glob("*.sqlite.xz")
)


def unpack(stored_format, data):
    """Puts the world in a directory, and returns what its clients saw."""
    data.mkdir(exist_ok=True)
    (data / "world.sqlite").write_bytes(
        lzma.decompress((KEPT / f"format-{stored_format}.sqlite.xz").read_bytes())
    )
    return json.loads(lzma.decompress((KEPT / f"format-{stored_format}.json.xz").read_bytes()))
