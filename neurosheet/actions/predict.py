"""`predict`: answers for new cases from the Weights sheet, with no training."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from neurosheet.actions import drawing, staleness
from neurosheet.actions.book import Book
from neurosheet.actions.last_run import LastRun
from neurosheet.actions.new_cases import ABOUT_NEW_CASES, Waiting, marked, waiting_in
from neurosheet.actions.table_file import TableFile
from neurosheet.core import limits
from neurosheet.core.cells import Area
from neurosheet.core.findings import Finding
from neurosheet.core.host import Source
from neurosheet.core.page import Page
from neurosheet.data.new_cases import NewCases
from neurosheet.data.pixels import NAME
from neurosheet.hosts.database.writing import NewTable
from neurosheet.kinds import view_of
from neurosheet.kinds.view import View
from neurosheet.sheets import checks, names, predictions
from neurosheet.sheets.calculator import calculator_page
from neurosheet.sheets.flow import TableColumn
from neurosheet.sheets.predictions import Columns


@dataclass(frozen=True)
class Predicted:
    columns: Columns  # the source row of each case, its name if any has one, then its answers
    findings: list[Finding]
    first_cell: Area | None = None  # of the answers, if they are on Predictions


def predict(
    book: Book, cases: Source | None = None, output: Path | NewTable | None = None
) -> Predicted:
    """Predict the Predict sheet's cases, or another file's, into the book or into `output`."""
    waiting, new_cases, columns = _answer(book, cases)
    findings = [*_out_of_date(book), *waiting.findings]
    shown = _to_show(new_cases, columns)
    if output is not None:
        row, *answers = predictions.answers_only(columns)
        typed = waiting.raw.columns if waiting.raw else ()
        given = [TableColumn(column.name, column.cells) for column in typed]
        _write_apart(output, [row, *given, *answers])
        return Predicted(shown, findings)
    findings += marked(predictions.left_off(waiting.size))
    first_cell = _write_into(book, new_cases, columns, findings)
    return Predicted(shown, findings, first_cell)


def predict_without_writing(book: Book, cases: Source | None) -> Predicted:
    waiting, new_cases, columns = _answer(book, cases)
    return Predicted(_to_show(new_cases, columns), list(waiting.findings))


def _to_show(cases: NewCases, columns: Columns) -> Columns:
    row, *answers = predictions.answers_only(columns)
    named = [] if cases.names is None else [TableColumn(NAME, cases.names)]
    return [row, *named, *answers]


def _answer(book: Book, cases: Source | None) -> tuple[Waiting, NewCases, Columns]:
    model = book.model()
    waiting = waiting_in(book, cases, model)
    new_cases = waiting.cases(model)
    assert new_cases is not None
    return waiting, new_cases, view_of(model).new_columns(new_cases)


def _out_of_date(book: Book) -> list[Finding]:
    """The workbook's data are read only if the last run used them, and they may have changed."""
    if (stored := book.fingerprint()) is None:
        return []
    settings, _ = book.settings()
    skips_data = book.is_as_trained or LastRun(book, stored).other_file
    data = None if skips_data else staleness.data_fingerprint(book, settings)
    return staleness.out_of_date(book, settings, data)


def _write_apart(output: Path | NewTable, columns: Columns) -> None:
    if isinstance(output, NewTable):
        values = [np.asarray(column.values).tolist() for column in columns]
        output.write([str(column.header) for column in columns], values)
    else:
        TableFile(output, names.PREDICTIONS, lambda row: row[0].isdigit()).write(columns)


def _write_into(book: Book, cases: NewCases, new: Columns, findings: list[Finding]) -> Area:
    """Replace what concerns new cases on Predictions and Checks, and keep the rest."""
    book.host.check_writable()
    view, parts = view_of(book.model()), [new]
    rows = book.stored_table(names.PREDICTIONS, [column.header for column in new])
    if rows is not None:
        parts.insert(0, predictions.stored_data_columns(rows, new))
    rows = book.stored_table(names.CHECKS, checks.HEADERS)
    stored = [] if rows is None else checks.stored_findings(rows)
    kept = [
        finding
        for finding in stored
        if finding.kind != staleness.KIND and not finding.found.startswith(ABOUT_NEW_CASES)
    ]
    pages = [
        predictions.predictions_page(book.names[names.PREDICTIONS], parts),
        checks.checks_page(book.names[names.CHECKS], [*kept, *findings]),
    ]
    if not book.is_as_trained or any(each.kind == staleness.KIND for each in [*stored, *findings]):
        pages += _calculator_after_edits(book, view)
    view.add_to_predictions(pages[0], cases)
    drawing.draw(book.host, pages, show=pages[0].name)
    top = min(1 + sum(len(part[0].values) for part in parts[:-1]), limits.SHEET_ROWS - 1)
    return Area(top, 0, top, 0, pages[0].name)


def _calculator_after_edits(book: Book, view: View) -> list[Page]:
    """The Calculator, if there is one, written again for Weights as it now stands."""
    name, (model, places, source) = book.names[names.CALCULATOR], book.weights
    if source is not book.host or all(sheet.name != name for sheet in book.host.sheets()):
        return []
    return [calculator_page(name, model, places, book.typed, view.no_calculator)]
