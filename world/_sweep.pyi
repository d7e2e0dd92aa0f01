from collections.abc import Callable

from world._faces import Obstacle as Obstacle
from world._spatial import Space

STEP_M: float
CLEARANCE_M: float
RISER_RUN_M: float
LOOK_AHEAD_M: float

class Outcome:
    obstacle: Obstacle
    thing: str | None
    """Whose part was in the way. None for the ground, water and the world's edge."""
    part: str | None
    normal: tuple[float, float]
    """The level direction (east, north) that the face looks in."""
    in_water: bool

class Walk(Outcome):
    points: list[tuple[float, float, float, float]]
    """(x, y, z, level metres travelled), from the start. Straight lines between them follow the surface."""
    slides: int

class Stance(Outcome):
    y: float
    is_by_a_mesh: bool

class Sweeper:
    """Moves bodies through a space. `own` names the body's own solids, which are never in its way."""

    def __init__(self, space: Space, passes: Callable[[str, str, float], bool] | None = None) -> None:
        """`passes` says by its thing, part and height whether to leave a solid out."""
    @property
    def work(self) -> int:
        """A count of all that it has spent on meshes, in units of about 125 ns."""
    def walk(
        self,
        x: float,
        y: float,
        z: float,
        to_x: float,
        to_z: float,
        height: float,
        swims: bool = False,
        own: str | None = None,
        falls: bool = False,
        slides: bool = True,
    ) -> Walk:
        """One that `falls` stops at a ledge. Any other follows the surface down it."""
    def stand(
        self, x: float, y: float, z: float, height: float, swims: bool = False, own: str | None = None
    ) -> Stance:
        """Where feet put at `y` come to stand, and what, if anything, the body would then be in."""
