"""How much an import takes on, and the two ways in which it declines."""

MAX_FILE_BYTES = 32 * 1024 * 1024
# Parsing takes memory by the array. A file of the largest size, all points to six decimals, has half as many.
MAX_FILE_COLLECTIONS = 3_000_000
MAX_FEATURES = 50_000
MAX_FEATURE_POINTS = 10_000
MAX_FEATURE_NESTING = 8
MAX_CROSSINGS = 1_000
MAX_AREA_SPAN_M = 2_000
MAX_ROAD_LENGTH_M = 50_000
MAX_HEIGHT_M = 1_000
MAX_ROAD_WIDTH_M = 25


class UnusableFile(Exception):
    """Why nothing in a file can be imported, in one line to follow the file's name."""


class Unbuildable(Exception):
    """Why one feature is left out."""
