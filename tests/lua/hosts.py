"""A host that records what a sandbox asks of it."""

from lua.sandbox import Api, BadCall, Sandbox

API = Api(
    dict.fromkeys(["world.time", "world.position", "world.send", "world.after", "fs.read", "fs.write"], 500)
    | {"world.echo": 0},
    ("use", "timer"),
)


class MockHost:
    def __init__(self, files=None):
        self.files = dict(files or {})
        self.calls, self.lines, self.listening, self.wakes = [], [], [], []

    def call(self, name, arguments):
        self.calls.append((name, arguments))
        match name:
            case "world.echo":
                return arguments
            case "world.position":
                return [{"x": 1.0, "y": 2.0, "z": 3.0}]
            case "fs.write":
                self.files[arguments[0]] = arguments[1]
            case "fs.read":
                return [self.files[arguments[0]]] if arguments[0] in self.files else [None, "no such file"]
        return [True]

    def log(self, line):
        self.lines.append(line)

    def module(self, name):
        path = f"/{name}.lua"
        if path not in self.files:
            raise BadCall(f"there is no {path}")
        return path, self.files[path]

    def listen(self, event):
        self.listening.append(event)

    def wake_after(self, seconds, token):
        self.wakes.append((seconds, token))


def stopped_clock():
    return 0.0


def started(source, host=None, *, clock=stopped_clock, seed=1):
    host = host or MockHost()
    sandbox = Sandbox(API, seed, clock)
    sandbox.start(host, "/main.lua", source)
    return sandbox, host


def printed(source, files=None):
    return started(source, MockHost(files))[1].lines
