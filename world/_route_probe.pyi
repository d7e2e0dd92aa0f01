from collections.abc import Callable

from world._spatial import Space

class Probe:
    """One walker's view of a space. Whatever uses it pauses at `pause_at`, or rather than load a chunk."""

    @property
    def work(self) -> int:
        """Done so far, in units of roughly an eighth of a microsecond."""
    @property
    def has_swum(self) -> bool:
        """Whether any line that it has got along came to water."""
    pause_at: int
    cold: tuple[int, int] | None
    """The chunk that the last pause was for. Whoever loads it clears this."""

    def __init__(
        self,
        space: Space,
        height: float,
        swims: bool,
        falls: bool,
        own: str | None,
        passes: Callable[[str, str, float], bool] | None = None,
    ) -> None:
        """`passes(thing, part, height)` says which solids to walk through. It must not change the space."""
    def first_met(self, way: list[tuple[float, float, float]]) -> tuple[str, str] | None:
        """The thing and the part that first stop a walk along a way, if it is a solid that does."""
