"""Which web pages may call. A program sends no `Origin`, and is never refused for it."""

from urllib.parse import urlsplit

from world.server.settings import Settings

FOREIGN_PAGE = "a page from this origin may not call this server; its operator can add it to allowed_origins"

_DEFAULT_PORTS = {"http": 80, "https": 443}


def is_allowed(settings: Settings, origin: str | None) -> bool:
    """Any page is until the operator names one, since a page gains nothing that a program lacks."""
    if origin is None or not (settings.public_url or settings.allowed_origins):
        return True
    listed = {_normal(each) for each in settings.allowed_origins}
    return "*" in listed or _normal(origin) in listed or is_public_origin(settings, origin)


def is_public_origin(settings: Settings, origin: str) -> bool:
    return settings.public_url is not None and _normal(origin) == _normal(settings.public_url)


def _normal(url: str) -> str:
    try:
        parts = urlsplit(url)
        port = parts.port or _DEFAULT_PORTS.get(parts.scheme)
        return f"{parts.scheme}://{parts.hostname.encode('idna').decode()}:{port}" if parts.hostname else url
    except ValueError:
        return url
