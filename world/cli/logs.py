"""The log on standard error: one record a line, as text or as JSON."""

import enum
import json
import logging
import math
import os
import re
import sys
import threading
from datetime import UTC, datetime
from typing import Any

from attrs import frozen

from world.cli.logs_output import NeverWaitingHandler
from world.cli.logs_redacting import plain_field, safe_traceback, scrubbed
from world.server.language_settings import KEY_VARIABLE

log = logging.getLogger(__name__)

MOST_FIELD_CHARS = 1_000
MOST_TRACEBACK_CHARS = 16_000

_STANDARD_ERROR = 2
_OUR_PACKAGES = ("world", "protocol", "lua")
_RECORDS_OWN = {*vars(logging.makeLogRecord({})), "message", "asctime"}
_BARE = re.compile(r"[\w.,:/@+-]+", re.ASCII)


class LogFormat(enum.StrEnum):
    TEXT = "text"
    JSON = "json"


class LogLevel(enum.StrEnum):
    DEBUG = "debug"
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


@frozen
class LogSettings:
    format: LogFormat = LogFormat.TEXT
    level: LogLevel = LogLevel.INFO


class LineFormatter(logging.Formatter):
    """Never raises, since `logging` would then print the record's arguments as they are."""

    def __init__(self, form: LogFormat, key: str = "") -> None:
        super().__init__()
        self._form = form
        self._key = key

    def format(self, record: logging.LogRecord) -> str:
        fields: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")[:-6] + "Z",
            "level": record.levelname.lower(),
            "logger": record.name,
        }
        try:
            for name, value in _contents(record).items():
                fields[f"{name}_" if name in fields else name] = self._fit(value, MOST_FIELD_CHARS)
            if record.exc_info and record.exc_info[1]:
                fields["traceback"] = self._fit(safe_traceback(record.exc_info[1]), MOST_TRACEBACK_CHARS)
        except Exception:
            fields |= {"message": "a record could not be written", "source": _source(record)}
        if self._form is LogFormat.JSON:
            return json.dumps(fields, separators=(",", ":"))
        return " ".join(f"{_as_text(name)}={_as_text(value)}" for name, value in fields.items())

    def _fit(self, value: Any, most_chars: int) -> Any:
        match value:
            case str():
                # Cut with room to spare first, so that the last cut leaves no half of a secret.
                text = scrubbed(value[: 8 * most_chars], self._key)
                return text if len(value) <= most_chars else text[:most_chars] + "…"
            case list():
                return [self._fit(each, most_chars) for each in value]
            case dict():
                return {
                    self._fit(key, most_chars): self._fit(each, most_chars) for key, each in value.items()
                }
            case float() if not math.isfinite(value):
                return str(value)
        return value


def start_logging(settings: LogSettings) -> None:
    handler = NeverWaitingHandler(_STANDARD_ERROR)
    handler.setFormatter(LineFormatter(settings.format, os.environ.get(KEY_VARIABLE, "").strip()))
    handler.addFilter(lambda record: _is_ours(record) or record.levelno >= logging.WARNING)
    logging.basicConfig(handlers=[handler], level=settings.level.upper(), force=True)


def log_what_python_would_print() -> None:
    """Warnings and uncaught exceptions, which would be many lines and could quote anything."""
    logging.captureWarnings(True)
    sys.excepthook = lambda _, error, __: log.critical("stopped by a fault", exc_info=error)
    threading.excepthook = lambda hook: log.error("a thread met a fault", exc_info=hook.exc_value)
    sys.unraisablehook = lambda hook: log.error("a fault could not be raised", exc_info=hook.exc_value)


def flush_log() -> None:
    for handler in logging.getLogger().handlers:
        handler.flush()


def _is_ours(record: logging.LogRecord) -> bool:
    return record.name.partition(".")[0] in _OUR_PACKAGES


def _contents(record: logging.LogRecord) -> dict[str, Any]:
    if record.name == "py.warnings":
        # Which begins FILE:LINE: CATEGORY.
        place, category, *_ = record.getMessage().split(": ", 2)
        return {"message": "Python gave a warning", "category": category, "source": place}
    if not _is_ours(record):
        # Libraries quote the requests, headers and frames that they did not like.
        return {"message": "a library reported a problem", "source": _source(record)}
    extra = {
        name: plain_field(name, value) for name, value in vars(record).items() if name not in _RECORDS_OWN
    }
    return {"message": record.getMessage(), **extra}


def _source(record: logging.LogRecord) -> str:
    return f"{record.pathname}:{record.lineno}"


def _as_text(value: Any) -> str:
    if value is None or isinstance(value, int | float):
        return json.dumps(value)
    text = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    if _BARE.fullmatch(text):
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return quoted if quoted.isprintable() else "".join(map(_escaped, quoted))


def _escaped(char: str) -> str:
    return char if char.isprintable() else json.dumps(char)[1:-1]
