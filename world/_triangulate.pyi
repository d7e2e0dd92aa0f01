import numpy as np
from numpy.typing import NDArray

def triangulate(outline: NDArray[np.float64]) -> NDArray[np.int32]:
    """Cuts a simple polygon of n × 2 points (3 to 1,024, listed either way round) into (n − 2) × 3 indices.

    Every triangle runs anticlockwise when x points right and z up. The rule, in doubles, with nothing fused:

    1. Subtract point 0 from every point. Let e be 2⁻⁴⁰ times the square of the largest coordinate left, and
       turn(a, b, c) = (b.x − a.x)(c.z − a.z) − (b.z − a.z)(c.x − a.x). Go round anticlockwise, from point 0.
    2. A corner b, between a and c, is convex if turn(a, b, c) > e. It is an ear if it is convex and no corner p
       that is not convex, other than a and c, has turn(a, b, p), turn(b, c, p) and turn(c, a, p) all ≥ −e.
    3. At an ear, give (a, b, c), remove b, and go to a if a is now convex, or else to c. Elsewhere go to c.
       If a whole lap finds no ear, go on with e = 0. Stop when two corners are left.

    Raises ValueError for a coordinate that is not finite, for no area, and when no ear is left. It is no test
    of simplicity: an outline that crosses itself may come back as triangles that overlap.
    """
