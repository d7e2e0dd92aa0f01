"""The published JSON Schema."""

from collections.abc import Mapping
from typing import Any

import orjson

from world.designs.words import schema_of
from world.disks.limits import MAX_SCENERY_PLACES
from world.disks.manifest import ID_PATTERN, BuildingsFile, Manifest
from world.disks.spellings import AS_LISTS, AS_ONE_NUMBER, PRESET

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
        schema["not"] = _having("structure", "scenery")
    if word == "places":
        schema |= {"contains": _having("scenery"), "minContains": 0, "maxContains": MAX_SCENERY_PLACES}
    if word == "scenery":
        description = schema.pop("description")
        preset = {"properties": {PRESET: schema}, "required": [PRESET], "additionalProperties": False}
        return {"description": description, "anyOf": [schema, {"type": "object", **preset}]}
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
    number = [words["x"] | {"description": "Along every axis."}] if word in AS_ONE_NUMBER else []
    return {"description": schema.pop("description"), "anyOf": [schema, *lists, *number]}


def _having(*words: str) -> dict[str, Any]:
    return {"required": list(words), "properties": {word: {"not": {"type": "null"}} for word in words}}


if __name__ == "__main__":
    print(schema_json().decode(), end="")
