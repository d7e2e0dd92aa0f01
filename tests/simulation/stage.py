"""One world on its file, with its clients. Each public method is an input, which a twin can be given too."""

import shutil
from contextlib import nullcontext
from unittest.mock import patch

from protocol.codec import encode
from protocol.limits import TICKS_PER_SECOND
from protocol.messages import ActionRequest, ActionResult, ChatSend, ChunkSubscribe, ChunkUnsubscribe, Hello
from protocol.values import EMPTY_ID
from tests.simulation.audit import OPERATOR
from tests.simulation.oracle_watchers import Mirror
from tests.simulation.picture import Violation, rows_of
from tests.support.halls import Peer, Venue
from tests.support.installing import add_disk
from tests.support.worlds import NOON, UNTIMED
from world.agents.brain_api import BRAINS
from world.assembly import assemble
from world.core.outcome import Refusal
from world.core.records import WorldInfo
from world.machines.runner import Runner, restart_programs
from world.operating.orders import carry_out
from world.rules import presence
from world.server.dispatch import answer
from world.storage.checking import check_world
from world.storage.sqlite_store import SqliteStore

SPECTATOR = "spectator"


class Client(Peer):
    def __init__(self, turns):
        super().__init__(turns, hello=None, is_operator=False)
        self.mirror, self.watched, self.result = Mirror(), set(), None
        tell = self.session.tell

        def noted(message):
            # Frames wait for a commit, and a crash may come first.
            self.result = message if isinstance(message, ActionResult) else self.result
            tell(message)

        self.session.tell = noted
        self.session.tell_success = lambda request_id: noted(ActionResult(request_id, success=True))

    def ask_for(self, message):
        for _ in answer(self.turns.hall, self.session, encode(message).decode()):
            pass


class Stage:
    def __init__(self, path, terrain, quotas, clocks):
        self.path, self.audit = path, None
        self._terrain, self._quotas, self._clocks = terrain, quotas, clocks
        self._open()

    def act(self, name, action):
        client = self.clients[name]
        with self._doing(client.session.actor.owner, action):
            client.ask_for(ActionRequest(EMPTY_ID, action))
        return client.result

    def chat(self, name, text):
        self.clients[name].ask_for(ChatSend(text))

    def order(self, order, arguments):
        """Returns the refusal, if there is one."""
        with self._doing(OPERATOR, (order, arguments)):
            try:
                if order == "add_disk":
                    add_disk(self.world, **arguments)
                else:
                    carry_out(self.world, order, **arguments)
            except Refusal as refusal:
                return str(refusal)
            finally:
                self._turns.hall.publish()

    def join(self, name):
        client = Client(self._turns)
        client.ask_for(Hello(1) if name == SPECTATOR else Hello(1, f"{name}-token", login_name=name))
        if client.session.has_said_hello:
            self.clients[name] = client
        else:
            self._turns.hall.dismiss(client.session)

    def leave(self, name):
        self._turns.hall.dismiss(self.clients.pop(name).session)

    def watch(self, name, chunk):
        self.clients[name].ask_for(ChunkSubscribe((chunk,)))
        self.clients[name].watched.add(chunk)

    def unwatch(self, name, chunk):
        client = self.clients[name]
        client.ask_for(ChunkUnsubscribe((chunk,)))
        # What was sent before the server heard is still on its way.
        self.commit(leaving=(client, chunk))

    def wait(self, seconds, most_events):
        self.world.advance(self.world.now + round(seconds * TICKS_PER_SECOND), most_events)
        return self.world.now

    def commit(self, leaving=None):
        self._turns.hall.commit_then_speak()
        while self._turns.hall.streaming.props.is_anybody_behind:
            self._turns.hall.commit_then_speak()
        if self.audit:
            self.audit.acknowledged = self.audit.past
            self.audit.raise_any_failure()
        self.clients = {name: client for name, client in self.clients.items() if client.closed_with is None}
        for client in self.clients.values():
            for message in client.heard():
                client.mirror.hear(message)
            if leaving and leaving[0] is client:
                client.watched.remove(leaving[1])
                client.mirror.forget(leaving[1])
            if self.audit:
                client.mirror.check(self.audit.picture, client.watched)

    def restart(self, is_a_crash):
        if not is_a_crash:
            self.commit()
            self.world.commit(even_the_time=True)
        self.close()
        self.check_file()
        self._open()
        self.audit.follow(self.world)

    def twin(self, path):
        """Opens a copy of the file. This world goes on from its memory, less what a restart is said to lose."""
        world = self.world
        self.commit()
        world.commit(even_the_time=True)
        for suffix in ("", "-wal"):
            shutil.copy(f"{self.path}{suffix}", f"{path}{suffix}")
        for client in self.clients.values():
            for chunk in client.watched:
                self._turns.hall.streaming.unwatch(client.session, chunk)
        world.searches.clear()
        world.scripts.close()
        world.scripts = Runner(UNTIMED, BRAINS, world)
        self.audit.follow_scripts(world)
        restart_programs(world)
        presence.everybody_has_left(world)
        self._open_the_doors()
        return Stage(path, self._terrain, self._quotas, self._clocks)

    def check_file(self):
        if problems := check_world(self.path):
            raise Violation("check", "; ".join(problems))

    def close(self):
        self.world.scripts.close()
        self.world.store.close()

    def _open(self):
        store = SqliteStore(self.path, self._clocks)
        # The shipped designs never change here, and comparing them would be a quarter of the run.
        with patch("world.rules.founding.stock_catalogue") if store.holds_a_world else nullcontext():
            if not store.holds_a_world:
                store.found(WorldInfo(EMPTY_ID, "Test", self._terrain, b"test", NOON))
            self.world = assemble(store, lambda: NOON, self._quotas, UNTIMED)
        self.world.commit(even_the_time=True)
        # Only the process is ever lost here, so waiting for the disk would prove nothing.
        rows_of(self.world, "PRAGMA synchronous = off")
        self._open_the_doors()

    def _open_the_doors(self):
        self._turns, self.clients = Venue(self.world, limits_rates=False).turns, {}

    def _doing(self, party, action=None):
        return self.audit.doing(party, action) if self.audit else nullcontext()
