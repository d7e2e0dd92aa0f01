"""A connection holds just the props that can be seen from the chunks that it watches."""

import math
from random import Random

from tests.installing.samples import houses, snapshots, structure
from tests.support.halls import Venue
from tests.support.installing import add_disk, remove_disk
from tests.support.servers import chunks


def follow(venue, peer, held, *messages):
    peer.say(*messages)
    venue.wait(0)
    while venue.turns.hall.streaming.props.is_anybody_behind:
        venue.turns.take()
    told = peer.heard()
    for delta in (each for each in told if each["type"] == "prop_delta"):
        assert (delta["Added"] or delta["Removed"]) and len(delta["Added"]) <= 500
        for identity in delta["Removed"]:
            del held[identity]
        for prop in delta["Added"]:
            assert prop["Id"] not in held
            held[prop["Id"]] = prop["Position"]["X"]
    return [each["type"] for each in told]


def in_sight(props, watched):
    def metres(at, chunk):
        return math.hypot(
            *(max(128 * c - m, m - 128 * c - 128, 0) for m, c in zip((at.x, at.z), chunk, strict=True))
        )

    return {
        each.id: each.position.x
        for each in props
        if any(metres(each.position, chunk) <= max(each.visible_m, each.radius_m) for chunk in watched)
    }


def test_a_mirror_matches_through_any_watching_and_changes_of_disk():
    random, venue, held, watched = Random(5), Venue(limits_rates=False), {}, set()
    peer, sizes = venue.join(), set()
    for _ in range(24):
        some = {(random.randint(-7, 7), random.randint(-7, 7)) for _ in range(3)}
        match random.randrange(5):
            case 0:
                items = [{"x": random.uniform(-900, 900), "z": random.uniform(-900, 900)} for _ in range(20)]
                add_disk(venue.world, houses(*items))
                follow(venue, peer, held)
            case 1:
                if "walls" in venue.world.props.disks:
                    remove_disk(venue.world, "walls")
                else:
                    add_disk(venue.world, structure("ring", disk="walls", scale_m=9, visible_m=1))
                follow(venue, peer, held)
            case 2:
                some = set(random.sample(sorted(watched), len(watched) * 2 // 3))
                follow(venue, peer, held, {"type": "chunk_unsubscribe", "Chunks": chunks(*some)})
                watched -= some
            case _:
                follow(venue, peer, held, {"type": "chunk_subscribe", "Chunks": chunks(*some)})
                watched |= some
        assert held == in_sight(snapshots(venue.world), watched)
        sizes.add(len(held))
    assert len(sizes) > 5


def test_a_city_comes_in_several_messages_before_its_chunk():
    venue, early, late = Venue(), {}, {}
    first, watch = venue.join(), {"type": "chunk_subscribe", "Chunks": chunks((0, 0))}
    assert follow(venue, first, early, watch) == ["chunk_snapshot"]
    add_disk(venue.world, houses(*({"x": n % 25 * 9, "z": n // 25 * 9} for n in range(501))))
    assert follow(venue, first, early) == ["prop_delta"] * 2
    assert follow(venue, venue.join(), late, watch) == ["prop_delta", "prop_delta", "chunk_snapshot"]
    assert early == late and len(late) == 501
