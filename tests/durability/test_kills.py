"""`STILLWORLD_KILLS=200 pytest -s tests/durability` is the whole trial. `STILLWORLD_SEED` varies it."""

import os
import subprocess
import threading
import time
from contextlib import AsyncExitStack
from random import Random

import trio
from trio_websocket import ConnectionClosed, HandshakeError

from tests.durability.households import Household
from tests.durability.ledger import Ledger
from tests.support.servers import COMMAND, PATIENCE_S, chunks, dial, serving
from tests.support.terminal import terminal

KILLS = int(os.environ.get("STILLWORLD_KILLS", "2"))
SEED = int(os.environ.get("STILLWORLD_SEED", "0"))
FLAGS = ("--terrain", "flat", "--no-rate-limits")
HOUSEHOLDS = 5
STARTS_PER_KILLED_START = 10


async def watch(wire, households):
    await wire.hello()
    told = await wire.heard(
        {"type": "chunk_subscribe", "Chunks": chunks(*(each.chunk for each in households))}
    )
    while sum(each["type"] == "chunk_snapshot" for each in told) < len(households):
        told.append(await wire.receive())
    things = {}
    for message in told:
        things |= {each["Id"]: each for each in message.get("Entities") or message.get("Updated", ())}
    return things


async def keep_watching(wire, ledger):
    while True:
        message = await wire.receive()
        for snapshot in message.get("Updated", ()):
            ledger.note(snapshot)
            ledger.acknowledged["told to a watcher"] += 1
        for entity in message.get("Removed", ()):
            ledger.note_removal(entity)


async def until_cut_off(work, *arguments):
    try:
        await work(*arguments)
    except* (ConnectionClosed, HandshakeError):
        pass


async def verify_tokens(url, tokens):
    for token, player in tokens.items():
        async with dial(url) as wire:
            assert (await wire.hello(Token=token))["Player"]["Id"] == player


async def one_life(server, ledger, households, random, *, is_first, is_last):
    async with AsyncExitStack() as stack:
        for household in households:
            await stack.enter_async_context(household.signed_in(server.url))
        watcher = await stack.enter_async_context(dial(server.url))
        may_be_gone = set().union(*(each.may_be_gone for each in households))
        ledger.settle_things(await watch(watcher, households), may_be_gone)
        for household in households:
            await (household.move_in() if is_first else household.verify())
        await verify_tokens(server.url, ledger.new_tokens)
        if is_last:
            return
        ledger.new_tokens.clear()
        enough = ledger.acknowledged["use of a script"] + random.randint(2, 4) * HOUSEHOLDS
        async with trio.open_nursery() as nursery:
            nursery.start_soon(until_cut_off, keep_watching, watcher, ledger)
            for household in households:
                nursery.start_soon(until_cut_off, household.keep_busy)
            with trio.fail_after(PATIENCE_S):
                while ledger.acknowledged["use of a script"] < enough:  # noqa: ASYNC110
                    await trio.sleep(0.01)
            # From a thread, so that the moment has nothing to do with what the clients are doing.
            threading.Timer(random.uniform(0, 0.2), server.process.kill).start()
            assert await trio.to_thread.run_sync(server.process.wait, PATIENCE_S) < 0
            # A handshake that the kill cut short would wait for a minute.
            nursery.cancel_scope.relative_deadline = 1
    assert "Traceback" not in server.log


def kill_while_starting(data, after_s):
    command = [COMMAND, "serve", "--port", "0", "--data", str(data), *FLAGS]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        time.sleep(after_s)
        process.kill()


def require_sound(data):
    checked = terminal("check", "--data", data)
    assert checked.status == 0, checked.out


async def test_no_kill_loses_an_acknowledged_change(tmp_path):
    random, ledger, tokens = Random(SEED), Ledger(), {}
    households = [Household(number, ledger, random) for number in range(HOUSEHOLDS)]
    for number in range(KILLS + 1):
        began_s, is_timed = time.monotonic(), (number + 1) % STARTS_PER_KILLED_START == 0
        with serving(tmp_path, *FLAGS, afresh=is_timed or number == KILLS) as server:
            starting_s = time.monotonic() - began_s
            if number == KILLS:
                ledger.new_tokens = tokens
            await one_life(server, ledger, households, random, is_first=not number, is_last=number == KILLS)
        tokens |= ledger.new_tokens
        require_sound(tmp_path)
        if is_timed:
            # Most of a start is imports, and the world is opened near its end.
            kill_while_starting(tmp_path, random.uniform(0.7, 1) * starting_s)
            require_sound(tmp_path)
    print(f"{KILLS} kills under load; acknowledged: {dict(ledger.acknowledged)}")
    assert {"registration", "design", "demolition", "trade", "file", "told to a watcher"} <= set(
        ledger.acknowledged
    )
