"""The `lab` commands, for instructors and for self-study."""

import json
from pathlib import Path

import click

from neurosheet.cli.options import PATH

_ROSTER = "A .csv or workbook with a column headed Student, Name or Email."


@click.group()
def lab() -> None:
    """Make lab workbooks for a class or for self-study, and mark them."""


@lab.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a lab.")
def list_labs(as_json: bool) -> None:
    """Name the labs, in the order of a first course."""
    from neurosheet.labs import LABS

    for number, each in enumerate(LABS.values(), start=1):
        about = {"name": each.name, "title": each.title, "aim": each.aim, "minutes": each.minutes}
        line = f"{number:>2}  {each.name:<12} {each.title} ({each.minutes} min)"
        click.echo(json.dumps(about) if as_json else line)


@lab.command()
@click.argument("name")
@click.option("--roster", metavar="FILE", type=PATH, help=_ROSTER)
@click.option("--key", metavar="FILE", type=PATH, help="The course's secret; made on first use.")
@click.option("--output", metavar="FOLDER", type=PATH, required=True, help="For the workbooks.")
def make(name: str, roster: Path | None, key: Path | None, output: Path) -> None:
    """Make a workbook of the lab NAME for each student; with no roster, one for self-study.

    NAME may also be a lab's number, or a Python file with a lab of your own.
    """
    if (roster is None) != (key is None):
        raise click.UsageError("Give --roster and --key together, or neither.")
    from neurosheet.labs.making import make_for_class, make_for_self_study

    click.echo(
        make_for_class(name, roster, key, output)
        if roster and key
        else make_for_self_study(name, output)
    )


@lab.command()
@click.argument("folder", type=PATH)
@click.option("--roster", metavar="FILE", type=PATH, required=True, help=_ROSTER)
@click.option("--key", metavar="FILE", type=PATH, required=True, help="As given to lab make.")
@click.option("--output", metavar="FILE", type=PATH, required=True, help="A .csv or .xlsx.")
@click.option(
    "--lab", "own", metavar="FILE", multiple=True, help="A lab of your own, if one is used."
)
def grade(folder: Path, roster: Path, key: Path, output: Path, own: tuple[str, ...]) -> None:
    """Mark the workbooks in FOLDER, and write a gradebook."""
    from neurosheet.labs.gradebook import write_gradebook

    click.echo(write_gradebook(folder, roster, key, output, own))
