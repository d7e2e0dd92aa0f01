"""Lua programs that run away at their top level. The sandbox must stop each with a ScriptError."""

from collections.abc import Mapping


def _for_ever(setup: str, step: str, unrolled: int = 1) -> str:
    """Unrolling packs as many slow instructions as possible between two looks at the clock."""
    return f"{setup}\nwhile true do {f'{step} ' * unrolled}end"


def _long(byte: str) -> str:
    """Makes `s`, 1.8 MB of one byte, with the `..` operator alone, which no guard can wrap."""
    return f"local s = '{byte * 10}' s = {'..'.join('s' * 95)} s = {'..'.join('s' * 100)} s = {'..'.join('s' * 19)}"


def _required(source: str) -> str:
    return _for_ever(
        f"local source, n = {source}, 0",
        "n = n + 1 fs.write('/m' .. n .. '.lua', source) pcall(require, 'm' .. n)",
    )


_SPIN = "local function spin() while true do end end"
_HOG = "local function hog() local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(50000) .. i end end"
_CLOSING = "local function closing(f) return setmetatable({}, {__close = f}) end"
_LIAR = "local t = setmetatable({}, {__len = function() return math.maxinteger - 1 end, __index = rawlen})"
_FULL = "local keep = {} while collectgarbage('count') < 1900 do keep[#keep + 1] = ('x'):rep(20000) end"
_EMPTY = "local t = table.create(100000, 8000)"
_CHAIN = "local k = {} t.first = k for i = 1, 9000 do local n = {} t[k] = n k = n end"
_AS = "local s = ('a'):rep(30000)"

