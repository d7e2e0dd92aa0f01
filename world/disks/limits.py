"""How much a disk may hold."""

from protocol.limits import WORLD_REACH_M
from world.designs.limits import Bounds

MAX_MODEL_BYTES = 4 << 20
MAX_YAML_BYTES = 1 << 20
MAX_DISK_YAML_BYTES = 4 << 20
MAX_DISK_BYTES = 64 << 20
MAX_ENTRIES = 4_096
"""Files and folders: all of a zip's, or those of a folder's `buildings` and `media/models`."""
MAX_PATH_CHARS = 200
MAX_ID_CHARS = 64

MAX_PLACES = 256
MAX_SCENERY_PLACES = 16
"""A running server waits while they are all built."""
MAX_BUILDINGS = 6_000
MAX_YAML_VALUES = 300_000
"""In all of a disk's YAML. A building with every word given has 23."""

MAX_MODEL_TRIANGLES = 500_000
MAX_DISK_TRIANGLES = 2_000_000
MAX_MODEL_COLLECTIONS = 100_000
"""Objects and arrays in a model's JSON, which is what reading it costs by."""
MAX_DISK_COLLECTIONS = 400_000
MAX_NODE_DEPTH = 256
MODEL_REACH_M = 10_000
STRUCTURE_REACH_M = 4_000
"""From its origin, along each of its axes, once it is scaled."""
SOLID_WIDTH_M = 2_048
"""Of a scaled model that is walked on: the widest mesh that a `Space` takes."""

WORLD_M = Bounds(-WORLD_REACH_M, WORLD_REACH_M)
OFFSET_M = Bounds(-10_000, 10_000)
SCALE = Bounds(0.05, 20)
BEARING_DEG = Bounds(0, 360)
TURN_DEG = Bounds(-360, 360)
FOOTPRINT_M = Bounds(0.1, 200)
VISIBLE_M = Bounds(1, 20_000)
BUILDING_VISIBLE_M = 400.0

# Laskar's polynomial holds for 10,000 years either side of 2000.
YEAR = Bounds(-8_000, 12_000)
OBLIQUITY_DEG = Bounds(0, 180)
SIDEREAL_DAY_S = Bounds(60, 31_000_000)
