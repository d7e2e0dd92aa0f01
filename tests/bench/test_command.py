"""Races, absent and broken rows, and what is done with a saved run."""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from bench import cases, disk, npm, suite
from bench.__main__ import main
from bench.contest import Absent, Gauge, Missing, Race, Reading, Rounds, take_turns


def bench(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def rows_of(result):
    return json.loads(result.stdout)["rows"]


def race(theirs=(30, 31, 32), ours=(10, 10, 10), work="a crowd", peer="ws 8.1.0", **others):
    return Race(work=work, peer=peer, unit="ms", target=3, run=lambda: Rounds(ours, theirs), **others)


def gauge(*samples):
    return Gauge(work="a stall", unit="ms", target=50, read=lambda: Reading.of(samples))


@pytest.fixture
def run(monkeypatch):
    def run(entries, *arguments):
        monkeypatch.setattr(suite, "contests", lambda name, size: entries)
        return bench("walk", *arguments)

    return run


@pytest.fixture
def save(run, tmp_path):
    def save(name, *entries, encoding="utf-8"):
        (path := tmp_path / name).write_text(run(entries, "--json").stdout, encoding)
        return path

    return save


def test_a_race_and_a_sampled_gauge_show_medians_and_quartiles(run):
    result = run([race(), gauge(10, 20, 60)])
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert "walk a crowd ws 8.1.0 10.0 ms 31.0 ms 3.10× 3.05–3.15 3× met" in lines
    assert "walk a stall 20.0 ms 15.0–40.0 <50 ms met" in lines
    assert "[1/1] walk: a crowd (ws 8.1.0): 10.0 ms, 3.10×: met" in result.stderr


def test_sides_that_take_turns_keep_their_own_samples():
    clock = iter(range(6))
    assert take_turns(lambda: next(clock), lambda: -next(clock), 3) == Rounds([0, 3, 4], [-1, -2, -5])


@pytest.mark.parametrize("entry", [race(ours=(0, 1, 1)), race(ours=(1,)), race((), ()), gauge(float("nan"))])
def test_samples_that_cannot_be_right_are_wrong(run, entry):
    assert [row["status"] for row in rows_of(run([entry], "--json"))] == ["wrong"]


def test_a_missing_or_broken_row_loses_no_other(run, monkeypatch, tmp_path):
    monkeypatch.setattr(npm, "PEERS", tmp_path)
    entries = [
        Absent(work="stepped", peer="jolt", reason="needs Python 3.12"),
        Gauge(work="synced", unit="s", read=lambda: npm.installed("ws")),
        Gauge(work="divided", unit="s", read=lambda: 1 / 0),
        race(),
    ]
    result = run(entries, "--json")
    assert [row["status"] for row in rows_of(result)] == ["missing", "missing", "broken", "met"]
    assert (result.exit_code, "ZeroDivisionError" in result.stderr) == (1, True)


def test_an_interrupted_run_prints_what_it_had(run):
    def interrupt():
        raise KeyboardInterrupt

    result = run([race(), Gauge(work="long", unit="s", read=interrupt)], "--json")
    assert ([row["work"] for row in rows_of(result)], result.exit_code) == (["a crowd"], 130)


def test_benchmarks_run_in_the_order_named_and_one_that_dies_loses_no_other(tmp_path):
    for name, last in (("lives", "print('chatter')"), ("dies", "os._exit(3)")):
        (tmp_path / f"{name}.py").write_text(
            "import os\nfrom bench.contest import *\n"
            "def contests(size):\n"
            "    yield Gauge(work='first', unit='s', read=lambda: Reading(1))\n"
            f"    yield Gauge(work='last', unit='s', read=lambda: {last} or Reading(2))\n"
        )
    (script := tmp_path / "run.py").write_text(
        f"import sys; sys.path.insert(0, {str(Path(cases.__file__).parents[2])!r})\n"
        f"from bench import cases; cases.__path__.append({str(tmp_path)!r})\n"
        "if __name__ == '__main__': from bench.__main__ import main; main()\n"
    )
    result = subprocess.run([sys.executable, script, "dies", "lives", "--json"], capture_output=True)
    assert [(row["benchmark"], row["status"], row["reason"]) for row in rows_of(result)] == [
        ("dies", "checked", None),
        ("dies", "broken", "its process ended with status 3"),
        *[("lives", "checked", None)] * 2,
    ]
    assert result.returncode == 1


def test_the_list_says_what_each_benchmark_is():
    assert all(suite.summary(name) for name in suite.names())
    assert " ".join(bench("--list", "soak").stdout.split()) == (
        f"soak {suite.summary('soak')} It runs only when named."
    )


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        (race(), race((60, 61, 62), peer="ws 9.0.0"), "better"),
        (race(), race((20, 21, 22)), "worse"),
        (race(is_ceiling=True), race((20, 21, 22), is_ceiling=True), "better"),
        (race(), race((60, 62, 64), (20, 20, 20)), "within spread"),
        (race(), race((20, 45, 70)), "within spread"),
        (race(), race((33, 33.5, 34)), "within spread"),
        (race(), race((90,), (10,)), "no spread"),
        (gauge(10, 11, 12), gauge(20, 21, 22), "higher"),
        (gauge(10), gauge(40), "no spread"),
    ],
)
def test_only_a_change_beyond_the_spread_is_flagged(run, save, before, after, verdict):
    result = run([after], "--compare", save("before.json", before), "--json")
    assert [change["verdict"] for change in json.loads(result.stdout)["changes"]] == [verdict]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_run_is_compared_however_a_shell_saved_it(run, save, encoding):
    earlier = save("before.json", race(work="10× µ"), gauge(1), encoding=encoding)
    output = run([race(ours=(5, 5, 5), work="10× µ"), race()], "--compare", earlier).stdout
    lines = [" ".join(line.split()) for line in output.splitlines()]
    assert "walk 10× µ ws 8.1.0 10.0 ms 5.00 ms -50% 3.10× 6.20× +100% better !" in lines
    assert {"walk a crowd ws 8.1.0 10.0 ms 3.10× new", "walk a stall 1.00 ms gone"} < set(lines)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"name  work  peer", "it is not JSON"),
        (b"\x89PNG\xff", "it is not JSON"),
        (b"[]", "it is not an object"),
        (b'{"machine": "a", "size": "full"}', "$.rows"),
        (
            b'{"machine": "a", "size": "full", "rows": [{"benchmark": 1, "status": "met"}]}',
            "rows[0].benchmark",
        ),
        (b'{"machine": "a", "size": "tiny", "rows": []}', "is of the tiny size"),
    ],
)
def test_a_file_that_cannot_be_compared_is_refused_before_anything_runs(run, tmp_path, content, cause):
    (path := tmp_path / "other.json").write_bytes(content)
    result = run([race()], "--compare", path)
    assert (result.exit_code, "Running" in result.stderr) == (2, False)
    assert str(path) in result.stderr
    assert cause in result.stderr


