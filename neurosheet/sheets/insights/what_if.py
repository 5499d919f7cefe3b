"""What-if charts for the main inputs, and the tables that they are drawn from."""

from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Floats, Integers
from neurosheet.core.page import Axis, Chart, Series
from neurosheet.core.words import listing
from neurosheet.data.encoding import Field, label_text
from neurosheet.model.class_scores import positive_class
from neurosheet.model.result import Result
from neurosheet.model.what_if import MOST_POINTS, Curve, commonest, what_if_curves
from neurosheet.sheets import style
from neurosheet.sheets.axes import number_axis, round_range
from neurosheet.sheets.flow import Appendix, Flow, TableColumn
from neurosheet.sheets.insights.layout import CHART_HEIGHT, COLORS, table_with_room
from neurosheet.sheets.predictions import number_style

_MOST_CHARTS = 4


def add_what_if(flow: Flow, result: Result, n: int, ranking: Integers) -> Appendix:
    target = result.model.encoding.targets[n]
    curves = what_if_curves(result, n, ranking[:_MOST_CHARTS].tolist())
    lines = _lines(result, n)
    flow.heading(f"What if one input changed: {target.name}")
    flow.text(_explanation(target, curves, len(lines)), style.NOTE, padding=8)
    places = flow.room_for_charts(len(curves), CHART_HEIGHT)
    y_axis = _answer_axis(target, curves, lines)
    if len(lines) > 1 and not result.model.gives_probabilities:
        y_axis = replace(y_axis, title="Share given each class")

    def add_tables() -> None:
        for curve, place in zip(curves, places, strict=True):
            flow.put(_chart(flow, target, curve, lines, y_axis), place)

    return add_tables


def _lines(result: Result, n: int) -> dict[int, str]:
    """The columns of a curve's answers that are drawn, with their names."""
    target, actual = result.model.encoding.targets[n], result.actual[n]
    if not target.is_category:
        return {0: f"Predicted {target.name}"}
    if len(target.levels) == 2:
        positive = positive_class(target, actual)
        share = "Probability of" if result.model.gives_probabilities else "Share called"
        return {positive: f"{share} {label_text(target.levels[positive])}"}
    shown = commonest(actual, len(target.levels), len(COLORS))
    return {level: label_text(target.levels[level]) for level in shown}


def _explanation(target: Field, curves: list[Curve], lines: int) -> str:
    largest = max(curve.swing for curve in curves)
    cancelling = [c.input.name for c in curves if c.cancels_out and c.swing > largest / 4]
    cut = [c.input.name for c in curves if len(c.values) < len(c.input.levels)]
    sentences = [
        "The average prediction over the training rows when one input is set to each value.",
        "The others stay as they are, which may not be realistic for inputs that move together."
        * (len(curves) > 1),
        f"The effect of {listing(cancelling)} depends on the other inputs: it is up for some rows "
        "and down for others, so the average hides most of it." * bool(cancelling),
        f"The commonest categories of {listing(cut)} are shown." * bool(cut),
        f"The {lines} commonest classes are shown." * (len(target.levels) > len(COLORS)),
    ]
    return " ".join(filter(None, sentences))


def _answer_axis(target: Field, curves: list[Curve], lines: dict[int, str]) -> Axis:
    """One scale for all the charts of a target, so that a small effect looks small."""
    title = next(iter(lines.values())) if len(lines) == 1 else "Probability"
    answers = np.concatenate([curve.answers[:, list(lines)].ravel() for curve in curves])
    if target.is_category:
        high = 1 if answers.max() > 0.4 else round_range(np.append(answers, [0, 0.05]))[1]
        return Axis(title, 0, high, number_format="0%")
    # A flat curve stays flat: the axis spans at least a fifth of the target's range.
    reach = float(np.ptp(target.seen or (0, 0))) / 10
    return _axis(target, title, np.append(answers, answers.mean() + np.array([-reach, reach])))


def _axis(field: Field, title: str, values: Floats) -> Axis:
    span = float(np.ptp(values))
    # The top is drawn in a little, so that values up to 1 get an axis that ends at 1.
    low, high = round_range(np.array([values.min(), values.max() - span * 1e-9]))
    if field.kind == "time":
        return Axis(title, low, high, number_format="hh:mm")
    if field.kind == "date":  # Whole dates would not fit side by side.
        return Axis(title, low, high, number_format="mmm yyyy" if span > 300 else "d mmm")
    # Years are numbers too, and are written without a comma.
    return number_axis(title, low, high, span if high > 2_500 else 0)


def _chart(flow: Flow, target: Field, curve: Curve, lines: dict[int, str], y_axis: Axis) -> Chart:
    field = curve.input
    look = style.PERCENT if target.is_category else number_style(target)
    answers = [TableColumn(name, curve.answers[:, k], look) for k, name in lines.items()]
    flow.heading(f"Behind the charts: {target.name} by {field.name}")
    x, *ys = table_with_room(flow, [_tried(curve), *answers], MOST_POINTS)
    series = [
        Series(name, x, y, color, "bars" if field.is_category else "line")
        for name, y, color in zip(lines.values(), ys, COLORS, strict=False)
    ]
    title = f"{target.name} by {field.name}"
    if field.is_category:
        if target.kind == "number":  # Bars that did not start at 0 would overstate their gaps.
            y_axis = _axis(target, y_axis.title, np.array([0, y_axis.low, y_axis.high]))
        return Chart(title, 0, 0, Axis(field.name), y_axis, series, "columns", height=CHART_HEIGHT)
    x_axis = _axis(field, field.name, curve.values)
    return Chart(title, 0, 0, x_axis, y_axis, series, height=CHART_HEIGHT)


def _tried(curve: Curve) -> TableColumn:
    field = curve.input
    if field.is_category:
        labels = [label_text(field.levels[int(level)]) for level in curve.values]
        return TableColumn(field.name, labels, style.TEXT)
    return TableColumn(field.name, curve.values, replace(number_style(field), align="left"))
