"""The trusted Lua inside every sandbox, compiled once.

`meter`, `library`, `events` and `environment` run when a sandbox is made. The rest load on first use, which keeps
an idle sandbox small. They share the state's original globals, which no script can reach, and never call a
method on a string, because scripts can replace those.
"""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from lupa.lua55 import LuaRuntime

from lua import limits

_GUARDED = {
    "metatables": "_G.setmetatable _G.getmetatable _G.rawset",
    "protected": "_G.pcall _G.xpcall",
    "modules": "_G.require",
    "text": "_G.print _G.tostring",
    "numbers": "_G.tonumber _G.collectgarbage math.max math.min math.randomseed",
    "strings": "string.rep string.byte string.char string.lower string.upper string.reverse string.format "
    "string.pack string.packsize string.unpack utf8.char utf8.charpattern utf8.codepoint utf8.codes utf8.len "
    "utf8.offset",
    "patterns": "string.find string.match string.gmatch string.gsub",
    "tables": "table.concat table.create table.insert table.move table.remove table.sort table.unpack",
    "timers": "world.sleep world.after",
    "coroutines": "coroutine.create coroutine.resume coroutine.wrap coroutine.yield coroutine.status "
    "coroutine.close coroutine.running coroutine.isyieldable",
}
# The file that stands in for each function. Any other function of a library is safe as Lua has it.
GUARDS: Mapping[bytes, bytes] = {
    name.encode(): file.encode() for file, names in _GUARDED.items() for name in names.split()
}


def _compile_all() -> dict[bytes, bytes]:
    compiler: Any = LuaRuntime(encoding=None)
    dump = compiler.eval("function(source, name) return string.dump(assert(load(source, name)), true) end")
    # Declared on the first line of each file, the limits become constants in its code.
    constants = "".join(
        f"local {name} <const> = {value}; " for name, value in vars(limits).items() if name.isupper()
    ).encode()
    return {
        file.name.removesuffix(".lua").encode(): dump(constants + file.read_bytes(), f"@{file.name}".encode())
        for file in files(__name__).iterdir()
        if file.name.endswith(".lua")
    }


BYTECODE: Mapping[bytes, bytes] = _compile_all()
