import re

import pytest

from lua.sandbox import Sandbox, ScriptError
from tests.lua.hosts import API, MockHost, printed, started, stopped_clock


@pytest.mark.parametrize(
    ("expression", "plain"),
    [
        ("{}", {}),
        ("{1, 2.0, 'é', false}", [1, 2.0, "é", False]),
        ("{[2] = 'b', [1] = 'a'}", ["a", "b"]),
        ("{[2] = {{}}}", {2: [{}]}),
        ("setmetatable({7}, {__index = error, __len = error, __pairs = error})", [7]),
    ],
)
def test_a_value_crosses_as_plain_data(expression, plain):
    sandbox, host = started(f"store.v = world.echo(nil, {expression}) or {expression}")
    assert repr(host.calls) == repr([("world.echo", [None, plain])])
    assert repr(sandbox.take_store()) == repr({"v": plain})


def test_results_become_multiple_returns():
    assert printed("print(fs.read('/absent'))") == ["nil\tno such file"]


NESTED = "(function(n) local t = 1 for _ = 1, n do t = {t} end return t end)"


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("{b = print}", ".b is a function"),
        ("{coroutine.create(function() end)}", "[1] is a thread"),
        ("{['a b'] = 0/0}", '["a b"] is NaN'),
        ("-1/0", " is infinite"),
        ("'\\255'", " is not valid UTF-8"),
        ("{[1.5] = 1}", " has a key that is neither"),
        ("(function(t) t.me = t return t end){}", ".me is a table that contains itself"),
        (f"{NESTED}(17)", "nested more than 16 deep"),
        ("{('x'):rep(4100):byte(1, -1)}", "4,096 values"),
        ("(function(s) return {s, s, s} end)(('x'):rep(400000))", "1 MiB of text"),
    ],
)
def test_what_is_not_plain_is_refused_in_words(expression, words):
    sandbox, host = started(f"store.a = {expression} print(pcall(world.echo, store.a))")
    assert host.calls == []
    assert re.match(f"false\t/main.lua:1: world.echo: argument 1.*{re.escape(words)}", host.lines[0])
    with pytest.raises(ScriptError, match=f"^store.*{re.escape(words)}"):
        sandbox.take_store()


def test_data_at_the_limits_is_accepted():
    _, host = started(f"world.echo({NESTED}(16)) world.echo({{('x'):rep(4095):byte(1, -1)}})")
    assert len(host.calls) == 2


def test_the_store_is_refilled_in_place_and_may_be_replaced():
    sandbox, host = Sandbox(API, 1, stopped_clock), MockHost()
    sandbox.put_store({"old": 1})
    sandbox.start(
        host, "/main.lua", "local s = store events.on('use', function(v) print(s.old, s[3]) store = v end)"
    )
    assert sandbox.take_store() == {"old": 1}
    sandbox.put_store({3: "x"})
    sandbox.deliver(host, "use", [[1, 2]])
    assert (host.lines, sandbox.take_store()) == (["nil\tx"], [1, 2])
    sandbox.deliver(host, "use", [5])
    with pytest.raises(ScriptError, match="store must be a table, not a number"):
        sandbox.take_store()
