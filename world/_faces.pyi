import enum

class Obstacle(enum.IntEnum):
    NONE = 0
    FACE = 1
    NO_HEADROOM = 2
    """A step that could be taken but for what is above it. The step is the part that is named."""
    STEEP = 3
    OPEN_WATER = 4
    WORLD_EDGE = 5
    LEDGE = 6
    """The walk ends in the air, just past a brink."""
