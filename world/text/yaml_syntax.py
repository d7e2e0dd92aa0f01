"""YAML, without its guesses at what an unquoted word means."""

import re
from collections.abc import Iterable, Iterator

import yaml

from protocol.limits import MAX_JSON_VALUES
from protocol.problems import quoted
from world.text.decoding import Mistake
from world.text.tree import TOO_DEEP, Form, Node, Tree

# Events are taken one at a time, so that neither depth nor aliases cost anything before they are refused.
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TAB_WIDTHS = (2, 4, 8)
_INDENT = re.compile(r"^[ \t]+(?:-[ \t]+)?", re.MULTILINE)
_find_indenting_tab = re.compile(r"(?m)^ *+(?:- *+)?\t").search
_find_bare_colour = re.compile(r"(?m)^[^#\n]*\bcolou?r:[ \t]+(#[0-9a-fA-F]{3,8})\b").search
_match_lost_text = re.compile(r"[ \t]*(#[0-9a-fA-F]{3,8}\b|#\d+)").match


def parse_yaml(text: str, form: Form) -> Node:
    if text.count("\n") > MAX_JSON_VALUES:
        raise Mistake(f"the file is over the limit of {MAX_JSON_VALUES:,} lines")
    faults = []
    for attempt in _with_spaces_for_tabs(text):
        try:
            return _yaml_tree(yaml.parse(attempt, _LOADER), attempt.split("\n"), form)
        except yaml.YAMLError as error:
            faults.append(error)
    if colour := _find_bare_colour(text):
        raise _lost_to_a_comment(colour[1], text.count("\n", 0, colour.start()) + 1)
    fault = faults[min(1, len(faults) - 1)]
    if not isinstance(fault, yaml.MarkedYAMLError) or fault.problem_mark is None:
        raise Mistake(f"this is not valid YAML: {str(fault).splitlines()[0]}")
    if "nesting depth" in str(fault.problem):  # The scanner reads ahead, and may meet its own limit first.
        raise Mistake(TOO_DEEP, fault.problem_mark.line + 1)
    if (at := text.find(":\N{NO-BREAK SPACE}")) >= 0:
        raise Mistake("a no-break space follows a colon; type an ordinary one", text.count("\n", 0, at) + 1)
    begun = f", {fault.context} from line {fault.context_mark.line + 1}" if fault.context_mark else ""
    raise Mistake(f"this is not valid YAML: {fault.problem}{begun}", fault.problem_mark.line + 1)


def _with_spaces_for_tabs(text: str) -> Iterator[str]:
    """YAML forbids indenting with tabs, and editors do it all the same."""
    yield text
    for width in _TAB_WIDTHS if _find_indenting_tab(text) else ():
        yield _INDENT.sub(lambda indent: indent[0].expandtabs(width), text)  # noqa: B023


def _yaml_tree(events: Iterable[yaml.Event], lines: list[str], form: Form) -> Node:
    tree = Tree(form)
    anchors: dict[str | None, Node] = {}
    unfinished: list[tuple[str | None, Node]] = []
    for event in events:
        assert event.start_mark is not None and event.end_mark is not None
        line, end = event.start_mark.line + 1, event.end_mark
        tag = getattr(event, "tag", None)
        if tag not in (None, "tag:yaml.org,2002:str"):
            raise Mistake(f"the tag {quoted(str(tag))} means nothing in a {form.noun}", line)
        if isinstance(event, yaml.ScalarEvent):
            node = Node(line, event.value, is_bare=not (event.style or tag), chars=len(event.value))
            if node.is_bare and end.line < len(lines):
                _check_comment(event.value, lines[end.line], end.column, line)
            anchors[event.anchor] = node
            tree.add(node)
        elif isinstance(event, yaml.CollectionStartEvent):
            node = Node(line, {} if isinstance(event, yaml.MappingStartEvent) else [], depth=1)
            unfinished.append((event.anchor, node))
            tree.begin(node)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchors.update([unfinished.pop()])
            tree.end()
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise Mistake(
                    f"the alias *{event.anchor!s:.64} names no anchor that is complete before it", line
                )
            tree.add(anchors[event.anchor])
    return tree.root()


def _check_comment(value: str, text: str, column: int, line: int) -> None:
    """`colour: #8a5a2b` and `name: Flat #3` are both valid, and neither says what it seems to."""
    lost = _match_lost_text(text, column)
    if lost and (not value or lost[1][1:].isdecimal()):
        raise _lost_to_a_comment(f"{value} {lost[1]}".strip(), line)


def _lost_to_a_comment(value: str, line: int) -> Mistake:
    return Mistake(f"in YAML a # begins a comment, so put {quoted(value)} in quotes", line)
