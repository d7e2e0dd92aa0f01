"""The studio's queue and cache, and how its process ends with the server."""

import os
import select
import signal
import socket
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
import trio
import trio.testing
from starlette.applications import Starlette

from tests.support.jobs import unrepeatable
from tests.support.servers import PATIENCE_S, Server
from tests.support.worlds import make_world
from world.core.outcome import Refusal
from world.designs.shipped import shipped_id
from world.server import studio as studios
from world.server.design_routes import design_routes
from world.server.hall import Hall
from world.server.parcels import in_one_go, pack, unpack
from world.server.settings import Settings
from world.server.shares import Shares
from world.server.studio import Busy, Studio
from world.workshop.models import Model

SERVER_THAT_STALLS_ON_A_PREVIEW = """
from tests.support.jobs import never_finish
from world.cli.main import main
from world.server import design_jobs
design_jobs.submission = never_finish
main()
"""


async def test_a_result_is_kept_by_stamp_and_arguments_while_there_is_room(monkeypatch):
    studio, stored, draft = Studio(), Model((), "a"), Model(())
    first = await studio.run(unrepeatable, stored, "north")
    assert await studio.run(unrepeatable, stored, "north") == first
    assert await studio.run(unrepeatable, stored, "south") != first
    assert await studio.run(unrepeatable, Model((), "b"), "north") != first
    assert await studio.run(unrepeatable, draft) != await studio.run(unrepeatable, draft)
    monkeypatch.setattr(studios, "CACHE_BYTES", 0)
    await studio.run(unrepeatable, stored, "east")
    assert await studio.run(unrepeatable, stored, "north") != first


async def test_an_account_waits_behind_one_anonymous_job_however_many_there_are(monkeypatch, nursery):
    done, may_work = [], trio.Event()

    async def run_away(job):
        await may_work.wait()
        done.append(in_one_go(unpack(job))[0])
        return in_one_go(pack(None)), 0.0

    monkeypatch.setattr(studios, "_run_away", run_away)
    studio = Studio()
    for address in ("address:a", "address:b"):
        for _ in range(studios.MOST_WAITING_FOR_ONE):
            nursery.start_soon(partial(studio.run, address, asker=address))
        await trio.testing.wait_all_tasks_blocked()
        with pytest.raises(Busy, match="32 jobs of yours"):
            await studio.run("one more", asker=address)
    with pytest.raises(Busy, match="64 jobs"):
        await studio.run("one more")
    nursery.start_soon(lambda: studio.run("ada's", asker="player:ada"))
    await trio.testing.wait_all_tasks_blocked()
    may_work.set()
    await trio.testing.wait_all_tasks_blocked()
    assert (done.index("ada's"), len(done)) == (1, studios.MOST_WAITING + 1)
    assert done[2:6] == ["address:b", "address:a"] * 2


async def test_a_job_that_dies_or_overruns_costs_the_next_nothing(monkeypatch):
    studio = Studio()
    with pytest.raises(Busy, match="died"):
        await studio.run(os._exit, 1)
    with monkeypatch.context() as patch, pytest.raises(Refusal, match="given up"):
        patch.setattr(studios, "LONGEST_JOB_S", 0.1)
        await studio.run(time.sleep, PATIENCE_S)
    assert await studio.run(os.getppid) == os.getpid()


@pytest.mark.parametrize("ending", ["", ".json", "/north.png", "preview"])
async def test_a_full_queue_asks_for_a_retry(monkeypatch, ending):
    class Scheduler:
        shares = Shares(None)

        async def ask_as(self, payer, question):
            return question(Hall(make_world(), 0.0, Settings(rate_limits=False)))

    monkeypatch.setattr(studios, "MOST_WAITING", 0)
    method, name = ("POST", ending) if ending == "preview" else ("GET", shipped_id("Crate") + ending)
    scope = {"type": "http", "method": method, "path": f"/designs/{name}", "headers": [], "query_string": b""}
    send, sent = trio.open_memory_channel(2)

    async def receive():
        return {"type": "http.request"}

    await Starlette(routes=design_routes(Scheduler(), Studio()))(scope, receive, send.send)
    response = await sent.receive()
    assert (response["status"], int(dict(response["headers"])[b"retry-after"]) > 0) == (503, True)


@pytest.mark.parametrize(
    ("send", "how", "status"),
    [(os.killpg, signal.SIGINT, 0), (os.kill, signal.SIGKILL, -signal.SIGKILL)],
    ids=["Ctrl-C", "SIGKILL"],
)
def test_a_job_under_way_ends_with_the_server(tmp_path, send, how, status):
    fifo = tmp_path / "fifo"
    os.mkfifo(fifo)
    flags = ["serve", "--port", "0", "--terrain", "flat", "--data", tmp_path]
    with (
        os.fdopen(os.open(fifo, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as from_job,
        (tmp_path / "log").open("w") as log,
        subprocess.Popen(
            [sys.executable, "-c", SERVER_THAT_STALLS_ON_A_PREVIEW, *flags],
            cwd=Path(__file__).parents[2],
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            process_group=0,
        ) as process,
    ):
        try:
            server = Server(process, log)
            with socket.create_connection(("127.0.0.1", server.port)) as client:
                head = b"POST /designs/preview HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\n"
                client.sendall(head % len(bytes(fifo)) + bytes(fifo))
                assert select.select([from_job], [], [], PATIENCE_S)[0]
                assert int(from_job.read()) != process.pid
                assert server.json("/healthz") == {"status": "ok"}
                send(process.pid, how)
                # Well short of the time after which the studio gives a job up anyway.
                assert process.wait(studios.LONGEST_JOB_S / 3) == status
            assert select.select([from_job], [], [], PATIENCE_S)[0]
            assert (from_job.read(), "Traceback" in server.log) == (b"", False)
        except BaseException:
            os.killpg(process.pid, signal.SIGKILL)
            raise
