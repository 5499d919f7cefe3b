"""The `runs` commands."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from neurosheet.cli.data_options import data_options
from neurosheet.cli.options import file_option

if TYPE_CHECKING:
    from neurosheet.actions.runs.record import Record
    from neurosheet.actions.sources import Data

_store_option = click.option(
    "--store", metavar="URL", help="The store to look in. By default, NEUROSHEET_STORE."
)
_json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print JSON, one object a line."
)


class _ListByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_named = not args or args[0] in (*self.commands, *ctx.help_option_names)
        return super().parse_args(ctx, args if is_named else ["list", *args])


@click.group(cls=_ListByDefault)
def runs() -> None:
    """List, compare, restore and delete earlier runs, or predict with one.

    RUN is a number or an ID from the Runs sheet. Leave BOOK out to work on a whole store.
    """


@runs.command("list")
@click.argument("words", metavar="[BOOK]", nargs=-1)
@_store_option
@_json_option
def list_runs(words: Sequence[str], store: str | None, as_json: bool) -> None:
    """Show the runs of BOOK, or all those in a store."""
    from neurosheet.actions.runs import text as runs_text

    record, _ = _record(words, store, 0, 0, "Give one BOOK, such as book.xlsx, or --store.")
    if as_json:
        _print_json(*runs_text.plain_runs(record.runs))
    elif record.runs:
        click.echo(runs_text.list_text(record.runs))
    else:
        click.echo("There are no runs yet.")


@runs.command()
@click.argument("words", metavar="[BOOK] RUN RUN...", nargs=-1)
@_store_option
@_json_option
def compare(words: Sequence[str], store: str | None, as_json: bool) -> None:
    """Show runs side by side, with the settings in which they differ."""
    from neurosheet.actions.runs import text as runs_text
    from neurosheet.model.run import differing

    record, names = _record(words, store, 2, len(words), "Give two runs or more.")
    listed = list(map(record.find, names))
    if as_json:
        labels, plain = differing([each.run for each in listed]), runs_text.plain_runs(listed)
        _print_json(
            {"comparable": runs_text.is_comparable(listed), "differ": labels, "runs": plain}
        )
    else:
        click.echo(runs_text.comparison_text(listed))


@runs.command()
@click.argument("words", metavar="BOOK RUN", nargs=-1)
@file_option("--output", "Restore into a copy at this path, and leave BOOK as it is.")
@_store_option
@_json_option
def restore(words: Sequence[str], output: Path | None, store: str | None, as_json: bool) -> None:
    """Put a run's settings on Config; if it was kept, bring back its weights and data too.

    A BOOK that does not exist is made.
    """
    from neurosheet.actions.runs.restoring import restore
    from neurosheet.actions.runs.text import restored_text

    record, (name,) = _record(words, store, 1, 1, usage := "Give a BOOK and one RUN.")
    if record.path is None:
        raise click.UsageError(usage)
    done = restore(record, name, output)
    if as_json:
        _print_json(vars(done) | {"run": done.run.number, "id": done.run.id})
    else:
        click.echo(restored_text(done))


@runs.command()
@click.argument("words", metavar="[BOOK] RUN...", nargs=-1)
@_store_option
@_json_option
def delete(words: Sequence[str], store: str | None, as_json: bool) -> None:
    """Remove runs from the Runs sheet, and from the store with their data. It cannot be undone."""
    from neurosheet.actions.runs import text as runs_text

    record, names = _record(words, store, 1, len(words), "Give one RUN or more.")
    deleted = record.delete(names)
    if as_json:
        _print_json(*runs_text.plain_runs(deleted))
    else:
        click.echo("\n".join(map(runs_text.deleted_text, deleted)))


@runs.command()
@click.argument("words", metavar="[BOOK] RUN", nargs=-1)
@data_options("Predict this file's or database's cases instead of those on BOOK's Predict sheet.")
@file_option("--output", "Write them to this .xlsx or .csv, instead of printing them.")
@_store_option
@_json_option
def predict(
    words: Sequence[str], data: "Data | None", output: Path | None, store: str | None, as_json: bool
) -> None:
    """Predict with a kept run. Nothing is trained, and BOOK is left as it is."""
    from neurosheet.actions.messages import predicted_text
    from neurosheet.actions.runs.kept_book import predict_with
    from neurosheet.actions.runs.text import predicted_cases, predicted_table

    record, (name,) = _record(words, store, 1, 1, "Give one RUN.")
    predicted = predict_with(record.kept(name), record.book, data, output)
    if output and not as_json:
        click.echo(predicted_text(predicted, str(output)))
        return
    if as_json:
        _print_json(*predicted_cases(predicted))
    else:
        click.echo(predicted_table(predicted))
    for finding in predicted.findings:
        click.echo(finding.message, err=True)


def _record(
    words: Sequence[str], store: str | None, fewest: int, most: int, usage: str
) -> "tuple[Record, Sequence[str]]":
    """The first word is the workbook if it has a dot, which no run's name has."""
    from neurosheet.actions.runs.keeping import Keeper
    from neurosheet.actions.runs.record import Record
    from neurosheet.hosts.database.connection import is_address

    if any(map(is_address, words)):  # It is not repeated, since it may hold a password.
        raise click.UsageError("The address of a store goes after --store.")
    path = Path(words[0]) if words and "." in words[0] else None
    names = words[path is not None :]
    if not fewest <= len(names) <= most:
        raise click.UsageError(usage)
    return Record(path, Keeper.named(store)), names


def _print_json(*objects: object) -> None:
    for each in objects:
        click.echo(json.dumps(each, default=str))
