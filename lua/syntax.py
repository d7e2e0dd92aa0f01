"""Whether a source would compile, found without running it."""

from typing import Any

from lupa.lua55 import LuaRuntime

from lua._sources import clean_source, error_line


def syntax_error(path: str, source: str) -> str | None:
    """For a source within the size limit. It is not metered, so it is not for the scheduler."""
    runtime: Any = LuaRuntime(encoding=None, register_eval=False, register_builtins=False)
    complaint = runtime.eval("function(text, name) local _, why = load(text, name, 't') return why end")
    why = complaint(clean_source(path, source), f"@{path}".encode())
    return error_line(why.decode(errors="replace"), path, [path]) if why else None
