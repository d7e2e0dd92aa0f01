"""The `stillworld` command in a process of its own, less its imports, which are nearly all of a server's start."""

import atexit
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from functools import cache
from pathlib import Path

CAN_FORK = sys.platform == "linux"
"""Elsewhere the system's libraries may not survive it."""

_POLL_S = 0.005


class _Forker:
    def __init__(self):
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            command = [sys.executable, "-P", Path(__file__).with_name("forker.py")]
            self._process = subprocess.Popen(command, stdin=theirs, stdout=subprocess.DEVNULL)
        self.lock = threading.RLock()
        atexit.register(self._close)

    def ask(self, request, *descriptors):
        with self.lock:
            socket.send_fds(self._socket, [json.dumps(request).encode()], descriptors)
            reply = self._socket.recv(64)
        assert reply, "the forker has ended"
        return json.loads(reply)

    def _close(self):
        self._socket.close()
        self._process.wait()


_forker = cache(_Forker)


class Forked:
    """Like `Popen(command, stdout=PIPE, stderr=stderr, text=True)`, as far as tests use that."""

    def __init__(self, command, stderr, cwd="."):
        reading, writing = os.pipe()
        self.args, self.returncode, self.stdout = command, None, os.fdopen(reading)
        request = {"command": command, "directory": str(Path(cwd).resolve()), "environment": dict(os.environ)}
        try:
            self.pid = _forker().ask(request, writing, stderr.fileno())
        finally:
            os.close(writing)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stdout.close()
        self.wait()

    def poll(self):
        with _forker().lock:
            if self.returncode is None:
                self.returncode = _forker().ask({"poll": self.pid})
        return self.returncode

    def wait(self, timeout=None):
        began_s = time.monotonic()
        while self.poll() is None:
            if timeout is not None and time.monotonic() - began_s > timeout:
                raise subprocess.TimeoutExpired(self.args, timeout)
            time.sleep(_POLL_S)
        return self.returncode

    def send_signal(self, how):
        # Its id is not given to another process until a poll has found it ended.
        with _forker().lock:
            if self.poll() is None:
                os.kill(self.pid, how)

    def kill(self):
        self.send_signal(signal.SIGKILL)
