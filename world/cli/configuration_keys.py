"""Every key that can be configured, found from the fields of the classes that hold them."""

import difflib
import enum
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

import attrs
from attrs import frozen

from protocol.problems import quoted
from world.cli import configuration_addresses as addresses
from world.cli import configuration_values as values
from world.cli.configuration_values import Reader
from world.cli.logs import LogSettings
from world.server.language_settings import KEY_VARIABLE, LanguageSettings
from world.server.settings import Settings

VARIABLE_PREFIX = "STILLWORLD_"

_BY_NAME: dict[str, Reader] = {
    "port": values.whole_number(0, 65_535),
    "public_url": values.optional(addresses.read_public_url),
    "trusted_proxies": values.list_of(addresses.read_network),
    "allowed_origins": values.list_of(addresses.read_origin),
    "llm.url": values.optional(addresses.read_model_url),
    "llm.tokens_per_hour": values.whole_number(1, 10**15),
}
_BY_ENDING: dict[str, Reader] = {
    "_bytes": values.read_bytes,
    "_share": values.real_number(0.001, 1),
    "_s": values.seconds(0.1, 3_600),
}
_BY_TYPE: dict[Any, Reader] = {
    bool: values.read_switch,
    int: values.whole_number(1, 10**9),
    float: values.real_number(0.001, 10**9),
    str: values.read_words,
    timedelta: values.read_period,
    timedelta | None: values.optional(values.read_period, "never"),
    Path | None: values.optional(values.read_path),
}


@frozen
class Key:
    table: str
    """Empty at the top level."""
    field: str
    read: Reader
    default: object = None

    @property
    def name(self) -> str:
        return _dotted(self.table, self.field)

    @property
    def variable(self) -> str:
        return VARIABLE_PREFIX + self.name.replace(".", "_").upper()


def complaint_about_unknown(name: str) -> str:
    if name == "llm.key":
        return f"llm.key is not a key; the model's key goes in {KEY_VARIABLE} alone"
    if name in TABLES:
        return f"{name} is a table, whose keys are {', '.join(_names_in(name))}"
    return f"{quoted(name)} is not a key; {_advice(name[:100].lower().replace('-', '_'))}"


def _advice(name: str) -> str:
    table, _, last = name.rpartition(".")
    if table in KEYS:
        return f"{table} takes a value, and is not a table"
    if table in TABLES and last in KEYS:
        return f"{last} goes above the first [table]"
    elsewhere = [known for known in KEYS if known.endswith(f".{last}")]
    if near := difflib.get_close_matches(name, elsewhere or [*KEYS, *TABLES], 1, 0 if elsewhere else 0.75):
        return f"did you mean {near[0]}?"
    known = _names_in(table) if table in TABLES else [*_names_in(""), *(f"[{each}]" for each in TABLES)]
    return f"expected one of {', '.join(known)}"


def _names_in(table: str) -> list[str]:
    return [key.name.rpartition(".")[2] for key in KEYS.values() if key.table == table]


def _dotted(table: str, field: str) -> str:
    return f"{table}.{field}".removeprefix(".").removesuffix("_s")


def _keys_of(table: str, kind: type) -> Iterator[Key]:
    for field in attrs.fields(kind):
        name = _dotted(table, field.name)
        if name not in TABLES and name != "llm.key":
            default = None if field.default is attrs.NOTHING else field.default
            yield Key(table, field.name, _BY_NAME.get(name) or _reader(field.name, field.type), default)


def _reader(field: str, kind: Any) -> Reader:
    if isinstance(kind, type) and issubclass(kind, enum.StrEnum):
        return values.one_of(kind)
    return _BY_ENDING.get("_" + field.rpartition("_")[2]) or _BY_TYPE[kind]


SETTINGS_TABLES: dict[str, type] = {
    field.name: field.type for field in attrs.fields(Settings) if field.type and attrs.has(field.type)
}
TABLES: dict[str, type] = {**SETTINGS_TABLES, "log": LogSettings, "llm": LanguageSettings}
KEYS = {
    key.name: key
    for key in (
        Key("", "data", values.read_path),
        Key("", "name", values.read_name),
        *_keys_of("", Settings),
        *(key for table, kind in TABLES.items() for key in _keys_of(table, kind)),
    )
}
