"""The guarded functions give what an unguarded Lua gives."""

import random

import pytest
from lupa.lua55 import LuaRuntime

from lua import _services
from tests.lua.hosts import printed, started

SHOW = """
local function show(ok, ...)
  if not ok then return 'error' end
  local t = table.pack(...)
  for i = 1, t.n do t[i] = (math.type(t[i]) or type(t[i])) .. ('%q'):format(t[i]) end
  return (table.concat(t, ' '):gsub('[\\128-\\255]', string.byte))
end
local function all(...)
  local t = {}
  for a, b in ... do t[#t + 1] = a .. ':' .. tostring(b) end
  return table.concat(t, ',')
end
local function list(t) return table.concat(t, ',') end
"""


def assert_standard(bodies):
    plain = LuaRuntime()
    for body in bodies:
        case = f"show(pcall(function() {body} end))"
        _, host = started(f"{SHOW} world.echo({case})")
        assert host.calls[0][1] == [plain.execute(f"{SHOW} return {case}")], body


def pattern_cases(seed, count, padding):
    rng = random.Random(seed)
    singles = [
        "a",
        "b",
        ".",
        "%a",
        "%d",
        "%S",
        "[ab]",
        "[^a]",
        "[]a]",
        "[a-c%d]",
        "%(",
        " ",
        "^",
        "$",
        "]",
        "%z",
    ]
    others = ["(", ")", "()", "(a*)", "(.-)", "(%w+)", "%b()", "%f[%w]", "%1", "%2", "$", "%", "[", "-"]
    for _ in range(count):
        pattern = rng.choice(["", "", "^"]) + "".join(
            rng.choice(singles) + rng.choice(["", "", "*", "+", "-", "?"])
            if rng.random() < 0.7
            else rng.choice(others)
            for _ in range(rng.randrange(5))
        )
        subject = "".join(rng.choices("aaab1 ()^", k=rng.randrange(12)))
        both = (
            f"'{subject}', '{padding}{pattern}'"
            if rng.random() < 0.5
            else f"'{subject}', '{pattern}{padding}'"
        )
        replacement = rng.choice(
            ["'<%0>'", "'%1%%'", "'%2'", "7", "{a = 'X', b = false}", "string.upper", "'%'"]
        )
        start = rng.choice(["nil", "nil", "2", "-3", "0", "20"])
        yield rng.choice(
            [
                f"return string.find({both}, {start})",
                f"return string.match({both}, {start})",
                f"return all(string.gmatch({both}, {start}))",
                f"return string.gsub({both}, {replacement}, {start})",
            ]
        )


def test_patterns_match_as_in_lua():
    assert_standard(pattern_cases(1, 400, ""))


def test_the_counting_matcher_matches_as_lua_does(monkeypatch):
    # The padding changes little, but makes the sandbox ask for a bound, and every bound is then too high.
    asked = []
    monkeypatch.setattr(_services, "matching_steps", lambda *arguments: asked.append(arguments) or 1e18)
    assert_standard(pattern_cases(2, 1200, "q?" * 12))
    assert len(asked) > 1000


def test_table_and_string_functions_give_standard_results():
    rng = random.Random(3)
    calls = [
        "table.insert(t, {0}, 9)",
        "table.insert(t, {0})",
        "table.remove(t, {0})",
        "table.move(t, {0}, {1}, {2}) == t",
        "list(table.move(t, {0}, {1}, {2}, {{}}))",
        "table.concat(t, '-', {0}, {1})",
        "table.unpack(t, {0}, {1})",
        "table.sort(t, ({{nil, math.ult, function(a, b) return a > b end}})[{0}])",
        "string.rep('ab', {0}, {1})",
        "('héllo'):byte({0}, {1})",
        "string.char(65, {0}, {1})",
        "('%5s|%d|%%|%.2f'):format({0}, {1}, {2})",
        "string.unpack('i2 z', string.pack('i2 z', {0}, {1}), {2})",
        "utf8.len('héllo', {0}, {1})",
        "utf8.codepoint('héllo', {0}, {1})",
        "utf8.offset('héllo', {0}, {1})",
        "all(utf8.codes(utf8.char(233, {0})))",
        "math.max({0}, {1}, {2}), math.min({0}, {1}, {2})",
        "tonumber('11', {0}), tostring({1})",
    ]
    values = ["nil", "-1", "0", "1", "1", "2", "2", "3", "4", "5", "2.0", "2.5", "'3'"]
    lists = ["{3, 1, 4, 2}", "setmetatable({3, 1, 4, 2}, {__index = {}})"]
    assert_standard(
        f"local t = {rng.choice(lists)} return show(true, {call.format(*rng.choices(values, k=3))}), list(t)"
        for call in calls * 30
    )


