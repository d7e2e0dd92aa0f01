"""The server's synchronous half, with no sockets and a clock that the test moves."""

import json
import math

from wsproto.frame_protocol import FrameProtocol

from tests.support.servers import action, chunks, fresh_name, point
from tests.support.worlds import make_world
from world.designs.shipped import shipped_id
from world.server.hall import Hall
from world.server.settings import Settings
from world.server.turns import Turns


class Peer:
    """Stands in for a socket, and speaks bare JSON. `hello=None` leaves it silent."""

    def __init__(self, turns, hello=(), *, is_operator=True):
        self.turns, self.frames, self.closed_with, self.resumed = turns, [], None, 0
        self.session = turns.hall.admit(self, is_operator)
        if hello is not None:
            self.bootstrap, *self.greeted_with = self.hello(**{"LoginName": fresh_name(), **dict(hello)})

    def send(self, frames):
        if self.closed_with is None:
            self.frames += frames

    def close(self, code, reason):
        self.closed_with = code

    def resume_reading(self):
        self.resumed += 1

    def say(self, *messages):
        for message in messages:
            self.turns.receive(self.session, json.dumps(message))

    def heard(self, *messages):
        """All that has arrived since this was last called, after a turn for `messages` if there are any."""
        if messages:
            self.say(*messages)
            self.turns.take()
        reader = FrameProtocol(client=True, extensions=[])
        reader.receive_bytes(b"".join(self.frames))
        self.frames.clear()
        return [json.loads(frame.payload) for frame in reader.received_frames()]

    def hello(self, **fields):
        return self.heard({"type": "hello", "ProtocolVersion": 1, **fields})

    def hang_up(self):
        self.turns.hang_up(self.session)
        self.turns.take()

    @property
    def owner(self):
        return f"player:{self.bootstrap['Player']['Id']}"

    def attempt(self, name, **fields):
        return next(each for each in self.heard(action(name, **fields)) if each["type"] == "action_result")

    def do(self, name, **fields):
        result = self.attempt(name, **fields)
        assert result["Success"], result["Error"]
        return result

    def ask(self, kind, field):
        return self.heard({"type": f"{kind}_request"})[-1][field]

    def watch(self, *pairs):
        """The entities there, by id."""
        told = self.heard({"type": "chunk_subscribe", "Chunks": chunks(*pairs)})
        return {entity["Id"]: entity for each in told for entity in each.get("Entities", ())}

    def unwatch(self, *pairs):
        self.heard({"type": "chunk_unsubscribe", "Chunks": chunks(*pairs)})

    def body(self, x, z, y=10, **fields):
        return self.do("take_body", At=point(x, y, z), **fields)["Entity"]["Id"]

    def design(self, size=(1, 1, 1), **components):
        """One solid box."""
        part = {
            "Id": "box",
            "Primitive": "Cube",
            "Solid": True,
            "Position": point(0, size[1] / 2, 0),
            "Scale": point(*size),
        }
        visual = {"Name": "Box", "Parts": [part]}
        saved = self.do("save_blueprint", Name="Box", EntityType="box", Visual=visual, Components=components)
        return saved["Design"]["Id"]

    def spawn(self, blueprint, x, z, y=10):
        """`blueprint` is an identity, or a shipped design's name."""
        blueprint = blueprint if blueprint.count("-") == 4 else shipped_id(blueprint)
        return self.do("spawn_blueprint", Blueprint=blueprint, Position=point(x, y, z))["Entity"]["Id"]

    def components(self, entity):
        return self.do("inspect_entity", Entity=entity)["Entity"]["Components"]


class Venue:
    """A server in which time passes only by `wait`. It remembers tokens, as a browser would."""

    def __init__(self, world=None, *, limits_rates=True):
        self.world, self._now_s, self._tokens = world or make_world(), 0.0, {}
        self.turns = Turns(Hall(self.world, 0.0, Settings(rate_limits=limits_rates)), lambda: self._now_s)

    def join(self, name=None, **fields):
        """Registers or signs in. With no name, spectates."""
        hello = {"LoginName": name, "Token": self._tokens.get(name), **fields}
        peer = Peer(self.turns, hello, is_operator=False)
        if name is not None:
            self._tokens.setdefault(name, peer.bootstrap["Player"].get("Token"))
        return peer

    def wait(self, seconds):
        """Takes a turn at each event on the way, as the scheduler does."""
        until_s = self._now_s + seconds
        while (due_s := self.turns.next_due_s()) <= until_s:
            self._now_s = self._now_s if due_s == -math.inf else max(self._now_s, due_s)
            self.turns.take()
        self._now_s = until_s
        self.turns.take()
        assert (self.world.counters.events_failed, self.world.counters.actions_failed) == (0, 0)
