"""How charts look, in XlsxWriter's terms. Texts and values are filled in by `chart_content`."""

from typing import Any

from neurosheet.core.page import Axis, Chart, Series
from neurosheet.hosts.chart_rules import SOFT_INK, axis_limits, drawn_kind, point_size
from neurosheet.hosts.marks.areas import full_reference

Options = dict[str, object]

_INK, _AXIS_LINE, _GRID_LINE = "#1F2933", "#CBD2D9", "#E9ECF0"
_TYPES = {"scatter": "scatter", "columns": "column", "bars": "bar"}
_NONE = {"none": True}

# XlsxWriter would read a text such as "Data!A1" as a formula, so it is given these instead.
TITLE, X_TITLE, Y_TITLE = "title", "x title", "y title"


def new_chart(book: Any, chart: Chart, sheet: str) -> Any:
    kind = drawn_kind(chart)
    has_bars = kind != "scatter"
    drawn = book.add_chart({"type": _TYPES[kind]})
    for series in chart.series:
        drawn.add_series(_series(series, sheet, has_bars))
    title = {"name": TITLE, "name_font": _font(12, _INK, bold=True), "overlay": False}
    drawn.set_title(title if chart.title else _NONE)
    x_axis = _axis(chart.x_axis, X_TITLE, has_grid=not has_bars)
    y_axis = _axis(chart.y_axis, Y_TITLE, has_grid=True) | {"line": _NONE}
    if kind == "bars":
        # XlsxWriter's x is the horizontal axis. With the first bar on top, "max" is the bottom.
        labels = x_axis | {"reverse": True, "crossing": "max"}
        x_axis, y_axis = y_axis | {"label_position": "next_to"}, labels
    drawn.set_x_axis(x_axis)
    drawn.set_y_axis(y_axis)
    legend = {"position": "bottom", "font": _font(9, SOFT_INK)}
    drawn.set_legend(legend if len(chart.series) > 1 else _NONE)
    drawn.set_chartarea({"border": _NONE, "fill": {"color": "#FFFFFF"}})
    drawn.set_size({"width": chart.width, "height": chart.height})
    drawn.show_hidden_data()  # Filtering a table must not empty the charts of it.
    return drawn


def _font(points: int, color: str, bold: bool = False) -> Options:
    return {"name": "Calibri", "size": points, "color": color, "bold": bold}


def _axis(axis: Axis, title: str, has_grid: bool) -> Options:
    options: Options = {
        "name": title if axis.title else None,
        "name_font": _font(10, SOFT_INK),
        "num_font": _font(9, SOFT_INK),
        "num_format": axis.number_format,
        "label_position": "low",
        "major_tick_mark": "none",
        "minor_tick_mark": "none",
        "line": {"color": _AXIS_LINE},
        "major_gridlines": {"visible": has_grid, "line": {"color": _GRID_LINE, "width": 0.75}},
    }
    if axis.logarithmic:
        options |= {"log_base": 10, "crossing": "min"}  # The other axis would cross it at 1.
    low, high = axis_limits(axis)
    return options | {"min": low, "max": high}


def _series(series: Series, sheet: str, has_bars: bool) -> Options:
    options: Options = {
        "name": "series",
        "categories": "=" + full_reference(series.x, sheet),
        "values": "=" + full_reference(series.y, sheet),
        "categories_data": [],
        "values_data": [],
    }
    fill: Options = {"color": series.color}
    if has_bars:
        return options | {"fill": fill, "border": _NONE, "gap": 50}
    if series.look == "line":
        return options | {"line": fill | {"width": 1.75}, "marker": {"type": "none"}}
    if series.look == "dashes":
        dashes = fill | {"width": 1.25, "dash_type": "dash"}
        return options | {"line": dashes, "marker": {"type": "none"}}
    if series.look == "points":
        fill |= {"transparency": 35}
    marker = {"type": "circle", "size": point_size(series), "fill": fill, "border": _NONE}
    return options | {"line": _NONE, "marker": marker}