def test_merged_runs_keep_the_latest_figure_of_each_row(save):
    first = save("1.json", race(), Absent(work="stepped", peer="jolt", reason="old Python"), gauge(1))
    second = save("2.json", race((60, 60, 60), work="stepped", peer="jolt 1.0"), gauge(2))
    third = save("3.json", Absent(work="a crowd", peer="ws", reason="no Node"))
    rows = rows_of(bench("--load", first, "--load", second, "--load", third, "--json"))
    assert [(row["work"], row["status"]) for row in rows] == [
        ("a crowd", "met"),
        ("stepped", "met"),
        ("a stall", "met"),
    ]
    assert rows[2]["reading"]["ours"] == 2
    assert json.loads(bench("--load", first, "--json").stdout) == json.loads(first.read_text())


def test_text_in_a_saved_run_stays_text(save):
    path = save("run.json", race(work="a|b <i> [red]\x1b[2J"))
    assert "a|b <i> [red]�[2J" in bench("--load", path).stdout
    assert (
        r"| walk | a\|b \<i> \[red]�\[2J | ws 8.1.0 | 10.0 ms |" in bench("--load", path, "--markdown").stdout
    )


def test_a_saved_run_is_plotted(save, tmp_path):
    path = save("run.json", race(work="$a$ crowd"), gauge(0), Absent(work="stepped", reason="none"))
    assert bench("--load", path, "--plot", tmp_path / "plot.jpg").exit_code == 2
    bench("--load", path, "--plot", picture := tmp_path / "new/plot.svg")
    texts = set(ElementTree.parse(picture).getroot().itertext())
    assert {"walk: $a$ crowd (ws)", "3.10×", "target 3×", "missing", "0 ms", "target <50 ms"} < texts


def test_a_world_is_not_put_in_memory(monkeypatch, tmp_path):
    for name in ("in memory", "on disk"):
        (tmp_path / name).mkdir()
    (mounts := tmp_path / "mounts").write_text(
        f"/dev/a / ext4 rw 0 0\ntmpfs {tmp_path.resolve()}/in\\040memory tmpfs rw 0 0\n"
    )
    monkeypatch.setattr(disk, "_MOUNTS", mounts)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "in memory"))
    monkeypatch.setattr(disk, "_OTHER_PLACES", (tmp_path / "absent", tmp_path / "on disk"))
    with disk.directory_on_disk() as directory:
        assert directory.parent == tmp_path / "on disk"
    monkeypatch.setattr(disk, "_OTHER_PLACES", ())
    with pytest.raises(Missing, match="TMPDIR"), disk.directory_on_disk():
        pass
