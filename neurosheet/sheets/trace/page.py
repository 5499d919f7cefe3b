"""Drawing the working, a line to a row."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neurosheet.core.cells import Area
from neurosheet.core.page import Content, Formula, Page, Style
from neurosheet.model.expressions import Expression, Steps
from neurosheet.model.fitted import FirstStep
from neurosheet.model.result import Result
from neurosheet.sheets import style
from neurosheet.sheets.calculator.syntax import Syntax
from neurosheet.sheets.flow import Flow
from neurosheet.sheets.trace.changes import HEADERS, VALUE, Change
from neurosheet.sheets.trace.lines import Working
from neurosheet.sheets.trace.step import work_out

_WORDS = replace(style.TEXT, wrap=True)
_LABELS = [replace(_WORDS, bold=True, color=style.NAVY), replace(_WORDS, color=style.GREY), _WORDS]
_WORKED = replace(style.NUMBER, number_format="0.000000000")
_TYPED = replace(style.NUMBER, number_format="0.0########")
_GIVEN = replace(_TYPED, fill=style.TYPE_HERE)
_AT_FIRST = replace(_TYPED, color=style.GREY)
_HOW = (
    "Change a yellow cell, and all below it follows. That changes nothing on other sheets. The "
    "next training resets the yellow cells, and lists at the foot what you had typed."
)
_OFF = "The last training was not traced. To see its first step, set Trace to yes and train again."


def trace_page(name: str, result: Result | None, changes: Sequence[Change]) -> Page:
    """With no result, or one that was not traced, it only says so and keeps the changes."""
    flow = Flow(name, [19, 33, 52, 16, 16])
    flow.title("One step of learning")
    if result and (step := result.fitted.first_step):
        flow.text(_HOW)
        flow.text(_likeness(step), style.NOTE)
        case = result.study.training.take(np.array([step.case]))
        _add_working(flow, work_out(step, result.model.encoding, case, _origin(result, step)))
    else:
        flow.text(_OFF)
    if changes:
        flow.heading("What you had typed")
        flow.text(
            "From before earlier trainings. It has no effect; clear it if you like.", style.NOTE
        )
        _header(flow)
        for symbol, meaning, *values in changes:
            _row(flow, [symbol, meaning, None, *values], _TYPED)
    return flow.page


def _likeness(step: FirstStep) -> str:
    if step.difference:
        return f"This is plain gradient descent on one case. {step.difference}"
    return "This is the very first step that training took. Momentum acts only from the second."


def _origin(result: Result, step: FirstStep) -> str:
    place = result.study.place
    rows = place.rows[result.study.became == step.case]
    merged = ", merged with those that it conflicts with" * (len(rows) > 1)
    return f"The case is row {rows[0] + 1} of your data{merged}, in your own units."


class _Column(Syntax):
    def __init__(self) -> None:
        self.rows: list[int] = []  # of the lines so far

    def operand(self, expression: Expression) -> str:
        if not isinstance(expression, Steps):
            return super().operand(expression)
        top, column = self.rows[expression.first], HEADERS.index(VALUE)
        return Area(top, column, top + expression.size - 1, column).address()


def _add_working(flow: Flow, working: Working) -> None:
    column = _Column()
    for n, (line, value) in enumerate(zip(working.lines, working.values(), strict=True)):
        if n in working.sections:
            heading, note = working.sections[n]
            flow.heading(heading)
            flow.text(note, style.NOTE)
            if not line.equation:
                _header(flow)
        column.rows.append(flow.row)
        if line.equation:
            formula = Formula(
                column.spell(line.expression), value if math.isfinite(value) else None
            )
            _row(flow, [line.symbol, line.meaning, f"= {line.equation}", formula, None], _WORKED)
        else:
            _row(flow, [line.symbol, line.meaning, None, value, value], _GIVEN)


def _header(flow: Flow) -> None:
    flow.cells(HEADERS, [style.header_over(look) for look in (*_LABELS, _GIVEN, _AT_FIRST)])


def _row(flow: Flow, cells: Sequence[Content], look: Style) -> None:
    height = max(flow.height_of(str(cells[n]), own, n) for n, own in enumerate(_LABELS))
    flow.cells(cells, [*_LABELS, look, _AT_FIRST], height + 1)
