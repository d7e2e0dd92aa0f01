import base64
import hashlib
import json
import re
from html.parser import HTMLParser
from urllib.parse import urldefrag, urljoin

import attrs
import pytest
from jsonschema import Draft202012Validator

from lua import limits as lua_limits
from protocol import actions, blueprints, components, limits, messages, snapshots, values
from protocol.wire import wire_name
from tests.support.servers import action, chunks, joined, point, serving
from world.core.world import Quotas
from world.designs import limits as design_limits
from world.designs import svg
from world.server.docs import build_docs
from world.server.settings import Limits

PAGES = ("/about", "/docs/messages", "/docs/schema")


class Page(HTMLParser):
    """`text[id]` is what can be read inside the element with that id."""

    def __init__(self, html):
        super().__init__()
        self.text, self.links, self.tags, self._open = {"": ""}, [], set(), [""]
        self.feed(html.decode())

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.add(tag)
        if tag == "a":
            self.links.append(attributes["href"])
        if anchor := attributes.get("id"):
            assert anchor not in self.text
            self.text[anchor] = ""
        if tag not in ("meta", "link", "br", "wbr"):
            self._open.append(anchor)
        if tag in ("td", "li"):
            self.handle_data(" ")

    def handle_endtag(self, tag):
        self._open.pop()

    def handle_data(self, data):
        for anchor in self._open:
            if anchor is not None:
                self.text[anchor] += data


@pytest.fixture(scope="module")
def pages(flat_server):
    return {path: Page(flat_server.get(path).read()) for path in PAGES}


def test_every_type_and_field_has_its_place(pages):
    text = pages["/docs/messages"].text
    for module in (actions, blueprints, components, messages, snapshots, values):
        for kind in vars(module).values():
            if isinstance(kind, type) and attrs.has(kind) and kind is not components.Readouts:
                spelled = [getattr(kind, "tag", None), getattr(kind, "key", None), kind.__name__]
                name = next(each for each in spelled if isinstance(each, str))
                assert name in text[name]
                for field in map(wire_name, [*attrs.fields_dict(kind), *getattr(kind, "derived", ())]):
                    assert field in text[f"{name}.{field}"]
    assert "map of Readout" in text["readouts"]


@pytest.mark.parametrize(
    ("anchor", "words"),
    [
        ("hello.ProtocolVersion", "integer required"),
        ("hello.ClientName", 'string default "unknown"'),
        ("hello.LoginName", "string or null optional"),
        ("PlayerSnapshot.Token", "absent when null"),
        ("ProceduralAssetDefinition.Roots", "array of AssetPart derived"),
        ("chunk_subscribe.Chunks", "At most 256"),
        ("sensor.RangeMeters", "1 to 128"),
        ("set_access", "entity:<uuid>"),
    ],
)
def test_a_field_shows_its_type_its_presence_and_its_bounds(pages, anchor, words):
    assert words in " ".join(pages["/docs/messages"].text[anchor].split())


def test_every_closed_set_and_the_svg_allowlist_are_listed(pages):
    text = pages["/docs/schema"].text
    for name, kind in vars(values).items():
        for member in getattr(kind, "__members__", {}).values():
            assert str(member) in text[name].split()
    assert set(text[""].split()) >= svg.ELEMENTS | svg.ATTRIBUTES
    assert "player:<uuid>" in text["OwnerId"]


def test_every_limit_is_listed_with_its_figure(pages):
    text = pages["/docs/schema"].text
    modules = limits, design_limits, lua_limits
    assert {name for module in modules for name in vars(module) if name.isupper()} <= set(text)
    for anchor, figure in {
        "MAX_MESSAGE_BYTES": "at most 4,194,304 bytes",
        "WORLD_REACH_M": "100,000 m",
        "SPEED_M_PER_S": "0.05 to 50 m/s",
        "MIN_STEP_M": "at least 0.01 m",
        "QUOTA_THINGS": "at most 10,000",
        "CONNECTIONS_PER_ADDRESS": f"at most {Limits().connections_per_address}",
        "INSTRUCTIONS_PER_EVENT": "200,000",
        "MEMORY_BYTES": "2,097,152 bytes",
        "MOST_STORE_BYTES": "at most 65,536 bytes",
    }.items():
        assert text[anchor].strip().endswith(figure)


def test_every_link_leads_somewhere_on_this_server(flat_server, pages):
    for path, page in pages.items():
        for link in set(page.links):
            target, anchor = urldefrag(urljoin(path, link))
            assert target.startswith("/")
            assert anchor in pages[target].text if target in pages else flat_server.get(target).status == 200
    assert {"docs/messages", "docs/schema", "docs/schema.json"} <= set(pages["/about"].links)


