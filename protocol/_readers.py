"""cattrs converters that read wire objects: names in any letter case, and every problem by its path."""

import enum
import inspect
import types
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from functools import cache
from itertools import islice
from typing import Any, Union, get_args, get_origin

import attrs
from cattrs import Converter

from protocol import _scalars, actions, messages, values
from protocol._scalars import Reader, member_reader, mistyped, read_float
from protocol.components import Readout, Readouts
from protocol.problems import MOST_PROBLEMS, WireError, choices, quoted
from protocol.values import EMPTY_ID, UUID_TYPES, AssetMaterial, JsonText, OwnerId, Permission, PrimitiveShape
from protocol.wire import MOST_ITEMS, Tagged, wire_name

# No honest request has a longer collection, and reading one would hold the server up.
_MOST_ITEMS_FROM_A_CLIENT = 1024
_COLLECTIONS = (list, dict)


def kinds_of(family: type[Tagged]) -> dict[str, type[Tagged]]:
    """The messages or actions of one family, by tag."""
    members = vars(inspect.getmodule(family)).values()
    return {kind.tag: kind for kind in members if getattr(kind, "__base__", None) is family}


def is_generic(origin: object) -> Callable[[Any], bool]:
    return lambda kind: get_origin(kind) == origin


def find_key(value: dict[str, Any], lower_case_key: str) -> Any:
    if lower_case_key in value:
        return value[lower_case_key]
    entries = islice(value.items(), _MOST_ITEMS_FROM_A_CLIENT)
    return next((item for key, item in entries if key.lower() == lower_case_key), None)


def make_reader(*, strict: bool) -> Converter:
    """A strict reader refuses unknown fields. A tolerant one lets a client outlive its server's version."""
    converter = Converter()
    most_items = _MOST_ITEMS_FROM_A_CLIENT if strict else None
    factory = converter.register_structure_hook_factory
    factory(attrs.has, lambda kind: _object_reader(kind, converter, strict, most_items))
    factory(is_generic(tuple), lambda kind: _array_reader(kind, converter))
    factory(is_generic(Mapping), lambda kind: _mapping_reader(kind, converter))
    factory(_is_optional, lambda kind: _optional_reader(kind, converter))

    exact: dict[Any, Reader] = {
        bool: _scalars.read_bool,
        int: _scalars.read_int,
        float: _scalars.read_float,
        str: _scalars.read_str,
        datetime: _scalars.read_timestamp,
        OwnerId: _scalars.read_owner,
        JsonText: _scalars.read_json_text,
        Permission: _scalars.read_permission,
        messages.Nonce: _scalars.read_nonce,
        PrimitiveShape | str: member_reader(PrimitiveShape, keep_unknown=True),
        AssetMaterial | str: member_reader(AssetMaterial, keep_unknown=True),
        Readouts: lambda value, _: Readouts(converter.structure(value, Mapping[str, Readout])),  # type: ignore[type-abstract]
    }
    exact |= dict.fromkeys(UUID_TYPES, _scalars.read_uuid)
    for family in (actions.Action, messages.ClientMessage, messages.ServerMessage):
        exact[family] = _family_reader(family, converter)
    factory(exact.__contains__, lambda kind: exact[kind])
    # cattrs looks these up by class before it tries any predicate.
    for plain in (bool, int, float, str, Permission):
        converter.register_structure_hook(plain, exact[plain])
    for closed_set in filter(_is_closed_set, vars(values).values()):
        converter.register_structure_hook(closed_set, member_reader(closed_set))
    return converter


def _is_closed_set(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, enum.StrEnum)


def _is_optional(kind: Any) -> bool:
    return get_origin(kind) in (Union, types.UnionType) and get_args(kind)[1:] == (type(None),)


def _optional_reader(kind: Any, converter: Converter) -> Reader:
    present = get_args(kind)[0]
    read = converter.get_structure_hook(present)
    # Languages whose ids cannot be null write the empty identity instead. A drawing's may be any placeholder.
    if present in UUID_TYPES and present is not values.MaterialId:
        return lambda value, _: None if value in (None, EMPTY_ID) else read(value, present)
    return lambda value, _: None if value is None else read(value, present)


def _read_each(entries: Iterable[tuple[Any, Any]], read: Reader, kind: Any) -> list[Any]:
    results, problems = [], []
    for key, item in entries:
        try:
            results.append(read(item, kind))
        except WireError as error:
            problems += error.under(f"[{quoted(key) if isinstance(key, str) else key}]")
            if len(problems) >= MOST_PROBLEMS:
                break
    if problems:
        raise WireError(*problems)
    return results


