"""The test cases on Summary: their charts, and the table that those are drawn from.

The table is a copy. The charts do not point at Predictions, because users sort and filter that.
"""

import math
from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.cells import Area
from neurosheet.core.page import Axis, Chart, Series, Shading
from neurosheet.data.encoding import Field, label_text
from neurosheet.model.model import class_labels, predicted
from neurosheet.model.result import Result
from neurosheet.model.scores import case_errors, confusion
from neurosheet.sheets import style
from neurosheet.sheets.axes import round_range
from neurosheet.sheets.flow import Flow, TableColumn
from neurosheet.sheets.predictions import number_style

MOST_TARGETS = 12
_MOST_POINTS = 1_000
_MOST_CLASSES = 30


def chart_count(result: Result) -> int:
    return sum(1 if field.is_category else 2 for field in _targets(result))


def confusion_matrices(flow: Flow, result: Result) -> None:
    for n, target in enumerate(_targets(result)):
        if not target.is_category or len(target.levels) > _MOST_CLASSES:
            continue
        shown = result.shown_cases
        counts = confusion(result.actual[n][shown], result.answers[n][shown])
        names = [label_text(level) for level in target.levels]
        flow.heading(f"Confusion matrix of {target.name}: {result.shown_role} cases")
        areas = flow.table(
            [
                TableColumn("Actual ↓   Predicted →", names, style.TEXT),
                *(TableColumn(name, counts[:, k], style.WHOLE) for k, name in enumerate(names)),
            ]
        )
        matrix = Area(areas[1].top, 1, areas[1].bottom, areas[-1].right)
        flow.page.shadings.append(
            Shading([matrix], 0, int(counts.max()), (style.WHITE, style.LIGHT_BLUE))
        )


def case_charts(flow: Flow, result: Result) -> list[Chart]:
    """Add the tables of cases to the page, and return their charts."""
    cases = np.flatnonzero(result.shown_cases)
    shown = cases[:: math.ceil(len(cases) / _MOST_POINTS)]
    which = f"{result.shown_role} case"
    which += f" ({len(shown):,} of {len(cases):,})" * (len(shown) < len(cases))
    rows = result.study.place.rows[shown] + 1
    charts = []
    for n, target in enumerate(_targets(result)):
        actual, answer = result.actual[n][shown], result.answers[n][shown]
        flow.heading(f"Behind the charts: {target.name}, each {which}")
        row_area, actual_area, answer_area, error_area = flow.table(
            [
                TableColumn("Row", rows, replace(style.ROW_NUMBER, align="left")),
                *_value_columns(target, actual, answer),
            ]
        )
        if target.is_category:
            y_axis = Axis("Probability given to wrong classes", 0, 1, number_format="0%")
            if not result.model.gives_probabilities:
                y_axis = Axis("Right (0) or wrong (1)", 0, 1)
        else:
            y_axis = Axis("Predicted − actual")
            charts.append(_fit_chart(flow, target, actual, answer, actual_area, answer_area))
        points = Series("Error", row_area, error_area, style.BLUE, "points")
        title = f"{target.name}: error of each {which}"
        charts.append(Chart(title, 0, 0, Axis("Row of the data"), y_axis, [points]))
    return charts


def _value_columns(target: Field, actual: Floats, answer: Floats) -> list[TableColumn]:
    errors = case_errors(actual, answer)
    if target.is_category:
        return [
            TableColumn("Actual", class_labels(target).astype(object)[actual.astype(int)]),
            TableColumn("Predicted", predicted(target, answer).astype(object)),
            TableColumn("Error", errors, style.PERCENT),
        ]
    return [
        TableColumn("Actual", actual, number_style(target)),
        TableColumn("Predicted", answer, number_style(target)),
        TableColumn("Error", errors, style.number_like(actual)),
    ]


def _fit_chart(
    flow: Flow, target: Field, actual: Floats, answer: Floats, x: Area, y: Area
) -> Chart:
    low, high = round_range(np.append(actual, answer))
    flow.cells(["Perfect line", low, high], [style.TEXT, *[number_style(target)] * 2])
    ends = Area(flow.row - 1, 1, flow.row - 1, 2, flow.page.name)
    series = [
        Series("Cases", x, y, style.BLUE, "points"),
        Series("Perfect", ends, ends, style.GREY, "dashes"),
    ]
    shown_as = "General" if target.kind == "number" else number_style(target).number_format
    axes = (Axis(title, low, high, number_format=shown_as) for title in ("Actual", "Predicted"))
    return Chart(f"{target.name}: predicted against actual", 0, 0, next(axes), next(axes), series)


def _targets(result: Result) -> tuple[Field, ...]:
    return result.model.encoding.targets[:MOST_TARGETS]
