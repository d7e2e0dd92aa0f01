"""Generated country with no sea in it: 16 × 16 chunks of woods and grassland, around a mountain."""

from protocol.limits import CHUNK_SIZE_M

FLAGS = ("--seed", "7", "--empty")
"""For `stillworld serve`."""
SIDE_M = 16 * CHUNK_SIZE_M
WEST_M = SOUTH_M = -SIDE_M
