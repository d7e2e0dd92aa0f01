"""While very many clients are sending, turns are spaced out and other people's deltas share writes."""

import math

from tests.support.servers import action, point

CLOCK = {"type": "clock_request"}


def kinds(messages):
    return [each["type"] for each in messages]


def test_deltas_are_held_in_a_rush_but_never_behind_an_answer_or_for_long(venue):
    turns, mover, watcher, asker = venue.turns, venue.join("ada"), venue.join(), venue.join()
    body = mover.body(9, 9)
    for peer in (mover, watcher, asker):
        peer.watch((0, 0))

    def hop(x):
        return kinds(mover.heard(action("teleport_entity", Entity=body, Destination=point(x, 10, 9))))

    for _ in range(200):
        asker.heard(CLOCK)
    assert turns.gathers_until_s == -math.inf, "one quick client is no rush"
    for _ in range(100):
        venue.join()
    assert 0 < turns.gathers_until_s <= 0.02

    assert hop(11) == hop(12) == ["action_result", "entity_delta"]
    assert watcher.heard() == asker.heard() == []
    assert kinds(asker.heard(CLOCK)) == ["entity_delta", "entity_delta", "clock"]
    assert turns.next_due_s() == turns.gathers_until_s
    venue.wait(0.041)
    assert [each["Updated"][0]["Components"]["transform"]["Position"]["X"] for each in watcher.heard()] == [
        11,
        12,
    ]
    assert turns.next_due_s() == math.inf

    hop(13)
    turns.take_last()
    assert kinds(watcher.heard()) == ["entity_delta"]

    venue.wait(1)
    hop(14)
    assert (kinds(watcher.heard()), turns.gathers_until_s) == (["entity_delta"], -math.inf)
