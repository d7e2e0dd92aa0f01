"""The routes that read the catalogue."""

import io
import json
import re
from html.parser import HTMLParser
from urllib.parse import urldefrag, urljoin

import jsonschema
import pytest
import trimesh
from PIL import Image

from protocol.blueprints import material_id
from tests.support.previews import BRICK, HUT, SHELF, preview, save
from tests.support.servers import action, fresh_name, joined, point
from world.designs.shipped import shipped_designs, shipped_id
from world.workshop.pictures import VIEWS

HOUSE = shipped_id("House")
FILES = ["", ".json", ".glb", "/design.json", "/visual.json", "/north.png"]


class Page(HTMLParser):
    def __init__(self, server, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(server.get(path).read().decode())
        urls = [it[name] for _, it in self.tags for name in ("href", "src", "action") if name in it]
        self.urls = [url for url in urls if not url.startswith("data:")]

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


async def test_parts_are_described_as_authored_and_as_placed(flat_server):
    async with joined(flat_server.url) as wire:
        described = flat_server.json(f"/designs/{await save(flat_server, wire, SHELF)}.json")
    post, board = described["parts"]
    assert (board["authored"]["z"], board["authored"]["yaw"], board["placed"]["yaw"]) == (2, 0, 90)
    # The post's yaw of 90° turns the board's 2 m north into 2 m east, and its width to run north.
    assert board["placed"]["centre"] == {"x": 3, "y": 1.5, "z": 0}
    assert board["placed"]["min"] == {"x": 2.75, "y": 1.4, "z": -2}
    assert board["placed"]["max"] == {"x": 3.25, "y": 1.6, "z": 2}
    assert [(part["surface"], part["tiling"]) for part in (post, board)] == [(None, None), ("brick", 2.5)]
    assert described["materials"] == [
        {
            "name": "brick",
            "id": material_id(BRICK),
            "colour": "#aa3311",
            "bytes": len(BRICK),
            "wornBy": ["board"],
        }
    ]
    assert "<svg" not in json.dumps(described)
    assert described["abilities"] == ["It travels at up to 1.5 m/s."]


def test_a_design_file_is_one_to_start_from(flat_server):
    design = flat_server.json(f"/designs/{HOUSE}/design.json")
    jsonschema.validate(design, flat_server.json("/designs/vocabulary.json"))
    status, reply = preview(flat_server, design)
    assert (status, reply["visual"]["Materials"]) == (
        200,
        flat_server.json(f"/designs/{HOUSE}/visual.json")["Materials"],
    )
    assert flat_server.json(f"/designs/{HOUSE}.json")["design"]["parts"] == design["parts"]


async def test_the_drawable_definition_is_the_sockets(flat_server):
    async with joined(flat_server.url) as wire:
        saved = await save(flat_server, wire, HUT)
    assert flat_server.json(f"/designs/{saved}/visual.json") == preview(flat_server, HUT)[1]["visual"]


def test_the_five_pictures_and_the_export_open(flat_server):
    path = f"/designs/{shipped_id('Crate')}.json"
    described = flat_server.json(path)
    assert tuple(described["pictures"]) == VIEWS
    for url in described["pictures"].values():
        response = flat_server.get(urljoin(path, url))
        assert (response.headers["Content-Type"], Image.open(response).format) == ("image/png", "PNG")
    glb = flat_server.get(urljoin(path, described["links"]["glb"])).read()
    top = trimesh.load(io.BytesIO(glb), "glb").bounds[1][1]
    assert top == pytest.approx(described["bounds"]["max"]["y"], abs=1e-4)


@pytest.mark.parametrize("design", shipped_designs(), ids=lambda design: design.draft.name)
def test_every_shipped_design_has_a_page(flat_server, design):
    page = Page(flat_server, f"/designs/{design.id}")
    assert design.draft.name in page.text
    assert all(source in page.text for source in design.draft.scripts.values())


@pytest.mark.parametrize("path", ["/designs", f"/designs/{HOUSE}"])
def test_links_hold_behind_a_prefix(flat_server, path):
    page = Page(flat_server, path)
    anchors = {attributes.get("id") for _, attributes in page.tags}
    targets = set()
    for url in page.urls:
        target, anchor = urldefrag(urljoin(f"/prefix{path}", url))
        assert target.startswith("/prefix/")
        assert not anchor or anchor in anchors
        targets.add(target.removeprefix("/prefix"))
    # With a tag that matches anything, the server finds each design and draws none.
    assert {flat_server.get(each, **{"If-None-Match": "*"}).status for each in targets} <= {200, 304}
    assert "designs" in Page(flat_server, "/").urls


async def test_an_authors_text_stays_text(flat_server):
    markup = '"><script>x</script>'
    design = {
        "name": markup,
        "parts": [{"id": "box", "shape": "cube", "tag": markup, "surface": markup}],
        "materials": [{"name": markup, "svg": BRICK}],
        "includes": [{"design": "Crate", "tag": markup}],
        "scripts": [{"path": "/main.lua", "source": f"-- </pre>{markup}"}],
        "capability": {"useVerb": markup, "stock": [{"name": markup}]},
    }
    async with joined(flat_server.url) as wire:
        saved = await save(flat_server, wire, design)
    for path in (f"/designs/{saved}", f"/designs?q={markup}", '/designs/"><script>'):
        page = Page(flat_server, path)
        assert '"><script>' in page.text
        assert not {"svg", "rect"} & {tag for tag, _ in page.tags}
        scripts = [attributes.get("src") for tag, attributes in page.tags if tag == "script"]
        assert scripts in ([], ["../static/design-page.js"])
        assert not any("style" in attributes for _, attributes in page.tags)
        assert flat_server.get(path).headers["Content-Security-Policy"].startswith("default-src 'none';")


async def test_a_copy_is_good_until_the_design_or_its_include_changes(flat_server):
    def statuses():
        return [flat_server.get(path, **{"If-None-Match": tag}).status for path, tag in tags.items()]

    async with joined(flat_server.url) as wire:
        inner = await save(flat_server, wire, HUT)
        outer = await save(flat_server, wire, HUT | {"includes": [{"design": inner, "x": 5}]})
        tags = {
            path: flat_server.get(path).headers["ETag"] for path in (f"/designs/{outer}{f}" for f in FILES)
        }
        before = flat_server.get(f"/designs/{outer}/north.png").read()
        assert statuses() == [304] * len(FILES)
        assert await save(flat_server, wire, SHELF | {"revises": inner}) == inner
    assert statuses() == [200] * len(FILES)
    after = flat_server.get(f"/designs/{outer}/north.png")
    assert (after.read() != before, after.headers["Cache-Control"]) == (True, "no-cache")


async def test_versions_link_to_each_other_and_the_catalogue_has_the_newest(flat_server):
    name = fresh_name()
    async with joined(flat_server.url) as wire:
        old = await save(flat_server, wire, HUT | {"name": name})
        assert "newer version" not in Page(flat_server, f"/designs/{old}").text
        await wire.heard(action("spawn_blueprint", Blueprint=old, Position=point(-7_000, 10, 7_000)))
        new = await save(flat_server, wire, SHELF | {"name": name, "revises": old})
    assert "newer version" in Page(flat_server, f"/designs/{old}").text
    assert new in Page(flat_server, f"/designs/{old}").urls
    assert old in Page(flat_server, f"/designs/{new}").urls
    listed = Page(flat_server, f"/designs?q={name.upper()}").urls
    assert [url for url in listed if re.fullmatch(r"designs/[^/]+", url)] == [f"designs/{new}"]


@pytest.mark.parametrize("ending", FILES)
def test_a_design_that_is_not_there_is_named(flat_server, ending):
    response = flat_server.get(f"/designs/nonesuch{ending}")
    assert (response.status, b"nonesuch" in response.read()) == (404, True)


def test_a_view_that_is_not_there_lists_those_that_are(flat_server):
    response = flat_server.get(f"/designs/{HOUSE}/top.png")
    assert (response.status, b"isometric.png" in response.read()) == (404, True)
