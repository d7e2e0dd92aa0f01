import json
import logging
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
import trio

from protocol.messages import Hello
from tests.support.servers import COMMAND, PATIENCE_S, Server, action, chunks, dial, serving
from tests.support.stand_in_model import stand_in
from tests.support.terminal import terminal
from world.cli import logs_output
from world.cli.logs import MOST_FIELD_CHARS, LineFormatter, LogFormat
from world.cli.logs_output import NeverWaitingHandler
from world.cli.remote import ServerError, ask, call_tool
from world.storage.lock import locked

TOKEN = "Zm9yIHRoZSB0ZXN0cyBhbG9uZSwgYW5kIG5vIG1v-_U"
UNRULY = 'a\nlevel=error "b" \\ \r\x1b[2J\x9b\x7f\u2028\u202e\ud800 é'


def record(message, *arguments, name="world.x", error=None, **extra):
    exc_info = error and (type(error), error, error.__traceback__)
    return logging.getLogger(name).makeRecord(
        name, logging.INFO, "f.py", 7, message, arguments, exc_info, extra=extra
    )


def written(*arguments, form=LogFormat.JSON, **options):
    line = LineFormatter(form, "the model's key").format(record(*arguments, **options))
    assert line.isprintable()
    return json.loads(line) if form is LogFormat.JSON else line


def raised(work):
    with pytest.raises(Exception) as caught:
        work()
    return caught.value


def test_a_record_is_its_time_level_logger_message_and_fields():
    made = record("signed %s", "in", account="Ada L", address="::1", tries=2, new=True, via=None, level=[1.5])
    made.created = 86_400.25
    assert LineFormatter(LogFormat.TEXT).format(made) == (
        'time=1970-01-02T00:00:00.250Z level=info logger=world.x message="signed in" '
        'account="Ada L" address=::1 tries=2 new=true via=null level_="[1.5]"'
    )
    assert LineFormatter(LogFormat.JSON).format(made) == (
        '{"time":"1970-01-02T00:00:00.250Z","level":"info","logger":"world.x","message":"signed in",'
        '"account":"Ada L","address":"::1","tries":2,"new":true,"via":null,"level_":[1.5]}'
    )


def test_somebodys_text_stays_within_its_field():
    assert written("x", who=UNRULY)["who"] == UNRULY
    assert json.loads(written("x", who=UNRULY, form=LogFormat.TEXT).partition(" who=")[2]) == UNRULY
    assert written("x", who="y" * 100_000)["who"] == "y" * MOST_FIELD_CHARS + "…"
    assert written("x", share=float("nan"))["share"] == "nan"


@pytest.mark.parametrize(
    "extra",
    [
        {"token": "sesame"},
        {"resume_key": "sesame"},
        {"arguments": {"invite": ["sesame"]}},
        {"said": Hello(1, token="sesame")},
        {"frame": b"sesame"},
        {"cause": KeyError("sesame")},
        {"header": "Bearer open-sesame"},
        {"link": "https://a.example/#invite=sesame"},
        {"client": f"pasted {TOKEN}."},
        {"reply": "it is the model's key"},
    ],
)
def test_a_secret_that_is_handed_to_the_log_is_withheld(extra):
    line = written("x", form=LogFormat.TEXT, **extra)
    assert f" {next(iter(extra))}=" in line
    assert not [secret for secret in ("sesame", TOKEN, "model's key") if secret in line]


def test_a_traceback_says_where_but_quotes_no_value():
    said = "sesame"

    def handle():
        try:
            {}[said]
        except KeyError as error:
            raise ExceptionGroup(said, [raised(lambda: [][0]), raised(lambda: int(said))]) from error

    def insist():
        raise ValueError("words of our own")

    told = written("x", error=raised(handle))["traceback"]
    for words in ("in handle", "{}[said]", "KeyError: [withheld]", "IndexError: list index", "ValueError"):
        assert words in told
    assert said not in told
    assert written("x", error=raised(insist))["traceback"].endswith("ValueError: words of our own")


def test_a_librarys_record_and_a_malformed_one_say_only_where_they_came_from():
    for fields in (written("bad frame sesame", name="mcp.server", body="sesame"), written("%d", "sesame")):
        assert fields["source"] == "f.py:7"
        assert "sesame" not in str(fields)


