import os
import re
import shutil
from datetime import timedelta
from ipaddress import ip_network
from pathlib import Path

import attrs
import click
import pytest

from tests.support.terminal import terminal
from world.cli.configuration import Choice, configure, settings_for
from world.cli.configuration_files import ConfigurationError
from world.cli.configuration_flags import FLAGS, configured
from world.cli.configuration_keys import KEYS
from world.cli.configuration_warnings import log_configuration
from world.cli.logs import LogSettings
from world.cli.options import data_option, world_flags, world_options
from world.cli.remote import DEFAULT_URL, server_options
from world.server.language_settings import LanguageSettings
from world.server.settings import Backups, Registration, Settings

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/stillworld.toml"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in [name for name in os.environ if name.startswith("STILLWORLD_")]:
        monkeypatch.delenv(variable)


def write(text, path="stillworld.toml"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


@configured
@click.command
@world_flags
@click.pass_obj
def capturing(found, configuration, **_):
    found.append(configuration)


def given(*flags):
    """The configuration that `serve` gets from those flags."""
    found = []
    capturing.main(list(flags), obj=found, standalone_mode=False)
    return found[0]


def received(options):
    """What a command with those options gets when it is given no flags."""
    found = {}
    click.command("x")(options(lambda **arguments: found.update(arguments))).main([], standalone_mode=False)
    return found


def refusal(*flags, **environment):
    before = set(Path().rglob("*"))
    # A missing grid stops a command whose configuration is wrongly accepted.
    result = terminal("serve", "--terrain", "missing.asc", *flags, **environment)
    [line] = result.err.splitlines()
    assert (result.status, result.out, set(Path().rglob("*"))) == (2, "", before)
    assert line.isprintable() and len(line) < 400
    return line.removeprefix("stillworld: ")


def test_with_nothing_chosen_everything_is_the_default():
    assert attrs.astuple(given(), recurse=False) == (
        None, Path("stillworld-data"), None, Settings(), LogSettings(), None,
    )  # fmt: skip


def test_flags_beat_the_environment_which_beats_the_file(monkeypatch):
    write("port = 1\nscripts = false\n[limits]\nconnections = 1\nchat_burst = 1\nrequest_burst = 1")
    for name in ("PORT", "LIMITS_CONNECTIONS", "LIMITS_CHAT_BURST"):
        monkeypatch.setenv(f"STILLWORLD_{name}", "2")
    monkeypatch.setenv("STILLWORLD_LIMITS_REQUEST_BURST", "")
    settings = given("--port", "3", "--set", "limits.connections=3").settings
    limits = settings.limits
    assert (settings.port, limits.connections, limits.chat_burst, limits.request_burst) == (3, 3, 2, 1)
    assert not settings.scripts
    assert settings_for(Path("stillworld-data")).port == 2


def test_every_flag_sets_its_key(monkeypatch):
    monkeypatch.setenv("STILLWORLD_LLM_KEY", " sesame\n")
    line = """--host :: --port 0 --public-url https://a.example --trusted-proxies ::1,10.0.0.0/8
        --trusted-proxies 127.0.0.1 --allowed-origins * --registration invite-only --backup-every 6h
        --backup-keep 3 --log-format JSON --log-level debug --no-rate-limits --no-scripts --name Harbour
        --llm-url http://127.0.0.1:1/v1 --llm-model tiny --llm-tokens-per-hour 5 --llm-timeout 0.5 --data w"""
    assert {flag.spelling for flag in FLAGS} <= set(line.split())
    proxies = tuple(map(ip_network, ("::1", "10.0.0.0/8", "127.0.0.1")))
    settings = Settings("::", 0, "https://a.example", proxies, ("*",), Registration.INVITE, False, False)
    assert attrs.astuple(given(*line.split()), recurse=False)[1:] == (
        Path("w"),
        "Harbour",
        attrs.evolve(settings, backups=Backups(timedelta(hours=6), 3)),
        LogSettings("json", "debug"),
        LanguageSettings("http://127.0.0.1:1/v1", "tiny", "sesame", 5, 0.5),
    )


def test_a_flag_can_take_back_what_the_file_says():
    write(
        """public_url = "http://a"\ntrusted_proxies = ["::1"]\nbackups.every = "1h"\nllm.url = "http://a" """
    )
    chosen = given("--public-url", "", "--trusted-proxies", "", "--backup-every", "never", "--llm-url", "")
    assert (chosen.settings, chosen.language) == (Settings(), None)


@pytest.mark.parametrize(
    ("key", "written", "read"),
    [
        ("public_url", "HTTPS://World.Example.org:443/", "https://world.example.org"),
        ("public_url", "http://a.example:443/My/wörld//", "http://a.example:443/My/w%C3%B6rld"),
        ("public_url", "https://Straße.example", "https://xn--strae-oqa.example"),
        ("allowed_origins", "http://[0:0::1]:80/, http://A:8", ("http://[::1]", "http://a:8")),
        ("quotas.lua_bytes", "1.5 MiB", 3 << 19),
        ("quotas.things", "10_000", 10_000),
        ("llm.timeout", "3m", 180),
        ("scripts", "Off", False),
    ],
)
def test_a_value_is_read_into_its_one_spelling(key, written, read):
    assert Choice(key, written, "--set").read() == read


@pytest.mark.parametrize("name", [name for name, key in KEYS.items() if type(key.default) in (int, float)])
def test_every_number_is_bounded(name):
    assert Choice(name, str(KEYS[name].default), "here").read() == KEYS[name].default
    for value in (-1, True, float("nan"), "nan", "inf", 10**400, "many", [1], *[0] * (name != "port")):
        with pytest.raises(ConfigurationError, match=rf"^here: {name} must be .*from [\d.]+.* to "):
            Choice(name, value, "here").read()


@pytest.mark.parametrize(
    ("key", "inside", "outside"),
    [
        ("port", 65_535, 65_536),
        ("limits.connections", 10**9, 10**9 + 1),
        ("limits.connections", 1, 1.5),
        ("limits.work_share", 1, 1.01),
        ("quotas.lua_bytes", "1024 GiB", "1025 GiB"),
        ("backups.every", "1s", "0.9s"),
        ("name", "n" * 64, "n" * 65),
    ],
)
def test_a_bound_is_where_it_is_said_to_be(key, inside, outside):
    assert Choice(key, inside, "here").read()
    with pytest.raises(ConfigurationError, match=key):
        Choice(key, outside, "here").read()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('registration = "shut"', ": registration must be open, invite or closed, not 'shut'"),
        ("scripts = 0", ": scripts must be true or false, not 0"),
        ("[limits]\nconections = 4", ": 'limits.conections' is not a key; did you mean limits.connections?"),
        ("[quota]\nthings = 4", "did you mean quotas.things?"),
        ("things = 4", "did you mean quotas.things?"),
        ("public-url = 4", "did you mean public_url?"),
        ("[log]\nport = 4", "port goes above the first [table]"),
        ("[log]\ncolour = 4", "expected one of format, level"),
        ("[bakups]", "did you mean backups?"),
        ('"a\\n\\u001b" = 4', "'a\\n\\x1b' is not a key; expected one of data, name, host"),
        ("backups = true", ": backups is a table, whose keys are every, keep, directory"),
        ("[port]\na = 1", ": port must be a whole number from 0 to 65,535, not a table"),
        ("[backups]\nevery = 6h", ":2: the value of every is not TOML"),
        ("[backups]\nevery = 6", 'such as "90s", "6h" or "14d", not 6'),
        ("port = 1\nport = 2", ":2: port is set twice"),
        ("port =\xa01", ":1: the value of port is not TOML: it has a non-breaking space"),
        ("[log", ":1: this is not TOML"),
        ("data = 4", ": data must be a path, not 4"),
        ('trusted_proxies = ["localhost"]', ": trusted_proxies must be IP addresses or networks"),
        ('public_url = "world.example.org"', ': public_url must be an address such as "https://'),
        ('allowed_origins = ["https://a.example/map"]', ": allowed_origins must be origins with no path"),
        ('allowed_origins = ["https://*.example"]', ": allowed_origins must be origins"),
        ('public_url = "https://me:secret@a.example"', "with no password, query or fragment"),
        ('[llm]\nkey = "secret"', "goes in STILLWORLD_LLM_KEY alone"),
        ("[llm]\nkey = secret", ":2: the value of key is not TOML"),
        ('[llm]\nurl = "http://a/?key=secret"', ": llm.url must have no password or query"),
        ('[llm]\nurl = "http://a"', ": llm.url needs llm.model"),
        pytest.param("a = " + "[" * 5_000, "too deeply nested", id="deep"),
        pytest.param("port = " + "9" * 5_000, "too long", id="long"),
    ],
)
def test_a_mistake_in_the_file_is_one_line_that_names_the_key(text, words):
    write(text)
    line = refusal()
    assert line.startswith("stillworld.toml:") and words in line
    assert "secret" not in line


