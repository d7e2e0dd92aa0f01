"""Small designs in the friendly vocabulary, and a way to preview and save them on a running server."""

import http.client
import json
from contextlib import closing

from tests.support.servers import PATIENCE_S, action

BRICK = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><rect width="8" height="8" fill="#a31"/></svg>'
)
HUT = {"name": "Hut", "parts": [{"id": "box", "shape": "cube", "y": 1, "height": 2}]}
SHELF = {
    "name": "Shelf",
    "parts": [
        {"id": "post", "shape": "cube", "x": 1, "y": 1, "height": 2, "yaw": 90},
        {"id": "board", "shape": "cube", "parent": "post", "y": 0.5, "z": 2}
        | {"width": 4, "height": 0.2, "depth": 0.5, "surface": "brick", "tiling": 2.5},
    ],
    "materials": [{"name": "brick", "svg": BRICK}],
    "capability": {"walkSpeed": 1.5},
}


def preview(server, body, query="?pictures=false", **headers):
    """The status and the reply. A dict goes as JSON, and a list of bytes in chunks, with no length."""
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE_S)) as connection:
        data = json.dumps(body) if isinstance(body, dict) else body
        connection.request("POST", f"/designs/preview{query}", data, headers)
        response = connection.getresponse()
        return response.status, json.load(response)


async def save(server, wire, design):
    """Sends the action that a preview gives, and returns the design's id."""
    _, previewed = preview(server, design)
    assert previewed["problems"] == []
    result = (await wire.heard(action("save_blueprint", **previewed["action"])))[-1]
    assert result.get("Design"), result
    return result["Design"]["Id"]
