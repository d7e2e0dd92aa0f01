import json

import pytest
from attrs import astuple

from protocol.codec import decode
from protocol.limits import TICKS_PER_SECOND
from protocol.routes import Lap, lap_transform
from protocol.values import UNTURNED
from tests.support.dreams import two_gulls
from tests.support.servers import action, chunks, joined, point, serving
from tests.support.terminal import terminal


async def test_the_references_gulls_are_saved_by_one_command_built_by_one_action_and_fly(tmp_path):
    text = two_gulls().encode()
    with serving(tmp_path, "--terrain", "flat") as server:
        token = json.loads(terminal("account", "add", "ada", "--data", tmp_path, "--json").out)["token"]
        flags = "--url", server.url, "--token", token, "--json"
        saved = json.loads(terminal("design", "save", "-", *flags, stdin=text).out)
        assert [it for it in saved["findings"] if it["severity"] == "fault"] == []
        bounds = [server.json(f"/designs/{it['id']}.json")["bounds"] for it in saved["designs"][:2]]
        async with joined(server.url) as wire:
            await wire.heard({"type": "chunk_subscribe", "Chunks": chunks((8, 8))})
            build = action("spawn_blueprint", Blueprint=saved["id"], Position=point(1088, 10, 1088))
            heard = await wire.heard(build)

    assert [it["max"]["x"] - it["min"]["x"] for it in bounds] == pytest.approx([1.8, 1.8 * 0.93], abs=0.05)
    things = [it["Components"] for message in heard for it in message.get("Updated", ())]
    gulls = {it["group"]["Tag"]: it for it in things if "lap" in it}
    assert gulls.keys() == {"gull_one", "gull_two"}
    for gull in gulls.values():
        beats = [
            (it["Axis"], abs(it["Degrees"]), it["Hertz"], it["PhaseDegrees"])
            for it in gull["motions"]["Cycles"]
        ]
        assert beats == [("z", 24, 0.5, 0), ("z", 24, 0.5, 180)]
    one, two = (decode(json.dumps(gulls[tag]["lap"]), Lap) for tag in ("gull_one", "gull_two"))
    assert one.period_ticks / TICKS_PER_SECOND == pytest.approx(110 / 4.5, abs=0.01)

    def place_of(lap, metres):
        ticks = one.start_time_ticks + one.period_ticks + round(metres / 4.5 * TICKS_PER_SECOND)
        return astuple(lap_transform(lap, ticks, UNTURNED).position)

    # Clockwise from the north-west corner of 35 m by 20 m, 12 m over the ground, with the second 6 m ahead.
    for metres, east, north in ((0, -17.5, 10), (35, 17.5, 10), (55, 17.5, -10), (90, -17.5, -10)):
        corner = pytest.approx((1088 + east, 22, 1088 + north), abs=0.05)
        assert (place_of(one, metres), place_of(two, metres - 6)) == (corner, corner)
