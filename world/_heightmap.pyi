import numpy as np
from numpy.typing import NDArray

def metres_json(heights_mm: NDArray[np.int32]) -> bytes:
    """The bytes that orjson writes for `heights_mm / 1000`."""

def choices_json(choices: NDArray[np.uint8], texts: tuple[bytes, ...]) -> bytes:
    """An array of `texts[choice]`, each of which is JSON already."""
