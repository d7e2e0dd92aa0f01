import json
import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest
from attrs import evolve
from click.testing import CliRunner

from bench import suite, timing
from bench.__main__ import main
from bench.contest import Contest, Disagreement, Missing, Size, require_close
from bench.scenes import edinburgh
from bench.scenes.suburb import HOUSE, suburb
from tests.support.forked import CAN_FORK, Forked
from tests.support.worlds import run_for


def tiny_contests(name):
    try:
        return suite.contests(name, Size.TINY)
    except Missing as missing:
        pytest.skip(str(missing))


def bench(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def rows_of(result):
    return json.loads(result.stdout)["rows"]


@pytest.mark.parametrize("name", suite.names())
def test_each_benchmark_agrees_with_its_peer_at_the_tiny_size(name, monkeypatch):
    # They all start their servers in one way, so it is enough that one of them waits for the imports.
    if CAN_FORK and name != "move":
        forking = SimpleNamespace(PIPE=None, Popen=lambda command, stderr, **_: Forked(command, stderr))
        monkeypatch.setattr("bench.load.server.subprocess", forking)
    result = bench(name, "--tiny", "--json")
    rows = rows_of(result)
    missing = [row["reason"] for row in rows if row["status"] == "missing"]
    ran = [(row["status"], row["reason"]) for row in rows if row["status"] != "missing"]
    assert rows
    assert (ran, result.exit_code) == ([("checked", None)] * len(ran), 0)
    if missing:
        pytest.skip(f"{len(missing)} of {len(rows)} rows: {missing[0]}")


def test_the_suburb_is_512_m_with_1000_houses_of_ten_boxes():
    scene = suburb(Size.FULL)
    assert (scene.side_m, scene.heights_mm.shape, len(scene.houses), len(HOUSE)) == (
        512,
        (257, 257),
        1000,
        10,
    )


def assert_caught(contest, side, spoil):
    """Spoils the first answer that `spoil` does not return None for."""
    answers = list(getattr(contest, side)())
    place = next(place for place, answer in enumerate(answers) if spoil(answer) is not None)
    answers[place] = spoil(answers[place])
    with pytest.raises(Disagreement, match="differ in 1 of"):
        timing.measure(evolve(contest, **{side: lambda: answers}), Size.TINY)


def test_a_surface_a_centimetre_out_on_either_side_is_caught():
    single, batched, *_ = tiny_contests("surface")
    assert_caught(single, "ours", lambda height: height + 0.01)
    assert_caught(single, "ours", lambda height: np.nan)
    assert_caught(batched, "ours", lambda heights: np.append(heights[:-1], heights[-1] - 0.01))
    assert_caught(single, "theirs", lambda hit: (hit[0], hit[1] + 0.01))


def test_a_wrong_time_of_flight_or_balls_left_lying_are_caught():
    contest, _ = tiny_contests("balls")
    assert_caught(contest, "theirs", lambda arc: evolve(arc, duration_seconds=arc.duration_seconds + 0.001))
    arcs = contest.ours()
    run_for(contest.ours.__self__.world, 10)
    with pytest.raises(Disagreement, match="in the air"):
        contest.check(arcs, arcs)


@pytest.mark.parametrize("side", ["ours", "theirs"])
def test_a_lost_triangle_or_a_filled_notch_on_either_side_is_caught(side):
    triangulate = pytest.importorskip("bench.cases.triangulate")
    notched = np.array([(2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 0)], float)
    contest = triangulate.contest_over([notched], "one notched outline", 3)
    timing.measure(contest, Size.TINY)
    assert_caught(contest, side, lambda cut: cut.ravel()[3:])
    assert_caught(contest, side, lambda cut: np.array([(0, n, n + 1) for n in range(1, 5)]))


@pytest.mark.parametrize(("found", "expected"), [([], []), ([1], [1, 1])])
def test_absent_answers_are_no_agreement(found, expected):
    with pytest.raises(Disagreement):
        require_close("answers", found, expected, 1)


def test_a_missing_peer_is_shown_as_missing(monkeypatch):
    monkeypatch.delitem(sys.modules, "bench.cases.triangulate", raising=False)
    monkeypatch.setitem(sys.modules, "mapbox_earcut", None)
    result = bench("triangulate", "--tiny")
    assert "missing" in result.stdout
    assert "mapbox_earcut is not installed" in result.stdout
    assert result.exit_code == 0


def test_missing_data_is_shown_as_missing(monkeypatch, tmp_path):
    pytest.importorskip("mapbox_earcut")
    monkeypatch.setattr(edinburgh, "BUILDINGS", tmp_path / "buildings.geojson")
    *drawn, row = rows_of(bench("triangulate", "--tiny", "--json"))
    assert {each["status"] for each in drawn} == {"checked"}
    assert (row["status"], row["timing"]) == ("missing", None)
    assert "buildings.geojson is not here" in row["reason"]


def test_an_unknown_name_is_refused_with_the_known_ones():
    result = bench("wlak")
    assert result.exit_code == 2
    assert "'walk'" in result.stderr


class Duel:
    """The only benchmark, on a clock of its own: 1,000 operations take us 20 ms, and the peer 80 ms."""

    def __init__(self, monkeypatch, target, their_answer=1, is_ceiling=False):
        self.now_ns, self.turns = 0, ""
        contest = Contest(
            work="a race",
            peer="numpy",
            target=target,
            is_ceiling=is_ceiling,
            operations=1000,
            ours=lambda: self.take("o", 20, 1),
            theirs=lambda: self.take("t", 80, their_answer),
            check=lambda ours, theirs: require_close("the answers", ours, theirs, 0),
        )
        monkeypatch.setattr(time, "process_time_ns", lambda: self.now_ns)
        monkeypatch.setattr(suite, "contests", lambda name, size: [contest])

    def take(self, side, milliseconds, answer):
        self.now_ns += milliseconds * 1_000_000
        self.turns += side
        yield answer


@pytest.mark.parametrize(("target", "result"), [(3, "met"), (5, "missed")])
def test_the_table_gives_both_times_the_ratio_and_the_target(monkeypatch, target, result):
    Duel(monkeypatch, target)
    row = next(line for line in bench("walk").stdout.splitlines() if "a race" in line)
    assert row.split()[-8:] == ["20.0", "µs", "80.0", "µs", "4.00×", "4.00–4.00", f"{target}×", result]


@pytest.mark.parametrize(("target", "result"), [(3, "missed"), (5, "met")])
def test_a_ceiling_is_met_by_staying_under_it(monkeypatch, target, result):
    Duel(monkeypatch, target, is_ceiling=True)
    row = next(line for line in bench("walk").stdout.splitlines() if "a race" in line)
    assert row.split()[-2:] == [f"≤{target}×", result]


def test_the_sides_take_turns_and_alternate_who_goes_first(monkeypatch):
    race = Duel(monkeypatch, 3)
    bench("walk")
    assert "otto" * 10 in race.turns


def test_a_wrong_answer_is_never_timed_and_fails_the_run(monkeypatch):
    race = Duel(monkeypatch, 3, their_answer=2)
    result = bench("walk", "--json")
    (row,) = rows_of(result)
    assert (row["status"], row["timing"], race.turns, result.exit_code) == ("wrong", None, "ot", 1)
    assert "1 against 2" in row["reason"]
