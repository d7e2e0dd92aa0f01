from contextlib import closing

import apsw
import pytest

from protocol.actions import DeleteBlueprint, SaveBlueprint
from protocol.blueprints import ProceduralAssetDefinition, SvgMaterial, material_id
from tests.support.worlds import Player, box, make_world
from world.core.store import StoreError
from world.storage.opening import WorldOptions, open_world
from world.storage.schema import MIGRATIONS, format_of, migrate

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><circle r="1" fill="#123456"/></svg>'


@pytest.fixture
def path(tmp_path):
    """A closed world with one crate in it."""
    world = make_world(path=tmp_path / "world.sqlite")
    Player(world).spawn("Crate", (0, 10, 0))
    world.commit()
    world.store.close()
    return tmp_path / "world.sqlite"


def connected(path):
    return closing(apsw.Connection(str(path)))


def add_nicknames(db):
    db.execute("ALTER TABLE entities ADD COLUMN nickname TEXT; UPDATE entities SET nickname = upper(type)")


def test_a_migration_runs_once_and_keeps_what_was_there(path):
    later = (*MIGRATIONS, add_nicknames)
    with connected(path) as db:
        [(entity, kind)] = db.execute("SELECT id, type FROM entities")
        migrate(db, later)
        migrate(db, later)
    with connected(path) as db:
        assert format_of(db, later) == len(MIGRATIONS) + 1
        assert db.execute("SELECT id, nickname FROM entities").fetchall() == [(entity, kind.upper())]


def test_a_failed_migration_changes_nothing(path):
    before = path.read_bytes()
    with connected(path) as db, pytest.raises(apsw.SQLError):
        migrate(db, (*MIGRATIONS, add_nicknames, lambda db: db.execute("DROP TABLE missing")))
    assert path.read_bytes() == before


def make_newer(path):
    with connected(path) as db:
        db.pragma("user_version", len(MIGRATIONS) + 1)


def make_foreign(path):
    path.unlink()
    with connected(path) as db:
        db.execute("CREATE TABLE recipes (name)")


def overwrite_pages(path):
    data = path.read_bytes()
    path.write_bytes(data[:4096] + b"\xff" * (len(data) - 4096))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (make_newer, "upgrade Stillworld"),
        (make_foreign, "not a Stillworld world"),
        (lambda path: path.write_text("Shopping list\n" * 100), "not a database"),
        (lambda path: path.write_bytes(path.read_bytes()[:10_000]), "malformed"),
        (overwrite_pages, "malformed"),
    ],
    ids=["newer", "foreign", "text", "cut short", "overwritten"],
)
def test_a_file_that_cannot_be_trusted_is_refused_untouched(path, spoil, words):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=words), open_world(WorldOptions(path.parent), None):
        pass
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_drawing_is_stored_once_for_as_long_as_any_design_wears_it(path):
    def wearing_it(name):
        parts = (box("a", (0, 1, 0), (1, 1, 1), surface=material_id(SVG)),)
        visual = ProceduralAssetDefinition(name, parts, (SvgMaterial(material_id(SVG), name, SVG),))
        return author.do(SaveBlueprint(name, "thing", visual)).design.id

    def copies():
        world.commit()
        with connected(path) as db:
            texts = db.execute("SELECT svg FROM materials UNION ALL SELECT definition FROM designs")
            return sum(text.count("#123456") for (text,) in texts)

    world = make_world(path=path)
    author = Player(world)
    first, second = wearing_it("first"), wearing_it("second")
    assert copies() == 1
    author.do(DeleteBlueprint(first))
    [material] = world.store.design(second).definition.visual.materials
    assert (material.name, material.svg) == ("second", SVG)
    author.do(DeleteBlueprint(second))
    assert copies() == 0