_LOOPS = {
    "endless loop": "while true do end",
    "endless goto": "::again:: goto again",
    "endless tail calls": "local function f() return f() end\nf()",
    "loop in a coroutine": f"{_SPIN} coroutine.wrap(spin)()",
    "loop in a module": "fs.write('/spin.lua', 'while true do end') require('spin')",
    "endless new coroutines": _for_ever("", "coroutine.wrap(function() for i = 1, 80 do end end)()"),
    "endless yields": _for_ever(
        "local f = coroutine.wrap(function() while 1 do coroutine.yield() end end)", "f()"
    ),
    "loop in a comparator": f"{_SPIN} table.sort({{3, 2, 1}}, spin)",
    "loop in a gsub callback": f"{_SPIN} string.gsub('a', '.', spin)",
    "loop in __tostring": f"{_SPIN} print(setmetatable({{}}, {{__tostring = spin}}))",
}
_SWALLOWING = {
    "pcall round a loop": _for_ever(_SPIN, "pcall(spin)"),
    "pcall round a memory hog": f"{_HOG} pcall(hog)",
    "loop in an error handler": _for_ever(_SPIN, "xpcall(spin, spin)"),
    "error handler that fails": _for_ever("", "xpcall(error, error)"),
    "resume round a loop": _for_ever(_SPIN, "coroutine.resume(coroutine.create(spin))"),
    "resume round a memory hog": f"{_HOG} coroutine.resume(coroutine.create(hog))",
    "loop in __close": f"{_SPIN} {_CLOSING} pcall(function() local c <close> = closing(spin) spin() end)",
    "__close hiding a memory error": f"{_HOG} {_CLOSING} pcall(function() local c <close> = closing(error) hog() end)",
    "loop in __close of a wrapped coroutine": f"{_SPIN} {_CLOSING} "
    "coroutine.wrap(function() local c <close> = closing(spin) spin() end)()",
    "loop in coroutine.close": f"{_SPIN} {_CLOSING} "
    "local co = coroutine.create(function() local c <close> = closing(spin) coroutine.yield() end) "
    "coroutine.resume(co) coroutine.close(co)",
    "thousands of pending __close": f"{_SPIN} {_CLOSING} local c = closing(spin) "
    f"local function f() {'local x <close> = c ' * 150} f() end pcall(f)",
    "loop where the hook has no stack": f"{_SPIN} local function f() pcall(f) while true do pcall(spin) end end f()",
    "error object with __tostring": f"{_SPIN} error(setmetatable({{}}, {{__tostring = spin}}))",
    "huge error message": "error(('x'):rep(900000))",
}
_COLLECTOR = {
    "loop in __gc": _for_ever(_SPIN, "setmetatable({}, {__gc = spin})"),
    "__gc added later": _for_ever(
        f"{_SPIN} local m = {{}} setmetatable({{}}, m) m.__gc = spin", "setmetatable({}, m)"
    ),
    "chain of weak keys": _for_ever(
        f"local t = setmetatable({{}}, {{__mode = 'k'}}) {_CHAIN}", "local x = {}"
    ),
    "weak keys added later": _for_ever(
        f"local m = {{}} local t = setmetatable({{}}, m) {_CHAIN} rawset(m, '__mode', 'k')", "local x = {}"
    ),
    "garbage near the cap": _for_ever(_FULL, "local x = keep[1] .. keep[2] .. keep[3]"),
    "garbage beside many small tables": _for_ever(
        "local keep, s = {}, ('x'):rep(100000) for i = 1, 16000 do keep[i] = {} end", "x = s .. s", 30
    ),
}
_MEMORY = {
    "doubling a string": _for_ever("local s = 'x'", "s = s .. s"),
    "growing a table": _for_ever("local t = {}", "t[#t + 1] = {1, 2, 3, 4, 5, 6, 7, 8}"),
    "huge table.create": "table.create(1 << 30)",
    "memory full as arguments cross": _for_ever(
        _FULL, "keep = {keep, ('y'):rep(900)} world.send('x', {{}, {}, {}})"
    ),
    "memory full as results cross": _for_ever(
        f"fs.write('/big', ('x'):rep(30000)) {_FULL}", "keep[#keep + 1] = fs.read('/big') or ('x'):rep(30000)"
    ),
    "memory full as tables cross": _for_ever(_FULL, "keep = {keep, ('y'):rep(900), world.position()}"),
    "deep recursion": "local function f() return 1 + f() end\nf()",
    "recursion through __index": "local t = setmetatable({}, {__index = function(t) return t.x end}) t = t.x",
    "recursion through gsub": "local function f() string.gsub('a', '.', f) end f()",
    "recursion through pcall": "local function f() pcall(f) pcall(f) end f()",
    "recursion through coroutines": "local function f() coroutine.wrap(f)() end f()",
    "recursion through tostring": "print(setmetatable({}, {__tostring = tostring}))",
    "growing arguments": "local function f(...) return f(1, ...) end\nf()",
    "copying many arguments": "local function f(...) return f(...) end\nf(table.unpack({}, 1, 30000))",
}
_PATTERNS = {
    "backtracking find": f"{_AS} s:find('.-.-.-.-b')",
    "backtracking match": "string.match(('a'):rep(40), ('a?'):rep(40) .. ('a'):rep(40) .. 'b')",
    "backtracking gmatch": f"{_AS} for _ in s:gmatch('a*a*a*b') do end",
    "backtracking gsub": f"{_AS} s:gsub('(a*)(a*)%2%1b', '')",
    "backtracking just within the bound": _for_ever("local s = ('a'):rep(120)", "s:find('(.-)(.-)x')", 20),
    "quadratic search": "string.find(('a'):rep(900000), 'a+b')",
    "unbalanced brackets": "string.find(('('):rep(900000), '%b()')",
    "long set": _for_ever("local s, p = ('a'):rep(49000), '[' .. ('b'):rep(1000) .. 'a]*c'", "s:find(p)"),
    "long set just within the limit": _for_ever(
        "local s, p = ('a'):rep(19000), '[' .. ('b'):rep(1000) .. 'a]*c'", "s:find(p)"
    ),
    "long pattern": "string.match('a', ('a?'):rep(400000))",
    "endless new patterns": _for_ever(
        f"{_AS} local n = 0", "n = n + 1 s:find('x' .. ('[b-z' .. n .. ']*'):rep(90) .. 'y')"
    ),
    "asking a spent gmatch": _for_ever("local f = ('a'):rep(200000):gmatch('b')", "f()", 50),
    "long plain find": _for_ever(
        "local s, p = ('a'):rep(900000), ('a'):rep(400000) .. 'b'", "s:find(p, 1, true)"
    ),
    "short plain find": _for_ever("local s = ('a'):rep(1800000)", "s:find('ab')", 20),
    "huge gsub result": f"{_AS} s:gsub('.', s)",
    "gsub of empty captures": f"{_AS} s:gsub('(b?)', ('%1'):rep(200000))",
    "gsub through a C function": _for_ever("local s = ('a'):rep(400000)", "s:gsub('.', type)"),
}
_STRINGS = {
    "repeating nothing": _for_ever("", "string.rep('', math.maxinteger)"),
    "huge rep": "string.rep('x', 1 << 40)",
    "huge separator": "string.rep('', 1 << 30, 'x')",
    "comparing long strings": _for_ever(_long("a"), "local _ = s < s", 60),
    "comparing zero bytes": _for_ever(_long("\\0"), "if s < s then end", 60),
    "comparing made zero bytes": _for_ever(
        "local s = string.char(1 - 1):rep(900000)", "if s < s then end", 60
    ),
    "joining long strings": _for_ever("local s = ('x'):rep(300000)", "x = s .. s", 60),
    "tonumber of a long string": _for_ever(_long("1"), "tonumber(s)", 40),
    "comparing zero bytes in new coroutines": _for_ever(
        _long("\\0"), f"coroutine.wrap(function(s) {'if s < s then end ' * 60} end)(s)"
    ),
    "arithmetic on a long string": _for_ever(_long("0"), "local _ = s + s", 60),
    "long strings as numbers": _for_ever("local s, f = ('0'):rep(900000) .. '.5', math.fmod", "f(s, s)", 40),
    "long strings as loop bounds": _for_ever(
        "local s = ('0'):rep(900000) .. '.5'", "for _ = s, s, s do end", 40
    ),
    "math.max of long strings": _for_ever(_long("\\0"), f"math.max({', '.join('s' * 100)})"),
    "string.char of long strings": _for_ever(_long("0"), f"string.char({', '.join('s' * 100)})"),
    "formatting huge floats": _for_ever(
        "local t = {} for i = 1, 4000 do t[i] = 1e308 end",
        "string.format(('%99.99f'):rep(4000), table.unpack(t))",
    ),
    "quoting a long string": _for_ever("local s = ('\\1'):rep(300000)", "string.format('%q', s)"),
    "huge pack": "string.pack('c2000000000', '')",
    "long pack format": _for_ever("local f = (' '):rep(900000)", "string.packsize(f)", 30),
    "bytes of a long string": _for_ever("local s = ('x'):rep(50000)", "s:byte(1, -1)", 20),
    "upper of a long string": _for_ever("local s = ('x'):rep(600000)", "s:upper()", 30),
    "utf8.len of a long string": _for_ever(_long("x"), "utf8.len(s)", 30),
    "utf8.codes over stray bytes": _for_ever(
        f"local f = utf8.codes('') {_long(chr(92) + '128')}", "f(s, 1)", 30
    ),
}
_TABLES = {
    "huge move": "table.move({}, 1, 1 << 60, 2)",
    "huge move with metamethods": f"{_LIAR} table.move(t, 1, 1 << 60, 2)",
    "huge unpack": _for_ever("", "table.unpack({}, 1, 50000)"),
    "concat with a lying length": f"{_LIAR} table.concat(t)",
    "insert with a lying length": f"{_LIAR} table.insert(t, 1, 0)",
    "remove with a lying length": f"{_LIAR} table.remove(t, 1)",
    "sort with a lying length": "local function n() return 1 << 30 end "
    "table.sort(setmetatable({}, {__len = n, __index = rawlen}))",
    "insert into a sparse table": _for_ever(
        "local t = {} for i = 61, 0, -1 do t[1 << i] = 1 end", "table.insert(t, 1, 0)"
    ),
    "concat of floats": _for_ever("local t = {} for i = 1, 30000 do t[i] = i / 7e300 end", "table.concat(t)"),
    "sorting long strings": _for_ever(
        f"{_long('a')} local t = {{}} for i = 1, 3000 do t[i] = s end", "table.sort(t)"
    ),
    "sort through a C function": _for_ever(
        "local t = {('x'):rep(20000):byte(1, -1)}", "table.sort(t, math.ult)"
    ),
    "next over an emptied table": _for_ever("local t = table.create(200000)", "next(t)", 40),
    "long __index chain": _for_ever(
        "local t = {} for i = 1, 400 do t = setmetatable({}, {__index = t}) end", "table.unpack(t, 1, 50000)"
    ),
    "colliding keys": _for_ever("local t, n = {}, 0", "n = n + 1 t[n * 16383 * 8191 * 4095] = n"),
    "long strings as keys": _for_ever(
        "local t, s = {}, ('x'):rep(500000) t[s .. 'a'] = 1", "local _ = t[s .. 'a']", 30
    ),
}
_COMPILING = {
    "compiling long conditions": _required("'local a return a' .. (' or a'):rep(6400)"),
    "compiling many jumps": _required("'while x do ' .. ('if x then break end '):rep(1600) .. 'end'"),
    "compiling deep brackets": _required("'return ' .. ('('):rep(30000)"),
    "source past the limit": "fs.write('/long.lua', (' '):rep(40000)) require('long')",
    "binary chunk": "fs.write('/binary.lua', '\\27Lua') require('binary')",
    "module that requires itself": "fs.write('/self.lua', 'require(\"self\")') require('self')",
    "load": "load('while true do end')()",
    "string.dump": "string.dump(print)",
}
_HOST = {
    "flood of calls": _for_ever("", "world.time()"),
    "flood of prints": _for_ever("local s = ('x'):rep(900000)", "print(s, s, s)"),
    "flood of large messages": _for_ever(
        "local t = {} for i = 1, 4000 do t[i] = {} end", "pcall(world.send, 'x', t)"
    ),
    "flood of arguments": "world.send(table.unpack({}, 1, 50000))",
    "one long string many times": f"{_long('a')} world.send('x', {{{', '.join('s' * 200)}}})",
    "cyclic table": "local t = {} t.t = t world.send('x', t)",
    "table that doubles at each level": "local t = {} for i = 1, 15 do t = {t, t, t, t} end world.send('x', t)",
    "emptied table many times": _for_ever(
        f"{_EMPTY} local all = {{}} for i = 1, 4000 do all[i] = t end", "pcall(world.send, 'x', all)"
    ),
    "invalid UTF-8": "world.send('x', '\\255')",
    "reaching Python": "python.eval('1')",
    "reaching Python through an error": "local _, e = pcall(world.send, print) e.__class__.__init__()",
    "reaching the real libraries": "getmetatable('').__index.dump(print)",
}

RUNAWAYS: Mapping[str, str] = {
    **_LOOPS,
    **_SWALLOWING,
    **_COLLECTOR,
    **_MEMORY,
    **_PATTERNS,
    **_STRINGS,
    **_TABLES,
    **_COMPILING,
    **_HOST,
}
