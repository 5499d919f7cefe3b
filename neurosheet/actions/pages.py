"""The result sheets of a training, as pages."""

from datetime import datetime

from neurosheet.actions.book import Book
from neurosheet.core.page import Page
from neurosheet.data.new_cases import NewCases
from neurosheet.kinds import view_of
from neurosheet.kinds.settings import settings_shown
from neurosheet.model.result import Result
from neurosheet.sheets import names, predictions
from neurosheet.sheets.calculator import calculator_page
from neurosheet.sheets.checks import checks_page
from neurosheet.sheets.log import log_page
from neurosheet.sheets.summary import summary_page
from neurosheet.sheets.trace import read_changes, trace_page
from neurosheet.sheets.weights import draw_weights


def result_pages(book: Book, result: Result, new_cases: NewCases | None = None) -> list[Page]:
    """In the order of their tabs."""
    sheets, view = book.names, view_of(result.model)
    cases = [view.data_columns(result)]
    if new_cases is not None:  # They go last, so that a note beside a case of the data stays there.
        cases.append(view.new_columns(new_cases))
    answers = predictions.predictions_page(sheets[names.PREDICTIONS], cases)
    view.add_to_predictions(answers, new_cases)
    origin = f'the sheet "{result.study.place.sheet}"'
    if book.data_source is not book.host:
        origin = book.data_source.name
    weights, places = draw_weights(sheets[names.WEIGHTS], result.model)
    summary = summary_page(
        sheets,
        result,
        view.verdict(result),
        view.add_to_summary,
        settings_shown(result.settings),
        origin,
        datetime.now(),
    )
    summary.made_from = book.data_version(result.study.place.sheet)
    return [
        summary,
        calculator_page(
            sheets[names.CALCULATOR], result.model, places, book.typed, view.no_calculator
        ),
        view.insights(sheets[names.INSIGHTS], result),
        answers,
        checks_page(sheets[names.CHECKS], result.findings),
        log_page(sheets[names.LOG], result.fitted.history),
        weights,
        *trace_pages(book, result),
    ]


def trace_pages(book: Book, result: Result | None) -> list[Page]:
    """Trace, if the result was traced; or else what stands in for the Trace of an earlier run."""
    name, old = book.names[names.TRACE], book.result_sheet(names.TRACE)
    if old is not None:
        return [trace_page(name, result, read_changes(old, book.host.filled(name)))]
    return [trace_page(name, result, [])] if result and result.fitted.first_step else []
