"""Small disks, and a way to see all that a world has stored."""

from tests.support.disks import box_glb, boxes, disk_files, glb, place
from world.core.area import Area

EVERYWHERE = Area(-1e5, -1e5, 1e5, 1e5)
# An L whose long arm runs along +X, and whose short, taller arm runs along +Z.
ELL = glb(*boxes(((0, 0, -1), (10, 0.5, 1)), ((-1, 0, 0), (1, 3, 6))))
RING = glb(
    *boxes(
        ((-40, -2, -40), (40, 5, -38)),
        ((-40, -2, 38), (40, 5, 40)),
        ((-40, -2, -40), (-38, 5, 40)),
        ((38, -2, -40), (40, 5, 40)),
    )
)
MODELS = {"block.glb": box_glb(8, 4, 8), "ell.glb": ELL, "ring.glb": RING}


def structure(model="block", x=50, z=50, disk="sample", **words):
    return disk_files([place("temple", x, z, model=f"models/{model}.glb", **words)], MODELS, id=disk)


def houses(*items, x=50, z=50, places=(), **manifest):
    listed = [{"model": "models/block.glb", "x": 0, "z": 0} | item for item in items]
    buildings = {"houses": {"place": "city", "items": listed}}
    return disk_files([place("city", x, z), *places], MODELS, buildings, **manifest)


def is_blocked(world, x, z):
    return world.space.is_on_solid(x, world.space.ground(x, z), z)


def snapshots(world):
    return [prop.snapshot for prop in world.props.within(EVERYWHERE)]


def rows(world, but=("progress",)):
    db = world.store._db
    tables = db.column("SELECT name FROM sqlite_schema WHERE type = 'table'")
    return {
        table: sorted(db.rows(f"SELECT * FROM {table}"), key=repr) for table in tables if table not in but
    }
