"""What is drawn of the things in a world, and what that costs."""

import base64
import io
import json
import math
import os

import pytest
from PIL import Image

from bench.scenes import old_town
from protocol.limits import TICKS_PER_SECOND
from tests.importers.towns import ORIGIN, collection, line, polygon, rectangle, saved
from tests.support.browsers import Window
from tests.support.disks import boxes, disk_files, gltf_of, packed, place, write_folder
from tests.support.dreams import two_gulls
from tests.support.servers import point, run_command, serving
from tests.support.shared_data import edinburgh_files
from tests.support.terminal import terminal

MOST_DRAW_CALLS = 300
GROUND_Y = 10
SMALL = (240, 160)
ENTITIES = "[...stillworld.game.mirror.entities.values()]"

# In the frame's own turn, since a canvas can be read only until it is shown.
_AFTER_A_FRAME = """argument => new Promise(resolve => {
    const {stage} = stillworld.view, {renderer} = stage;
    renderer.info.autoReset = false;
    renderer.shadowMap.needsUpdate = true;
    stage.scene.traverse(each => { if (each.shadow) each.shadow.needsUpdate = true; });
    const stop = stage.posing.on(() => {
        stop();
        renderer.info.reset();
        queueMicrotask(() => resolve(READING));
    });
    stage.requestFrame();
})"""


def after_a_frame(window, reading):
    return window.js(_AFTER_A_FRAME.replace("READING", reading))


def draw_calls(window):
    """With the shadow pass."""
    return after_a_frame(window, "renderer.info.render.calls")


def colours_at(window, *points):
    url = window.look(_AFTER_A_FRAME.replace("READING", "stage.canvas.toDataURL()"))
    picture = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGB")
    return [picture.getpixel(window.pixel_of(*each)) for each in points]


def visit(window, x, z, bearing=0.0, pitch=0.3, distance=30, y=GROUND_Y):
    window.until("stillworld.game.session.status.value === 'online'")
    if body := window.js("stillworld.game.body?.Id"):
        window.act("teleport_entity", Entity=body, Destination=point(x, GROUND_Y, z))
        window.until(f"Math.hypot(stillworld.game.focus.X - {x}, stillworld.game.focus.Z - {z}) < 1")
    window.js(
        "([at, camera]) => { stillworld.game.focus = at; stillworld.controls.frame(...camera); }",
        [point(x, y, z), [bearing, pitch, distance]],
    )
    window.settle()


def memory(window):
    counts = after_a_frame(window, "({...renderer.info.memory})")
    devtools = window.context.new_cdp_session(window.page)
    devtools.send("HeapProfiler.collectGarbage")
    usage = devtools.send("Runtime.getHeapUsage")
    return {**counts, "bytes": usage["usedSize"] + usage.get("backingStorageSize", 0)}


def laps(window, stops, count):
    """The memory in use at the end of each."""
    found = []
    for _ in range(count):
        for stop in stops:
            visit(window, *stop)
            draw_calls(window)
        found.append(memory(window))
    return found


def assert_levels_off(earlier, later):
    assert later["geometries"] <= earlier["geometries"]
    assert later["textures"] <= earlier["textures"]
    assert later["bytes"] < earlier["bytes"] * 1.1


def bring_in(data, file, origin):
    flags = ["--terrain", "flat", "--empty", "--origin", f"{origin[0]},{origin[1]}", "--at", "0,0"]
    ran = run_command("import", file, "--data", data, *flags)
    assert ran.returncode == 0, ran.stderr


@pytest.fixture(scope="module")
def town(browser, tmp_path_factory):
    """320 buildings, no two alike, north of the origin."""
    folder = tmp_path_factory.mktemp("town")
    plots = [(12 * column - 96, 12 * row + 20) for row in range(20) for column in range(16)]
    buildings = [
        polygon(rectangle(x, z, x + 6 + n / 100, z + 7), building="yes") for n, (x, z) in enumerate(plots)
    ]
    street = line((-90, 10), (90, 12), highway="residential")
    bring_in(folder / "data", saved(folder, collection(*buildings, street)), ORIGIN)
    with serving(folder / "data") as server:
        server.data = folder / "data"
        yield server


