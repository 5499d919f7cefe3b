"""Finds, removes and adds the charts of a sheet."""

from __future__ import annotations

import uuid
from typing import Any

from com.sun.star.awt import Rectangle

from neurosheet_calc.chart_looks import fill_chart
from neurosheet_calc.office import PIXEL, Json, assign, items
from neurosheet_calc.window import Window


def describe(window: Window, name: str, known: list[str]) -> list[Json]:
    """Each chart of a sheet. Looking inside is slow, so it is skipped if all names are found."""
    shapes = _shapes(window.document.Sheets.getByName(name))
    is_enough = set(known) <= {shape.Name for shape in shapes}
    return [
        {"id": shape.PersistName, "name": shape.Name, **({} if is_enough else _contents(shape))}
        for shape in shapes
    ]


def remove(sheet: Any, identifiers: list[str]) -> None:
    for shape in _shapes(sheet):
        if shape.PersistName in identifiers:
            shape.Model.setFirstDiagram(None)  # Calc renders a chart as it removes it.
            sheet.DrawPage.remove(shape)  # `Charts.removeByName` can crash Calc.


def add(sheet: Any, charts: list[Json]) -> None:
    for chart in reversed(charts):
        _add(sheet, chart)


def _add(sheet: Any, chart: Json) -> None:
    anchor, identifier = sheet.getCellByPosition(chart["left"], chart["top"]), uuid.uuid4().hex
    width, height = (round(chart[side] * PIXEL) for side in ("width", "height"))
    place = Rectangle(anchor.Position.X, anchor.Position.Y, width, height)
    # A chart that starts with no cells is never linked to the workbook.
    sheet.Charts.addNewByName(identifier, place, (anchor.RangeAddress,), False, False)
    shape = sheet.DrawPage.getByIndex(sheet.DrawPage.Count - 1)
    model = sheet.Charts.getByName(identifier).EmbeddedObject
    model.lockControllers()
    try:
        fill_chart(model, chart)
    finally:
        model.unlockControllers()
    # It goes behind everything else, where it hides nothing of the user's.
    # It is not anchored to its cell: after that, Calc 7.4 never finishes saving an .ods.
    assign(shape, Name=chart["name"], Description=chart["title"], ZOrder=0)


def _shapes(sheet: Any) -> list[Any]:
    identifiers = sheet.Charts.ElementNames
    return [
        each for each in items(sheet.DrawPage) if getattr(each, "PersistName", 0) in identifiers
    ]


def _contents(shape: Any) -> Json:
    model = shape.Model
    systems = model.FirstDiagram.CoordinateSystems if model.FirstDiagram else ()
    axes = [each.getAxisByDimension(n, 0) for each in systems for n in range(each.Dimension)]
    titles = filter(None, (each.getTitleObject() for each in [model, *axes] if each))
    return {
        "titles": ["".join(part.getString() for part in title.getText()) for title in titles],
        "series": sum(len(kind.DataSeries) for each in systems for kind in each.ChartTypes),
    }
