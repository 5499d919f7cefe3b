"""The commands. Each imports its action when it runs, so that `--help` answers at once."""

import atexit
import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from neurosheet.cli.button import button
from neurosheet.cli.export import export
from neurosheet.cli.lab import lab
from neurosheet.cli.options import PATH, file_option, refuse_stray_password, set_option
from neurosheet.cli.postgresql import postgresql
from neurosheet.cli.predict import predict
from neurosheet.cli.runs import runs
from neurosheet.cli.setup import setup
from neurosheet.cli.sweep import sweep
from neurosheet.cli.train import check, train
from neurosheet.core.errors import NeurosheetError

if TYPE_CHECKING:
    from neurosheet.core.setting import Entry


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        refuse_stray_password(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except NeurosheetError as error:
            click.echo(str(error), err=True)
            sys.exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="neurosheet")
def main() -> None:
    """Train neural networks from a spreadsheet. To see one trained, run: neurosheet demo"""
    # Python would look for garbage among millions of cells, over and over, and find none.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # It would look once more at the end.
    # A header or a class may hold characters that an old console or a pipe cannot encode.
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="replace")


@main.command()
@click.argument("folder", type=PATH, default="neurosheet-demo")
def demo(folder: Path) -> None:
    """Copy an example workbook into FOLDER and train it."""
    from neurosheet.actions.new import copy_demo
    from neurosheet.cli.each_book import Options, train_each

    sys.exit(train_each([copy_demo(folder)], Options()))


@main.command()
@click.argument("book", type=PATH)
@click.option(
    "--template", metavar="NAME", default="auto", help="auto, textbook, classes or custom."
)
@file_option("--data", "Copy this file's table into the workbook.")
@set_option
def new(book: Path, template: str, data: Path | None, overrides: "list[Entry]") -> None:
    """Make a workbook with Config, Data and Predict sheets. An .xlsm also gets buttons."""
    from neurosheet.actions.new import new

    new(book, template, data, overrides)
    step = "Look over Config" if data else "Put your own table on its Data sheet"
    train = f'run: neurosheet train "{book}"'
    if book.suffix.lower() == ".xlsm":
        train = "press Train. If you have not done so before, first run: neurosheet setup"
    click.echo(f"Made {book}. {step}, then {train}")


@main.command()
@click.argument("book", type=PATH)
@file_option("--output", "A .pdf, or a folder for PNG pictures. By default, a PDF beside BOOK.")
def report(book: Path, output: Path | None) -> None:
    """Draw the results in BOOK as a PDF or as pictures, with a diagram of the network."""
    from neurosheet.actions.report import write_report

    click.echo(f"Wrote the report to {write_report(book, output)}.")


for command in (check, train, predict, export, sweep, runs, lab, postgresql, setup, button):
    main.add_command(command)
