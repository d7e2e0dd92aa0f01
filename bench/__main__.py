"""`python -m bench`."""

import sys

import click

from bench import report, suite
from bench.contest import Size


@click.command(epilog=f"Benchmarks: {', '.join(suite.names())}.")
@click.argument("names", metavar="[NAME]...", nargs=-1, type=click.Choice(suite.names()))
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the table.")
@click.option("--tiny", is_flag=True, help="Check the answers on a small input. The times mean nothing.")
def main(names: tuple[str, ...], as_json: bool, tiny: bool) -> None:
    """Measures Stillworld beside its peers: the benchmarks named, or all but `soak`.

    The status is 1 if either side gives a wrong answer.
    """
    size = Size.TINY if tiny else Size.FULL
    rows = suite.run_each(list(dict.fromkeys(names or suite.usual_names())), size)
    if as_json:
        click.echo(report.as_json(rows, size))
    else:
        report.print_table(rows, size)
    sys.exit(any(row.status is suite.Status.WRONG for row in rows))


if __name__ == "__main__":
    main()