def test_a_town_of_one_off_designs_takes_few_draw_calls_with_shadows(browser, town):
    with Window(browser, town, "/?quality=medium", SMALL) as window:
        visit(window, 0, 0, distance=100)
        assert window.js("stillworld.game.mirror.entities.size") > MOST_DRAW_CALLS
        assert draw_calls(window) < MOST_DRAW_CALLS / 3


@pytest.fixture(scope="module")
def window(browser, town):
    with Window(browser, town, size=SMALL) as opened:
        opened.sign_up("visitor")
        yield opened


def test_memory_levels_off_as_a_town_comes_and_goes(window):
    first, _, last = laps(window, [(0, -50), (0, -700)], 3)
    assert_levels_off(first, last)


def build(window, name, parts, at, materials=(), **components):
    visual = {"Name": name, "Parts": parts, "Materials": list(materials)}
    window.act("save_blueprint", Name=name, EntityType="thing", Visual=visual, Components=components)
    entity = window.spawn(name, *at)
    window.until(f"stillworld.game.mirror.entities.has('{entity}')")
    window.settle()
    return entity


def test_a_pattern_is_tiled_by_the_metre_over_the_colour_whether_still_or_changed(window):
    visit(window, 0, -700)
    # Twice as wide as it is high, and black in its top left quarter.
    svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 10"><rect width="10" height="5"/></svg>'
    drawing = {"Id": "11111111-1111-4111-8111-111111111111", "Name": "Quarter", "Svg": svg}
    wall = {"Id": "wall", "Primitive": "Cube", "Position": point(0, 2, 0), "Scale": point(8, 4, 0.2)}
    wall |= {"Colour": {"Red": 1}, "Surface": drawing["Id"], "SurfaceTiling": 0.25}
    use = {"Verb": "Paint", "WhenUsed": [{"Part": "wall", "Colour": "#00f"}]}
    entity = build(window, "Hoarding", [wall], (0, GROUND_Y, -697), [drawing], interactable=use)
    window.js("stillworld.controls.frame(0, 0.1, 5)")

    def seen():
        places = [(x, GROUND_Y + y, -697.1) for y in (1.5, 2.5, 3.5) for x in (-3, -1, 1, 3)]
        colours = colours_at(window, *places)
        return "".join("." if max(each) < 40 else "rgb"[each.index(max(each))] for each in colours)

    assert seen() == ".r.r" + "rrrr" + ".r.r"
    window.act("use_entity", Entity=entity)
    window.until(f"stillworld.game.mirror.entities.get('{entity}').Components.visual.Parts.wall")
    assert seen() == ".b.b" + "bbbb" + ".b.b"
    window.js("id => { stillworld.game.selected.value = id; }", entity)
    assert "." not in seen()
    window.act("demolish_entity", Entity=entity)
    window.until(f"!stillworld.game.mirror.entities.has('{entity}')")
    assert "." not in seen()


def red_dais_glb():
    """To its origin's +X and -Z, and red only by a texture in its binary chunk."""
    document, binary = gltf_of(*boxes(((1, 0, -4), (4, 0.6, -1))))
    Image.new("RGB", (1, 1), "red").save(picture := io.BytesIO(), "PNG")
    document["bufferViews"].append({"buffer": 0, "byteOffset": len(binary), "byteLength": picture.tell()})
    document["buffers"][0]["byteLength"] += picture.tell()
    document["meshes"][0]["primitives"][0]["material"] = 0
    document["materials"] = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]
    document |= {"textures": [{"source": 0}], "images": [{"bufferView": 2, "mimeType": "image/png"}]}
    return packed(document, binary + picture.getvalue())


