"""From a file's bytes to the JSON values in it."""

import json
import re
from pathlib import Path

from world.importers.limits import MAX_FEATURES, MAX_FILE_BYTES, MAX_FILE_COLLECTIONS, UnusableFile

_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive",
    b"\x1f\x8b": "compressed with gzip",
    b"SQLite format 3": "a GeoPackage or another SQLite database",
    b"\x00\x00\x27\x0a": "a shapefile",
    b"<": "XML or HTML",
}
# White space, the record separator of a GeoJSON text sequence, and the end-of-file marks of old editors.
_between_values = re.compile(r"[\s\x1e\x1a\x00\ufeff]*")


def read_documents(path: Path) -> list[object]:
    """The file's one value, or its many if it holds a feature to a line."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UnusableFile(f"cannot be read: {error.strerror}") from error
    if len(data) > MAX_FILE_BYTES:
        raise UnusableFile(f"is larger than the limit of {MAX_FILE_BYTES >> 20} MiB; cut it into districts")
    for signature, what in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise UnusableFile(f"is {what}, not GeoJSON; unpack it or convert it first")
    text = _decode(data)
    if text.count("[") + text.count("{") > MAX_FILE_COLLECTIONS:
        raise UnusableFile(
            f"has over the limit of {MAX_FILE_COLLECTIONS:,} points, arrays and objects; cut it into districts"
        )
    documents = _parse(text)
    if not documents:
        raise UnusableFile("is empty")
    return documents


def _decode(data: bytes) -> str:
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        # Bytes that are not UTF-8 are nearly always Windows' own, and only ever in names.
        return data.decode("cp1252" if encoding == "utf-8" else encoding, errors="replace")


def _parse(text: str) -> list[object]:
    # Unlike orjson, this reads the NaN that data frames write for a missing value.
    decoder = json.JSONDecoder(strict=False)
    documents: list[object] = []
    position = 0
    while (gap := _between_values.match(text, position)) and gap.end() < len(text):
        try:
            document, position = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            complaint = error.msg.removesuffix(" at").removesuffix(" starting")
            raise UnusableFile(
                f"is not valid JSON: {complaint} at line {error.lineno}, column {error.colno}"
            ) from error
        except (RecursionError, ValueError) as error:
            raise UnusableFile("is not GeoJSON: it nests too deeply or holds an endless number") from error
        if not isinstance(document, dict | list):
            raise UnusableFile("is not GeoJSON: it holds something other than a JSON object")
        if len(documents) == MAX_FEATURES:
            raise UnusableFile(f"has over the limit of {MAX_FEATURES:,} features; cut it into districts")
        documents.append(document)
    return documents
