"""`python -m bench`."""

import importlib.util
import sys
from collections.abc import Sequence
from pathlib import Path

import click
from attrs import evolve

from bench import compare, profiler, report, saved, suite
from bench.contest import Size
from bench.flame import flame_graph
from bench.machine import this_machine
from bench.rows import Row, Run

_PLOT = "build/bench.png"
_PROFILES = Path("build/profiles")
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_INTERRUPTED = 130


@click.command(epilog=f"Benchmarks: {', '.join(suite.names())}.")
@click.argument("names", metavar="[NAME]...", nargs=-1, type=click.Choice(suite.names()))
@click.option("--list", "listing", is_flag=True, help="Say what each benchmark measures, and run none.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the table.")
@click.option("--markdown", is_flag=True, help="Print the table in Markdown.")
@click.option("--tiny", is_flag=True, help="Check the answers on a small input. The times mean nothing.")
@click.option("--compare", "earlier", type=_FILE, help="Show each row's change since this output of --json.")
@click.option(
    "--load",
    "loaded",
    type=_FILE,
    multiple=True,
    help="Show this output of --json, and run nothing. Given again, it merges them: later rows win.",
)
@click.option(
    "--plot",
    "picture",
    metavar="[FILE]",
    is_flag=False,
    flag_value=_PLOT,
    help=f"Also draw the results, as PNG or SVG. The default is {_PLOT}.",
)
@click.option(
    "--profile", is_flag=True, help=f"Time nothing, and put flame graphs of our side in {_PROFILES}."
)
def main(
    names: tuple[str, ...],
    listing: bool,
    as_json: bool,
    markdown: bool,
    tiny: bool,
    earlier: Path | None,
    loaded: tuple[Path, ...],
    picture: str | None,
    profile: bool,
) -> None:
    """Measures Stillworld beside its peers: the benchmarks named, or all but `capacity` and `soak`.

    The status is 1 if either side gives a wrong answer, or a benchmark breaks.
    """
    if picture in suite.names():
        names, picture = (picture, *names), _PLOT
    if as_json and markdown:
        raise click.UsageError("--json and --markdown cannot both be printed")
    if profile and (as_json or markdown or earlier or loaded or picture):
        raise click.UsageError(
            "--profile slows what it watches, so it has no times to print, plot or compare"
        )
    chosen, size = list(dict.fromkeys(names or suite.usual_names())), Size.TINY if tiny else Size.FULL
    if listing:
        _list(names or suite.names())
        return
    if profile:
        sys.exit(not _profile(chosen, size))

    # Whatever can be refused is refused before a long run.
    run, before = _read(loaded), _read([earlier] if earlier else [])
    if before and before.size is not (size := run.size if run else size):
        raise click.UsageError(f"{earlier} is of the {before.size.value} size, and this run the {size.value}")
    if picture is not None:
        _prepare_for(Path(picture))

    is_whole = True
    if run is None:
        run, is_whole = _measure(chosen, size)
    elif names:
        run = evolve(run, rows=[row for row in run.rows if row.benchmark in names])
    _show(run, before, as_json, markdown)
    if picture is not None:
        _plot(run, Path(picture))
    sys.exit(any(row.has_failed for row in run.rows) if is_whole else _INTERRUPTED)


def _say(text: str) -> None:
    click.echo(text, err=True)


def _list(names: Sequence[str]) -> None:
    formatter = click.HelpFormatter(max_width=120)
    remarks = dict.fromkeys(suite.ONLY_WHEN_NAMED, " It runs only when named.")
    formatter.write_dl([(name, suite.summary(name) + remarks.get(name, "")) for name in names])
    click.echo(formatter.getvalue(), nl=False)


def _read(paths: Sequence[Path]) -> Run | None:
    try:
        return saved.merged([saved.read(path) for path in paths]) if paths else None
    except saved.Unusable as error:
        raise click.UsageError(str(error)) from error


def _measure(chosen: Sequence[str], size: Size) -> tuple[Run, bool]:
    """Also whether it ran to the end."""
    rows: list[Row] = []
    _say(f"Running {', '.join(chosen)}.")
    try:
        for row in suite.run_each(chosen, size):
            rows.append(row)
            _say(f"[{chosen.index(row.benchmark) + 1}/{len(chosen)}] {report.progress_line(row)}")
    except KeyboardInterrupt:
        _say("Interrupted. These rows had finished.")
        return Run(this_machine(), size, rows), False
    return Run(this_machine(), size, rows), True


def _show(run: Run, before: Run | None, as_json: bool, markdown: bool) -> None:
    changes = compare.changes(before, run) if before else []
    if before and before.machine != run.machine:
        _say(f"The earlier run was on another machine or Python: {before.machine}.")
    if as_json:
        click.echo(saved.as_json(run, changes=changes) if before else saved.as_json(run))
    elif markdown:
        click.echo(report.as_markdown(run, changes))
    else:
        report.print_table(run, changes)


def _prepare_for(picture: Path) -> None:
    if picture.suffix.lower() not in (".png", ".svg"):
        raise click.UsageError(f"--plot writes a .png or a .svg file, and {picture} is neither")
    if importlib.util.find_spec("matplotlib") is None:
        raise click.ClickException("matplotlib is not installed; `make bench ARGS=--plot` installs it")
    try:
        picture.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise click.FileError(str(picture), error.strerror) from error


def _plot(run: Run, picture: Path) -> None:
    from bench.plot import plot

    try:
        plot(run, picture)
    except OSError as error:
        raise click.FileError(str(picture), error.strerror) from error
    _say(f"The plot is in {picture}.")


def _profile(chosen: Sequence[str], size: Size) -> bool:
    """Whether each could be watched."""
    if stale := profiler.kernels_without_lines():
        _say(f"{', '.join(stale)} will show no lines until `python setup.py build_ext --inplace --force`.")
    failures = 0
    for name in chosen:
        _say(f"Profiling {name}.")
        try:
            profile = profiler.record(name, size)
        except profiler.CannotProfile as error:
            _say(f"{name}: {error}")
            failures += 1
            continue
        for problem in profile.problems:
            _say(f"{name}: {problem}")
        if not profile.stacks:
            _say(f"{name}: no sample fell in our code")
            continue
        _PROFILES.mkdir(parents=True, exist_ok=True)
        graph = _PROFILES / f"{name}.svg"
        graph.write_text(flame_graph(name, profile.stacks), "utf-8")
        graph.with_suffix(".folded").write_text(profile.folded(), "utf-8")
        click.echo(f"{graph}: {profile.stacks.total():,} samples")
        for function, share in profile.dearest(10):
            click.echo(f"{share:7.1%}  {function}")
    return not failures


if __name__ == "__main__":
    main()
