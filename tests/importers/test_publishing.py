"""An import into a world that moves on while the town is prepared, with the server's part played in process."""

import json
from contextlib import ExitStack, closing

import apsw
import pytest
from attrs import evolve

from protocol.actions import ClaimLand, RemoveNatural
from protocol.components import Growth
from protocol.values import ChunkId
from tests.importers.towns import ORIGIN, collection, line, polygon, rectangle, saved, things
from tests.support.halls import Venue
from tests.support.worlds import FLAT, Player, box, generated, make_world, position_of, run_for
from world.cli import importing_aside
from world.cli.importing_aside import import_aside, prepared_aside
from world.core.area import Area
from world.core.outcome import Refusal
from world.importers.survey import survey_file
from world.importers.town import import_town
from world.operating.orders import begin, carry_out
from world.operating.publishing import OVERTAKEN
from world.storage.backups import copy_world
from world.storage.checking import check_world
from world.storage.import_folders import clear_abandoned_imports, import_folder
from world.storage.opening import WORLD_FILE, WorldOptions

HOUSES = polygon(rectangle(20, 20, 30, 26)), polygon(rectangle(150, 20, 160, 26))
STREET = line((20, 60), (100, 60))
HERE = (0.0, 0.0)


def quietly(done, total):
    pass


class Scene:
    def __init__(self, data, terrain, features, at, held):
        self.data, self.at, self._held = data, at, held
        self.survey = survey_file(saved(data, collection(*features)), ORIGIN)
        self.world = self._opened(terrain, data)
        self.player = Player(self.world)

    def _opened(self, terrain, data):
        world = make_world(terrain, data / WORLD_FILE)
        self._held.enter_context(closing(world.store))
        return world

    def prepared(self):
        self.world.commit()
        return prepared_aside(WorldOptions(self.data), self.survey, self.at, quietly)

    def publish(self, town):
        return carry_out(self.world, "publish_import", prepared=town.name, skip_overtaken=False)

    def twin(self):
        """The world as it now is, to import into offline."""
        self.world.commit()
        (self.data / "twin").mkdir()
        copy_world(self.data, self.data / "twin" / WORLD_FILE)
        return self._opened(FLAT, self.data / "twin")

    def require_same_as(self, twin):
        self.world.commit()
        twin.commit()
        assert contents(self.data) == contents(self.data / "twin")
        assert check_world(self.data / WORLD_FILE) == []


@pytest.fixture
def scene_of(tmp_path):
    with ExitStack() as held:
        yield lambda *features, terrain=FLAT, at=HERE: Scene(tmp_path, terrain, features, at, held)


@pytest.fixture
def scene(scene_of):
    return scene_of(*HOUSES, STREET)


@pytest.fixture
def import_while(monkeypatch):
    """Imports, with one of `changes` made during each preparation. Also gives a twin from before it."""

    def run(scene, *changes):
        pending, twins = list(changes), []

        def give_order(data, order, **arguments):
            if pending:
                pending.pop(0)()
            if not pending and not twins:
                twins.append(scene.twin())
            report = carry_out(scene.world, order, **arguments)
            scene.world.commit()
            return json.loads(json.dumps(report))

        scene.world.commit()
        monkeypatch.setattr(importing_aside, "give_order", give_order)
        report, _ = import_aside(WorldOptions(scene.data), scene.survey, scene.at, quietly)
        assert not list(scene.data.glob(".import-*"))
        return report, twins[0]

    return run


def contents(data):
    """All that an import writes, but for the designs' identities and dates, and serials."""
    with closing(apsw.Connection(str(data / WORLD_FILE))) as db:
        queries = (
            """SELECT entities.id, type, owner, persistence, root, entities.version, name, creator, part_count,
                      json_remove(components, '$.visual.Blueprint', '$.arrival.Serial'),
                      json_remove(definition, '$.Id', '$.CreatedAt'),
                      (SELECT group_concat(svg) FROM material_uses JOIN materials ON id = material
                       WHERE design = blueprint)
               FROM entities JOIN designs ON designs.id = blueprint""",
            "SELECT count(*), entity_count FROM designs, progress",
            "SELECT * FROM presence",
            "SELECT * FROM felled",
            "SELECT entity, kind, ticks FROM events",
        )
        return [sorted(db.execute(sql), key=repr) for sql in queries]


