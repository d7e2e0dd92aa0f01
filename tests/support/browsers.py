"""Real Chromium on the client, through Playwright. With no Chromium, or no bundle, its tests skip."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.servers import PATIENCE_S

# The shell is the same engine, and does not build a toolbar for each window.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_FLAGS = (
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    # Only WebGL needs the imitation of a graphics card. The page is put together more cheaply without.
    "--disable-gpu-compositing",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
)
# Drawing in software is most of these tests' cost. So the client runs whole, and compiles its shaders, but
# triangles are drawn only while a test looks at them, and frames come no faster than 16 a second.
_SPARING = """
window.isPainting = false;
const gl = WebGL2RenderingContext.prototype;
for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"]) {
    const draw = gl[name];
    gl[name] = function (...given) { if (isPainting) draw.apply(this, given); };
}
const request = requestAnimationFrame, waiting = [];
let nextMs = 0;
const frame = nowMs => {
    nextMs = nowMs + 60;
    for (const callback of waiting.splice(0)) callback(nowMs);
};
window.requestAnimationFrame = callback => {
    if (waiting.push(callback) === 1) setTimeout(() => request(frame), nextMs - performance.now());
};
"""
_SETTLED = "stillworld.game.isLoaded && stillworld.view.things.isSettled && stillworld.view.props.isSettled"


@contextmanager
def chromium():
    names = (os.environ.get("STILLWORLD_CHROMIUM", ""), *_NAMES)
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("there is no Chromium on PATH, and STILLWORLD_CHROMIUM names none")
    expect.set_options(timeout=PATIENCE_S * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_FLAGS)
        yield browser
        browser.close()


class Window:
    """One person's browser. Closing it insists that its console had no errors, and that it asked no other host."""

    def __init__(self, browser, server, path="/?quality=low", size=(800, 520), is_spared=True, **options):
        self.context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        self.context.set_default_timeout(PATIENCE_S * 1000)
        if is_spared:
            self.context.add_init_script(f"{{{_SPARING}}}")
        self.page, self.errors = self.context.new_page(), []
        self.page.on("pageerror", lambda error: self.errors.append(str(error.stack or error)))
        self.page.on("console", lambda line: self.errors.append(line.text) if line.type == "error" else None)
        self.page.on("request", lambda request: self._note(request.url, server.url))
        self.page.goto(server.url + path)

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.context.close()
        assert failure or self.errors == []

    def _note(self, url, home):
        if not url.startswith((home, "data:")):
            self.errors.append(f"it fetched {url}")

    def js(self, expression, argument=None):
        return self.page.evaluate(expression, argument)

    def look(self, expression, argument=None):
        """For an expression that asks for a frame and reads its pixels."""
        self.js("isPainting = true")
        seen = self.js(expression, argument)
        self.js("isPainting = false")
        return seen

    def until(self, expression):
        """The page's policy forbids `eval`, which Playwright's own waiting uses."""
        for _ in range(PATIENCE_S * 20):
            if value := self.js(f"window.stillworld && ({expression})"):
                return value
            self.page.wait_for_timeout(50)
        raise AssertionError(f"it never came true that {expression}; errors: {self.errors}")

    def settle(self):
        self.until(_SETTLED)

    def sign_up(self, name):
        """Without the panels. Returns the body's id."""
        self.until("stillworld.game.session.status.value === 'online'")
        self.js("name => stillworld.game.session.enter({LoginName: name})", name)
        return self.until("stillworld.game.body?.Id")

    def act(self, name, **fields):
        return self.js("action => stillworld.game.connection.act(action)", {"action": name, **fields})

    def spawn(self, design, x, y, z, **fields):
        listed = self.js("stillworld.game.connection.ask({type: 'blueprint_list_request'}, 'blueprint_list')")
        blueprint = next(each["Id"] for each in listed["Blueprints"] if each["Name"] == design)
        return self.act("spawn_blueprint", Blueprint=blueprint, Position={"X": x, "Y": y, "Z": z}, **fields)[
            "Entity"
        ]["Id"]

    def position(self, entity=None):
        """Where the client has a thing now. Its own body, if none is named."""
        at = self.js(
            "(id, {game} = stillworld) => game.transformOf(game.mirror.entities.get(id) ?? game.body).Position",
            entity,
        )
        return at["X"], at["Y"], at["Z"]

    def pixel_of(self, x, y, z):
        at = self.js("point => stillworld.view.stage.project(point)", {"X": x, "Y": y, "Z": z})
        return at["x"], at["y"]