@pytest.mark.parametrize(
    ("flags", "environment", "start"),
    [
        (["--backup-keep", "0"], {}, "--backup-keep: backups.keep must be a whole number from 1 to"),
        (["--set", "quotas.thing=1"], {}, "--set: 'quotas.thing' is not a key; did you mean quotas.things?"),
        (["--set", "port"], {}, "--set takes KEY=VALUE"),
        (["--name", ""], {}, "--name: name must be 1 to 64 printable characters"),
        (["--config", "no.toml"], {}, "--config: no.toml: No such file"),
        ([], {"STILLWORLD_CONFIG": "."}, "STILLWORLD_CONFIG: .: Is a directory"),
        ([], {"STILLWORLD_LOG_LEVEL": "loud"}, "STILLWORLD_LOG_LEVEL: log.level must be debug, info,"),
        ([], {"STILLWORLD_REGISTRATON": "closed"}, "STILLWORLD_REGISTRATON sets no key; did you mean STILL"),
        ([], {"STILLWORLD_LIMITS_X": "1"}, "STILLWORLD_LIMITS_X sets no key"),
    ],
)
def test_a_mistake_elsewhere_names_its_flag_or_variable(flags, environment, start):
    assert refusal(*flags, **environment).startswith(start)


def test_the_variables_of_clients_and_builds_are_left_alone(monkeypatch):
    for name in ("URL", "TOKEN", "WEB_BUNDLE", "CHECKED", "SEED", "TRIALS", "CHROMIUM"):
        monkeypatch.setenv(f"STILLWORLD_{name}", "1")
    assert given().settings == Settings()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_is_the_same_however_it_was_saved(encoding):
    Path("stillworld.toml").write_bytes('name = "Île"\r\n[log]\r\nlevel = "error"\r\n'.encode(encoding))
    assert (given().name, given().log.level) == ("Île", "error")


