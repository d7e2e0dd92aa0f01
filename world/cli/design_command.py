"""`stillworld design`: check, draw, export and save a design file."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click
from attrs import evolve

from protocol.problems import quoted
from protocol.values import WORLD_OWNER
from world.cli.design_dreams import DreamFile, Store
from world.cli.design_files import STANDARD_INPUT, DesignFile, UnusableDesign, source_text
from world.cli.direct import saving_directly
from world.cli.printing import counted, say
from world.cli.remote import base_url, call_tool, server_options, token_option, url_serving
from world.core.outcome import Actor, Refusal
from world.designs.from_friendly import read_design
from world.dream.syntax import looks_like_dream
from world.storage.opening import scratch_world
from world.workshop.gltf import export_glb
from world.workshop.models import Model
from world.workshop.pictures import PLAN, VIEWS, contact_sheet, draw_views
from world.workshop.reports import review_report
from world.workshop.submissions import model_of_draft, settled_draft

_ONLY_SHIPPED = (
    " (without a server only the shipped designs are known: use `design check --url`, "
    "or save it and find its pictures and glTF on its page)"
)

_file = click.argument(
    "path", metavar="FILE", type=click.Path(path_type=Path, allow_dash=True, readable=False)
)
_as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


@click.group("design")
def design_command() -> None:
    """Check, draw, export or save a design in JSON, YAML or Dream text. A FILE of - is standard input."""


@design_command.command()
@_file
@click.option("--strict", is_flag=True, help="Fail if the review finds a fault.")
@click.option("--url", metavar="URL", help="Ask this server, for a design that includes stored ones.")
@token_option
@_as_json
def check(path: Path, strict: bool, url: str | None, token: str | None, as_json: bool) -> None:
    """Say what would be refused, what looks wrong, and which floors can be reached."""
    with _reading(path, as_json, err=False) as file:
        if isinstance(file, DreamFile):
            reports = [_report(model) for model in file.models()]
        elif url:
            reports = [call_tool(base_url(url), token, "world_preview_design", file.described)]
        else:
            reports = [_report(_model(file))]
    if as_json:
        _print_json(file, reports)
    else:
        for report in reports:
            say(
                f"{report['name']}: {counted(report['parts'], 'part')}, {counted(report['faults'], 'fault')}."
            )
            _print_review(report)
    if strict and any(report["faults"] for report in reports):
        raise click.exceptions.Exit(1)


@design_command.command()
@_file
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="DIR|FILE.png",
    help="A folder for a picture of each view, or one picture of them all.  [default: FILE's name, as .png]",
)
@click.option("--view", type=click.Choice((*VIEWS, PLAN), case_sensitive=False), help="Draw only this view.")
def render(path: Path, output: Path | None, view: str | None) -> None:
    """Draw it from above and from four sides. A folder also gets the floor plan, if it has rooms."""
    output = output or _named_after(path, ".png")
    is_folder = output.is_dir() or not output.suffix[1:].isalpha()
    if output == STANDARD_INPUT or not (is_folder or output.suffix.lower() == ".png"):
        raise click.UsageError(f"-o must be a folder or a .png, not {quoted(str(output))}")
    with _reading(path) as file:
        model = _model(file)
    if is_folder:
        pictures = draw_views(model, (view,) if view else None)
        _write(file, {output / f"{name}.png": png for name, png in pictures.items()})
    else:
        _write(file, {output: draw_views(model, (view,))[view] if view else contact_sheet(model)})


@design_command.command()
@_file
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="FILE.glb",
    help="[default: FILE's name, as .glb]",
)
def export(path: Path, output: Path | None) -> None:
    """Write it as binary glTF."""
    output = output or _named_after(path, ".glb")
    if output.suffix.lower() != ".glb":
        raise click.UsageError(f"-o must be a .glb, not {quoted(str(output))}")
    with _reading(path) as file:
        model = _model(file)
    _write(file, {output: export_glb(model)})


@design_command.command()
@_file
@server_options
@click.option("--revise", is_flag=True, help="For Dream text: replace your designs of the same names.")
@_as_json
def save(path: Path, url: str | None, data: Path, token: str | None, revise: bool, as_json: bool) -> None:
    """Put it in a world's catalogue."""
    with _reading(path, as_json) as file, ExitStack() as stack:
        if revise and isinstance(file, DesignFile):
            raise click.UsageError("--revise is for Dream text; in JSON or YAML, give `revises`")
        url = url or url_serving(data)
        if url and not token:
            raise click.UsageError(
                "give --token or STILLWORLD_TOKEN; `stillworld account add NAME` makes one"
            )
        # Before any world is founded for it.
        if not url and isinstance(file, DesignFile) and (problems := read_design(file.described).problems):
            raise file.refusal(problems)
        store: Store = (
            partial(call_tool, url, token, "world_create_design")
            if url
            else stack.enter_context(saving_directly(data, token))
        )
        reports = []
        saves = (
            file.saved_by(store, revising=revise) if isinstance(file, DreamFile) else [store(file.described)]
        )
        for saved in saves:
            reports.append({**saved, "page": f"{url or ''}{saved['page']}"})
            if not as_json:
                say(f"{saved['outcome']}: {saved['name']}, version {saved['version']}, id {saved['id']}")
                _print_review(saved)
    if as_json:
        _print_json(file, reports)
    else:
        say(f"{'Its' if url else 'Once the world is served, its'} page is {reports[-1]['page']}")


