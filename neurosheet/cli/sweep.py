"""The `sweep` command."""

import sys
from pathlib import Path
from typing import Any

import click

from neurosheet.cli.data_options import data_options
from neurosheet.cli.options import (
    PATH,
    file_option,
    jobs_option,
    json_option,
    scheduler_option,
    set_option,
)


@click.command()
@click.argument("book", type=PATH)
@click.option("--apply", is_flag=True, help="Put the winner on Config, and train it.")
@file_option("--output", "Write to a copy at this path.")
@data_options("Use this file's or database's table instead of the workbook's own.")
@set_option
@jobs_option
@scheduler_option
@json_option
def sweep(book: Path, **options: Any) -> None:
    """Try every combination of the values on the Sweep sheet, and rank them on Ranking.

    They are judged on training rows that were held out, never on the test rows.
    A workbook with no Sweep sheet gets a starter. Ctrl-C ranks what has finished.
    """
    from neurosheet.cli.sweeping import Options, sweep_one

    sys.exit(sweep_one(book, Options(**options)))