def test_the_named_file_comes_first_and_then_the_worlds_own(monkeypatch):
    for port, path in enumerate(("stillworld.toml", "w/stillworld.toml", "variable.toml", "flag.toml"), 1):
        write(f"port = {port}", path)
    assert [given("--data", data).settings.port for data in ("other", "w")] == [1, 2]
    monkeypatch.setenv("STILLWORLD_CONFIG", "variable.toml")
    assert given("--data", "w").settings.port == 3
    assert given("--data", "w", "--config", "flag.toml").settings.port == 4


def test_a_file_that_names_its_world_is_not_applied_to_another(tmp_path, caplog):
    write('data = "w"\nname = "Harbour"')
    assert given().name == given("--data", str(tmp_path / "w")).name == "Harbour"
    other = given("--data", "other")
    assert other.name is None
    log_configuration(other)
    assert [(each.levelname, each.file) for each in caplog.records] == [
        ("WARNING", tmp_path / "stillworld.toml")
    ]
    write('data = "w"', "other/stillworld.toml")
    assert refusal("--data", "other").startswith("other/stillworld.toml: data names other/w, but")


def test_a_file_beside_a_world_is_that_worlds():
    write("port = 1")
    write("", "world.sqlite")
    assert (given().data, given().settings.port, given("--data", "w").settings.port) == (Path(), 1, 8080)


def test_a_path_in_a_file_is_relative_to_the_file():
    write('data = "w"\nbackups.directory = "../b"', "etc/a.toml")
    chosen = given("--config", "etc/a.toml")
    assert (chosen.data, chosen.settings.backups.directory) == (Path("etc/w"), Path("etc/../b"))
    assert given("--config", "etc/a.toml", "--set", "backups.directory=b").settings.backups.directory == Path(
        "b"
    )


def test_every_command_finds_the_world_even_if_another_key_is_wrong(monkeypatch):
    def places():
        return {received(data_option)["data"], received(world_options)["options"].data}

    assert (places(), received(server_options)["url"]) == ({Path("stillworld-data")}, DEFAULT_URL)
    write('data = "w"\nport = -1')
    assert places() == {Path("w")}
    assert received(server_options) == {"url": None, "data": Path("w"), "token": None}
    monkeypatch.setenv("STILLWORLD_DATA", "v")
    assert places() == {given().data} == {Path("v")}
    monkeypatch.setenv("STILLWORLD_URL", "http://a.example")
    assert received(server_options)["url"] == "http://a.example"


@pytest.mark.parametrize(
    ("flags", "warned"),
    [
        ("--no-rate-limits --host ::1", []),
        ("--host 0.0.0.0 --public-url http://a --trusted-proxies ::1", []),
        ("--public-url http://a", ["public_url"]),
        ("--no-rate-limits --host 0.0.0.0", ["rate_limits"]),
        ("--no-rate-limits --trusted-proxies 0.0.0.0/0", ["trusted_proxies", "rate_limits"]),
    ],
)
def test_an_unwise_way_of_being_open_is_warned_of(caplog, flags, warned):
    log_configuration(given(*flags.split()))
    assert [message.split()[0] for message in caplog.messages] == warned


def test_the_example_changes_nothing_until_it_is_uncommented_and_shows_the_true_defaults():
    shutil.copy(EXAMPLE, ".")
    untouched = configure()
    assert (untouched.file, untouched.settings) == (Path("stillworld.toml"), Settings())
    write(re.sub(r"^#(?=\w)(?!.*an example)", "", EXAMPLE.read_text(), flags=re.M))
    assert configure() == untouched
    write(re.sub(r"^#(?=\w)", "", EXAMPLE.read_text(), flags=re.M))
    assert configure().language == LanguageSettings("http://127.0.0.1:11434/v1", "my-model")
    assert configure().settings.backups == Backups(timedelta(hours=6), 7, Path("backups"))


def test_the_docs_give_every_key_with_its_default_and_its_flag():
    keys_section = (
        (ROOT / "docs/configuration.md").read_text().partition("## Keys")[2].partition("## Logs")[0]
    )
    rows = {
        name: (default, rest)
        for name, default, rest in re.findall(r"^\| `(\S+)` \|(.*?)\|(.*)", keys_section, re.M)
    }
    assert set(rows) == set(KEYS)
    for name, key in KEYS.items():
        if key.default not in (None, (), ""):
            assert key.read(rows[name][0].strip(' `"')) == key.default, name
    for flag in FLAGS:
        assert f"`{flag.spelling}`" in rows[flag.key][1]