@contextmanager
def _reading(path: Path, as_json: bool = False, *, err: bool = True) -> Iterator[DesignFile | DreamFile]:
    """Ends the command with every problem, whether it is met in reading the file or in the block."""
    try:
        text = source_text(path)
        if path.suffix.lower() == ".dream" or looks_like_dream(text):
            dream = DreamFile(path, text)
            for note in () if as_json else dream.notes:
                say(note, err=err)
            yield dream
            return
        file = DesignFile(path, text)
        try:
            yield file
        except Refusal as refusal:
            raise file.refusal(str(refusal).split("\n")) from None
    except UnusableDesign as unusable:
        if as_json:
            click.echo(json.dumps({"problems": unusable.args, "findings": [], "floors": []}))
        else:
            for problem in unusable.args:
                say(problem, err=err)
        raise click.exceptions.Exit(1) from None


def _model(file: DesignFile | DreamFile) -> Model:
    if isinstance(file, DreamFile):
        return file.line_up()
    # What it revises has no bearing on how it looks, and only its own world knows.
    submission, author = evolve(read_design(file.described), revises=None), Actor(WORLD_OWNER)
    with scratch_world() as world:
        try:
            draft = settled_draft(world, author, submission)
        except Refusal as refusal:
            lines = str(refusal).split("\n")
            raise file.refusal(
                each + _ONLY_SHIPPED * (": there is no design" in each) for each in lines
            ) from None
        return model_of_draft(world, author, draft)


def _report(model: Model) -> dict[str, Any]:
    report = {"name": model.root.name, "parts": model.root.visual.part_count, **review_report(model)}
    return report | {"faults": sum(each["severity"] == "fault" for each in report["findings"])}


def _print_json(file: DesignFile | DreamFile, reports: Sequence[Mapping[str, Any]]) -> None:
    more = {"notes": file.notes, "designs": reports} if isinstance(file, DreamFile) else {}
    click.echo(json.dumps({"problems": [], **reports[-1], **more}))


def _print_review(report: Mapping[str, Any]) -> None:
    """A server cuts a long list short with a line of text."""
    for each in report["findings"]:
        say(each if isinstance(each, str) else f"  {each['severity']} ({each['check']}): {each['words']}")
    for each in report["floors"]:
        if isinstance(each, str):
            say(each)
        else:
            state = "reachable" if each["reachable"] else "out of reach"
            say(f"  floor at {each['height']:g} m, {each['area']:g} m², {state}: {each['words']}")


def _named_after(path: Path, suffix: str) -> Path:
    return Path(("design" if path == STANDARD_INPUT else path.stem) + suffix)


def _write(file: DesignFile | DreamFile, outputs: Mapping[Path, bytes]) -> None:
    for path in outputs:
        if path.exists() and any(map(path.samefile, file.inputs)):
            raise click.ClickException(f"{path} is one of the design's own files; give another -o")
    for path, contents in outputs.items():
        if path.parent.is_file():
            raise click.ClickException(f"{path.parent} is a file, not a folder; give another -o")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
        say(f"Wrote {path}")
