"""What the operator has chosen. Flags beat the environment, which beats `stillworld.toml`."""

import difflib
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from attrs import frozen

from world.cli.configuration_files import (
    DEFAULT_DATA,
    ConfigurationError,
    ConfigurationFile,
    configured_data,
    file_for,
)
from world.cli.configuration_keys import (
    KEYS,
    SETTINGS_TABLES,
    TABLES,
    VARIABLE_PREFIX,
    complaint_about_unknown,
)
from world.cli.logs import LogSettings
from world.server.language_settings import KEY_VARIABLE, LanguageSettings
from world.server.settings import Settings


@frozen
class Choice:
    key: str
    value: object
    """As it was written."""
    source: str
    """The flag, variable or file."""
    relative_to: Path = Path()

    def read(self) -> Any:
        if self.key not in KEYS:
            raise ConfigurationError(f"{self.source}: {complaint_about_unknown(self.key)}")
        try:
            value = KEYS[self.key].read(self.value)
        except ValueError as complaint:
            raise ConfigurationError(f"{self.source}: {self.key} {complaint}") from None
        return self.relative_to / value if isinstance(value, Path) else value


@frozen
class Configuration:
    file: Path | None
    data: Path
    name: str | None
    settings: Settings
    log: LogSettings
    language: LanguageSettings | None


def configure(
    flags: Iterable[Choice] = (), config: Path | None = None, data: Path | None = None
) -> Configuration:
    """Raises `ConfigurationError`, and writes nothing."""
    from_flags = list(flags)
    data = data or _values(from_flags).get("data") or configured_data(config) or DEFAULT_DATA
    file = file_for(data, config)
    choices = [*_from_file(file), *_from_environment(), *from_flags]
    chosen = _values(choices)
    return Configuration(
        file.path if file else None,
        data,
        chosen.get("name"),
        _settings(chosen),
        LogSettings(**_fields("log", chosen)),
        _language(chosen, {choice.key: choice.source for choice in choices}),
    )


def settings_for(data: Path) -> Settings:
    """What `stillworld serve --data DATA` would run on, given no other flag."""
    return _settings(_values([*_from_file(file_for(data)), *_from_environment()]))


def _values(choices: Iterable[Choice]) -> dict[str, Any]:
    """The last for each key wins, but all are judged."""
    return {choice.key: choice.read() for choice in choices}


def _from_file(file: ConfigurationFile | None) -> Iterator[Choice]:
    if file is None:
        return
    for name, value in file.table.items():
        is_table = isinstance(value, dict) and name not in KEYS and (value or name in TABLES)
        written = {f"{name}.{key}": each for key, each in value.items()} if is_table else {name: value}
        for key, each in written.items():
            yield Choice(key, each, str(file.path), file.path.parent)


def _from_environment() -> Iterator[Choice]:
    keys = {key.variable: key.name for key in KEYS.values()}
    for variable, value in os.environ.items():
        if not variable.startswith(VARIABLE_PREFIX) or variable == KEY_VARIABLE or not value.strip():
            continue
        if variable in keys:
            yield Choice(keys[variable], value.strip(), variable)
        else:
            _refuse_if_misspelt(variable, [*keys, KEY_VARIABLE])


def _refuse_if_misspelt(variable: str, known: Iterable[str]) -> None:
    """Clients and builds have variables with the same prefix, so one that resembles no key is left alone."""
    ending = variable.removeprefix(VARIABLE_PREFIX).upper()
    is_in_a_table = ending.startswith(tuple(f"{table.upper()}_" for table in TABLES))
    endings = [each.removeprefix(VARIABLE_PREFIX) for each in known]
    if near := difflib.get_close_matches(ending, endings, 1, 0 if is_in_a_table else 0.85):
        raise ConfigurationError(f"{variable} sets no key; did you mean {VARIABLE_PREFIX}{near[0]}?")


def _fields(table: str, chosen: Mapping[str, Any]) -> dict[str, Any]:
    return {KEYS[name].field: value for name, value in chosen.items() if KEYS[name].table == table}


def _settings(chosen: Mapping[str, Any]) -> Settings:
    top = {name: value for name, value in _fields("", chosen).items() if name not in ("data", "name")}
    return Settings(
        **top, **{table: kind(**_fields(table, chosen)) for table, kind in SETTINGS_TABLES.items()}
    )


def _language(chosen: Mapping[str, Any], sources: Mapping[str, str]) -> LanguageSettings | None:
    if not chosen.get("llm.url"):
        return None
    if not chosen.get("llm.model"):
        raise ConfigurationError(f"{sources['llm.url']}: llm.url needs llm.model (--llm-model) as well")
    try:
        # Never a flag or a key: anybody on the machine can read a command line, and files get passed around.
        return LanguageSettings(**_fields("llm", chosen), key=os.environ.get(KEY_VARIABLE, "").strip())
    except ValueError as error:
        raise ConfigurationError(str(error)) from None
