"""Whether a client has an answer already."""

from starlette.requests import Request


def is_held(request: Request, etag: str) -> bool:
    """A proxy that compresses marks the tag as weak."""
    held = {each.strip().removeprefix("W/") for each in request.headers.get("if-none-match", "").split(",")}
    return etag in held or "*" in held
