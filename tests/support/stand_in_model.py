"""An OpenAI-compatible endpoint on loopback, which says what a test has told it to."""

import json
import queue
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(text="", *calls, tokens=10):
    """A call is a tool's name and its arguments. A dict is written as JSON, and anything else is left as it is."""
    tool_calls = [
        {
            "id": f"call-{number}",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(given) if isinstance(given, dict) else given},
        }
        for number, (name, given) in enumerate(calls)
    ]
    message = {"role": "assistant", "content": text, "tool_calls": tool_calls}
    return {"choices": [{"message": message}], "usage": {"total_tokens": tokens}}


def calling(tool, **arguments):
    return completion("", (tool, arguments))


class StandIn(ThreadingHTTPServer):
    """A request waits until there is a reply for it."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.replies = [], queue.SimpleQueue()

    def will_say(self, *bodies, status=200, headers=()):
        """A body is bytes, what JSON can hold, or a function that makes one from the request."""
        for body in bodies:
            self.replies.put((status, dict(headers), body))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"path": self.path, "key": self.headers["Authorization"]})
        status, headers, body = self.server.replies.get()
        body = body(request) if callable(body) else body
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(OSError):
            self.send_response(status)
            for name, value in {"Content-Length": len(data), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def stand_in():
    with StandIn() as model:
        threading.Thread(target=model.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield model
        finally:
            model.will_say(*[b""] * len(model.requests), status=503)
            model.shutdown()