def _array_reader(kind: Any, converter: Converter) -> Reader:
    item_kind = get_args(kind)[0]
    read_item = converter.get_structure_hook(item_kind)

    def read_array(value: Any, _: Any) -> tuple[Any, ...]:
        if type(value) is not list:
            raise mistyped("an array", value)
        return tuple(_read_each(enumerate(value), read_item, item_kind))

    return read_array


def _mapping_reader(kind: Any, converter: Converter) -> Reader:
    item_kind = get_args(kind)[1]
    read_item = converter.get_structure_hook(item_kind)

    def read_mapping(value: Any, _: Any) -> dict[str, Any]:
        if type(value) is not dict:
            raise mistyped("an object", value)
        return dict(zip(value, _read_each(value.items(), read_item, item_kind), strict=True))

    return read_mapping


def _family_reader(family: type[Tagged], converter: Converter) -> Reader:
    kinds = kinds_of(family)
    reader_of: Callable[[Any], Reader] = cache(converter.get_structure_hook)

    def read_tagged(value: Any, _: Any) -> Any:
        if type(value) is not dict:
            raise mistyped("an object", value)
        tag = find_key(value, family.tag_key)
        if tag is None:
            raise WireError((family.tag_key, "is required"))
        if type(tag) is not str:
            raise WireError(*mistyped("a string", tag).under(family.tag_key))
        kind = kinds.get(tag.lower())
        if kind is None:
            raise WireError((family.tag_key, f"cannot be {quoted(tag)}; {choices(tag, kinds)}"))
        return reader_of(kind)(value, kind)

    return read_tagged


@attrs.frozen
class _Field:
    name: str
    wire_name: str
    kind: Any
    read: Reader
    required: bool
    most_items: int | None


def _object_reader(kind: Any, converter: Converter, strict: bool, most_items: int | None) -> Reader:
    fields = [
        _Field(
            field.name,
            wire_name(field.name),
            field.type,
            converter.get_structure_hook(field.type),
            field.default is attrs.NOTHING,
            field.metadata.get(MOST_ITEMS, most_items) if strict else None,
        )
        for field in attrs.fields(kind)
    ]
    by_key = {key: field for field in fields for key in (field.wire_name, field.wire_name.lower())}
    required = [field for field in fields if field.required]
    unread = [wire_name(name) for name in (*getattr(kind, "derived", ()), *getattr(kind, "ignored", ()))]
    ignored = {name.lower() for name in unread}
    assigned = {wire_name(name).lower(): wire_name(name) for name in getattr(kind, "assigned", ())}
    if issubclass(kind, Tagged):
        ignored.add(kind.tag_key)

    def read_object(value: Any, _: Any) -> Any:
        if type(value) is not dict:
            raise mistyped("an object", value)
        given: dict[str, Any] = {}
        problems: list[tuple[str, str]] = []
        for key, item in value.items():
            field = by_key.get(key) or by_key.get(key.lower())
            if field is None:
                if strict and key.lower() not in ignored:
                    problems.append(_unwanted(key, fields, assigned))
                    if len(problems) >= MOST_PROBLEMS:
                        break
            elif field.name in given:
                problems.append((field.wire_name, "is given twice"))
            elif item is not None or field.required:
                try:
                    if (
                        field.most_items is not None
                        and type(item) in _COLLECTIONS
                        and len(item) > field.most_items
                    ):
                        raise WireError.of(f"has {len(item)} entries, and the limit is {field.most_items}")
                    given[field.name] = field.read(item, field.kind)
                except WireError as error:
                    given[field.name] = None
                    problems += error.under(field.wire_name)
        if len(given) < len(fields):
            problems += [(field.wire_name, "is required") for field in required if field.name not in given]
        if problems:
            raise WireError(*problems)
        return kind(**given)

    if fields and all(field.kind is float for field in fields):
        return _numbers_reader(kind, unread, read_object)
    return read_object


def _numbers_reader(kind: Any, unread: Iterable[str], read_object: Reader) -> Reader:
    """A short cut for points, which are most of a large design. Anything unusual goes to `read_object`."""
    keys = [wire_name(field.name) for field in attrs.fields(kind)]
    defaults = [field.default for field in attrs.fields(kind)]
    are_usual = frozenset((*keys, *unread)).issuperset

    def read_numbers(value: Any, _: Any) -> Any:
        if type(value) is dict and are_usual(value):
            try:
                return kind(*map(read_float, map(value.get, keys, defaults), keys))
            except WireError:
                pass
        return read_object(value, kind)

    return read_numbers


def _unwanted(key: str, fields: Iterable[_Field], assigned: Mapping[str, str]) -> tuple[str, str]:
    if name := assigned.get(key.lower()):
        return name, "is assigned by the server; leave it out"
    return "", f"has an unknown field {quoted(key)}; {choices(key, (field.wire_name for field in fields))}"
