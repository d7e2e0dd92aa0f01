"""Every figure that a design is held to, beyond those that the wire itself enforces."""

from attrs import frozen

from protocol.limits import MAX_PATH_POINTS, WORLD_REACH_M


@frozen
class Bounds:
    """An inclusive range, which never holds NaN."""

    least: float
    most: float

    def __contains__(self, value: float) -> bool:
        return self.least <= value <= self.most

    def __str__(self) -> str:
        return f"{self.least:,.10g} to {self.most:,.10g}"


# A refusal has to fit in a message, and a design can be wrong in a hundred thousand ways at once.
MAX_PROBLEMS = 2_000
MAX_IDENTIFIER_CHARS = 32
MAX_TAG_CHARS = 64

# Parts
MAX_CHAIN_DEPTH = 8
SIZE_M = Bounds(0.0001, 128)
MAX_SIDEWAYS_M = 64
MAX_UP_M = 1_024
MAX_DOWN_M = 64
# Lets a figure that is exactly on a limit pass, however it was added up.
ROUNDING_M = 1e-6
# Numbers as written stay within this, so that placing them neither overflows nor loses precision.
COORDINATE_M = Bounds(-WORLD_REACH_M, WORLD_REACH_M)
ANGLE_DEG = Bounds(-360, 360)
REPEAT_COUNT = Bounds(2, 64)
MIN_STEP_M = 0.01

# Paths
PRISM_POINTS = Bounds(3, 64)
RIBBON_POINTS = Bounds(2, MAX_PATH_POINTS)
MIN_POINT_SPACING_M = 0.01
IN_A_LINE_M = 0.0001
TOUCHING_M = 1e-7
MIN_OUTLINE_AREA_M2 = 1e-7
# As many as a design made wholly of the largest prisms. Repeats could otherwise turn 40 kB into 8 MB.
MAX_POINTS_IN_ALL = 32_768

# Surfaces
MAX_DRAWINGS = 8
MAX_DRAWING_BYTES = 16 * 1024
MAX_DRAWING_DEPTH = 32
TILING_PER_M = Bounds(0.01, 100)

# Scripts
MAX_SCRIPTS = 64
MAX_SCRIPT_BYTES = 32 * 1024
MAX_SCRIPT_PATH_CHARS = 128

# Composites
MAX_INCLUDES = 16
MAX_INCLUDE_OFFSET_M = 256
MAX_COMPOSITE_ENTITIES = 256
# A composite is built in one step, for which everybody waits. A design counts each time that it is included.
MAX_COMPOSITE_PARTS = 12_288
MAX_COMPOSITE_POINTS = 49_152

# Components. A floor on a rate keeps the moment that is predicted from it within the clock's range.
MAX_COMPONENT_CHARS = 64 * 1024
SPEED_M_PER_S = Bounds(0.05, 50)
GRAVITY_M_PER_S2 = Bounds(0.1, 100)
FRACTION = Bounds(0, 1)
SENSOR_RANGE_M = Bounds(1, 128)
SENSOR_RESULTS = Bounds(1, 64)
STORAGE_BYTES = Bounds(1_024, 1_048_576)
INVENTORY_SLOTS = Bounds(1, 64)
MAX_NAMED_INVENTORIES = 8
STACK_LIMIT = Bounds(1, 1_000_000)
STOCK_QUANTITY = Bounds(1, 1_000)
CAPACITY_WH = Bounds(1, 100_000)
DRAW_W = Bounds(0.01, 10_000)
USE_RANGE_M = Bounds(0.01, 8)
MAX_PART_CHANGES = 64
BACK_AFTER_S = Bounds(0.1, 604_800)
TURN_DEG = Bounds(-3_600, 3_600)
TURN_RATE_DEG_PER_S = Bounds(0.1, 3_600)
SLIDE_M = Bounds(-64, 64)
SLIDE_RATE_M_PER_S = Bounds(0.01, 50)
MAX_READOUTS = 8
MAX_READOUT_TEXT_CHARS = 128
READOUT_VALUE = Bounds(-1e15, 1e15)
READOUT_MAXIMUM = Bounds(1e-6, 1e15)
READOUT_ORDER = Bounds(-1_000_000, 1_000_000)
SEAT_COUNT = Bounds(1, 32)
SEAT_ABOVE_M = 1.0
# No narrower than a walker, so that bars which keep one out keep out a vehicle.
LEAST_HALF_HULL_M = 0.1524
MAX_VEHICLE_M = 16
