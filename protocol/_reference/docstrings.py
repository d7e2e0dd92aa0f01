"""Docstrings read from source, since Python keeps none for a field or a constant."""

import ast
import inspect
import sys
from collections.abc import Iterator, Mapping
from functools import cache


def docstring(module_name: str, dotted_name: str) -> str:
    """The docstring of `Class`, `Class.member` or `CONSTANT` on one line. Empty if there is none."""
    return " ".join(_docstrings_in(module_name).get(dotted_name, "").split())


@cache
def _docstrings_in(module_name: str) -> Mapping[str, str]:
    return dict(_documented(ast.parse(inspect.getsource(sys.modules[module_name])).body, ""))


def _documented(body: list[ast.stmt], prefix: str) -> Iterator[tuple[str, str]]:
    for statement, following in zip(body, [*body[1:], None], strict=True):
        match statement, following:
            case ast.ClassDef() | ast.FunctionDef() as definition, _:
                yield prefix + definition.name, ast.get_docstring(definition) or ""
                yield from _documented(definition.body, f"{prefix}{definition.name}.")
            case (
                ast.AnnAssign(target=ast.Name(name)) | ast.Assign(targets=[ast.Name(name)]),
                ast.Expr(ast.Constant(str(text))),
            ):
                yield prefix + name, text
