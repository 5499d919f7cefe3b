"""The Predictions sheet: each case with its source row, role, target, prediction and error."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurosheet.core import limits
from neurosheet.core.arrays import Floats, Integers, Objects
from neurosheet.core.cells import Area
from neurosheet.core.findings import Finding
from neurosheet.core.page import Page, Style
from neurosheet.core.words import count
from neurosheet.data.encoding import Field, label_text
from neurosheet.data.new_cases import NewCases, outside_training
from neurosheet.data.pixels import NAME
from neurosheet.data.table import by_level
from neurosheet.model.headers import OUTSIDE, Headers, headers_of
from neurosheet.model.model import Model, class_labels, predicted
from neurosheet.model.result import ROLES, Result
from neurosheet.model.scores import case_errors
from neurosheet.sheets import style
from neurosheet.sheets.dates import NUMBER_FORMATS, date_pattern, date_text
from neurosheet.sheets.flow import Flow, TableColumn

NEW = "new"  # the role of a case from the Predict sheet
_MOST_PROBABILITIES = 12  # With more classes, only the predicted one has its probability shown.
_PAPER_COLUMNS = 12  # More, squeezed onto one sheet of paper, could not be read.
_CLASS = replace(style.NUMBER, align="center")
_OUTSIDE = replace(style.SPACED_TEXT, color=style.RED)

Columns = list[TableColumn]


@dataclass(frozen=True)
class _Cases:
    rows: Integers
    roles: Objects
    answers: Sequence[Floats]
    outside: Objects
    actual: Sequence[Floats] | None = None
    names: Objects | None = None
    steps_ahead: Integers | None = None


def data_columns(result: Result) -> Columns:
    study = result.study
    outside = outside_training(result.model.encoding.inputs, study.data.inputs)
    cases = _Cases(
        study.place.rows, result.roles, result.answers, outside, result.actual, case_names(result)
    )
    return _columns(result.model, cases)


def new_columns(model: Model, new: NewCases) -> Columns:
    roles = np.full(len(new.place.rows), NEW, object)
    answers = model.answers(new.inputs)
    return _columns(
        model, _Cases(new.place.rows, roles, answers, new.outside, None, new.names, new.steps_ahead)
    )


def answers_only(new: Columns) -> Columns:
    """Without the role and the name, and without the columns that only a known target fills."""
    is_for_known = re.compile(r"Role$|Name$|Actual |Free run |(Error|Right)($| \()").match
    return [column for column in new if not is_for_known(str(column.header))]


def plain_values(column: TableColumn) -> list[Any]:
    """For where no number format can make a count of days look like a date."""
    values: list[Any] = np.asarray(column.values).tolist()
    if pattern := date_pattern(column.style.number_format):
        return [date_text(days, pattern) or days for days in values]
    return values


def stored_data_columns(rows: Objects, like: Columns) -> Columns:
    """The cases of the data among the rows of the sheet's table, for when only new cases change."""
    rows = rows[np.isin(rows[:, 1].astype(str), ROLES)]
    return [_filled(column, cells) for column, cells in zip(like, rows.T, strict=True)]


def _filled(like: TableColumn, cells: Objects) -> TableColumn:
    """An array of numbers is written several times faster than the same numbers as cells."""
    if (dtype := np.asarray(like.values).dtype).kind in "fi":
        with suppress(TypeError, ValueError):  # There are dates, or text that the user typed.
            return replace(like, values=cells.astype(dtype))
    return replace(like, values=cells)


def predictions_page(name: str, parts: Sequence[Columns]) -> Page:
    """The parts, one under the other. What a sheet has no rows for is left off the end."""
    columns = [
        replace(alike[0], values=_joined([each.values for each in alike])[: limits.SHEET_ROWS - 1])
        for alike in zip(*parts, strict=True)
    ]
    return table_page(name, columns)


def left_off(cases: int) -> list[Finding]:
    """A finding, if the sheet has no room for so many cases."""
    if (excess := cases - (limits.SHEET_ROWS - 1)) <= 0:
        return []
    found = f"Predictions has no room for the last {count(excess, 'row')}."
    done = "To get them all, run predict with --data and an --output that ends in .csv."
    return [Finding("left-off", found, done, serious=True)]


