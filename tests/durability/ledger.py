"""What clients have been told, and so what a restarted server must still say."""

from collections import Counter
from contextlib import contextmanager


class Ledger:
    def __init__(self):
        self.acknowledged = Counter()
        self.facts = {}
        self.in_doubt = {}
        """For each client whose last request had no answer: the facts that it would change, all or none."""
        self.snapshots = {}
        """The latest that anybody was told of each thing."""
        self.removed = set()
        self.new_tokens = {}

    @contextmanager
    def changing(self, client, kind, changes=()):
        """Around a request. If the server dies within, it stays in doubt."""
        self.in_doubt[client] = dict(changes)
        yield
        self.facts |= self.in_doubt.pop(client)
        self.acknowledged[kind] += 1

    def note(self, snapshot):
        known = self.snapshots.get(snapshot["Id"])
        if snapshot["Id"] not in self.removed and (not known or known["Version"] < snapshot["Version"]):
            self.snapshots[snapshot["Id"]] = snapshot

    def note_removal(self, entity):
        self.removed.add(entity)
        self.snapshots.pop(entity, None)

    def settle(self, client, seen):
        """`seen` is all of the client's facts, as the restarted server has them."""
        changes = self.in_doubt.pop(client, {})
        if all(seen[key] == value for key, value in changes.items()):
            self.facts |= changes
        assert seen == {key: self.facts.get(key) for key in seen}
        self.facts = {key: value for key, value in self.facts.items() if value is not None}

    def settle_things(self, things, may_be_gone):
        assert not self.removed & things.keys()
        for entity in may_be_gone - things.keys():
            self.note_removal(entity)
        for entity, told in self.snapshots.items():
            assert entity in things, f"{told} is lost"
            assert things[entity] == told or things[entity]["Version"] > told["Version"]
