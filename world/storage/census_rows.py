"""What the store can tell of whole regions, without anything being brought into memory."""

from collections.abc import Iterable, Sequence

import orjson

from protocol.limits import CHUNKS_PER_REGION
from protocol.values import ChunkId, EntityId
from world.core.naturals import natural_address
from world.core.regions import Region, region_of
from world.storage.database import Database


class CensusRows:
    def __init__(self, db: Database) -> None:
        self._db = db

    def count_touching(self, regions: Iterable[Region]) -> int:
        side = CHUNKS_PER_REGION
        columns = [(side * x + column, side * z) for x, z in regions for column in range(side)]
        sql = f"""SELECT count(DISTINCT entity) FROM json_each(?) CROSS JOIN presence
                  ON chunk_x = value ->> 0 AND chunk_z BETWEEN value ->> 1 AND (value ->> 1) + {side - 1}"""
        return int(self._db.value(sql, orjson.dumps(columns).decode()))

    def regions_with_events(self) -> set[Region]:
        sql = """SELECT DISTINCT chunk_x, chunk_z, iif(chunk_x IS NULL, entity, NULL)
                 FROM events LEFT JOIN presence USING (entity)"""
        regions = set()
        for x, z, unstored in self._db.rows(sql):
            if unstored is None:
                regions.add(region_of(ChunkId(x, z)))
            elif address := natural_address(unstored):
                regions.add(region_of(address[0]))
        return regions

    def bodies_present(self) -> list[EntityId]:
        return self._db.column("SELECT body FROM accounts WHERE is_present AND body IS NOT NULL")

    def regions_of(self, entities: Sequence[EntityId]) -> set[Region]:
        sql = """SELECT components ->> '$.transform.Position.X', components ->> '$.transform.Position.Z'
                 FROM json_each(?) CROSS JOIN entities ON entities.id = value"""
        places = self._db.rows(sql, orjson.dumps(entities).decode())
        return {region_of(ChunkId.containing(x, z)) for x, z in places}