@pytest.mark.parametrize("path", PAGES)
def test_a_page_is_allowed_its_own_style_and_no_script(flat_server, pages, path):
    response = flat_server.get(path)
    [style] = re.findall(rb"<style>(.*?)</style>", response.read(), re.DOTALL)
    digest = base64.b64encode(hashlib.sha256(style).digest()).decode()
    policy = response.headers["Content-Security-Policy"]
    assert policy.startswith(f"default-src 'none'; style-src 'sha256-{digest}';")
    assert "script" not in policy
    assert "script" not in pages[path].tags


@attrs.frozen
class Tune:
    notes: tuple[int, ...]


@attrs.frozen
class Whistle(actions.Action):
    tag = "whistle"
    tune: Tune
    loudness_db: float = 60.0
    """Goes with `tune`, and is <b>loud</b>."""


def test_a_new_action_and_a_new_limit_appear_unasked(monkeypatch):
    monkeypatch.setattr(actions, "Whistle", Whistle, raising=False)
    monkeypatch.setattr(limits, "MAX_WHISTLE_S", 12, raising=False)
    docs = build_docs(Quotas(things=77), Limits(message_burst=78))
    described, bounds = Page(docs.messages_page).text, Page(docs.schema_page).text
    assert "default 60.0" in described["whistle.LoudnessDb"]
    assert "Goes with Tune, and is <b>loud</b>." in described["whistle.LoudnessDb"]
    assert "array of integer" in described["Tune.Notes"]
    assert "not offered" in described["whistle"]
    assert "not offered" not in described["take_body"]
    assert "at most 12 s" in bounds["MAX_WHISTLE_S"]
    assert "at most 77" in bounds["QUOTA_THINGS"]
    assert "at most 78" in bounds["BURST"]
    Draft202012Validator(json.loads(docs.schema_json)).validate(action("whistle", Tune={"Notes": [1]}))


async def test_a_real_session_is_valid_by_the_servers_own_schema(tmp_path):
    with serving(tmp_path, "--terrain", "flat", "--no-rate-limits") as server:
        validator = Draft202012Validator(server.json("/docs/schema.json"))
        assert "buildings" in server.json("/docs/datadisk.schema.json")["$defs"]
        bounds = Page(server.get("/docs/schema").read()).text
        assert all("lifted" in bounds[anchor] for anchor in ("QUOTA_THINGS", "MESSAGES_PER_SECOND"))
        async with joined(server.url) as wire:
            traffic = [wire.bootstrap]

            async def exchange(*requests):
                replies = await wire.heard(*requests)
                traffic.extend([*requests, *replies])
                return replies

            async def act(name, **fields):
                [result] = [each for each in await exchange(action(name, **fields)) if "RequestId" in each]
                assert result["Success"], result
                return result

            async def build(name, x):
                design = await wire.design(name)
                return (await act("spawn_blueprint", Blueprint=design, Position=point(x, 10, 40)))["Entity"][
                    "Id"
                ]

            await exchange({"type": "chunk_subscribe", "Chunks": chunks((0, 0))})
            body = (await act("take_body"))["Entity"]["Id"]
            await act("move_entity", Entity=body, Destination=point(100, 10, 5))
            await act("throw_entity", Entity=await build("Ball", 20), Velocity=point(1, 30, 0))
            await act("use_entity", Entity=await build("Door", 40))
            await act("demolish_entity", Entity=await build("House", 60))
            [fetched] = [
                each["Blueprint"]
                for each in await exchange(
                    {"type": "blueprint_request", "Blueprint": await wire.design("Door")}
                )
                if each["type"] == "blueprint"
            ]
            await act(
                "save_blueprint",
                **{key: fetched[key] for key in ("Name", "EntityType", "Visual", "Components")},
            )
            lists = ("metrics", "blueprint_list", "player_list", "agent_list", "prompt_list", "clock")
            await exchange(*({"type": f"{name}_request"} for name in lists))
            await exchange(
                {"type": "simulation_control", "Speed": 2}, {"type": "simulation_control", "Speed": 3}
            )

    for message in traffic:
        validator.validate(message)
    every_reply = {kind.tag for kind in messages.ServerMessage.__subclasses__()}
    assert every_reply - {message["type"] for message in traffic} <= {
        "chat",
        "prompt",
        "prop_delta",
        "solar_state",
        "threshold",
    }
    held = {
        name for message in traffic for entity in message.get("Updated", ()) for name in entity["Components"]
    }
    assert held >= {"journey", "physics", "interactable", "inventory", "group"}
