"""The published JSON Schema, and the short ways of writing a point."""

from collections.abc import Mapping
from typing import Any

import orjson

from world.designs.words import schema_of
from world.disks.manifest import ID_PATTERN, BuildingsFile, Manifest

AS_LISTS = {
    "anchor": ("xz",),
    "offset_m": ("xz",),
    "ground_m": ("xz", "xyz"),
    "footprint": ("xz",),
    "scale": ("xyz",),
}
"""The words whose objects may be written as lists, and the axes that such a list may give."""
AS_ONE_NUMBER = "scale"

_PATTERNS = {
    "id": f"^{ID_PATTERN}$",
    "place": f"^{ID_PATTERN}$",
    **dict.fromkeys(("model", "collision"), r"^(\.[/\\])?(media[/\\])?models[/\\].+\.[gG][lL][bB]$"),
}


def schema_json() -> bytes:
    """`datadisk.schema.json`."""
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A Stillworld datadisk's disk.yaml",
        **_published(schema_of(Manifest)),
        "$defs": {"buildings": {"title": "buildings/<name>.yaml", **_published(schema_of(BuildingsFile))}},
    }
    return orjson.dumps(schema, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _published(schema: Mapping[str, Any], word: str = "") -> dict[str, Any]:
    schema = dict(schema)
    words = schema.get("properties", {})
    if words:
        schema["properties"] = {name: _published(each, name) for name, each in words.items()}
    if "items" in schema:
        schema["items"] = _published(schema["items"])
    if word in _PATTERNS:
        schema["pattern"] = _PATTERNS[word]
    if "scenery" in words:
        both = {"structure": {"type": "object"}, "scenery": {"type": "string"}}
        schema["not"] = {"required": list(both), "properties": both}
    if word not in AS_LISTS:
        return schema
    lists = [
        {
            "type": "array",
            "prefixItems": [words[axis] for axis in axes],
            "minItems": len(axes),
            "items": False,
        }
        for axes in AS_LISTS[word]
    ]
    number = [words["x"] | {"description": "Along every axis."}] if word == AS_ONE_NUMBER else []
    return {"description": schema.pop("description"), "anyOf": [schema, *lists, *number]}


if __name__ == "__main__":
    print(schema_json().decode(), end="")
