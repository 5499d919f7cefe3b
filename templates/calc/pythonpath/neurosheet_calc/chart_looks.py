"""Builds a chart's axes and series, to look as they do in a file that neurosheet writes."""

from __future__ import annotations

from typing import Any

import uno
from com.sun.star.awt import FontWeight, Size
from com.sun.star.chart import MissingValueTreatment
from com.sun.star.chart2 import AxisType, Symbol
from com.sun.star.drawing import LineDash
from com.sun.star.sheet import FormulaToken

from neurosheet_calc.office import FONT, POINT, Json, assign, color, service
from neurosheet_calc.styles import number_format

_INK, _SOFT_INK, _AXIS_LINE, _GRID_LINE = 0x1F2933, 0x52606D, 0xCBD2D9, 0xE9ECF0
_CIRCLE = 8  # among the standard symbols
_BAR_GAP = 50
_PUSH = 0  # the code of a formula token that is a value


def fill_chart(model: Any, chart: Json) -> None:
    has_bars, lies_flat = chart["kind"] != "scatter", chart["kind"] == "bars"
    kind = service("chart2.ColumnChartType" if has_bars else "chart2.ScatterChartType")
    if has_bars:
        uno.invoke(kind, "setPropertyValue", ("GapwidthSequence", uno.Any("[]long", (_BAR_GAP,))))
    kind.setDataSeries(tuple(_series(model, each, has_bars) for each in chart["series"]))
    diagram = model.FirstDiagram
    system = diagram.CoordinateSystems[0]
    system.setChartTypes((kind,))
    system.SwapXAndYAxis = lies_flat
    _set_axes(model, system, chart)
    assign(diagram.Wall, FillStyle="NONE", LineStyle="NONE")
    assign(model.PageBackground, FillStyle="SOLID", FillColor=0xFFFFFF, LineStyle="NONE")
    # Filtering a table must not empty the charts of it.
    model.Diagram.IncludeHiddenCells = True
    diagram.MissingValueTreatment = MissingValueTreatment.LEAVE_GAP
    if chart["title"]:
        model.setTitleObject(_title(chart["title"], 12, _INK, CharWeight=FontWeight.BOLD))
    legend = _lettered(service("chart2.Legend"), 9, _SOFT_INK)
    assign(legend, AnchorPosition="PAGE_END", Expansion="WIDE", LineStyle="NONE", FillStyle="NONE")
    diagram.setLegend(assign(legend, Show=len(chart["series"]) > 1))


def _set_axes(model: Any, system: Any, chart: Json) -> None:
    x, y = (system.getAxisByDimension(n, 0) for n in range(2))
    has_bars, lies_flat = chart["kind"] != "scatter", chart["kind"] == "bars"
    _set_axis(model, x, chart["x_axis"], has_grid=not has_bars, is_upright=lies_flat)
    _set_axis(model, y, chart["y_axis"], has_grid=True, is_upright=not lies_flat)
    y.LineStyle = "NONE"
    scale = assign(x.ScaleData, AxisType=AxisType.REALNUMBER, Categories=None, AutoDateAxis=False)
    if has_bars:
        labels = _data(model, chart["series"][0]["x"], "categories")
        assign(scale, AxisType=AxisType.CATEGORY, Categories=labels, ShiftedCategoryPosition=True)
    if lies_flat:  # The first bar is on top, and the numbers stay at the bottom.
        scale.Orientation = uno.Enum("com.sun.star.chart2.AxisOrientation", "REVERSE")
        assign(y, CrossoverPosition="END", LabelPosition="NEAR_AXIS")
    x.ScaleData = scale
    for axis, other in ((x, "y_axis"), (y, "x_axis")):
        if chart[other]["logarithmic"]:
            axis.CrossoverPosition = "START"


def _set_axis(model: Any, axis: Any, wanted: Json, has_grid: bool, is_upright: bool) -> None:
    assign(_lettered(axis, 9, _SOFT_INK), LineColor=_AXIS_LINE, LabelPosition="OUTSIDE_START")
    assign(axis, MajorTickmarks=0, MinorTickmarks=0, LinkNumberFormatToSource=False)
    axis.NumberFormat = number_format(model.Parent, wanted["number_format"])
    assign(axis.GridProperties, Show=has_grid, LineColor=_GRID_LINE, LineWidth=round(0.75 * POINT))
    scale = assign(axis.ScaleData, Minimum=wanted["low"], Maximum=wanted["high"])
    if wanted["logarithmic"]:
        scale.Scaling = service("chart2.LogarithmicScaling")
    axis.ScaleData = scale
    if wanted["title"]:
        title = _title(wanted["title"], 10, _SOFT_INK)
        axis.setTitleObject(assign(title, TextRotation=90.0 * is_upright))


def _series(model: Any, wanted: Json, has_bars: bool) -> Any:
    series, look = service("chart2.DataSeries"), wanted["look"]
    values = _data(model, wanted["y"], "values-y")
    if wanted["name_cell"]:
        values.setLabel(_data(model, wanted["name_cell"], "label").Values)
    else:  # As a token: in the text of a range, a comma would end the name, even between quotes.
        name = FormulaToken(_PUSH, wanted["name"])
        values.setLabel(model.DataProvider.createDataSequenceByFormulaTokens((name,)))
    series.setData((values,) if has_bars else (_data(model, wanted["x"], "values-x"), values))
    series.Color = color(wanted["color"])
    if has_bars:
        return assign(series, BorderStyle="NONE")
    if look == "line":
        return assign(series, LineWidth=round(1.75 * POINT))
    if look == "dashes":
        dashes = LineDash(Dashes=1, DashLen=180, Distance=130)
        return assign(series, LineWidth=round(1.25 * POINT), LineStyle="DASH", LineDash=dashes)
    size = round(wanted["point_size"] * POINT)
    symbol = Symbol(StandardSymbol=_CIRCLE, Size=Size(size, size), FillColor=series.Color)
    symbol.Style = uno.Enum("com.sun.star.chart2.SymbolStyle", "STANDARD")
    return assign(series, LineStyle="NONE", Symbol=symbol)


def _data(model: Any, reference: str, role: str) -> Any:
    provider, data = model.DataProvider, service("chart2.data.LabeledDataSequence")
    # The user may have chosen another way to write references; the file format's is always known.
    local = provider.convertRangeFromXML(reference)
    data.setValues(assign(provider.createDataSequenceByRangeRepresentation(local), Role=role))
    return data


def _title(text: str, points: int, ink: int, **properties: object) -> Any:
    part, title = service("chart2.FormattedString"), service("chart2.Title")
    part.setString(text)
    title.setText((assign(_lettered(part, points, ink), **properties),))
    return title


def _lettered(target: Any, points: int, ink: int) -> Any:
    return assign(target, CharFontName=FONT, CharHeight=float(points), CharColor=ink)
