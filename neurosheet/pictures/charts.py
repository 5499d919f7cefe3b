"""Any native chart as a picture."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter
from matplotlib.transforms import Bbox, TransformedBbox

from neurosheet.core.arrays import Floats
from neurosheet.core.cells import Area, Cell
from neurosheet.core.page import Axis, Chart, Series
from neurosheet.pictures.lettering import SMALL, USUAL, shortened, width_of
from neurosheet.pictures.numbers import as_number, shown
from neurosheet.pictures.paper import Pen, Picture

ValuesIn = Callable[[Area], Sequence[Cell]]
Side = Literal["x", "y"]

_HEIGHT, _BAR_HEIGHT, _MOST_HEIGHT = 190, 11, 600
_LABEL_WIDTH, _LEGEND_LINE = 95, 10
_X_TITLE_DROP, _Y_TITLE_ROOM = 14, 12.5
_LOOKS: dict[str, dict[str, Any]] = {
    "line": {"linewidth": 1.3},
    "dashes": {"linewidth": 0.9, "linestyle": "--"},
    "points": {"linestyle": "", "marker": "o", "markersize": 3, "alpha": 0.65, "mew": 0},
    "marker": {"linestyle": "", "marker": "o", "markersize": 6, "mew": 0},
}


def chart_picture(chart: Chart, width: float, values_in: ValuesIn) -> Picture:
    labels = _labels(chart, values_in) if chart.kind != "scatter" else []
    if any(width_of(label, SMALL) + 2 > (width - 65) / len(labels) for label in labels):
        chart = replace(chart, kind="bars")  # Names that do not fit side by side can be stacked.
    bars = len(labels) if chart.kind == "bars" else 0
    height = min(max(_HEIGHT, 70 + bars * _BAR_HEIGHT), _MOST_HEIGHT)
    return Picture(chart.title, width, height, partial(_draw, chart, values_in, width, height))


def number_axis(axes: Axes, side: Side, axis: Axis) -> None:
    """Scale and label an axis, once all that it measures has been plotted."""
    drawn = axes.xaxis if side == "x" else axes.yaxis
    if axis.logarithmic:
        axes.set(**{f"{side}scale": "log"})
        drawn.set_minor_formatter(NullFormatter())
    axes.set(**{f"{side}lim": (axis.low, axis.high)} if axis.low != axis.high else {})
    if not axis.logarithmic:
        longest = max(len(shown(float(at), axis.number_format)) for at in drawn.get_ticklocs())
        most = 3 if side == "x" and longest > 6 else 6
        drawn.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10]))
    drawn.set_major_formatter(FuncFormatter(lambda at, _: shown(float(at), axis.number_format)))


def label_axis(axes: Axes, side: Side, labels: Sequence[str]) -> None:
    """Name the places 0, 1, 2 and so on, or as many of them as there is room for."""
    length = _length(axes, side)
    step = math.ceil(len(labels) / (length / (SMALL + 1) if side == "y" else 10))
    places = range(0, len(labels), step)
    room = _LABEL_WIDTH if side == "y" else length / len(places) - 2
    texts = [shortened(labels[n], room, SMALL) for n in places]
    (axes.xaxis if side == "x" else axes.yaxis).set_ticks(places, texts)


def framed(
    pen: Pen, title: str, size: tuple[float, float], names: Sequence[str], right: float = 14
) -> Axes:
    """Axes under a title, with room below for a legend of these names. `finish` completes them."""
    width, height = size
    top = pen.title(title, width - 10) + 6
    legend = _LEGEND_LINE * math.ceil(len(names) / _legend_columns(names, width - 70 - right))
    return pen.axes(0, top, width - right, height - top - 34 - legend)


def finish(
    axes: Axes, x_title: str, y_title: str, handles: Sequence[Artist], names: Sequence[str]
) -> None:
    """Make room for the labels on the left, then add the titles of the axes and the legend."""
    labels = (width_of(label.get_text(), SMALL) for label in axes.get_yticklabels())
    room = max(labels, default=0) + (20 if y_title else 8)
    box, length = axes.get_position(), _length(axes, "x")
    shift = box.width * room / length
    axes.set_position((box.x0 + shift, box.y0, box.width - shift, box.height))
    axes.set_xlabel(shortened(x_title, length - room, USUAL))
    axes.set_ylabel(shortened(y_title, _length(axes, "y") + 14, USUAL))
    # Left to itself, matplotlib would measure every label again to place these two.
    axes.xaxis.set_label_coords(0.5, -_X_TITLE_DROP / _length(axes, "y"))
    axes.yaxis.set_label_coords((_Y_TITLE_ROOM - room) / (length - room), 0.5)
    if names:
        axes.legend(
            handles,
            [shortened(name, 150, SMALL) for name in names],
            loc="upper center",
            bbox_to_anchor=(0.5, -22 / _length(axes, "y")),
            ncols=_legend_columns(names, length - 70),
            columnspacing=1,
            handlelength=1.6,
            handletextpad=0.4,
            labelspacing=0.3,
        )


def _draw(chart: Chart, values_in: ValuesIn, width: float, height: float, pen: Pen) -> None:
    names = [series.name for series in chart.series] if len(chart.series) > 1 else []
    axes = framed(pen, chart.title, (width, height), names)
    if chart.kind == "scatter":
        handles = [_plot(axes, series, values_in) for series in chart.series]
        number_axis(axes, "x", chart.x_axis)
        number_axis(axes, "y", chart.y_axis)
        axes.grid()
        _show_edges(axes)
    else:
        handles = _bars(axes, chart, values_in)
    titles = [chart.x_axis.title, chart.y_axis.title][:: -1 if chart.kind == "bars" else 1]
    finish(axes, titles[0], titles[1], handles, names)


def _plot(axes: Axes, series: Series, values_in: ValuesIn) -> Artist:
    x, y = _numbers(values_in(series.x)), _numbers(values_in(series.y))
    cases = min(len(x), len(y))
    return axes.plot(x[:cases], y[:cases], color=series.color, **_LOOKS[series.look])[0]


def _show_edges(axes: Axes) -> None:
    """Clip a little outside the axes, or a line that runs along an edge would be lost."""
    box = TransformedBbox(Bbox([[-0.015, -0.025], [1.015, 1.025]]), axes.transAxes)
    for line in axes.lines:
        line.set(clip_path=None, clip_box=box, zorder=3)


def _bars(axes: Axes, chart: Chart, values_in: ValuesIn) -> list[Artist]:
    labels = _labels(chart, values_in)
    lie_flat, thickness = chart.kind == "bars", 0.7 / len(chart.series)
    handles: list[Artist] = []
    for n, series in enumerate(chart.series):
        lengths = _numbers(values_in(series.y))
        places = np.arange(len(lengths)) - 0.35 + (n + 0.5) * thickness
        draw = axes.barh if lie_flat else axes.bar
        handles.append(draw(places, lengths, thickness, color=series.color)[0])
    spare = 0.5 + max(4 - len(labels), 0) / 2  # One or two bars should not fill the chart.
    ends = (-spare, len(labels) - 1 + spare)
    axes.set(**{"ylim": ends[::-1]} if lie_flat else {"xlim": ends})
    label_axis(axes, "y" if lie_flat else "x", labels)
    number_axis(axes, "x" if lie_flat else "y", chart.y_axis)
    axes.grid(axis="x" if lie_flat else "y")
    return handles


def _labels(chart: Chart, values_in: ValuesIn) -> list[str]:
    return [shown(cell, chart.x_axis.number_format) for cell in values_in(chart.series[0].x)]


def _numbers(cells: Sequence[Cell]) -> Floats:
    return np.array([as_number(cell) for cell in cells], float)


def _length(axes: Axes, side: Side) -> float:
    return float((axes.bbox.width if side == "x" else axes.bbox.height) * 72 / axes.figure.dpi)


def _legend_columns(names: Sequence[str], width: float) -> int:
    widest = max((min(width_of(name, SMALL), 150) for name in names), default=0) + 20
    return max(min(int((width + 30) / widest), len(names)), 1)