def test_a_disks_model_is_fetched_once_drawn_unmirrored_walked_on_and_freed(window, town, tmp_path):
    x, z, model = 100, -700, "models/dais.glb"
    visit(window, x, z, pitch=1.4, distance=14)
    calls, fetched = draw_calls(window), []
    window.page.on("request", lambda request: fetched.append(request.url))
    houses = {"place": "dais", "items": [{"model": model, "x": 10 + n, "z": -10} for n in range(50)]}
    files = disk_files([place("dais", x, z, model=model)], {"dais.glb": red_dais_glb()}, {"houses": houses})
    write_folder(tmp_path, files)
    added = run_command("disk", "add", tmp_path, "--data", town.data)
    assert added.returncode == 0, added.stderr
    window.until("stillworld.game.mirror.props.all.size === 51")
    window.settle()

    quarters = [(x + east, GROUND_Y + 0.6, z + north) for north in (2.5, -2.5) for east in (-2.5, 2.5)]
    assert [red > 2 * green for red, green, _ in colours_at(window, *quarters)] == [False, True, False, False]
    assert draw_calls(window) <= calls + 2
    assert len([url for url in fetched if "/story/media/" in url]) == 1

    across, down = window.pixel_of(*quarters[1])
    window.js("document.getElementById('panels').hidden = true")
    window.page.mouse.click(across, down)
    window.until(f"stillworld.game.focus.X > {x + 2} && !stillworld.game.body.Components.journey")
    assert window.position() == pytest.approx(quarters[1], abs=0.1)

    textures = after_a_frame(window, "renderer.info.memory.textures")
    assert run_command("disk", "remove", "sample", "--data", town.data).returncode == 0
    window.until("stillworld.game.mirror.props.all.size === 0")
    assert after_a_frame(window, "renderer.info.memory.textures") == textures - 1


@pytest.fixture
def set_clock(window):
    """Puts the page's own clock at so many seconds, and holds it there."""
    yield lambda seconds: window.js(
        "ticks => { stillworld.game.session.clock.now = () => ticks; }", seconds * TICKS_PER_SECOND
    )
    window.js("delete stillworld.game.session.clock.now")


def test_the_references_two_gulls_fly_their_loop_and_beat_their_wings(
    window, town, tmp_path, set_clock, request
):
    (file := tmp_path / "gulls.dream").write_text(two_gulls())
    token = window.js("stillworld.game.session.token")
    assert terminal("design", "save", file, "--url", town.url, "--token", token).status == 0
    visit(window, 0, -800, pitch=-0.2, distance=7)
    marker = window.spawn("Gulls", 0, GROUND_Y, -760)
    request.addfinalizer(lambda: window.act("demolish_entity", Entity=marker))
    gulls = window.until(f"{ENTITIES}.filter(e => e.Components.lap).length === 2 && {ENTITIES}")
    lap = next(
        e["Components"]["lap"] for e in gulls if e["Components"].get("group", {}).get("Tag") == "gull_one"
    )
    window.settle()

    def heights(seconds, *places):
        """Of whatever is drawn at each X and Z, so long into a lap. It is 0 for the ground."""
        set_clock(start_s + seconds)
        rays = [{"origin": point(x, 50, z), "direction": point(0, -1, 0), "lengthM": 50} for x, z in places]
        return after_a_frame(
            window, f"{json.dumps(rays)}.map(ray => stillworld.view.cast(ray).point.Y - {GROUND_Y})"
        )

    # The loop is 35 m by 20 m, 12 m up, flown at 4.5 m/s, with the second gull 6 m ahead.
    start_s = lap["StartTimeTicks"] / TICKS_PER_SECOND + 110 / 4.5
    sides = [(17.5, 0, -750, 1, 0), (45, 17.5, -760, 0, -1), (72.5, 0, -770, -1, 0), (100, -17.5, -760, 0, 1)]
    for metres, x, z, east, north in sides:
        found = heights(metres / 4.5, *((x + east * ahead, z + north * ahead) for ahead in (0, 3, 6)))
        assert found == pytest.approx([12.5, 0, 12.5], abs=0.5)

    # At half a hertz, a wing is at one end of its 24° when the clock reads 0.5 s, 2.5 s..., and the other 1 s later.
    first_s = math.ceil((start_s + 1.5) / 2) * 2 + 0.5 - start_s
    (one,), (other,) = (heights(s, (-17.6 + 4.5 * s, -749.5)) for s in (first_s, first_s + 1))
    assert abs(one - other) == pytest.approx(2 * 0.4 * math.tan(math.radians(24)), abs=0.1)
    assert not after_a_frame(window, "stage.isAtRest")


