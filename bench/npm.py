"""The peers that are npm packages, which `make bench` installs in `bench/peers`."""

import shutil
from pathlib import Path

import orjson

from bench.contest import Missing

PEERS = Path(__file__).resolve().parent / "peers"


def installed(package: str) -> str:
    """Its name and version, as a row's `peer`. Raises `Missing`."""
    if shutil.which("node") is None:
        raise Missing(f"{package} needs Node.js, which is not installed")
    manifest = PEERS / "node_modules" / package / "package.json"
    if not manifest.exists():
        raise Missing(f"{package} is not installed; `make bench` installs the peers")
    return f"{package} {orjson.loads(manifest.read_bytes())['version']}"
