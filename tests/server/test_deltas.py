"""A client that only applies deltas, held to fresh snapshots through a seeded run of everything."""

import json
import random
from collections import Counter

from protocol._mirror import Mirror
from protocol.codec import decode_server_message
from protocol.values import ChunkId
from tests.support.halls import Venue
from tests.support.servers import action, chunks, point
from tests.support.worlds import generated, make_world
from world.designs.shipped import shipped_id

VIEW = [(0, 0), (0, 1), (1, 0), (1, 1)]
CLAIM = (1, 1)


class Follower:
    """Keeps each chunk apart, by the manual's rules, and feeds the Python client's mirror too."""

    def __init__(self, peer):
        self.peer, self.mirror, self.entities, self.heights = peer, Mirror(), {}, {}

    def follow(self, *messages):
        told = self.peer.heard(*messages)
        for message in told:
            if "Chunk" not in message:
                continue
            chunk, typed = (
                (message["Chunk"]["X"], message["Chunk"]["Z"]),
                decode_server_message(json.dumps(message)),
            )
            if message["type"] == "chunk_snapshot":
                self.entities[chunk] = {entity["Id"]: entity for entity in message["Entities"]}
                self.heights[chunk] = message["Heightmap"]["Heights"]
                self.mirror.apply_snapshot(typed)
                continue
            self.entities[chunk] |= {entity["Id"]: entity for entity in message["Updated"]}
            for gone in message["Removed"]:
                del self.entities[chunk][gone]
            self.mirror.apply_delta(typed)
        return told

    def toggle(self, chunk):
        kind = "chunk_unsubscribe" if chunk in self.entities else "chunk_subscribe"
        self.follow({"type": kind, "Chunks": chunks(chunk)})
        if kind == "chunk_unsubscribe":
            del self.entities[chunk], self.heights[chunk]
            self.mirror.forget(ChunkId(*chunk))

    def check(self, snapshots):
        self.follow()
        for chunk, entities in self.entities.items():
            assert entities == {entity["Id"]: entity for entity in snapshots[chunk]["Entities"]}
            assert self.heights[chunk] == snapshots[chunk]["Heightmap"]["Heights"]
        versions = {entity["Id"]: entity["Version"] for entity in self.everything()}
        assert {entity.id: entity.version for entity in self.mirror.entities.values()} == versions

    def everything(self):
        return [entity for entities in self.entities.values() for entity in entities.values()]


class Run:
    """Ada holds one of four chunks, and she and Bob are busy at the corner where they meet."""

    def __init__(self, seed):
        self.chance, self.seen = random.Random(seed), Counter()
        self.venue = venue = Venue(make_world(generated(7)), limits_rates=False)
        self.ada, self.fickle = Follower(venue.join("ada")), Follower(venue.join())
        self.bob, self.fresh = venue.join("bob"), venue.join()
        self.ada.peer.do("claim_land", Chunks=chunks(CLAIM))
        self.ada.peer.do("set_access", To="bob", At=point(200, 0, 200), Permissions="Build")
        self.body, self.bobs_body = (
            peer.do("take_body")["Entity"]["Id"] for peer in (self.ada.peer, self.bob)
        )
        for chunk in VIEW:
            self.ada.toggle(chunk)

    def somewhere(self, least=116, most=140):
        x, z = self.chance.uniform(least, most), self.chance.uniform(least, most)
        return point(x, self.ada.mirror.ground_height(x, z), z)

    def any_entity(self, is_wanted):
        found = sorted(entity["Id"] for entity in self.ada.everything() if is_wanted(entity))
        return self.chance.choice(found or [self.body])

    def building(self, at):
        design = shipped_id(self.chance.choice(["House", "Crate", "Ball", "Ball", "Street Lamp"]))
        return action("spawn_blueprint", Blueprint=design, Position=at)

    def deed(self):
        ada, chance = self.ada.peer.owner, self.chance
        ball = self.any_entity(lambda each: each["Owner"] == ada and each["Type"] in ("ball", "crate"))
        own = self.any_entity(lambda each: each["Owner"] == ada and each["Id"] != self.body)
        deeds = [
            self.building(self.somewhere()),
            action("move_entity", Entity=self.body, Destination=self.somewhere()),
            action("teleport_entity", Entity=self.body, Destination=self.somewhere()),
            action(
                "throw_entity", Entity=ball, Velocity=point(chance.uniform(-9, 9), 6, chance.uniform(-9, 9))
            ),
            action("evict_entity", Entity=self.any_entity(lambda each: each["Owner"] not in (ada, "world"))),
            action("remove_natural", Entity=self.any_entity(lambda each: each["Type"] == "tree")),
        ]
        return chance.choice(deeds + [action("demolish_entity", Entity=own)] * (own != self.body))

    def ada_acts(self):
        requests = [self.deed() for _ in range(self.chance.randint(1, 3))]
        told = self.ada.follow(*requests)
        # Nothing else is happening in this turn, so whatever follows the results is theirs.
        assert [each.get("RequestId") for each in told[: len(requests)]] == [
            each["RequestId"] for each in requests
        ]
        for request, result in zip(requests, told, strict=False):
            self.seen[request["Action"]["action"]] += result["Success"]

    def bob_acts(self):
        if self.bob is None:
            self.bob = self.venue.join("bob")
        elif self.chance.random() < 0.4:
            self.bob.heard(action("teleport_entity", Entity=self.bobs_body, Destination=self.somewhere()))
            self.bob.hang_up()
            self.bob = None
        else:
            self.bob.heard(self.building(self.somewhere(129, 150)))

    def step(self):
        self.chance.choice(
            [
                *[self.ada_acts] * 3,
                self.bob_acts,
                lambda: self.fickle.toggle(self.chance.choice(VIEW)),
                *[lambda: self.venue.wait(self.chance.choice([0.3, 1, 4, 70, 700]))] * 2,
            ]
        )()
        told = self.fresh.heard(
            *({"type": kind, "Chunks": chunks(*VIEW)} for kind in ("chunk_subscribe", "chunk_unsubscribe"))
        )
        homes = {entity: chunk for chunk, entities in self.ada.entities.items() for entity in entities}
        for follower in (self.ada, self.fickle):
            follower.check(dict(zip(VIEW, told, strict=True)))
        for chunk, entities in self.ada.entities.items():
            self.seen["crossing"] += sum(homes.get(entity, chunk) != chunk for entity in entities)
            self.seen["sapling"] += any("growth" in entity["Components"] for entity in entities.values())
        self.seen["parked"] += self.bobs_body in homes.keys() - self.ada.mirror.entities.keys()


def test_deltas_always_add_up_to_a_fresh_snapshot_and_follow_their_results():
    run = Run(seed=1)
    for _ in range(150):
        run.step()
    run.venue.wait(0)
    run.seen["matured"] = run.fresh.ask("metrics", "Metrics")["GrownToMaturity"]
    assert len(+run.seen) == 11, f"the run missed something: {run.seen}"