def test_a_car_splinters_a_fence_which_is_selected_by_key_and_repaired(window, set_clock):
    visit(window, -100, -700)
    fence, car = window.spawn("Fence", -100, GROUND_Y, -689), window.spawn("Car", -100, GROUND_Y, -697)
    across = json.dumps(
        {"origin": point(-100, GROUND_Y + 0.35, -689.5), "direction": point(0, 0, 1), "lengthM": 1}
    )
    is_there = f"stillworld.view.things.cast({across}, e => e.Id === '{fence}') !== null"
    window.until(is_there)
    window.act("board_entity", Entity=car)
    window.until("stillworld.controls.driver.vehicle")
    window.page.locator("#world").focus()
    window.page.keyboard.down("w")
    (blow,) = window.until(f"stillworld.game.mirror.entities.get('{fence}').Components.damage")["Broken"]
    window.page.keyboard.up("w")

    def seen(seconds):
        set_clock(blow["TimeTicks"] / TICKS_PER_SECOND + seconds)
        return after_a_frame(window, f"[{is_there}, stillworld.view.things.debris.count]")

    assert [seen(1), seen(7)] == [[False, 8], [False, 0]]
    window.js("delete stillworld.game.session.clock.now")
    window.act("leave_entity")
    window.act("demolish_entity", Entity=car)
    visit(window, -100, -691)
    window.js("document.getElementById('panels').hidden = false")
    window.page.keyboard.press("n")
    window.page.get_by_role("button", name="Repair").click()
    window.until(is_there)
    window.js("stillworld.game.selected.value = null")


def test_a_crowd_takes_a_handful_of_draw_calls_and_no_frames_when_paused_or_unseen(window):
    visit(window, 0, -700, distance=8)
    alone = draw_calls(window)
    window.js("stillworld.game.connection.tell({type: 'simulation_control', Speed: 0})")
    window.js(
        """async () => {
            const {connection, body} = stillworld.game;
            await Promise.all(Array.from({length: 100}, async (_, n) => {
                const Position = {X: -10 + 2 * (n % 10), Y: 10, Z: -680 + 2 * Math.floor(n / 10)};
                const {Blueprint} = body.Components.visual;
                const {Entity} = await connection.act({action: "spawn_blueprint", Blueprint, Position});
                const Destination = {...Position, Z: Position.Z + 200};
                await connection.act({action: "move_entity", Entity: Entity.Id, Destination});
            }));
        }"""
    )
    window.until(
        "[...stillworld.game.mirror.entities.values()].filter(e => e.Components.journey).length == 100"
    )
    window.until("stillworld.view.stage.isAtRest")
    assert draw_calls(window) <= alone + 2
    assert after_a_frame(window, "renderer.info.render.triangles") > 100 * 59 * 12
    window.js("stillworld.game.connection.tell({type: 'simulation_control', Speed: 1})")
    window.until("stillworld.game.session.speed.value === 1")
    assert not after_a_frame(window, "stage.isAtRest")
    window.js("stillworld.controls.frame(Math.PI, 0.3, 8)")
    window.until("stillworld.view.stage.isAtRest")


@pytest.mark.skipif(not os.environ.get("STILLWORLD_WHOLE_TOWN"), reason="STILLWORLD_WHOLE_TOWN is not set")
def test_all_edinburgh_takes_under_300_draw_calls_and_memory_levels_off(browser, tmp_path):
    for file in edinburgh_files():
        bring_in(tmp_path, file, old_town.ORIGIN)
    with serving(tmp_path) as server:
        with Window(browser, server, "/?quality=high", SMALL) as window:
            calls = []
            for camera in [(0, 0.1, 10), (1.6, 0.1, 120), (3.1, 0.5, 120), (4.7, 1.5, 120)]:
                # Over the roofs, where no wall draws the camera in.
                visit(window, 0, 0, *camera, y=60)
                calls.append(draw_calls(window))
        # At low quality, or drawing it in software takes minutes.
        with Window(browser, server, size=SMALL) as window:
            used = laps(window, [(400, 0), (200, 0), (0, 0), (-200, 0), (-400, 0), (0, 0)], 3)
    print(f"draw calls {calls}; memory after each lap {used}")
    assert max(calls) < MOST_DRAW_CALLS
    assert_levels_off(used[0], used[-1])
