"""The installed `stillworld` command, run as a user runs it, and a client that speaks bare JSON to it."""

import json
import re
import select
import signal
import subprocess
import sysconfig
import tempfile
import threading
import urllib.error
import urllib.request
import uuid
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path

import trio
from trio_websocket import open_websocket_url

from tests.support.forked import CAN_FORK, Forked

COMMAND = str(Path(sysconfig.get_path("scripts")) / "stillworld")
PATIENCE_S = 60
"""Only ever used up by a test that is failing."""

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def _starter(afresh):
    return Forked if CAN_FORK and not afresh else partial(subprocess.Popen, stdout=subprocess.PIPE, text=True)


def run_command(*arguments, cwd=".", afresh=False):
    """Runs `stillworld` to its end. Unless `afresh`, it is forked with the server's modules loaded."""
    command = [COMMAND, *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as errors, _starter(afresh)(command, stderr=errors, cwd=cwd) as process:
        impatience = threading.Timer(PATIENCE_S, process.kill)
        impatience.start()
        try:
            output, status = process.stdout.read(), process.wait()
        finally:
            impatience.cancel()
            process.kill()
        assert status != -signal.SIGKILL, f"{command} did not end"
        errors.seek(0)
        return subprocess.CompletedProcess(command, status, output, errors.read())


class Server:
    def __init__(self, process, log_file):
        self.process = process
        self._log_file = log_file
        has_spoken = select.select([process.stdout], [], [], PATIENCE_S)[0]
        found = re.search(r"http://\S+:(\d+)", process.stdout.readline() if has_spoken else "")
        assert found, f"the server did not start: {self.log}"
        self.url, self.port = found[0], int(found[1])

    @property
    def log(self):
        """Its standard error so far."""
        return Path(self._log_file.name).read_text()

    def get(self, path, **headers):
        """The response, whatever its status."""
        try:
            return _DIRECT.open(urllib.request.Request(self.url + path, headers=headers), timeout=PATIENCE_S)
        except urllib.error.HTTPError as response:
            return response

    def json(self, path):
        with self.get(path) as response:
            return json.load(response)

    def stop(self, how=signal.SIGTERM):
        """Its exit status."""
        self.process.send_signal(how)
        return self.process.wait(PATIENCE_S)

    def kill(self):
        self.stop(signal.SIGKILL)


@contextmanager
def serving(data, *flags, afresh=False):
    """`stillworld serve --port 0` on a directory: `with serving(tmp_path, "--terrain", "flat") as server`.

    It is forked with its modules loaded. A test of how the process starts or ends asks for one `afresh`.
    """
    command = [COMMAND, "serve", "--port", "0", "--data", str(data), *map(str, flags)]
    with tempfile.NamedTemporaryFile() as log_file, _starter(afresh)(command, stderr=log_file) as process:
        try:
            yield Server(process, log_file)
        finally:
            process.kill()


def fresh_name():
    return f"user-{uuid.uuid4().hex[:12]}"


def action(name, **fields):
    return {"type": "action_request", "RequestId": str(uuid.uuid4()), "Action": {"action": name, **fields}}


def point(x, y, z):
    return {"X": x, "Y": y, "Z": z}


def chunks(*pairs):
    return [{"X": x, "Z": z} for x, z in pairs]


class Wire:
    """Shares no code with `protocol`, so that it checks the spellings too."""

    def __init__(self, socket):
        self.socket = socket

    async def send(self, *messages):
        """Dicts go as JSON. Text and bytes go as they are."""
        for message in messages:
            await self.socket.send_message(json.dumps(message) if isinstance(message, dict) else message)

    async def receive(self):
        with trio.fail_after(PATIENCE_S):
            return json.loads(await self.socket.get_message())

    async def ask(self, message):
        await self.send(message)
        return await self.receive()

    async def hello(self, **fields):
        return await self.ask({"type": "hello", "ProtocolVersion": 1, **fields})

    async def heard(self, *messages):
        """Sends the messages, and returns all that arrives until the server has dealt with them."""
        nonce, arrived = str(uuid.uuid4()), []
        await self.send(*messages, {"type": "clock_request", "Nonce": nonce})
        while (message := await self.receive()).get("Nonce") != nonce:
            arrived.append(message)
        return arrived

    async def design(self, name):
        listed = (await self.heard({"type": "blueprint_list_request"}))[-1]["Blueprints"]
        return next(each["Id"] for each in listed if each["Name"] == name)


@asynccontextmanager
async def dial(url, **headers):
    """A socket on which nothing has been said. Underscores in a header's name are hyphens."""
    extra = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items()]
    async with open_websocket_url(
        url.replace("http", "ws", 1) + "/ws",
        extra_headers=extra,
        message_queue_size=100_000,
        max_message_size=1 << 28,
        receive_buffer_size=1 << 16,
    ) as socket:
        yield Wire(socket)


@asynccontextmanager
async def joined(url, **headers):
    """A socket signed in to a new account, whose `world_bootstrap` is `wire.bootstrap`."""
    async with dial(url, **headers) as wire:
        wire.bootstrap = await wire.hello(LoginName=fresh_name())
        assert wire.bootstrap["type"] == "world_bootstrap", wire.bootstrap
        yield wire
