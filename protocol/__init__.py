"""The Stillworld wire protocol: its types, its codec and a client (`protocol.client`)."""

import importlib
from typing import TYPE_CHECKING

__all__ = ["Client", "Disconnected", "Refused", "connect"]

if TYPE_CHECKING:
    from protocol.client import Client, Disconnected, Refused, connect
else:

    def __getattr__(name):
        # On first use, so that whoever wants only the types does not load Trio.
        if name in __all__:
            return getattr(importlib.import_module("protocol.client"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