@pytest.mark.parametrize(
    "body",
    [
        "local C = {} local o = setmetatable({}, C) C.__index = C function C:f() return 1 end "
        "return o:f(), getmetatable(o) == C, getmetatable(C), next(o)",
        "local V = {} local a, b = setmetatable({1}, V), setmetatable({2}, V) "
        "V.__lt = function(x, y) return x[1] < y[1] end V.__eq = function() return true end "
        "rawset(V, '__call', function(_, x) return x end) V.__tostring = function() return 'v' end "
        "return a < b, a == b, a(5), tostring(a), ('%s'):format(b)",
        "local A = {} A.__index = A local B = setmetatable({}, A) local o = setmetatable({}, B) "
        "B.__index = B B.__len = function() return 4 end A.x = 3 return o.x, #o, getmetatable(B) == A",
        "local B = {} local o = setmetatable({}, B) setmetatable(B, {__call = function() return 1 end}) "
        "B.__index = {y = 2} return B(), o.y",
        "local t = {} setmetatable(t, t) t.__index = function(_, k) return k end return t.q",
        "local o = setmetatable({}, {__metatable = 'mine'}) return getmetatable(o), (pcall(setmetatable, o, {}))",
        "local seen = {} pcall(function() local c <close> = setmetatable({}, "
        "{__close = function(_, e) seen[1] = e.code end}) error({code = 4}) end) return seen[1]",
        "return xpcall(function(a) error(a, 0) end, function(e) return e .. '!' end, 'x')",
        "local co = coroutine.create(function(a) return pcall(coroutine.yield, a + 1) end) "
        "return select(2, coroutine.resume(co, 1)), coroutine.status(co), select(3, coroutine.resume(co, 7)), "
        "coroutine.status(co), coroutine.resume(co)",
        "local log = {} local co = coroutine.create(function() local c <close> = setmetatable({}, "
        "{__close = function() log[1] = 'closed' end}) coroutine.yield() end) coroutine.resume(co) "
        "return coroutine.close(co), log[1], coroutine.isyieldable(), select(2, coroutine.running())",
        "return all(coroutine.wrap(function() for i = 1, 500 do coroutine.yield(i) end end))",
        "function string.shout(s) return s:upper() .. '!' end return ('a'):shout(), '1' + 2, utf8.charpattern",
        "local t = {} for i = 1, 1500 do t[i] = i * 7919 % 1009 end table.sort(t) return list(t)",
        "local t = {} for i = 1, 1200 do t[i] = {n = i * 7919 % 1009} end "
        "table.sort(t, function(a, b) return a.n > b.n end) return t[1].n, t[600].n",
        "local n = 0 for _ in ('key = some value\\n'):rep(1000):gmatch('(%w+)%s*=%s*([^\\n]*)') "
        "do n = n + 1 end return n",
        "local n = 0 for _ in ('a line of text\\n'):rep(400):gmatch('(.-)\\n') do n = n + 1 end return n",
        "return #('  ' .. ('some words '):rep(2000)):match('^%s*(.-)%s*$')",
        "return (('ab'):rep(100000) .. 'c'):find(('ab'):rep(99900) .. 'c', 1, true)",
    ],
)
def test_ordinary_programs_give_standard_results(body):
    assert printed(f"{SHOW} print((pcall(function() {body} end)))") == ["true"]
    assert_standard([body])
