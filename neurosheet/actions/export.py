"""`export`: the model in a workbook of its own, without the Data sheet."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from neurosheet.actions.book import Book, open_book, results_path
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.words import listing, quoted
from neurosheet.hosts.files import open_source
from neurosheet.hosts.xlsx import XlsxHost
from neurosheet.kinds import view_of
from neurosheet.model.model import Model
from neurosheet.sheets import names
from neurosheet.sheets.calculator import Typed, calculator_page, level_shares
from neurosheet.sheets.summary import stored_verdict
from neurosheet.sheets.weights import draw_weights

_SHEETS = [names.CALCULATOR, names.WEIGHTS]
_FEW_ROWS = 5


def export(book: Path, output: Path | None) -> str:
    """Write Calculator and Weights afresh from the book's model, and say what was written."""
    opened = open_book(book)
    model = opened.model()
    output = output or book.with_name(f"{results_path(book).stem} model.xlsx")
    host = XlsxHost.blank(output, replaceable=True)
    host.check_writable()
    if output.exists() and [sheet.name for sheet in open_source(output).sheets()] != _SHEETS:
        raise NeurosheetError(
            f"{output} exists, and holds something other than a model. Choose another name."
        )
    view = view_of(model)
    model = replace(model, trained_on=model.trained_on[:0])
    weights, places = draw_weights(names.WEIGHTS, model)
    calculator = calculator_page(
        names.CALCULATOR, model, places, Typed(), view.no_calculator, _how_good(opened)
    )
    host.write([calculator, weights], show=names.CALCULATOR)
    return f"Wrote the model to {output}. {about_contents(opened)}"


def _how_good(book: Book) -> str:
    """Summary's verdict, if it is that of the model on Weights."""
    summary, last_run = book.result_sheet(names.SUMMARY), book.fingerprint()
    if not (summary and last_run and last_run.weights == book.model().fingerprint):
        return ""
    return stored_verdict(summary)


def about_contents(book: Book) -> str:
    """Whether an export holds rows. What else its reader should know is logged as a warning."""
    model, last_run = book.model(), book.fingerprint()
    rare = [] if model.memory else list(_rare_categories(model))  # A memory holds whole rows.
    warn = logging.getLogger(__name__).warning
    if last_run and last_run.weights != model.fingerprint:
        warn("Weights was edited after training, so Summary's scores are not those of this model.")
    if rare:
        warn(
            f"The model names categories that fewer than {_FEW_ROWS} training rows have: "
            f"{listing(rare, most=8)}. If one could point to a person, merge it with another in "
            "the data, then train and export again."
        )
    return view_of(model).copies_of_cases or "It holds none of your rows."


def _rare_categories(model: Model) -> Iterator[str]:
    for field in model.encoding.inputs:
        for level, share in enumerate(level_shares(field)):
            if 0 < round(share * len(model.trained_on)) < _FEW_ROWS:
                yield quoted(field.signal_name(level))
