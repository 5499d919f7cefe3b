"""The Calculator of a model, or a note that says why it has none."""

from dataclasses import replace

from neurosheet.core import limits
from neurosheet.core.page import Content, Formula, Page, Style
from neurosheet.core.words import listing, quoted
from neurosheet.data.encoding import Field
from neurosheet.model.arithmetic import arithmetic_of
from neurosheet.model.model import Model
from neurosheet.sheets import style
from neurosheet.sheets.calculator.columns import Column, Formulas, answer_headers, working_headers
from neurosheet.sheets.calculator.inputs import labels_area
from neurosheet.sheets.calculator.layout import Layout
from neurosheet.sheets.calculator.sheet import Sheet
from neurosheet.sheets.calculator.syntax import ROW, text
from neurosheet.sheets.calculator.typed import LINES_ABOVE, WARNING, Typed, examples_code
from neurosheet.sheets.calculator.watch import STATES, Watch
from neurosheet.sheets.weights import Places

MOST_WEIGHTS = 200_000
MOST_FORMULAS = 1_000_000
_HELP = (
    "Type a case in the yellow cells. A blank counts as a typical value. For more cases, select a "
    "whole row and fill it down."
)
_EXAMPLE = " The first row is no real case: it starts with each column's own typical value."
_TITLE, _STATUS = replace(style.TITLE, size=14, wrap=True), replace(style.NOTE, color=style.RED)
_TOO_LARGE = (
    "This model is too large for formulas. Put your cases on a sheet called Predict and run "
    "neurosheet predict, or train with fewer inputs, smaller Hidden layers or a smaller Committee."
)
_SPLIT = (
    "There are no formulas, because an empty row parts the categories of {} on Weights. "
    "Delete that row, then run neurosheet predict or train."
)


def calculator_page(
    name: str, model: Model, places: Places, typed: Typed, why_not: str = "", about: str = ""
) -> Page:
    """`about` tells how good the model is, on a new sheet. It lasts as long as the model."""
    is_about = f"about {model.fingerprint}"
    if about:
        typed = Typed(LINES_ABOVE + 1)
    elif is_about in typed.our_headers.values():
        about = str(typed.about or "")
    if why_not:
        return _note(name, typed, why_not)
    if model.weight_count > MOST_WEIGHTS:
        return _note(name, typed, _TOO_LARGE)
    if (split := _split_field(model, places)) is not None:
        return _note(name, typed, _SPLIT.format(quoted(split.name)))
    watch, arithmetic = Watch(model, places), arithmetic_of(model)
    (before, after), working = answer_headers(model), working_headers(model, arithmetic)
    answers = before + after
    width = len(working) + watch.width + 1 + bool(about)
    layout = Layout(typed, before, model.inputs, after, width)
    if layout.working + width > limits.SHEET_COLUMNS:
        return _note(name, typed, _TOO_LARGE)
    most_rows = MOST_FORMULAS // (len(answers) + len(working))
    sheet = Sheet(name, typed, layout.rows[:most_rows])
    inputs = list(zip(layout.inputs, model.encoding.inputs, strict=True))
    cells = [sheet.add_input(column, field) for column, field in inputs]
    formulas = Formulas(model, arithmetic, places, layout, typed.header_row, cells)
    answer_columns, working_columns = list(formulas.answers()), list(formulas.working())
    if max(map(_longest, answer_columns + working_columns)) > limits.FORMULA_CHARACTERS:
        return _note(name, typed, _TOO_LARGE)
    sheet.add_answers(layout.answers, answers, answer_columns)
    sheet.add_working(layout.working, working, working_columns)
    end = layout.working + len(working)
    codes = [examples_code(sheet.offered), *[is_about] * bool(about)]
    sheet.add_hidden(end, [*watch.cells(typed.header_row, end), *codes])
    for n, (column, field) in enumerate(inputs):
        if field.is_category:
            sheet.add_drop_down(column, labels_area(places, "input", n, field))
    help_text = _HELP + _EXAMPLE * typed.is_untouched
    if len(layout.rows) > most_rows:
        help_text += f" Only the first {most_rows:,} cases have formulas: use Predict for so many."
    status = f"CHOOSE({formulas.state}+1,{','.join(map(text, STATES.values()))})"
    targets = listing((target.name_and_unit for target in model.encoding.targets), most=3)
    lines: list[tuple[Content, Style]] = [
        (f"Calculator for {targets}", _TITLE),
        *[(about, style.PARAGRAPH)] * bool(about),
        (help_text, style.NOTE),
        (Formula(status, STATES[watch.state]), _STATUS),
    ]
    return sheet.finish(layout.working - 1, lines)


def _split_field(model: Model, places: Places) -> Field | None:
    """Formulas know a category by its place in an unbroken list."""
    for side, fields in (("input", model.encoding.inputs), ("target", model.encoding.targets)):
        for n, field in enumerate(fields):
            if field.is_category:
                labels = labels_area(places, side, n, field)
                if labels.bottom - labels.top >= len(field.levels):
                    return field
    return None


def _longest(column: Column) -> int:
    return len(column.formula.replace(ROW, str(limits.SHEET_ROWS)))


def _note(name: str, typed: Typed, note: str) -> Page:
    sheet = Sheet(name, typed, [])
    if not typed.is_untouched:  # The user's cases wait, under a header that finds them again.
        (column,) = Layout(typed, [WARNING], [], [], 0).answers
        sheet.add_answers([column], [WARNING], [Column("", [], style.TEXT)])
    sheet.flow.page.widths = dict.fromkeys(range(8), 14.0) | sheet.flow.page.widths
    return sheet.finish(8, [("Calculator", _TITLE), (note, style.PARAGRAPH), (None, _STATUS)])
