"""An order whose command is interrupted, or whose server is stopping."""

import socket
import sys
from contextlib import ExitStack

import click
import pytest
import trio

from tests.support.terminal import terminal
from tests.support.worlds import make_world
from world.cli import serve_command
from world.cli.ordering import tell_server
from world.server import operator_channel
from world.server.hall import Hall
from world.server.operator_channel import OperatorChannel, listening_for_orders
from world.server.scheduler import Scheduler
from world.server.settings import Settings
from world.storage.opening import directory_held
from world.storage.operator_socket import socket_address


@pytest.fixture
async def scheduler(nursery):
    scheduler = Scheduler(Hall(make_world(), trio.current_time(), Settings()))
    nursery.start_soon(scheduler.run)
    return scheduler


@pytest.fixture
async def channel(nursery, scheduler, tmp_path):
    async def run(listener):
        with scope:
            await OperatorChannel(listener, scheduler).run()

    scope = trio.CancelScope()
    with listening_for_orders(tmp_path) as listener:
        nursery.start_soon(run, listener)
        yield scope


@pytest.fixture
def endless(monkeypatch):
    """Every order goes on for ever. These are set as it begins and as it is given up."""
    began, ended = trio.Event(), trio.Event()

    def work(*_):
        began.set()
        try:
            while True:
                yield
        finally:
            ended.set()

    monkeypatch.setattr(operator_channel, "begin", work)
    return began, ended


async def test_a_long_order_stops_when_its_command_does(channel, endless, tmp_path):
    began, ended = endless
    with socket.socket(socket.AF_UNIX) as line, socket_address(tmp_path) as address:
        line.connect(address)
        line.sendall(b'{"order": "rollback", "arguments": {}}\n')
        await began.wait()
    with trio.fail_after(20):
        await ended.wait()


async def test_an_order_that_a_stopping_server_never_began_is_left_to_the_command(
    channel, scheduler, tmp_path, monkeypatch
):
    async def stop_instead(_):
        channel.cancel()
        await trio.sleep_forever()

    monkeypatch.setattr(scheduler, "ask", stop_instead)
    assert await trio.to_thread.run_sync(tell_server, tmp_path, "revoke_invites") is None


async def test_an_order_cut_off_half_way_says_so(channel, endless, nursery, tmp_path):
    async def stop_once_begun():
        await endless[0].wait()
        channel.cancel()

    nursery.start_soon(stop_once_begun)
    with pytest.raises(click.ClickException, match="may have done some or all"):
        await trio.to_thread.run_sync(tell_server, tmp_path, "rollback")


def test_ctrl_c_while_the_command_is_loading_gets_one_line(monkeypatch):
    class Interrupted:
        def __getattr__(self, _):
            raise KeyboardInterrupt

    with monkeypatch.context() as loading:
        loading.setitem(sys.modules, "world.storage.opening", Interrupted())
        result = terminal("status")
    assert (result.status, result.err) == (130, "stillworld: interrupted\n")


def test_a_starting_server_waits_for_a_command_to_let_go(tmp_path, monkeypatch):
    served = []
    monkeypatch.setattr(serve_command.trio, "run", lambda *_: served.append(True))
    monkeypatch.setattr(serve_command, "log_what_python_would_print", lambda: None)
    with ExitStack() as command:
        command.enter_context(directory_held(tmp_path))
        monkeypatch.setattr(serve_command.time, "sleep", lambda _: command.close())
        assert terminal("serve", "--data", tmp_path, "--terrain", "flat", "--port", 0).status == 0
    assert served
