"""Tells JSON from YAML, and reads the JSON."""

import contextlib
import json
import re

from world.designs.vocabulary import FriendlyDesign
from world.designs.words import schema_of
from world.text.decoding import Mistake, without_fence
from world.text.tree import TOO_DEEP, Form, Node, OverLimit, Tree
from world.text.yaml_syntax import parse_yaml

DESIGN = Form(
    noun="design",
    subject="the design",
    schema=schema_of(FriendlyDesign),
    most_entries=1_024,
    labels={
        "parts": ("id", "part"),
        "materials": ("name", "surface material"),
        "scripts": ("path", "script"),
    },
)
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\[\]]|[^\s,:{}\[\]"]+')
_looks_like_json = re.compile(r'\s*+(?://.*+\s*+)*+(?:\[\s*+)?\{\s*+"').match


def parse(text: str, suffix: str) -> Node:
    """By its contents, since an extension may be wrong. Raises `Mistake`."""
    text = without_fence(text)
    if text.lstrip().startswith("<"):
        raise Mistake("this is XML, not a design; a design names an SVG as one of its materials' `file`")
    if _looks_like_json(text) or (suffix == ".json" and text.lstrip().startswith(("{", "["))):
        try:
            return _parse_json(text)
        except OverLimit:
            raise
        except Mistake as mistake:
            if suffix in (".yaml", ".yml") or not _looks_like_json(text):
                with contextlib.suppress(Mistake):
                    return parse_yaml(text, DESIGN)
            raise mistake from None
    return parse_yaml(text, DESIGN)


def _parse_json(text: str) -> Node:
    try:
        json.loads(text, parse_int=str)
    except RecursionError:
        raise Mistake(TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise Mistake(f"this is not valid JSON: {_json_fault(error)}", error.lineno) from None
    tree, line, counted_to = Tree(DESIGN), 1, 0
    for found in _JSON_TOKEN.finditer(text):
        line, counted_to, token = line + text.count("\n", counted_to, found.start()), found.start(), found[0]
        if token in ("{", "["):
            tree.begin(Node(line, {} if token == "{" else [], depth=1))
        elif token in ("}", "]"):
            tree.end()
        else:
            tree.add(Node(line, json.loads(token)) if token[0] == '"' else Node(line, token, is_literal=True))
    return tree.root()


def _json_fault(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if before.endswith(",") and after.startswith(("}", "]")):
        return f"a comma comes before the closing {after[0]}"
    if after.startswith(("//", "/*", "#")):
        return "it has no comments, though YAML has"
    return f"{error.msg.removesuffix(' at')} at column {error.colno}"
