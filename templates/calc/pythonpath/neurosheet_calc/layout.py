"""All of a sheet but its cells, shadings and charts: ours is replaced, the user's stays."""

from __future__ import annotations

from typing import Any

from neurosheet_calc.office import (
    PIXEL,
    POINT,
    Json,
    addresses,
    area_of,
    assign,
    cells_at,
    color,
    touches,
)
from neurosheet_calc.window import Window

_NEW_PAPER = {"Width": 21000, "Height": 29700, "HeaderIsOn": False, "FooterIsOn": False}
_MARGINS = {"LeftMargin": 1270, "RightMargin": 1270, "TopMargin": 1524, "BottomMargin": 1524}


def set_rules(document: Any, sheet: Any, page: Json) -> None:
    if page["tab_color"]:
        sheet.TabColor = color(page["tab_color"])
    _set_drop_downs(sheet, page)
    _set_filter(document, sheet, page)
    printed = [list(area_of(each)) for each in sheet.PrintAreas]
    # Setting no area where there was none would take the sheet out of the printout.
    if printed != page["print"] and printed in ([], page["old"]["print"]):
        sheet.setPrintAreas(addresses(sheet, page["print"]))


def set_sizes(sheet: Any, page: Json) -> None:
    for first, last, characters in page["widths"]:
        cells_at(sheet, (0, first, 0, last)).Columns.Width = round((7 * characters + 5) * PIXEL)
    for first, last, points in page["heights"]:
        cells_at(sheet, (first, 0, last, 0)).Rows.Height = round(points * POINT)


def fit_rows(sheet: Any, runs: list[list[int]]) -> None:
    for first, last in runs:
        assign(cells_at(sheet, (first, 0, last, 0)).Rows, IsVisible=True, OptimalHeight=True)


def set_view(window: Window, sheet: Any, page: Json) -> None:
    """Calc sets these only for the sheet in front."""
    if not sheet.IsVisible:
        return
    view, (rows, columns) = window.view, page["frozen"]
    view.ActiveSheet = sheet
    # To freeze nothing, Calc must be told to split at nothing: it takes (0, 0) for the cursor.
    view.splitAtPosition(0, 0)
    assign(view, FirstVisibleRow=0, FirstVisibleColumn=0)
    if rows or columns:
        view.freezeAtPosition(columns, rows)
    window.switch("ToggleSheetGrid", page["gridlines"])


def _set_drop_downs(sheet: Any, page: Json) -> None:
    for area in page["old"]["drop_downs"]:
        cells_at(sheet, area).setPropertyToDefault("Validation")
    for area, choices in page["drop_downs"]:
        cells = cells_at(sheet, area)
        rule = assign(cells.Validation, Type="LIST", ShowErrorMessage=False, IgnoreBlankCells=True)
        rule.setFormula1(choices)
        cells.Validation = rule


def _set_filter(document: Any, sheet: Any, page: Json) -> None:
    """A sheet has one filter, so ours gives way to one that the user has put elsewhere."""
    tables, tab = document.getPropertyValue("UnnamedDatabaseRanges"), sheet.RangeAddress.Sheet
    if tables.hasByTable(tab) and (table := tables.getByTable(tab)).AutoFilter:
        if not touches(table.DataArea, page["old"]["cells"] + page["blocks"]):
            return
        table.ReferredCells.filter(table.ReferredCells.createFilterDescriptor(True))
        table.AutoFilter = False
    for address in addresses(sheet, page["filter"]):
        tables.setByTable(address)
        assign(tables.getByTable(tab), ContainsHeader=True, AutoFilter=True)


def set_paper(document: Any, sheet: Any, page: Json) -> None:
    """The user's margins and paper stay; the page says which way it lies and how it fits."""
    styles = document.StyleFamilies.getByName("PageStyles")
    name = f"neurosheet {sheet.Name}" if page["is_new"] else sheet.PageStyle
    if not styles.hasByName(name):
        styles.insertByName(name, document.createInstance("com.sun.star.style.PageStyle"))
        assign(styles.getByName(name), **_NEW_PAPER, **_MARGINS)
    paper = styles.getByName(name)
    if paper.IsLandscape != page["landscape"]:
        assign(paper, IsLandscape=page["landscape"], Width=paper.Height, Height=paper.Width)
    if paper.ScaleToPagesX != page["fit_width"]:
        assign(paper, ScaleToPagesX=int(page["fit_width"]), ScaleToPagesY=0)
    if sheet.PageStyle != name:  # Last, since each change to a style in use lays out the pages.
        sheet.PageStyle = name