def require_as_offline(scene, report, twin):
    assert report == import_town(twin, scene.survey, scene.at)
    scene.require_same_as(twin)


def wooded(scene_of):
    """A hall with two trees and more under it, which are the second thing returned."""
    scout = make_world(generated(7))
    naturals = scout.entities.naturals_within(Area(0, 0, 255, 255))
    for middle in (each.position for each in naturals):
        plot = Area(middle.x, middle.z, middle.x, middle.z).grown(15)
        trees = [each.id for each in scout.entities.naturals_within(plot) if each.entity_type == "tree"]
        if len(trees) > 2:
            hall = polygon(rectangle(-15, -15, 15, 15))
            return scene_of(hall, terrain=generated(7), at=(middle.x, middle.z)), trees
    raise AssertionError("there is no wood")


def test_identities_handed_out_meanwhile_do_not_collide(scene, import_while):
    def design_some():
        for number in range(8):
            scene.player.build(box("crate", (0, 0.5, 0), (1, 1, 1)), at=(-50, 10, number * 5))

    report, twin = import_while(scene, design_some)
    assert (report.buildings, report.roads) == (2, 1)
    require_as_offline(scene, report, twin)


def test_land_claimed_meanwhile_is_left_alone(scene, import_while):
    report, twin = import_while(scene, lambda: scene.player.do(ClaimLand((ChunkId(1, 0),))))
    assert [each.feature for each in report.skipped] == [1]
    require_as_offline(scene, report, twin)


def test_a_wall_built_meanwhile_moves_the_doorway(scene, import_while):
    def wall_in():
        walls = (box(name, (0, 0.45, z), (12, 0.9, 0.4)) for name, z in (("south", -3.4), ("north", 3.4)))
        scene.player.build(*walls, at=(25, 10, 23))

    require_as_offline(scene, *import_while(scene, wall_in))


def raise_ground(scene, x, z):
    """With something that has no solids, so that only the ground changes."""
    scene.player.build(box("mist", (0, 1, 0), (3, 2, 3), solid=False), at=(x, 11.5, z))
    assert scene.world.space.ground(x, z) == 11.5


def test_ground_raised_meanwhile_raises_the_house(scene, import_while):
    report, twin = import_while(scene, lambda: raise_ground(scene, 24, 22))
    assert report.buildings == 2
    require_as_offline(scene, report, twin)


def test_what_is_overtaken_twice_is_skipped_and_a_later_import_builds_it(scene, import_while):
    report, _ = import_while(scene, lambda: raise_ground(scene, 24, 22), lambda: raise_ground(scene, 154, 22))
    assert (report.buildings, report.roads) == (1, 1)
    assert [(each.feature, each.reason) for each in report.skipped] == [(1, OVERTAKEN)]
    assert len(things(scene.world, "building")) == 1
    again = import_town(scene.world, scene.survey, scene.at)
    assert (again.buildings, again.already_there) == (1, 2)


def test_the_same_file_published_meanwhile_doubles_nothing(scene, import_while):
    def another_import():
        with scene.prepared() as town:
            scene.publish(town)

    report, twin = import_while(scene, another_import)
    assert report.already_there == 3
    require_as_offline(scene, report, twin)


@pytest.mark.parametrize("is_in_memory", [True, False])
def test_trees_go_even_if_felled_or_growing_back_meanwhile(scene_of, import_while, is_in_memory):
    scene, (regrowing, felled, *_) = wooded(scene_of)
    scene.player.do(RemoveNatural(regrowing))

    def tend_the_wood():
        run_for(scene.world, 11 * 60)
        assert scene.world.entities.get(regrowing).has(Growth)
        scene.player.do(RemoveNatural(felled))
        chunk = scene.world.entities.get(regrowing).chunk
        run_for(scene.world, 0 if is_in_memory else 120)
        scene.world.commit()
        assert scene.world.entities.is_populated(chunk) == is_in_memory

    report, twin = import_while(scene, tend_the_wood)
    assert report.buildings == 1
    assert scene.world.entities.get(regrowing) is None
    require_as_offline(scene, report, twin)


