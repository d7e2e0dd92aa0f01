"""What can be said of a design's Lua without running it."""

from collections.abc import Iterator

from lua.syntax import syntax_error
from protocol.components import Script
from protocol.problems import quoted
from world.designs.components import authored_components
from world.workshop.models import ModelPiece
from world.workshop.review.findings import Finding, finding

_MOST_ERRORS = 5


def check_lua(root: ModelPiece) -> Iterator[Finding]:
    if not root.scripts:
        return
    program = authored_components(root.components).get(Script.key)
    runs = program.path if isinstance(program, Script) else None
    sources = {path: text for path, text in root.scripts.items() if path.endswith(".lua") or path == runs}
    if errors := [error for path, text in sources.items() if (error := syntax_error(path, text))]:
        yield finding(
            "script_syntax", True, (), None, f"Lua will not compile {'; '.join(errors[:_MOST_ERRORS])}"
        )
    if sources and runs is None:
        first = quoted(next(iter(sources)))
        words = f"No script runs when it is built. To start one, set capability.runScript to {first}."
        yield finding("script_not_run", False, (), None, words)
