"""Parts that touch nothing which leads to the ground."""

from collections.abc import Collection, Iterator

import numpy as np

from world.workshop.review.allowance import Allowance
from world.workshop.review.bodies import OUTLINED, Body
from world.workshop.review.findings import Finding, finding
from world.workshop.review.scene import Scene
from world.workshop.review.wording import heading, listing, metres

TOUCHING_M = 0.004
_FITTED_M = 0.025
_LOOK_M = 2.0
_UP = np.array([(0.0, 1.0, 0.0)])


def check_floating(scene: Scene, excused: Collection[str], pairs: Allowance) -> Iterator[Finding]:
    """`excused` names parts that may hang in the air, or have been spoken of already."""
    ground_y = max(0.0, float(scene.lows[:, 1].min()))
    for cluster in _clusters(scene, pairs):
        piece = scene.pieces[cluster[0].piece]
        if pairs.is_spent:
            return
        if (
            any(
                body.bottom <= ground_y + TOUCHING_M or body.is_on_the_ground or body.name in excused
                for body in cluster
            )
            or all(body.is_moved_by_use for body in cluster)
            or (piece.number and not piece.stays_put)
        ):
            continue
        found = _judge(scene, cluster, ground_y, pairs)
        if found and not pairs.is_spent:
            yield found


def separation(a: Body, b: Body) -> tuple[float, tuple[float, float, float]]:
    """No more than the distance between two bodies, and exact between faces; and the way from `b` to `a`."""
    apart = a.pivot - b.pivot
    between = np.array([apart, apart * (1, 0, 1)]) + 1e-12
    between /= np.linalg.norm(between, axis=1)[:, None]
    ways = np.concatenate((_UP, a.axes, b.axes, a.sloping_normals, b.sloping_normals, between))
    ways = np.concatenate((ways, -ways))
    gaps = -a.reach_along(-ways) - b.reach_along(ways)
    best = int(np.argmax(gaps.round(9)))
    gap_m, (x, y, z) = float(gaps[best]), ways[best].tolist()
    if gap_m <= TOUCHING_M and (a.shape in OUTLINED or b.shape in OUTLINED):
        return max(gap_m, a.plan.distance(b.plan)), (apart[0], 0.0, apart[2])
    return gap_m, (x, y, z)


def _clusters(scene: Scene, pairs: Allowance) -> list[list[Body]]:
    """Bodies that hold together. An include is taken to be all of a piece."""
    cluster_of = {body: [body] for body in scene.own}
    for bodies in scene.by_piece[1:]:
        whole = list(bodies)
        cluster_of.update((body, whole) for body in bodies)
    feet = [min(bodies, key=lambda body: body.bottom) for bodies in scene.by_piece[1:]]
    for body in (*scene.own, *feet):
        for other in scene.around(body, TOUCHING_M):
            mine, theirs = cluster_of[body], cluster_of[other]
            if mine is not theirs and (
                not pairs.spend(other.intricacy) or separation(body, other)[0] <= TOUCHING_M
            ):
                small, large = sorted((mine, theirs), key=len)
                large += small
                cluster_of.update(dict.fromkeys(small, large))
    clusters = {id(cluster): cluster for cluster in cluster_of.values()}
    return [sorted(cluster, key=lambda body: (body.piece, body.bottom)) for cluster in clusters.values()]


def _judge(scene: Scene, cluster: list[Body], ground_y: float, pairs: Allowance) -> Finding | None:
    members = set(cluster)
    body = min(cluster, key=lambda each: each.bottom)
    gap_m, way = body.bottom - ground_y, (0.0, 1.0, 0.0)
    nearest: Body | None = None
    for each in sorted(cluster, key=lambda each: each.bottom)[:64]:
        others = [other for other in scene.around(each, min(gap_m, _LOOK_M)) if other not in members]
        boxed = [(float(np.maximum(o.low - each.high, each.low - o.high).max()), o) for o in others[:256]]
        for least_m, other in sorted(boxed, key=lambda pair: pair[0]):
            if least_m >= gap_m + 1e-6 or not pairs.spend(other.intricacy):
                break
            apart_m, direction = separation(each, other)
            apart_m = max(apart_m, least_m)
            # What is underneath is preferred to what is as near on another side.
            if apart_m < gap_m - 1e-6 or (apart_m < gap_m + 1e-6 and direction[1] > way[1]):
                body, nearest, gap_m, way = each, other, apart_m, direction
    is_a_pane = body.breadth_m <= 0.12 and body.height_m >= 3 * body.breadth_m and body.length_m >= 0.3
    if gap_m <= TOUCHING_M or (is_a_pane and gap_m <= _FITTED_M):
        return None
    other_name = f"'{nearest.name}'" if nearest else "the ground"
    carried = [each.name for each in cluster if each is not body and not each.piece]
    subject = f"'{body.name}'" + (f", with {listing(carried)}," if carried else "")
    mover = f"the include '{scene.pieces[body.piece].label}'" if body.piece else "it"
    parts = [body, *filter(None, [nearest])]
    if way[1] < 0.5:
        side = "upward" if way[1] < -0.5 else f"toward {heading(-way[0], -way[2])}"
        words = (
            f"{subject} touches nothing: the nearest part is {other_name}, {metres(gap_m)} away. "
            f"If they should meet, move {mover} that far {side}."
        )
        return finding("floating", False, parts, gap_m, words)
    gap_m /= way[1]
    words = f"{subject} floats {metres(gap_m)} above {other_name}. To rest it there, give {mover} a y that much lower."
    if body.part.parent and gap_m > 0.3:
        words += (
            f" Its y is measured from the pivot of its parent, '{body.part.parent}', not from the ground."
        )
    elif body.shape in OUTLINED and abs(gap_m - body.height_m / 2) < TOUCHING_M:
        words += " A prism's y is its base, not its centre."
    width_m = max(float((each.high - each.low)[::2].max()) for each in cluster)
    is_near = gap_m <= max(0.3, min(_LOOK_M, width_m / 3) if nearest else 0)
    return finding("floating", is_near, parts, gap_m, words)
