import gc
import os
import re
import subprocess
import sys
import weakref
from pathlib import Path

import pytest

from lua.sandbox import BadCall, Sandbox, ScriptError
from tests.lua.hosts import API, MockHost, printed, started, stopped_clock


def test_handlers_run_in_order_with_the_arguments():
    sandbox, host = started(
        "for n = 1, 2 do events.on('use', function(a, b, c) print(n, a.id, b, c[2]) end) end"
    )
    sandbox.deliver(host, "use", [{"id": "é"}, None, (1, 2.0)])
    sandbox.deliver(host, "timer", [])
    assert host.lines == ["1\té\tnil\t2.0", "2\té\tnil\t2.0"]
    assert set(host.listening) == {"use"}


@pytest.mark.parametrize(
    "sleeper",
    [
        "world.sleep(2)",
        "assert(pcall(world.sleep, 2))",
        "require('nap')",
        "assert(coroutine.wrap(function() coroutine.wrap(world.sleep)(2) coroutine.yield(7) end)() == 7)",
    ],
)
def test_other_events_are_handled_during_a_sleep(sleeper):
    source = f"events.on('use', function() print('used') end) {sleeper} print('woke')"
    sandbox, host = started(source, MockHost({"/nap.lua": "world.sleep(2)"}))
    [(seconds, token)] = host.wakes
    sandbox.deliver(host, "use", [])
    for each in (token + 1, token, token):
        sandbox.wake(host, each)
    assert (seconds, host.lines) == (2.0, ["used", "woke"])


def test_a_sleeping_coroutine_cannot_be_woken_by_the_script():
    sandbox, host = started("""
        local top, co = coroutine.running(), coroutine.create(world.sleep)
        events.on('use', function()
          print((coroutine.resume(co)), (coroutine.resume(top)), (pcall(coroutine.close, co)))
        end)
        coroutine.resume(co, 1)""")
    sandbox.deliver(host, "use", [])
    assert host.lines == ["false\tfalse\tfalse"]


def test_after_runs_a_function_later_and_hands_a_name_to_the_host():
    sandbox, host = started("print(world.after(1, function() print('later') end)) world.after(2, 'name')")
    sandbox.wake(host, host.wakes[0][1])
    assert (host.lines, host.calls) == (["true", "later"], [("world.after", [2, "name"])])


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("error('boom')", "boom"),
        ("error('a\\n\\27b', 0)", "a  b"),
        ("error({})", "the script raised a table"),
        ("x = = 1", "unexpected symbol"),
        ("string.rep()", "bad argument #1 to 'rep'"),
        ("string.find('a', '[')", "malformed pattern"),
        ("events.on('x', print)", "events.on: there is no event 'x'; the events are use, timer"),
        ("for _ = 1, 17 do events.on('use', print) end", "events.on: .* at most 16"),
        ("for _ = 1, 65 do world.after(1, print) end", "world.after: at most 64"),
        ("world.sleep(0/0)", "world.sleep: the seconds"),
        ("table.sort({1, 2}, function() coroutine.wrap(world.sleep)(1) end)", ".*cannot sleep"),
        ("coroutine.yield()", "attempt to yield from outside a coroutine"),
        ("require('absent')", "require: there is no /absent.lua"),
        ("setmetatable({}, {__mode = 'k'})", "__mode is not available"),
        ("local m = {} local o = setmetatable({}, m) m.__mode = 'k'", "__mode is not available"),
    ],
)
@pytest.mark.parametrize("first_line", ["\n", "\ufeff#!/usr/bin/lua\r\n"])
def test_an_error_names_its_line(source, words, first_line):
    with pytest.raises(ScriptError, match=f"^/main.lua:2: {words}"):
        started(first_line + source)


def test_a_long_path_is_given_whole():
    path = f"/{'folder/' * 12}main.lua"
    with pytest.raises(ScriptError, match=f"^{re.escape(path)}:1: boom$"):
        Sandbox(API, 1, stopped_clock).start(MockHost(), path, "error('boom')")


