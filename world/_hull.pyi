class Hull:
    """A vehicle's bulk in its own frame, where +Z is forward. On plan it is a rectangle with rounded corners."""

    def __init__(
        self,
        low_x: float,
        high_x: float,
        low_z: float,
        high_z: float,
        height: float,
        step: float = 0.35,
        draught: float = 0.5,
        steepest: float = 1.0,
        floats: bool = False,
    ) -> None:
        """`height` is its top above its origin. It rides up and down a `step`, and climbs `steepest` metres a metre.

        One that `floats` has its origin at sea level, and needs water as deep as its `draught`. Others wade so deep.
        """
    @property
    def rounding(self) -> float:
        """The radius of its corners: a quarter of its shorter side."""
    @property
    def reach(self) -> float:
        """No part of it is further than this from its origin, on plan."""
