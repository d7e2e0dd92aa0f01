import random

from protocol.values import ChunkId
from world.core import summaries as module
from world.core.regions import chunks_of, region_of
from world.core.summaries import Summaries


def test_they_agree_with_a_count_for_each_chunk():
    rng, summaries, counts = random.Random(1), Summaries(), {}
    everywhere = [ChunkId(x, z) for x in range(-5, 5) for z in range(-5, 5)]
    for _ in range(300):
        chunk, count = rng.choice(everywhere), rng.choice([0, 0, 1, 700])
        summaries.put(chunk, count)
        counts = {chunk: count for chunk, count in (counts | {chunk: count}).items() if count}
        assert (summaries.chunks, summaries.naturals) == (len(counts), sum(counts.values()))
        assert set(summaries.regions) == set(map(region_of, counts))
    assert [summaries.of(chunk) for chunk in everywhere] == [counts.get(chunk, 0) for chunk in everywhere]
    assert (
        summaries.count_in([(-1, 0), (9, 9)]) == sum(counts.get(each, 0) for each in chunks_of((-1, 0))) > 0
    )


def test_past_the_limit_the_region_longest_unchanged_is_forgotten(monkeypatch):
    monkeypatch.setattr(module, "MOST_SUMMARIES", 4)
    summaries = Summaries()
    for x in (0, 4, 5, 1):
        summaries.put(ChunkId(x, 0), 10)
    assert list(summaries.regions) == [(1, 0), (0, 0)]
    summaries.put(ChunkId(8, 0), 1)
    assert (list(summaries.regions), summaries.chunks, summaries.naturals) == ([(0, 0), (2, 0)], 3, 21)
