import math

import numpy as np
import pytest
import shapely

from bench.scenes import edinburgh
from tests.support.shared_data import shared_file
from world._triangulate import triangulate

SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


def circle(count):
    angles = np.linspace(0, math.tau, count, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def convex(chance, count):
    return circle(count) * chance.uniform(1, 20, 2)


def star(chance, count):
    return circle(count) * chance.uniform(1, 20, (count, 1))


def spiral(chance, count):
    angles = 1 + np.arange(count // 2) * chance.uniform(0.2, 0.4) / (1 + count / 500)
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.vstack([rays * (angles + 3)[:, None], (rays * angles[:, None])[::-1]])


def comb(chance, count):
    teeth = count // 4
    points = [(0, 0)]
    for tooth, length in enumerate(chance.integers(2, 6, teeth)):
        points += [(2 * tooth, 1), (2 * tooth, length), (2 * tooth + 1, length), (2 * tooth + 1, 1)]
    return np.array([*points[:-2], (2 * teeth - 1, 0)], float)


def rooms(chance, count):
    """Squares joined side to side, with a point at every metre: many lie in a line, or on a diagonal."""
    cells = [(0, 0)]
    for _ in range(count // 2):
        x, z = cells[chance.integers(max(0, len(cells) - 5), len(cells))]
        cells.append([(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)][chance.integers(4)])
    plan = shapely.union_all([shapely.box(x, z, x + 1, z + 1) for x, z in sorted(set(cells))])
    return shapely.get_coordinates(plan.exterior)[:-1]


def bare_rooms(chance, count):
    """As a prism would have them: corners only."""
    return shapely.get_coordinates(shapely.Polygon(rooms(chance, count)).simplify(0))[:-1]


def fan(chance, count):
    """A triangle with all its other points along one side."""
    return np.array([*((x, 0) for x in range(count - 1)), (chance.uniform(0, count), 5)], float)


SHAPES = [convex, star, spiral, comb, rooms, bare_rooms, fan]


def shuffled(chance, outline):
    """The same outline from any of its points, either way round."""
    return np.roll(outline, chance.integers(len(outline)), axis=0)[:: chance.choice([1, -1])]


def turned(chance, outline):
    angle = chance.uniform(0, math.tau)
    cosine, sine = math.cos(angle), math.sin(angle)
    return outline @ np.array([(cosine, sine), (-sine, cosine)]) * chance.uniform(0.1, 5)


def assert_tiled(outline):
    """Anticlockwise triangles whose edges cancel down to the outline cover each point inside it exactly once."""
    polygon = shapely.Polygon(outline)
    assert polygon.is_valid
    cut = triangulate(outline)
    assert cut.shape == (len(outline) - 2, 3)

    triangles = shapely.polygons(outline[cut])
    assert shapely.is_ccw(shapely.get_exterior_ring(triangles)).all()
    assert shapely.area(triangles).sum() == pytest.approx(polygon.area, rel=1e-9)

    edges = {edge for a, b, c in cut.tolist() for edge in ((a, b), (b, c), (c, a))}
    assert len(edges) == 3 * len(cut)
    way = 1 if polygon.exterior.is_ccw else -1
    boundary = {(point, (point + way) % len(outline)) for point in range(len(outline))}
    assert {(a, b) for a, b in edges if (b, a) not in edges} == boundary


def cut_by_the_stated_rule(outline):
    points = (outline - outline[0]).tolist()
    reach = np.abs(points).max()
    slack = reach * reach * 2**-40
    ring = list(range(len(points)))
    if not shapely.LinearRing(outline).is_ccw:
        ring[1:] = ring[:0:-1]

    def turn(*corners):
        (ax, az), (bx, bz), (cx, cz) = (points[corner] for corner in corners)
        return (bx - ax) * (cz - az) - (bz - az) * (cx - ax)

    def around(corner):
        place = ring.index(corner)
        return ring[place - 1], corner, ring[(place + 1) % len(ring)]

    def is_convex(corner):
        return turn(*around(corner)) > slack

    triangles, tip, tried = [], 0, 0
    while len(ring) > 2:
        a, b, c = around(tip)
        blockers = (p for p in ring if p not in (a, c) and not is_convex(p))
        if is_convex(b) and all(min(turn(a, b, p), turn(b, c, p), turn(c, a, p)) < -slack for p in blockers):
            triangles.append([a, b, c])
            ring.remove(b)
            tip, tried = a if is_convex(a) else c, 0
        else:
            tip, tried = c, tried + 1
            assert tried < 2 * len(ring)
            slack = 0 if tried == len(ring) else slack
    return triangles


def test_an_l_is_cut_as_worked_by_hand():
    outline = np.array([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)], float)
    # Point 3 lies on the diagonal from 5 to 1, so point 0 is no ear at first.
    assert triangulate(outline).tolist() == [[0, 1, 2], [0, 2, 3], [5, 0, 3], [4, 5, 3]]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("offset_m", [0, 30_000, -100_000])
def test_triangles_tile_the_outline_however_it_is_listed_turned_or_placed(shape, offset_m):
    chance = np.random.default_rng(1)
    for _ in range(30):
        outline = shuffled(chance, shape(chance, chance.integers(8, 65)))
        assert_tiled(outline + offset_m)
        assert_tiled(turned(chance, outline) + offset_m)


def test_a_corner_within_rounding_of_a_diagonal_blocks_it():
    chance = np.random.default_rng(2)
    for _ in range(300):
        assert_tiled(turned(chance, bare_rooms(chance, 100)))


@pytest.mark.parametrize("noise_m", [1e-14, 1e-12, 1e-11, 1e-10, 1e-9, 1e-6])
def test_points_almost_in_a_line_are_cut_whatever_the_size_of_the_kink(noise_m):
    chance = np.random.default_rng(3)
    for shape in [rooms, fan] * 40:
        outline = shuffled(chance, turned(chance, shape(chance, 40)))
        assert_tiled(outline + chance.normal(0, noise_m, outline.shape))


@pytest.mark.parametrize("shape", [convex, star, spiral, comb, fan])
@pytest.mark.parametrize("count", [324, 1024])
def test_long_outlines_are_tiled(shape, count):
    chance = np.random.default_rng(4)
    outline = shuffled(chance, turned(chance, shape(chance, count)))
    assert len(outline) == count
    assert_tiled(outline)


def test_every_outline_of_edinburgh_is_tiled():
    shared_file("data/edinburgh/buildings.geojson")
    outlines = edinburgh.outlines()
    assert len(outlines) == 962
    for outline in outlines:
        assert_tiled(outline)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_client_that_follows_the_stated_rule_gets_the_same_triangles(shape):
    chance = np.random.default_rng(5)
    for noise_m in [0, 1e-11, 1e-10, 1e-9] * 8:
        outline = shuffled(chance, turned(chance, shape(chance, chance.integers(8, 33))))
        outline = outline + chance.normal(0, noise_m, outline.shape)
        assert triangulate(outline).tolist() == cut_by_the_stated_rule(outline)


def test_the_layout_and_type_of_the_points_make_no_difference():
    outline = comb(np.random.default_rng(6), 20)
    untouched = outline.copy()
    expected = cut_by_the_stated_rule(outline)
    strided = np.repeat(outline, 2, axis=1)[:, ::2]
    for form in outline, outline.tolist(), outline.astype(np.int32), np.asfortranarray(outline), strided:
        assert triangulate(form).tolist() == expected
    assert (outline == untouched).all()


@pytest.mark.parametrize("outline", [[], SQUARE[:2], SQUARE.ravel(), np.ones((4, 3)), [SQUARE], circle(1025)])
def test_anything_but_3_to_1024_pairs_is_refused(outline):
    with pytest.raises(ValueError, match="3 to 1024 points"):
        triangulate(outline)


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf, 1e200])
def test_a_coordinate_that_is_not_finite_is_refused_wherever_it_is(value):
    for place in range(SQUARE.size):
        outline = SQUARE.copy()
        outline.flat[place] = value
        with pytest.raises(ValueError, match="not finite"):
            triangulate(outline)


@pytest.mark.parametrize(
    "outline", [[(1, 1)] * 5, [(0, 0), (1, 1), (2, 2)], [(0.1 * n, 0.7 * n) for n in range(1, 9)]]
)
def test_an_outline_that_encloses_nothing_is_refused(outline):
    with pytest.raises(ValueError, match="no area"):
        triangulate(outline)


def test_a_bow_tie_is_refused():
    with pytest.raises(ValueError, match="crosses"):
        triangulate([(0, 0), (4, 3), (4, 0), (0, 1)])


def test_tangles_and_repeated_points_are_refused_or_cut_with_their_own_points():
    chance = np.random.default_rng(7)
    refused = 0
    for count in [*chance.integers(4, 12, 1000), 320, 1024]:
        for outline in chance.random((count, 2)), chance.integers(0, 3, (count, 2)):
            try:
                cut = triangulate(outline)
            except ValueError:
                refused += 1
            else:
                assert cut.shape == (count - 2, 3)
                assert set(cut.flat) == set(range(count))
    assert 0 < refused < 2004
