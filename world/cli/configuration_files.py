"""Finding `stillworld.toml`, and the world that it speaks for."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any

import click
from attrs import frozen

from world.cli.configuration_values import read_path
from world.cli.text_files import read_text
from world.storage.opening import WORLD_FILE
from world.text.decoding import Mistake

FILE_NAME = "stillworld.toml"
DEFAULT_DATA = Path("stillworld-data")
DATA_VARIABLE = "STILLWORLD_DATA"
CONFIG_VARIABLE = "STILLWORLD_CONFIG"


class ConfigurationError(click.UsageError):
    """One line, which names the key and where it was set."""


@frozen
class ConfigurationFile:
    path: Path
    table: dict[str, Any]

    @property
    def data(self) -> Path | None:
        """The world that it names, or else the one that it lies beside."""
        if "data" not in self.table:
            return self.path.parent if _is_there(self.path.parent / WORLD_FILE) else None
        try:
            return self.path.parent / read_path(self.table["data"])
        except ValueError as complaint:
            raise ConfigurationError(f"{self.path}: data {complaint}") from None

    def is_for(self, data: Path) -> bool:
        return self.data is None or os.path.realpath(self.data) == os.path.realpath(data)


def configured_data(config: Path | None = None) -> Path | None:
    """Where the environment or the file says that the world is. No other key is judged."""
    if written := os.environ.get(DATA_VARIABLE, "").strip():
        try:
            return read_path(written)
        except ValueError as complaint:
            raise ConfigurationError(f"{DATA_VARIABLE}: data {complaint}") from None
    file = _named_file(config) or _file_in(Path())
    return file.data if file else None


def default_data() -> Path:
    return configured_data() or DEFAULT_DATA


def file_for(data: Path, config: Path | None = None) -> ConfigurationFile | None:
    if named := _named_file(config):
        return named
    if own := _file_in(data):
        if not own.is_for(data):
            raise ConfigurationError(
                f"{own.path}: data names {own.data}, but the file is in the world's own directory; leave data out"
            )
        return own
    nearby = _file_in(Path())
    return nearby if nearby and nearby.is_for(data) else None


def files_passed_over(data: Path, chosen: Path | None) -> list[Path]:
    """Those that somebody may think are in force."""
    present = {path.resolve() for path in (data / FILE_NAME, Path(FILE_NAME)) if _is_there(path)}
    return sorted(present - {chosen.resolve()} if chosen else present)


def _named_file(config: Path | None) -> ConfigurationFile | None:
    if config:
        return _read(config, "--config: ")
    written = os.environ.get(CONFIG_VARIABLE, "").strip()
    return _read(Path(written), f"{CONFIG_VARIABLE}: ") if written else None


def _file_in(directory: Path) -> ConfigurationFile | None:
    return _read(directory / FILE_NAME) if _is_there(directory / FILE_NAME) else None


def _is_there(path: Path) -> bool:
    """A broken link is, so that it is reported. Nothing is in a directory that may not be entered."""
    return os.path.lexists(path)


def _read(path: Path, named_by: str = "") -> ConfigurationFile:
    try:
        with path.open("rb") as file:
            text = read_text(file, str(path))
    except OSError as error:
        raise ConfigurationError(f"{named_by}{path}: {error.strerror}") from None
    except Mistake as mistake:
        raise ConfigurationError(f"{path}{f':{mistake.line}' if mistake.line else ''}: {mistake}") from None
    try:
        return ConfigurationFile(path, tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise ConfigurationError(_syntax_complaint(path, text, str(error))) from None
    except (RecursionError, ValueError):
        raise ConfigurationError(f"{path}: a value is too long, or too deeply nested") from None


def _syntax_complaint(path: Path, text: str, words: str) -> str:
    """Never repeats the line, which may hold a secret."""
    lines = text.rstrip("\n").split("\n")
    cause, _, place = words.rpartition(" (at ")
    number = min(int(found[1]), len(lines)) if (found := re.match(r"line (\d+)", place)) else len(lines)
    if "\xa0" in re.split("[\"'#]", lines[number - 1])[0]:
        cause = "it has a non-breaking space"
    setting = re.match(r"\s*([\w.-]{1,64})\s*=\s*(.?)", lines[number - 1])
    if not setting:
        return f"{path}:{number}: this is not TOML: {cause[:100]}"
    if "overwrite" in cause:
        return f"{path}:{number}: {setting[1]} is set twice"
    advice = (
        "" if setting[2] in ('"', "'") or "space" in cause else '; text goes in straight quotes, as in "6h"'
    )
    return f"{path}:{number}: the value of {setting[1]} is not TOML: {cause[:100]}{advice}"
