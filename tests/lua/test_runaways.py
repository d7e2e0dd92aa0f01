import time

import pytest

from bench.scenes.runaways import RUNAWAYS
from lua.sandbox import ScriptError
from tests.lua.hosts import MockHost, printed, started


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_is_stopped_at_a_line_and_a_fresh_sandbox_works(name):
    with pytest.raises(ScriptError, match=r"^/\w+\.lua:\d+: ") as stopped:
        started(RUNAWAYS[name], clock=time.process_time)
    assert str(stopped.value).isprintable()
    assert len(str(stopped.value)) <= 300
    assert printed("print(1 + 1)") == ["2"]


def test_an_event_has_two_hundred_thousand_instructions():
    # An empty numeric loop takes one instruction a turn.
    sandbox, host = started("events.on('use', function(turns) for _ = 1, turns do end end)")
    for _ in range(3):
        sandbox.deliver(host, "use", [198_000])
    with pytest.raises(ScriptError, match=r"^/main.lua:1: .*200,000 instructions"):
        sandbox.deliver(host, "use", [202_000])
    with pytest.raises(ScriptError, match="stopped"):
        sandbox.deliver(host, "use", [1])


@pytest.mark.parametrize(
    ("runaway", "limit"),
    [
        ("while true do end", "instructions"),
        ("local s = 'x' while true do s = s .. s end", "2 MiB of memory"),
    ],
)
@pytest.mark.parametrize(
    "catcher",
    [
        "pcall(f)",
        "xpcall(f, print)",
        "coroutine.resume(coroutine.create(f))",
        "pcall(coroutine.wrap(f))",
        "pcall(function() local c <close> = setmetatable({}, {__close = function() print(1) error(1) end}) f() end)",
    ],
)
def test_no_script_code_runs_once_a_limit_is_passed(catcher, runaway, limit):
    host = MockHost()
    with pytest.raises(ScriptError, match=limit):
        started(f"local function f() {runaway} end {catcher} print('survived')", host)
    assert host.lines == []


class SlowHost(MockHost):
    """Each call takes 7 ms of its own clock."""

    now_s = 0.0

    def call(self, name, arguments):
        self.now_s += 0.007
        return super().call(name, arguments)


def test_time_in_the_host_counts_only_towards_the_fifty_millisecond_backstop():
    host = SlowHost()
    with pytest.raises(ScriptError, match=r"^/main.lua:1: .*50 ms"):
        started("while true do pcall(world.time) for _ = 1, 500 do end end", host, clock=lambda: host.now_s)
    assert len(host.calls) == 8


def test_twenty_milliseconds_in_lua_end_the_script():
    milliseconds = iter(range(10**6))
    with pytest.raises(ScriptError, match=r"^/main.lua:2: .*20 ms"):
        started("\nwhile true do end", clock=lambda: next(milliseconds) / 1000)


def test_garbage_beside_a_large_heap_is_no_reason_to_stop():
    sandbox, host = started("""
        local keep = {}
        for i = 1, 80 do keep[i] = ('x'):rep(20000) .. i end
        local function depth(n) return n == 0 and 0 or 1 + depth(n - 1) end
        events.on('use', function()
          for i = 1, 20 do
            local text = table.concat({keep[i], keep[i + 1]}):upper():gsub('%d', type)
            assert(#('%s!'):format(text) > 40000 and depth(100) == 100)
          end
          print('done')
        end)""")
    for _ in range(10):
        sandbox.deliver(host, "use", [])
    assert host.lines == ["done"] * 10
    assert 1_600_000 < sandbox.memory_bytes <= 2 * 1024 * 1024
