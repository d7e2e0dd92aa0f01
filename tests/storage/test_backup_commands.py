import json
import os
import shutil
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.storage.disks import accounts_in, contents_of, crash_after_registering, opened, register
from tests.storage.kept_worlds import unpack
from tests.support.terminal import terminal
from world.storage.backups import SPARE_BYTES


@pytest.fixture
def backup(data, tmp_path):
    """Of the world while it has only Ada."""
    assert terminal("backup", tmp_path / "backup", "--data", data).status == 0
    return tmp_path / "backup"


def refusal(*arguments):
    ended = terminal(*arguments)
    assert ended.status and len(ended.err.splitlines()) == 1
    return ended.err


def test_a_backup_of_a_crashed_world_has_what_its_log_held(data, tmp_path):
    crash_after_registering(data, "Bo")
    before = contents_of(data)
    made = json.loads(terminal("backup", tmp_path, "--data", data, "--json").out)
    assert contents_of(data) == before
    assert terminal("restore", made["file"], "--data", tmp_path / "new/world").status == 0
    assert accounts_in(tmp_path / "new/world") == ["Ada", "Bo"]


def test_backups_into_a_directory_never_share_a_name(data, tmp_path):
    for _ in range(3):
        terminal("backup", tmp_path, "--data", data)
    assert len(list(tmp_path.glob("world-*.sqlite"))) == 3


def test_a_file_is_replaced_only_when_asked(data, backup):
    before = backup.read_bytes()
    register(data, "Bo")
    assert "--force" in refusal("backup", backup, "--data", data)
    assert backup.read_bytes() == before
    assert terminal("backup", backup, "--data", data, "--force").status == 0
    assert backup.read_bytes() != before


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("data/world.sqlite", "own files"),
        ("data/../data/world.sqlite-wal", "own files"),
        ("data/world.lock", "own files"),
        ("data/stillworld.toml", "own files"),
        ("data/operator.sock", "own files"),
        ("data/restoring.sqlite", "own files"),
        ("link", "own files"),
        ("pipe", "not an ordinary file"),
        ("absent/", "no directory"),
        ("absent/file", "no directory"),
    ],
)
def test_not_even_force_puts_a_backup_where_it_cannot_be(data, tmp_path, file, words):
    (tmp_path / "link").symlink_to(data / "world.sqlite")
    os.mkfifo(tmp_path / "pipe")
    before = contents_of(data)
    assert words in refusal("backup", f"{tmp_path}/{file}", "--data", data, "--force")
    assert contents_of(data) == before


def test_a_backup_leaves_the_server_room_on_its_disk(data, tmp_path, monkeypatch):
    needed = (data / "world.sqlite").stat().st_size + SPARE_BYTES
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=needed - 1))
    assert "MB are free" in refusal("backup", tmp_path / "copy", "--data", data)
    assert list(tmp_path.iterdir()) == [data]
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=needed))
    assert terminal("backup", tmp_path / "copy", "--data", data).status == 0


def test_a_running_world_is_never_restored_over(data, backup):
    with opened(data):
        assert "in use" in refusal("restore", backup, "--data", data, "--force")


def test_a_world_is_replaced_only_when_asked_and_is_kept_with_its_log(data, backup):
    crash_after_registering(data, "Bo")
    before = contents_of(data)
    assert "--force" in refusal("restore", backup, "--data", data)
    assert contents_of(data) == before
    for number in (1, 2):
        restored = json.loads(terminal("restore", backup, "--data", data, "--force", "--json").out)
        assert restored["replaced"] == str(data / f"replaced-{number}")
        assert list(contents_of(data)) == ["world.sqlite"]
    assert (accounts_in(data), accounts_in(data / "replaced-1")) == (["Ada"], ["Ada", "Bo"])


def test_a_damaged_world_is_restored_over(data, backup):
    (data / "world.sqlite").write_text("rubbish")
    assert terminal("restore", backup, "--data", data, "--force").status == 0
    assert accounts_in(data) == ["Ada"]
    assert (data / "replaced-1/world.sqlite").read_text() == "rubbish"


def test_only_a_sound_backup_is_restored(data, backup, tmp_path):
    before = contents_of(data)
    backup.write_bytes(backup.read_bytes().replace(b'"transform"', b'"trbnsform"'))
    assert "cannot be read" in refusal("restore", backup, "--data", data, "--force")
    assert "not restored" in refusal("restore", backup, "--data", tmp_path / "new")
    assert "the world itself" in refusal("restore", data / "world.sqlite", "--data", data, "--force")
    assert contents_of(data) == before and not (tmp_path / "new").exists()


def test_a_backup_in_an_older_format_is_restored(tmp_path, no_shipped_designs):
    unpack(1, tmp_path)
    assert terminal("restore", tmp_path / "world.sqlite", "--data", tmp_path / "new").status == 0
    assert accounts_in(tmp_path / "new") == ["Ada", "Bø", "Cy"]


def test_a_restore_killed_at_any_step_leaves_one_world_whole_and_loses_neither(data, backup, monkeypatch):
    def noting(real):
        def move(*arguments):
            moments.append(shutil.copytree(data, data.with_name(f"moment-{next(numbers)}")))
            return real(*arguments)

        return move

    crash_after_registering(data, "Bo")
    moments, numbers = [], count()
    with monkeypatch.context() as patch:
        for name in ("rename", "replace"):
            patch.setattr(Path, name, noting(getattr(Path, name)))
        assert terminal("restore", backup, "--data", data, "--force").status == 0
    before, *after = moments
    assert accounts_in(before) == ["Ada", "Bo"]
    assert len(after) >= 4
    for moment in after:
        assert (accounts_in(moment), accounts_in(moment / "replaced-1")) == (["Ada"], ["Ada", "Bo"])
