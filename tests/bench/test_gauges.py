import json

import pytest
from click.testing import CliRunner

from bench import suite
from bench.__main__ import main
from bench.cases import events, stalls
from bench.contest import Disagreement, Gauge, Reading, Size
from bench.scenes.floods import FLOODS, Rig
from bench.scenes.workshop import workshop


def bench(monkeypatch, read, *arguments):
    gauge = Gauge(work="a stall", unit="ms", peer="numpy", target=150, read=read)
    monkeypatch.setattr(suite, "contests", lambda name, size: [gauge])
    return CliRunner().invoke(main, ["walk", *arguments], catch_exceptions=False)


@pytest.mark.parametrize(("figure", "result"), [(149, "met"), (150, "missed")])
def test_an_absolute_target_is_met_by_staying_under_it(monkeypatch, figure, result):
    output = bench(monkeypatch, lambda: Reading(figure, 2, "the worst was a loop")).stdout
    row = next(line for line in output.splitlines() if "a stall" in line)
    assert row.split()[-7:] == [str(figure), "ms", "2.00", "ms", "<150", "ms", result]
    assert "walk: the worst was a loop" in output


def test_a_gauge_whose_work_was_not_done_fails_the_run(monkeypatch):
    def read():
        raise Disagreement("nothing ran")

    result = bench(monkeypatch, read, "--json")
    [row] = json.loads(result.stdout)["rows"]
    assert (row["status"], row["reading"], row["reason"], result.exit_code) == (
        "wrong",
        None,
        "nothing ran",
        1,
    )


def test_a_runaway_that_does_not_run_away_is_caught():
    with pytest.raises(Disagreement, match="no error"):
        stalls.longest_stall_ms("harmless", Rig("return"), Size.TINY)


def test_a_flood_whose_calls_are_refused_is_caught():
    without_a_sensor = Rig(FLOODS["flood of scans"].source)
    with pytest.raises(Disagreement, match="never reached a limit"):
        stalls.longest_stall_ms("flood of scans", without_a_sensor, Size.TINY)


def test_events_that_no_script_handled_are_caught():
    with workshop("flat") as shop:
        counters = events.Counters(shop, "return", 2)
        counters.use()
        with pytest.raises(Disagreement, match="counts"):
            counters.require_all_counted()
