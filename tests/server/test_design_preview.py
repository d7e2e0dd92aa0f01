import base64
import io
import json
import socket

import pytest
from PIL import Image

from tests.support.previews import HUT, preview, save
from tests.support.servers import PATIENCE_S, fresh_name, joined

MIB = 1 << 20
TEXT = json.dumps(HUT | {"name": "Hütte"}, ensure_ascii=False)


def test_a_preview_draws_expands_repeats_and_stores_nothing(flat_server):
    stored = flat_server.json("/metrics")["Blueprints"]
    post = {"id": "post", "shape": "cube", "y": 0.5, "repeat": {"count": 3, "step": {"x": 2}}}
    status, reply = preview(flat_server, {"name": "Fence", "parts": [post]}, query="")
    assert (status, reply["valid"], reply["problems"]) == (200, True, [])
    assert [part["Position"]["X"] for part in reply["visual"]["Parts"]] == [0, 2, 4]
    assert list(reply["pictures"]) == ["isometric", "north", "east", "south", "west"]
    for url in reply["pictures"].values():
        png = base64.b64decode(url.removeprefix("data:image/png;base64,"), validate=True)
        assert Image.open(io.BytesIO(png)).format == "PNG"
    assert flat_server.json("/metrics")["Blueprints"] == stored


def test_the_review_comes_without_the_pictures(flat_server):
    slab = {"id": "slab", "shape": "cube", "y": 0.05, "width": 9, "height": 0.1, "depth": 9, "solid": True}
    _, reply = preview(flat_server, {"name": "Slab", "parts": [slab]})
    assert reply["pictures"] == {}
    assert ["slab"] in [each["parts"] for each in reply["findings"] if each["check"] == "low_design"]


def test_an_invalid_design_gets_every_problem(flat_server):
    wrong = {"capability": {"walkspeed": 1}, "includes": [{"design": "Nonesuch"}], "type": "Not A Type"}
    status, reply = preview(flat_server, HUT | wrong)
    assert (status, reply["valid"], len(reply["problems"])) == (422, False, 3)
    assert all(word in "".join(reply["problems"]) for word in ("walkSpeed", "Nonesuch", "Not A Type"))


async def test_with_a_token_a_name_means_the_askers_own_design(flat_server):
    name = fresh_name()
    async with joined(flat_server.url) as mine, joined(flat_server.url) as theirs:
        token = mine.bootstrap["Player"]["Token"]
        own = await save(flat_server, mine, HUT | {"name": name})
        await save(flat_server, theirs, HUT | {"name": name})
    revision = HUT | {"revises": name}
    assert preview(flat_server, revision)[0] == 422
    _, reply = preview(flat_server, revision, Authorization=f"Bearer {token}")
    assert reply["action"]["Revises"] == own
    assert preview(flat_server, revision, Authorization="Bearer wrong")[0] == 401


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_changes_nothing(flat_server, encoding):
    assert preview(flat_server, TEXT.encode(encoding)) == (200, preview(flat_server, TEXT.encode())[1])


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"", "not valid JSON"),
        (TEXT.replace('"y": 1', '"y": NaN').encode(), "not valid JSON"),
        (TEXT.encode("latin-1"), "not UTF-8"),
        (b"[" * 65 + b"]" * 65, "64 deep"),
    ],
    ids=["empty", "NaN", "latin-1", "deep"],
)
def test_a_body_that_cannot_be_read_is_told_why(flat_server, body, words):
    status, reply = preview(flat_server, body)
    assert (status, reply["valid"], words in reply["problems"][0]) == (400, False, True)


@pytest.mark.parametrize("send", [bytes, lambda body: [body]], ids=["with a length", "in chunks"])
def test_a_body_may_be_four_mebibytes_and_no_more(flat_server, send):
    assert preview(flat_server, send(TEXT.encode().ljust(4 * MIB)))[0] == 200
    status, reply = preview(flat_server, send(TEXT.encode().ljust(4 * MIB + 1)))
    assert (status, "4 MiB" in reply["problems"][0]) == (413, True)


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 999999999\r\n\r\n" + b" " * MIB,
        b"Transfer-Encoding: chunked\r\n\r\nfffffff\r\n" + b" " * 6 * MIB,
        b"Transfer-Encoding: chunked\r\nAuthorization: Bearer wrong\r\n\r\n" + b"1\r\n \r\n" * 1000,
    ],
    ids=["declared", "in chunks", "unread"],
)
def test_a_refusal_waits_for_no_more_of_the_body_and_closes(flat_server, rest):
    with socket.create_connection(("127.0.0.1", flat_server.port), PATIENCE_S) as connection:
        connection.sendall(b"POST /designs/preview HTTP/1.1\r\nHost: a\r\n" + rest)
        assert connection.makefile("rb").read().split()[1] == (b"401" if b"Bearer" in rest else b"413")
