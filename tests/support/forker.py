"""A script that imports the server once, and then runs the `stillworld` command in a fork for each request.

It speaks to `forked.py` over the socket that is its standard input.
"""

import gc
import importlib
import json
import os
import runpy
import socket
import sys
from pathlib import Path

_MOST_BYTES = 1 << 18


def wait_for_a_command():
    """Returns only in a fork, with its request and its output's descriptors."""
    with socket.socket(fileno=os.dup(0)) as tests:
        while True:
            message, descriptors, _, _ = socket.recv_fds(tests, _MOST_BYTES, 2)
            if not message:
                sys.exit()
            request = json.loads(message)
            if "poll" in request:
                ended, status = os.waitpid(request["poll"], os.WNOHANG)
                reply = os.waitstatus_to_exitcode(status) if ended else None
            elif (reply := os.fork()) == 0:
                return request, descriptors
            for descriptor in descriptors:
                os.close(descriptor)
            tests.send(json.dumps(reply).encode())


def become(request, descriptors):
    for standard, descriptor in enumerate((os.open(os.devnull, os.O_RDONLY), *descriptors)):
        os.dup2(descriptor, standard)
        os.close(descriptor)
    os.chdir(request["directory"])
    os.environ.clear()
    os.environ.update(request["environment"])
    sys.argv = request["command"]
    runpy.run_path(sys.argv[0], run_name="__main__")


def warm_up():
    """Founding one world leaves the shipped designs checked, and their codecs made, for every fork."""
    for module in ("world.cli.main", "world.cli.serve_command", "world.server.mcp_service"):
        importlib.import_module(module)
    sys.path.append(str(Path(__file__).parents[2]))
    importlib.import_module("tests.support.shipped_once").remember_shipped_designs()
    importlib.import_module("tests.support.worlds").make_world().store.close()
    sys.path.pop()


if __name__ == "__main__":
    gc.disable()
    warm_up()
    gc.freeze()
    gc.enable()
    become(*wait_for_a_command())
