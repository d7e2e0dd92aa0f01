"""Which design pages carry a script, and what they tell it."""

import html
import json
import re

import pytest

from tests.support.worlds import make_world
from world.designs.shipped import shipped_id
from world.server import bundle
from world.server.design_page import render_design
from world.server.pages import page_response
from world.workshop.dossiers import look_up


@pytest.fixture(scope="module")
def world():
    return make_world()


@pytest.fixture(autouse=True)
def script(tmp_path, monkeypatch):
    monkeypatch.setattr(bundle, "BUNDLE", tmp_path)
    (tmp_path / "design-page.js").touch()
    return tmp_path / "design-page.js"


def page_of(world, name):
    response = page_response(render_design(*look_up(world, world.catalogue.require(shipped_id(name)))))
    return response.body.decode(), response.headers["Content-Security-Policy"].split("; ")


def test_a_page_with_drawings_may_run_its_own_script_and_has_no_svg(world):
    page, policy = page_of(world, "House")
    assert re.findall("<script.*", page) == ['<script type="module" src="../static/design-page.js"></script>']
    assert set(policy) - set(page_of(world, "Settler")[1]) == {"script-src 'self'", "connect-src 'self'"}
    assert "<svg" not in html.unescape(page)
    plan = json.loads(html.unescape(re.search('data-redrawing="([^"]*)"', page)[1]))
    assert [each["id"] for each in plan["placings"]] == [shipped_id("House"), shipped_id("Door")]
    assert plan["cameras"]["north"]["direction"] == {"X": 0, "Y": 0, "Z": -1}


@pytest.mark.parametrize(("name", "is_bundled"), [("Settler", True), ("House", False)])
def test_nothing_runs_without_a_drawing_or_without_the_bundle(world, script, name, is_bundled):
    if not is_bundled:
        script.unlink()
    page, policy = page_of(world, name)
    assert "<script" not in page
    assert policy[0] == "default-src 'none'"
    assert not [rule for rule in policy if rule.startswith(("script-src", "connect-src"))]
