import os
import pty
import select
import socket
import subprocess
import termios

import pytest

from tests.support.servers import COMMAND, PATIENCE_S, serving
from tests.support.terminal import terminal
from world.cli.play.screen import Screen
from world.cli.play.words import Mistake, choose, parse

THINGS = [("brass key", 1), ("iron key", 2), ("visitors' book", 3), ("bookcase", 4), ("brass key", 5)]


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    data = tmp_path_factory.mktemp("world")
    (data / "stillworld.toml").write_text('registration = "invite"\n')
    with serving(data, "--terrain", "flat") as server:
        server.link = terminal("invite", "--data", data, "--uses", 9).out.strip()
        yield server


@pytest.fixture
def play(tmp_path):
    """Runs the command in this process, with `typed` as its standard input."""

    def run(*flags, typed=b""):
        (tmp_path / "typed").write_bytes(typed)
        kept = os.dup(0)
        try:
            with (tmp_path / "typed").open("rb") as file:
                os.dup2(file.fileno(), 0)
            return terminal("play", "--token-file", tmp_path / "settings" / "tokens", *flags)
        finally:
            os.dup2(kept, 0)
            os.close(kept)

    return run


def test_names_are_taken_as_people_type_them():
    typed = ("The Brass KEY!", "iron", "book", "visitor’s book", "bookc", "bras kye", "lamp", "?")
    assert [choose(each, THINGS) for each in typed] == [1, 2, 3, 3, 4, None, None, None]
    with pytest.raises(Mistake, match=r"brass key or iron key\?"):
        choose("key", THINGS)
    lines = ("Pick  up the key", "NW", '"Go on, then"', "look at it", "2")
    verbs = [("take", "the key"), ("go", "NW"), ("say", "Go on, then"), ("examine", "it"), ("answer", "2")]
    assert [parse(line) for line in lines] == verbs


@pytest.mark.parametrize("is_terminal", [False, True])
def test_nobodys_text_drives_the_terminal_or_starts_a_line(capsys, is_terminal):
    Screen(is_terminal).show("a\x1b]0;title\x07\x9b2J\u202e\rb\nc")
    assert capsys.readouterr().out == r"a\x1b]0;title\x07\x9b2J\u202e\rb\nc" + "\n"


def test_an_invited_person_comes_back_as_themselves_and_each_mistake_gets_a_line(world, play):
    nameless, uninvited = play("--url", world.url), play("--url", world.url, "--name", "ada")
    assert (nameless.status, uninvited.status) == (2, 1)
    assert "--name" in nameless.err and "invit" in uninvited.err and uninvited.err.count("\n") == 1
    assert ", ada." in play("--url", world.link, "--name", "ada").out
    assert ", bob." in play("--url", world.url, "--invite", world.link, "--name", "bob").out
    assert ", bob." in play("--url", world.url).out

    typed = b"\xef\xbb\xbfi\r\n\r\ntkae it\ntake\ntake \xff\ngo loft\ndrop coin\nup\n1\n%s\nquit\nlook"
    again = play("--url", world.url, "--name", "Ada", typed=typed % (b"x" * 9000))
    assert (again.status, again.err) == (0, "") and ", ada." in again.out
    answers = [line for line in again.out.partition("\n> ")[2].splitlines()[1:] if line[0] != ">"]
    causes = ("You carry: coin", '"take"?', "what?", "Nothing like", "has rooms", "nowhere", "no way up")
    for answer, cause in zip(answers, (*causes, "Nobody has asked", "4,096"), strict=True):
        assert cause in answer


def test_a_server_that_is_not_there_gets_one_line(play):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        ended = play("--url", f"127.0.0.1:{unheard.getsockname()[1]}", "--name", "ada")
    assert ended.status == 1 and ended.err.count("\n") == 1 and "`stillworld serve`" in ended.err


def test_at_a_terminal_chat_comes_while_typing_and_a_lost_server_leaves_the_terminal_sound(tmp_path, play):
    ours, theirs = pty.openpty()
    modes = termios.tcgetattr(theirs)

    def wait_for(words):
        shown = b""
        while words not in shown:
            assert select.select([ours], [], [], PATIENCE_S)[0], shown
            shown += os.read(ours, 4096)

    with serving(tmp_path / "world", "--terrain", "flat") as server:
        command = [COMMAND, "play", "--url", server.url, "--token-file", tmp_path / "tokens"]
        with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=subprocess.PIPE) as client:
            try:
                wait_for(b"What is your name? ")
                os.write(ours, b"ada\n")
                wait_for(b"> ")
                os.write(ours, b"inven")
                play("--url", server.url, "--name", "bob", typed=b"say hello")
                wait_for(b'bob says, "hello"')
                os.write(ours, b"tory\n")
                wait_for(b"You carry")
                server.kill()
                assert client.wait(PATIENCE_S) == 1
                [line] = client.stderr.read().splitlines()
            finally:
                client.kill()
    assert line.startswith(b"stillworld: lost the server") and termios.tcgetattr(theirs) == modes
    os.close(ours)
    os.close(theirs)
