from collections import Counter
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from bench import suite
from bench.__main__ import main
from bench.cases import neighbours, soak
from bench.contest import Disagreement, Missing, Size
from bench.load.crowd import Walks
from bench.load.server import Server
from bench.scenes.traffic import Seen, require_driven, require_mostly_moving


def test_the_soak_runs_only_when_it_is_named(monkeypatch):
    chosen = []
    monkeypatch.setattr(suite, "run_each", lambda names, _: chosen.append(names) or [])
    for arguments in ([], ["soak"]):
        CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert ("neighbours" in chosen[0], "soak" in chosen[0], chosen[1]) == (True, False, ["soak"])


@pytest.mark.parametrize(("leak_mb_a_minute", "status"), [(0, "met"), (1, "missed")])
def test_a_leak_is_caught_and_warming_up_is_not(monkeypatch, leak_mb_a_minute, status):
    samples = [(n / 12, min(200, 80 + 3 * n) + leak_mb_a_minute * n / 12) for n in range(240)]
    monkeypatch.setattr(
        soak, "soak", lambda *_: soak.Soak(soak.Course(samples), soak.Course(samples), Counter())
    )
    growth, slope, workshop = suite.run("soak", Size.FULL)
    assert workshop.status == status
    assert (growth.status, slope.reading.ours) == (status, pytest.approx(60 * leak_mb_a_minute, abs=1e-6))


@pytest.mark.parametrize("minutes", ["0", "soon", "-1"])
def test_a_soaks_length_must_be_a_number(monkeypatch, minutes):
    monkeypatch.setenv(soak.LENGTH_VARIABLE, minutes)
    with pytest.raises(Missing, match=soak.LENGTH_VARIABLE):
        suite.contests("soak", Size.FULL)


def test_each_flood_is_judged_by_the_steps_of_its_own_spells(monkeypatch):
    floods = neighbours.PLANS[Size.FULL].floods
    quiet = [(2 * n, 2 * n + 1) for n in range(len(floods))]
    troubled = [(until_s, until_s + 1) for _, until_s in quiet]
    steps = [(from_s, 0.004) for from_s, _ in quiet]
    for name, (from_s, _) in zip(floods, troubled, strict=True):
        steps.append((from_s, 0.012 if name == "pings" else 0.006))
    outcome = neighbours.Outcome(Walks(steps), quiet, troubled, {name: Counter() for name in floods})
    monkeypatch.setattr(neighbours, "run", lambda _: outcome)
    rows = list(suite.run("neighbours", Size.FULL))
    assert [row.reading.ours for row in rows] == pytest.approx([1.5, 3, 1.5, 1.5])
    assert [row.status for row in rows] == ["met", "missed", "met", "met"]


def test_a_fault_in_the_server_spoils_a_run(tmp_path):
    (log := tmp_path / "log").write_text("started\nTraceback: ZeroDivisionError")
    with pytest.raises(Disagreement, match="ZeroDivisionError"):
        Server(0, 0, log).require_no_faults()


def test_a_lost_rider_a_lost_steer_or_stuck_traffic_spoils_the_rides():
    motorists = [SimpleNamespace(controls=(1, 0.5))]
    require_driven(motorists, [Seen(True, (1, 0.5))])
    for seen, complaint in ((Seen(False, (1, 0.5)), "parted"), (Seen(True, (1, 0)), "has the controls")):
        with pytest.raises(Disagreement, match=complaint):
            require_driven(motorists, [seen])
    with pytest.raises(Disagreement, match="only 1 of 2"):
        require_mostly_moving(1, 2)
