"""Where the browser client's bundled files are."""

import os
from importlib.resources import files
from pathlib import Path

# The variable lets a developer serve a bundle that was built elsewhere.
BUNDLE = Path(os.environ.get("STILLWORLD_WEB_BUNDLE") or str(files("world.web") / "static"))


def bundled() -> set[str]:
    """Nothing, where the package was built without Node.js."""
    return {each.name for each in BUNDLE.iterdir()} if BUNDLE.is_dir() else set()
