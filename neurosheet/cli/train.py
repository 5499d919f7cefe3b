"""The `check` and `train` commands."""

import sys
from pathlib import Path
from typing import Any

import click

from neurosheet.cli.data_options import data_options
from neurosheet.cli.options import (
    books_argument,
    file_option,
    jobs_option,
    json_option,
    scheduler_option,
    set_option,
)

results_option = file_option("--results", "Save a table of all workbooks as this .xlsx or .csv.")


@click.command()
@books_argument
@data_options("Check this file's or database's table instead of the workbook's own.")
@set_option
@jobs_option
@scheduler_option
@results_option
@json_option
def check(books: list[Path], **options: Any) -> None:
    """Check the data and the settings. No workbook is changed.

    Each BOOK is a file, a folder, or a pattern such as "lab/*.xlsx".
    """
    from neurosheet.cli.each_book import Options, check_each

    sys.exit(check_each(books, Options(**options)))


@click.command()
@books_argument
@file_option("--output", "Write to a copy at this path, or to copies in this folder.")
@data_options("Train on this file's or database's table instead of the workbook's own.")
@set_option
@click.option(
    "--store", metavar="URL", help="Keep each run in this database. Or set NEUROSHEET_STORE."
)
@click.option(
    "--skip-unchanged",
    is_flag=True,
    help="Leave workbooks that were fully trained on the same data and settings.",
)
@jobs_option
@scheduler_option
@results_option
@json_option
def train(
    books: list[Path], output: Path | None, store: str | None, skip_unchanged: bool, **options: Any
) -> None:
    """Train the network that Config describes, and write the results into BOOK.

    Each BOOK is a file, a folder, or a pattern such as "lab/*.xlsx".
    A .csv, .xls or .ods is never changed: name.csv gets name.csv.xlsx beside it.
    Ctrl-C stops training and writes the work so far.
    """
    from neurosheet.cli.each_book import Options, train_each

    sys.exit(train_each(books, Options(**options), output, store, skip_unchanged))
