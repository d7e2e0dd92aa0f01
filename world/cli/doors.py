"""Where other people reach a world, for the links and settings that an operator hands them."""

from pathlib import Path

from attrs import frozen

from world.cli.configuration import settings_for
from world.cli.ordering import require_world, tell_server
from world.cli.remote import from_this_machine, url_serving
from world.server.settings import Registration


@frozen
class Door:
    url: str
    registration: Registration
    is_served: bool


def door_of(data: Path) -> Door:
    """A running server may have been given flags that no file holds."""
    require_world(data)
    if status := tell_server(data, "status"):
        url = status["public_url"] or url_serving(data) or ""
        return Door(url, Registration(status["registration"]), is_served=True)
    settings = settings_for(data)
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    url = settings.public_url or from_this_machine(f"http://{host}:{settings.port}")
    return Door(url, settings.registration, is_served=False)