def test_a_module_runs_once_and_a_cycle_is_an_error():
    files = {"/m.lua": "print('ran') return {}", "/a.lua": "require('b')", "/b.lua": "require('a')"}
    assert printed("print(require('m') == require('m'))", files) == ["ran", "true"]
    with pytest.raises(ScriptError, match=r"^/b.lua:1: .*cycle"):
        printed("require('a')", files)


def test_a_source_may_have_32_kib():
    assert printed("print(1)".ljust(32768)) == ["1"]
    with pytest.raises(ScriptError, match="32 KiB"):
        printed("print(1)".ljust(32769))


def test_print_gives_at_most_500_valid_characters():
    assert printed(r"print('\255', nil, ('é'):rep(900))") == [("\ufffd\tnil\t" + "é" * 900)[:500]]


class FailingHost(MockHost):
    def call(self, name, arguments):
        raise self.failure


def test_a_refusal_is_an_ordinary_error_at_the_calling_line():
    host = FailingHost()
    host.failure = BadCall("not now")
    started("\nprint(pcall(function() world.time() end))", host)
    assert host.lines == ["false\t/main.lua:2: world.time: not now"]


@pytest.mark.parametrize("failure", [OSError("disk full"), KeyboardInterrupt(), ScriptError("another's")])
def test_a_failure_of_the_host_passes_the_script_by(failure):
    host = FailingHost()
    host.failure = failure
    with pytest.raises(type(failure)) as raised:
        started("print(xpcall(coroutine.wrap(world.time), print))", host)
    assert raised.value is failure
    assert host.lines == []
    assert gc.isenabled()


def test_an_error_that_outlives_the_coroutine_that_called_the_host_is_safe_to_drop():
    # In a process of its own, because the failure is a segmentation fault.
    program = """
from tests.lua.hosts import BadCall, MockHost, started

class Hoarder(MockHost):
    def call(self, name, arguments):
        self.lines.append(BadCall("no"))
        raise self.lines[-1]

for _ in range(20):
    _, host = started("for i = 1, 50 do pcall(coroutine.wrap(world.echo), {{}}) end", Hoarder())
    assert len(host.lines) == 50
    host.lines.clear()
"""
    environment = os.environ | {"MALLOC_PERTURB_": "165"}
    assert (
        subprocess.run(
            [sys.executable, "-c", program], env=environment, cwd=Path(__file__).parents[2]
        ).returncode
        == 0
    )


def test_closing_frees_the_state_without_the_collector_and_no_host_is_kept():
    class Clock:
        def __call__(self):
            return 0.0

    clock = Clock()
    gc.disable()
    try:
        sandbox, host = started("world.position() world.sleep(1)", clock=clock)
        # The Lua state holds the clock for as long as it lives.
        clock_left, host_left = weakref.ref(clock), weakref.ref(host)
        del clock, host
        assert host_left() is None
        sandbox.close()
        del sandbox
        assert clock_left() is None
    finally:
        gc.enable()


def test_a_seed_decides_random_numbers_and_the_order_of_keys():
    source = """local t = {} for i = 1, 30 do t['k' .. i] = i end
        for k in pairs(t) do print(k) end math.randomseed() print(math.random(1e9), t, ('%p %s'):format(t, print))"""
    first, again, other = (started(source, seed=seed)[1].lines for seed in (1, 1, 2))
    assert first == again != other


def test_a_script_sees_only_the_allowed_globals():
    allowed = """_G _VERSION assert collectgarbage coroutine error events fs getmetatable ipairs math next pairs pcall
        print rawequal rawget rawlen rawset require select setmetatable store string table tonumber tostring type
        utf8 world xpcall"""
    assert sorted(printed("for name in pairs(_G) do print(name) end")) == sorted(allowed.split())
    assert sorted(printed("for name in pairs(fs) do print(name) end")) == ["read", "write"]
    assert printed("print(string.dump, string.utf8, world.absent)") == ["nil\tnil\tnil"]
