import numpy as np
import pytest
from attrs import evolve

from protocol.components import PartMotion, PartState, Transform
from protocol.geometry import from_degrees
from protocol.limits import TICKS_PER_SECOND
from protocol.values import BiomeType, WorldPosition
from tests.support.pictures import BLUE, GREEN, RED, at, middle, pixels, visual, where
from tests.support.worlds import box, part
from world.terrain.source import BIOMES
from world.workshop.maps import MapScene, MapThing, draw_map, pixel_of

X, Z, GROUND = 90_000.0, -70_000.0, 10.0
EAST, NORTH = np.meshgrid(*[np.linspace(-16, 16, 33)] * 2)
GRASS = np.full(EAST.shape, BIOMES.index(BiomeType.GRASSLAND), np.uint8)
LEVEL = MapScene(WorldPosition(X, GROUND, Z), 16, np.full(EAST.shape, GROUND), GRASS, (), None, 0)


def thing(*parts, east=0, north=0, up=0, yaw=0, scale=1, states=None, label=None):
    where_it_is = Transform(WorldPosition(X + east, GROUND + up, Z + north), from_degrees(yaw))
    return MapThing(visual(*parts), where_it_is, scale, states or {}, label)


def drawn(*things, **changes):
    return pixels(draw_map(evolve(LEVEL, things=things, **changes)))


def spot(east, north):
    return pixel_of(LEVEL, X + east, Z + north)


def test_north_is_up_and_east_is_right_at_18_pixels_a_metre():
    picture = drawn(
        thing(box("a", (0, 1, 3), (1, 1, 1), colour=BLUE), east=2, yaw=90, scale=2),
        thing(box("a", (0, 1, 0), (1, 1, 1), colour=GREEN), north=6),
    )
    column, row = spot(0, 0)
    assert picture.shape == (640, 640, 3)
    assert middle(where(picture, BLUE)) == pytest.approx((column + 8 * 18, row), abs=1)
    assert middle(where(picture, GREEN)) == pytest.approx((column, row - 6 * 18), abs=1)


def test_water_lies_below_zero_and_biomes_colour_the_land():
    biomes = np.where(EAST > 0, BIOMES.index(BiomeType.SNOW), GRASS).astype(np.uint8)
    picture = drawn(heights=-NORTH / 4, biomes=biomes)
    water, grass, snow = (at(picture, spot(*each)) for each in ((-7, 3), (-7, -3), (7, -3)))
    assert (water.argmax(), grass.argmax()) == (2, 1)
    assert snow.min() > 220


def test_a_hill_is_lit_from_the_north_west():
    picture = drawn(heights=20 - np.hypot(EAST, NORTH) / 2)
    assert (at(picture, spot(-7, 7)) > at(picture, spot(7, -7)) + 20).all()


@pytest.mark.parametrize(("facing_deg", "tip"), [(0, (0, -8)), (90, (8, 0))])
def test_the_arrow_points_the_way_that_the_viewer_faces(facing_deg, tip):
    picture, centre = drawn(facing_deg=facing_deg), np.array(spot(0, 0))
    assert where(at(picture, centre + tip), RED) and not where(at(picture, centre - tip), RED)


def test_a_draped_road_follows_the_ground_between_its_points():
    road = part("road", "Ribbon", (0, 0, 0), (2, 0.2, 1), path=[(-14, 0), (14, 0)], draped=True, colour=BLUE)
    shelf = thing(box("shelf", (0, 0, 0), (30, 0.1, 6), colour=RED), north=8, up=2)
    lamp = box("lamp", (1, 0.3, 0), (1, 0.4, 1), parent="road", colour=GREEN)
    picture = drawn(thing(road, lamp, north=8), shelf, heights=GROUND + (4 - abs(EAST) / 2).clip(0))
    assert where(at(picture, spot(-2, 8)), BLUE) and where(at(picture, spot(1, 8)), GREEN)
    assert where(at(picture, spot(-7, 8)), RED)


def test_only_the_roof_over_the_viewer_is_cut_away():
    hut = (
        box("floor", (0, 0, 0), (8, 0.2, 8), colour=GREEN),
        box("wall", (3, 1.5, 0), (1, 3, 8), colour=BLUE),
        box("lintel", (-3, 2.5, 0), (1, 1, 8), colour=BLUE),
        box("roof", (0, 3.1, 0), (8, 0.2, 8), colour=RED),
    )
    picture = drawn(thing(*hut), thing(*hut, north=11))
    assert where(at(picture, spot(1, 2)), GREEN) and where(at(picture, spot(-3, 2)), GREEN)
    red, green, blue = at(picture, spot(3, 2))
    assert red == green == 0 and 40 < blue < 120
    assert where(at(picture, spot(1, 11)), RED)


def test_a_roof_stays_on_for_a_viewer_in_the_notch_of_it():
    outline = [(-4, -4), (4, -4), (4, -1), (-1, -1), (-1, 4), (-4, 4)]
    picture = drawn(thing(part("roof", "Prism", (0, 3, 0), (1, 0.2, 1), path=outline, colour=BLUE)))
    assert where(at(picture, spot(-2, -2)), BLUE)


def test_parts_are_shown_as_they_are_at_that_moment():
    states = {
        "slid": PartState(colour="#00f", slide=PartMotion("x", 0, 10, 2, 0)),
        "gone": PartState(visible=False),
    }
    parts = (box(name, (0, 1, z), (1, 1, 1), colour=GREEN) for name, z in (("slid", 6), ("gone", -6)))
    picture = drawn(thing(*parts, states=states), ticks=3 * TICKS_PER_SECOND)
    assert middle(where(picture, BLUE)) == pytest.approx(spot(6, 6), abs=1)
    assert not where(picture, GREEN).any()


def test_labels_go_by_their_things_and_clear_of_each_other():
    def labelled(*easts):
        things = [
            thing(box("a", (0, 0, 0), (1, 1, 1), colour=BLUE), east=x, north=8, label="7") for x in easts
        ]
        return (drawn(*things) == 255).all(axis=2) & ~(drawn() == 255).all(axis=2)

    one = labelled(8)
    assert middle(one) == pytest.approx(spot(8, 8), abs=25)
    assert labelled(8, 8, 8, 50).sum() == pytest.approx(3 * one.sum(), rel=0.05)


def test_ground_that_is_not_a_grid_is_refused():
    with pytest.raises(ValueError, match="heights and biomes of one shape"):
        drawn(biomes=GRASS[1:])
