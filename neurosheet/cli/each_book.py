"""Running `check` or `train` over one workbook or many, and printing what came of each."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click

from neurosheet.actions import messages
from neurosheet.actions.batches.finding_books import (
    Order,
    find_books,
    identity,
    is_one_file,
    with_outputs,
)
from neurosheet.actions.batches.one_book import Outcome, Request, work_on
from neurosheet.actions.runs.keeping import Keeper
from neurosheet.actions.sources import Data, open_data
from neurosheet.actions.table_file import TableFile
from neurosheet.cli.progress import Progress, Tally
from neurosheet.core.errors import REFUSALS, NeurosheetError, message_of
from neurosheet.core.setting import Entry
from neurosheet.core.words import listing
from neurosheet.hosts.database.reading import DatabaseRows
from neurosheet.sheets.batch_results import HEADERS, NAME, results_columns, results_page, row_of


@dataclass(frozen=True)
class Options:
    """The options that `check` and `train` share."""

    data: Data | None = None
    overrides: Sequence[Entry] = ()
    jobs: int | None = None
    scheduler: str | None = None
    results: Path | None = None
    as_json: bool = False

    @property
    def data_file(self) -> Path | None:
        return self.data if isinstance(self.data, Path) else None


def check_each(books: Sequence[Path], options: Options) -> int:
    request = Request(options.overrides, only_checks=True)
    return _run(request, _orders(books, options.data_file), options)


def train_each(
    books: Sequence[Path],
    options: Options,
    output: Path | None = None,
    store: str | None = None,
    skips_unchanged: bool = False,
) -> int:
    if not is_one_file(books) and output is not None and not output.is_dir():
        raise click.UsageError("With several workbooks, --output must be a folder that exists.")
    request = Request(
        options.overrides, skips_unchanged=skips_unchanged, keeper=Keeper.named(store)
    )
    orders = with_outputs(_orders(books, options.data_file), output, options.data_file)
    return _run(request, orders, options)


def _orders(books: Sequence[Path], data_file: Path | None) -> list[Order]:
    if is_one_file(books):
        return [Order(books[0])]
    orders, outputs = find_books(books, data_file)
    if outputs:
        click.echo(f"Passed over, as made by neurosheet: {listing(outputs, most=5)}.", err=True)
    if not orders:
        raise NeurosheetError("None of these files is a workbook with data. Name one that is.")
    return orders


def _run(request: Request, orders: Sequence[Order], options: Options) -> int:
    """Returns the exit status."""
    if options.results:
        _refuse_if_taken(options.results, orders)
        _results_file(options.results).check(HEADERS)
    tally, rows, status = Tally("Workbooks", len(orders)), [], 0
    last_error = None
    for outcome in _outcomes(request, orders, options, tally):
        report = outcome.report
        error = report.get("error")
        with tally.lifted():
            if options.as_json:
                click.echo(json.dumps(report))
            elif error is not None and error == last_error:
                click.echo(f"{report['workbook']} was refused for the same reason.", err=True)
            else:
                click.echo(outcome.text, err=error is not None)
        rows.append(row_of(report))
        status, last_error = max(status, error is not None), error
    if len(rows) > 1 and not options.as_json:
        click.echo(messages.batch_text(rows))
    if options.results:
        _results_file(options.results).write(results_columns(rows))
    return int(status)


def _results_file(path: Path) -> TableFile:
    return TableFile(path, NAME, lambda row: row[HEADERS.index("Status")], results_page)


def _refuse_if_taken(results: Path, orders: Sequence[Order]) -> None:
    for order in orders:
        if identity(results) in (identity(order.path), identity(order.target)):
            raise NeurosheetError(
                f"{results} is taken by {order.path}. Give --results another name."
            )


def _outcomes(
    request: Request, orders: Sequence[Order], options: Options, tally: Tally
) -> Iterator[Outcome]:
    """One for each order, in their order."""
    progress, data = Progress(), options.data
    is_alone = len(orders) == 1 and options.jobs is None and options.scheduler is None
    try:
        request = replace(request, data=open_data(data) if isinstance(data, DatabaseRows) else data)
        request.keeper.check()
    except REFUSALS as error:
        yield from (Outcome.refusal(order, message_of(error)) for order in orders)
        return
    if is_alone:
        yield _alone(request, orders[0], progress)
        return
    from neurosheet.actions.batches.batch import run_batch

    with progress.listening(), tally.shown():
        ends = run_batch(request, orders, options.jobs, options.scheduler, progress.wants_stop)
        yield from _in_order(ends, tally)


def _alone(request: Request, order: Order, progress: Progress) -> Outcome:
    """In this process, with a bar that counts epochs."""
    if order.problem:
        return Outcome.refusal(order, order.problem)
    try:
        with progress.shown(order.path.name):
            return work_on(request, order, progress)
    except REFUSALS as error:
        return Outcome.refusal(order, message_of(error))


def _in_order(ends: Iterable[tuple[int, Outcome]], tally: Tally) -> Iterator[Outcome]:
    early, due = {}, 0
    for place, outcome in ends:
        early[place] = outcome
        tally.advance()
        while due in early:
            yield early.pop(due)
            due += 1