def test_what_a_stalled_reader_has_no_room_for_is_dropped_and_counted(monkeypatch):
    monkeypatch.setattr(logs_output, "MOST_WAITING_BYTES", 5_000)
    reading, writing = os.pipe()
    handler = NeverWaitingHandler(writing)
    handler.setFormatter(LineFormatter(LogFormat.JSON))
    for number in range(200):
        handler.handle(record("y" * 900, number=number))
    with os.fdopen(reading) as pipe:
        accounted, dropped = 0, 0
        while accounted + dropped < 200:
            fields = json.loads(pipe.readline())
            accounted, dropped = accounted + ("number" in fields), dropped + fields.get("dropped", 0)
        assert (accounted + dropped, dropped > 0) == (200, True)
        handler.handle(record("again"))
        assert json.loads(pipe.readline())["message"] == "again"
    handler.handle(record("to nobody"))
    handler.flush()
    os.close(writing)


def test_a_closed_standard_error_is_not_replaced_by_the_next_file(tmp_path):
    script = (
        "import os, sys; from world.cli.logs_output import fill_closed_streams; "
        "fill_closed_streams(); kept = open(sys.argv[1], 'w'); os.write(2, b'a record')"
    )
    subprocess.run(["sh", "-c", '"$@" 2>&-', "sh", sys.executable, "-c", script, tmp_path / "f"], check=True)
    assert (tmp_path / "f").read_text() == ""


async def test_a_server_whose_log_nobody_reads_serves_and_stops(tmp_path):
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    os.write(writing, b"x" * (1 << 22))
    os.set_blocking(writing, True)
    command = [COMMAND, "serve", "--port", "0", "--terrain", "flat", "--data", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=writing, text=True) as process:  # noqa: ASYNC220
        try:
            server = Server(process, SimpleNamespace(name=os.devnull))
            async with dial(server.url) as wire:
                assert (await wire.hello(LoginName="ada"))["Player"]
            assert server.stop() == 0
        finally:
            process.kill()
            os.close(reading)
            os.close(writing)


def test_the_note_in_the_lock_repeats_no_token(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["stillworld", "save", "--token", TOKEN, f"--token={TOKEN}", "a.yaml"])
    with locked(tmp_path):
        assert (tmp_path / "world.lock").read_text().endswith(" (stillworld save a.yaml)\n")


async def test_a_server_runs_on_its_file_and_logs_no_secret_even_at_debug(tmp_path, monkeypatch):
    key, resume_key, line, wrong = "sesame-key", "sesame-resume", "sesame-chat", "sesame-wrong"
    monkeypatch.setenv("STILLWORLD_LLM_KEY", key)
    (tmp_path / "stillworld.toml").write_text(
        'name = "Harbour"\nregistration = "invite"\nquotas.claimed_chunks = 1\nllm.model = "tiny"\n'
        '[log]\nlevel = "debug"\nformat = "json"'
    )
    with stand_in() as model, serving(tmp_path, "--terrain", "flat", "--llm-url", model.url) as server:
        invite = json.loads(terminal("invite", "--data", tmp_path, "--json").out)["invite"]
        async with dial(server.url, Authorization=f"Bearer {wrong}") as wire:
            assert (await wire.hello(LoginName="ada", Invite=wrong))["type"] == "error"
            welcome = await wire.hello(LoginName="ada", Invite=invite, ResumeKey=resume_key)
            token = welcome["Player"]["Token"]
            assert welcome["PlanetName"] == "Harbour"
            assert "may claim 1 chunk" in str(
                await wire.heard(action("claim_land", Chunks=chunks((9, 9), (9, 10))))
            )
            model.will_say({"error": key}, status=401)
            heard = await wire.heard(
                action("take_body"),
                action("create_agent", Name="Wren", Brain="llm", Goals=[line]),
                {"type": "chat_send", "Text": line},
                {"type": line},
                f"{{{line}",
            )
            assert line in [message.get("Text") for message in heard if message["type"] == "chat"]
        async with dial(server.url) as wire:
            await wire.hello(LoginName="ada", Token=wrong)
            assert (await wire.hello(LoginName="ada", Token=token, ClientName=token))["Player"]
        call_tool(server.url, token, "world_say", {"text": line})
        for bearer, params in ((wrong, {"name": "world_say"}), (token, {"name": [line], "arguments": line})):
            with pytest.raises(ServerError):
                ask(server.url, bearer, "tools/call", params)
        assert server.get(f"/{wrong}?invite={invite}", Authorization=token).status == 404
        with trio.fail_after(PATIENCE_S):
            while "language_brains" not in server.log:  # noqa: ASYNC110 - another process makes it so
                await trio.sleep(0.01)
        assert server.stop() == 0
        records = [json.loads(each) for each in server.log.splitlines()]
    assert records[0]["file"] == str(tmp_path / "stillworld.toml")
    assert "ada" in str(records)
    assert not [secret for secret in ("sesame", token, invite) if secret in str(records)]
