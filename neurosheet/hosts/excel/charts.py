"""Swaps our charts on a sheet. The user's stay."""

from collections.abc import Iterable
from typing import Any

import xlwings as xw

from neurosheet.core.cells import Area
from neurosheet.core.page import Axis, Chart, Series
from neurosheet.hosts.chart_rules import axis_limits, chart_name, drawn_kind, our_charts, point_size
from neurosheet.hosts.excel import native
from neurosheet.hosts.excel.calls import optional
from neurosheet.hosts.excel.native import Term
from neurosheet.hosts.marks.areas import reference
from neurosheet.hosts.marks.marker import chart_key_from

_TYPES = {"scatter": "xy_scatter", "columns": "column_clustered", "bars": "bar_clustered"}
_POINTS_PER_PIXEL = 0.75
_GRID_LINE = "#E9ECF0"


def remove_charts(book: xw.Book, sheet: xw.Sheet, keys: Iterable[str]) -> None:
    for key in keys:  # Excel finds a chart by its position, which each deletion changes.
        with optional(book):
            named = ((chart.name, chart) for chart in sheet.charts)
            for chart in our_charts([key], named, lambda each: _key(book, each)):
                chart.delete()


def add_chart(book: xw.Book, sheet: xw.Sheet, chart: Chart, key: str) -> None:
    kind = drawn_kind(chart)
    has_bars = kind != "scatter"
    corner = sheet.range(reference(Area(chart.top, chart.left, chart.top, chart.left)))
    width, height = (pixels * _POINTS_PER_PIXEL for pixels in (chart.width, chart.height))
    drawn = sheet.charts.add(corner.left, corner.top, width, height, style=None)
    try:
        _add_series(book, sheet, drawn, chart)
        drawn.chart_type = _TYPES[kind]
        drawn.title = _label(chart.title) or None
        for series, target in zip(chart.series, drawn.series, strict=True):
            with optional(book):
                _style_series(target, series, has_bars)
        with optional(book):
            _set_axis(drawn.value_axis, chart.y_axis, has_grid=True)
        with optional(book):
            _set_axis(drawn.category_axis, chart.x_axis, has_grid=not has_bars)
            if kind == "bars":  # With the first bar on top, "maximum" is the bottom.
                drawn.category_axis.set(reverse_order=True, crosses="maximum")
        _finish(drawn, chart)
    finally:  # Even half a chart must be found by the next run.
        drawn.name = chart_name(key)
    native.call(drawn.api[0], Term.SEND_TO_BACK)  # where it hides nothing of the user's


def _key(book: xw.Book, chart: xw.Chart) -> str | None:
    with optional(book):  # The user's may be a pie, which has no axes.
        titles = (chart.title, chart.category_axis.title, chart.value_axis.title)
        return chart_key_from(((title or "").strip() for title in titles), len(chart.series))
    return None


def _label(text: str) -> str:
    """Excel would take a leading "=" for a formula."""
    return " " * text.lstrip().startswith("=") + " ".join(text.split())[:254]


def _add_series(book: xw.Book, sheet: xw.Sheet, drawn: xw.Chart, chart: Chart) -> None:
    for guessed in reversed(list(drawn.series)):  # Excel may have plotted the selection.
        native.call(guessed.api, Term.DELETE)
    for number, series in enumerate(chart.series, 1):
        native.add_series(drawn)
        target = drawn.series(number)
        for term, area in ((Term.Y_VALUES, series.y), (Term.X_VALUES, series.x)):
            source = book.sheets(area.sheet) if area.sheet else sheet
            native.put(target.api, term, source.range(reference(area)).api)
        target.name = _label(series.name)


def _style_series(target: Any, series: Series, has_bars: bool) -> None:
    if has_bars:
        target.fill_color = series.color
        native.put(target.api, Term.INVERTS_NEGATIVES, False)
    elif series.look in ("line", "dashes"):
        target.set(chart_type="xy_scatter_lines_no_markers", line_color=series.color)
        if series.look == "dashes":
            native.put(target.api, Term.LINE_STYLE, Term.DASHES)
    else:
        target.set(
            marker_style="circle",
            marker_size=point_size(series),
            marker_foreground_color=series.color,
            marker_background_color=series.color,
        )


def _set_axis(target: Any, axis: Axis, has_grid: bool) -> None:
    target.title = _label(axis.title) or None
    api = target.api
    if axis.logarithmic:
        native.put(api, Term.SCALE, Term.LOGARITHMIC)
        target.crosses = "minimum"  # The other axis would cross it at 1.
    low, high = axis_limits(axis)
    if low is not None:
        target.minimum_scale = low
    if high is not None:
        target.maximum_scale = high
    if axis.number_format != "General":
        target.number_format = axis.number_format
    native.put(api, Term.LABELS, Term.AT_THE_EDGE)
    native.put(api, Term.HAS_GRID, has_grid)
    if has_grid:
        native.put(api, Term.GRID_COLOR, native.color(_GRID_LINE))


def _finish(drawn: xw.Chart, chart: Chart) -> None:
    if len(chart.series) > 1:
        drawn.legend.position = "bottom"
    else:
        drawn.legend.visible = False
    native.put(drawn.api[1], Term.SKIPS_HIDDEN_CELLS, False)  # A filter must not empty the chart.
    if chart.title:
        native.put(drawn.api[1], Term.TITLE_SIZE, 12)