def test_a_watcher_sees_nothing_and_then_all_and_a_walker_meets_the_wall(scene):
    venue = Venue(scene.world)
    watcher = venue.join()
    walker = scene.player.body((22, 10, 5))
    scene.player.set_off(walker, 22, 50)
    watcher.watch((0, 0), (1, 0))
    designs = scene.world.store.count_designs()
    with scene.prepared() as town:
        for _ in begin(scene.world, "publish_import", {"prepared": town.name, "skip_overtaken": False}):
            venue.turns.take()
            assert watcher.heard() == []
            assert (scene.world.store.count_entities(), scene.world.store.count_designs()) == (1, designs)
    venue.turns.take()
    told = {each["Id"] for delta in watcher.heard() for each in delta["Updated"]}
    assert told == {walker, *(thing for each in town.built for thing in each.things)}
    assert len(scene.world.store.design_summaries()) == designs + 3
    venue.wait(60)
    assert position_of(scene.world, walker)[2] == pytest.approx(20, abs=0.2)


def test_a_ball_that_is_not_in_memory_is_lifted_on_to_the_floor(scene):
    ball = scene.player.spawn("Ball", (25, 10, 23))
    run_for(scene.world, 120)
    with scene.prepared() as town:
        assert scene.world.entities.in_memory(ball) is None
        scene.publish(town)
    assert position_of(scene.world, ball) == pytest.approx((25, 10.1, 23))


def test_a_fault_at_the_last_moment_leaves_nothing(scene_of, monkeypatch):
    scene, trees = wooded(scene_of)
    world = scene.world
    run_for(world, 120)
    twin, chunk = scene.twin(), ChunkId.containing(*scene.at)

    def fail():
        world.entities.populate(chunk)
        raise ZeroDivisionError

    with scene.prepared() as town, monkeypatch.context() as patch:
        patch.setattr(world, "_tell_listeners", fail)
        with pytest.raises(ZeroDivisionError):
            scene.publish(town)
    assert not world.take_news().entities
    assert world.entities.touching([chunk]) == twin.entities.touching([chunk])
    assert all(map(world.entities.get, trees))
    scene.require_same_as(twin)


def test_an_import_that_is_interrupted_while_the_server_reads_it_is_not_published(scene):
    with scene.prepared() as town:
        work = begin(scene.world, "publish_import", {"prepared": town.name, "skip_overtaken": False})
        next(work)
    with pytest.raises(Refusal, match="called off"):
        list(work)
    assert scene.world.store.count_entities() == 0


@pytest.mark.parametrize(
    ("spoiling", "cause"),
    [
        ("PRAGMA user_version = 99", "another version"),
        ("UPDATE world SET planet_id = 'other'", "another world"),
        ("DROP TABLE presence", "cannot be read"),
    ],
)
def test_a_copy_that_does_not_fit_is_refused(scene, spoiling, cause):
    with scene.prepared() as town:
        with closing(apsw.Connection(str(scene.data / town.name))) as db:
            db.execute(spoiling)
        with pytest.raises(Refusal, match=cause):
            scene.publish(town)
        with pytest.raises(Refusal, match="cannot be read"):
            scene.publish(evolve(town, name="absent"))


def test_with_no_server_left_it_publishes_directly(scene):
    twin = scene.twin()
    report, _ = import_aside(WorldOptions(scene.data), scene.survey, scene.at, quietly)
    require_as_offline(scene, report, twin)


def test_only_abandoned_folders_are_cleared(tmp_path):
    (tmp_path / ".import-killed" / "copy").mkdir(parents=True)
    with import_folder(tmp_path) as folder:
        clear_abandoned_imports(tmp_path)
        assert list(tmp_path.iterdir()) == [folder]
        assert folder.stat().st_mode & 0o077 == 0
    assert list(tmp_path.iterdir()) == []