def table_page(name: str, columns: Columns) -> Page:
    flow = Flow(name, list(map(_width, columns)))
    flow.table(columns)
    table = Area(0, 0, flow.row - 1, len(columns) - 1)
    return replace(flow.page, frozen=(1, 1), filter=table, fit_width=len(columns) <= _PAPER_COLUMNS)


def _width(column: TableColumn) -> int:
    if column.header == NAME:
        ends = (*column.values[:20], *column.values[-20:])
        return min(max(len(str(each or NAME)) for each in ends) + 5, 26)
    return min(max(len(str(column.header)) + 5, 12), 26)


def _joined(parts: Sequence[Any]) -> NDArray[Any]:
    is_uniform = len({part.dtype for part in parts}) == 1
    if is_uniform:
        return np.concatenate(parts)
    return np.concatenate([np.where(part != part, np.array(None), part) for part in parts])


def case_names(result: Result) -> Objects:
    """What the table calls each case, or None."""
    if (labels := result.study.labels) is None:
        return np.full(len(result.study.data), None, object)
    if labels.kind == "category":
        return by_level(labels.values, list(map(label_text, labels.levels)), None)
    return np.array([None if v != v else label_text(v) for v in labels.values.tolist()], object)


def source_columns(rows: Integers, roles: Objects, names: Objects | None) -> Columns:
    names = np.full(len(rows), None, object) if names is None else names
    return [
        TableColumn("Row", rows + 1, style.ROW_NUMBER),
        TableColumn("Role", roles, style.SPACED_TEXT),
        TableColumn(NAME, names, style.SPACED_TEXT),
    ]


def _columns(model: Model, cases: _Cases) -> Columns:
    columns = source_columns(cases.rows, cases.roles, cases.names)
    margins = model.margins_at(cases.steps_ahead)
    for n, headers in enumerate(headers_of(model)):
        answer, actual = cases.answers[n], None if cases.actual is None else cases.actual[n]
        if headers.target.is_category:
            columns += _class_columns(headers, answer, actual, model.gives_probabilities)
        else:
            columns += _number_columns(headers, answer, actual, margins[:, n])
    return [*columns, TableColumn(OUTSIDE, cases.outside, _OUTSIDE)]


def number_style(target: Field) -> Style:
    if target.kind in NUMBER_FORMATS:
        return replace(style.NUMBER, number_format=NUMBER_FORMATS[target.kind])
    return _error_style(target)


def _error_style(target: Field) -> Style:
    return style.number_like(np.array(target.seen or (0.0, 1.0)))


def _number_columns(
    headers: Headers, answer: Floats, actual: Floats | None, margin: Floats
) -> Columns:
    target, (low, high) = headers.target, headers.interval
    actual = np.full(len(answer), np.nan) if actual is None else actual
    look = number_style(target)
    return [
        TableColumn(f"Actual {target.name}", actual, look),
        TableColumn(headers.predicted, answer, look),
        TableColumn(f"Error{headers.suffix}", case_errors(actual, answer), _error_style(target)),
        # These are there even with no margin, so that formulas which point here keep their aim.
        TableColumn(low, answer - margin, look),
        TableColumn(high, answer + margin, look),
    ]


def _class_columns(
    headers: Headers, answer: Floats, actual: Floats | None, with_probabilities: bool
) -> Columns:
    target, suffix = headers
    labels = right = np.full(len(answer), None, object)
    errors: Floats = np.full(len(answer), np.nan)
    if actual is not None:
        labels = class_labels(target).astype(object)[actual.astype(int)]
        right = np.array(["no", "yes"], object)[(answer.argmax(axis=1) == actual).astype(int)]
        errors = case_errors(actual, answer)
    columns = [
        TableColumn(f"Actual {target.name}", labels, _CLASS),
        TableColumn(headers.predicted, predicted(target, answer).astype(object), _CLASS),
        TableColumn(f"Right{suffix}", right, _CLASS),
    ]
    if not with_probabilities:
        return columns
    columns.append(TableColumn(f"Error{suffix}", errors, style.PERCENT))
    if len(target.levels) > _MOST_PROBABILITIES:
        return [*columns, TableColumn(f"Probability{suffix}", answer.max(axis=1), style.PERCENT)]
    return columns + [
        TableColumn(header, values, style.PERCENT)
        for header, values in zip(headers.probabilities, answer.T, strict=True)
    ]
