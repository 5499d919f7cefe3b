"""Draws pages on sheets, in place. A page comes as `neurosheet.hosts.calc.pages` describes it."""

from __future__ import annotations

from array import array
from base64 import b64decode
from typing import Any

from com.sun.star.table import CellAddress

from neurosheet_calc import charts, layout, reading, shadings, styles
from neurosheet_calc.office import CONTENTS, Json, Unrecorded, cells_at, cells_in, items
from neurosheet_calc.window import Window


def draw(window: Window, pages: list[Json], show: str | None) -> None:
    window.fallback = None
    document, in_front = window.document, window.view.ActiveSheet
    # This empties Undo. Its steps know sheets by their position, which a new sheet may change.
    records, document.IsUndoEnabled = document.IsUndoEnabled, False
    try:
        # Formulas and charts may point at any of the sheets, so all must be there first.
        drawn = [(_marked_sheet(document, page), page) for page in pages]
        with _InBulk(document):
            for sheet, page in drawn:
                _prepare(window, sheet, page)
            for sheet, page in drawn:
                _fill(document, sheet, page)
            shadings.replace(document, drawn)
        # Before the charts: a change of sheet renders all the new ones, even out of view.
        is_shown = show and document.Sheets.hasByName(show) and document.Sheets[show].IsVisible
        window.view.ActiveSheet = document.Sheets[show] if is_shown else in_front
        window.view.select(window.view.Selection)  # The formula bar still shows an empty cell.
        for sheet, page in drawn:
            layout.fit_rows(sheet, page["measured_rows"])
            charts.add(sheet, page["charts"])
    finally:
        document.IsUndoEnabled = records


def set_fallback(window: Window, pages: list[Json]) -> None:
    window.fallback = pages, reading.sheets(window)


def draw_fallback(window: Window) -> None:
    """Not if the user has since moved our cells or sheets, or typed where the pages would go."""
    pages, sheets = window.fallback or ([], None)
    if sheets == reading.sheets(window) and not any(_covers_typing(window, each) for each in pages):
        draw(window, pages, None)


def _covers_typing(window: Window, page: Json) -> bool:
    covered = reading.filled(window, page["name"], page["blocks"])
    return not set(covered) <= set(reading.filled(window, page["name"], page["old"]["cells"]))


def write(window: Window, name: str, page: Json) -> None:
    """Only the values of a page, and their number formats."""
    document, sheet = window.document, window.document.Sheets.getByName(name)
    with Unrecorded(document):
        styles.apply_formats(document, sheet, page["styles"])
        _write_cells(sheet, page["pieces"])


class _InBulk:
    """Calc would otherwise paint, calculate and measure rows after every call."""

    def __init__(self, document: Any) -> None:
        self._document = document
        self._calculates = document.isAutomaticCalculationEnabled()
        self._measures = document.IsAdjustHeightEnabled

    def __enter__(self) -> None:
        self._document.lockControllers()
        self._document.addActionLock()
        self._document.enableAutomaticCalculation(False)
        self._document.IsAdjustHeightEnabled = False

    def __exit__(self, *_: object) -> None:
        self._document.IsAdjustHeightEnabled = self._measures
        self._document.enableAutomaticCalculation(self._calculates)
        self._document.removeActionLock()
        self._document.unlockControllers()


def _marked_sheet(document: Any, page: Json) -> Any:
    if not document.Sheets.hasByName(page["name"]):
        tabs = [*document.Sheets.ElementNames, None]
        document.Sheets.insertNewByName(page["name"], tabs.index(page["before"]))
    sheet = document.Sheets.getByName(page["name"])
    for name in page["old"]["names"]:
        sheet.NamedRanges.removeByName(name)
    for name, formula in page["names"].items():
        sheet.NamedRanges.addNewByName(
            name, formula, CellAddress(sheet.RangeAddress.Sheet, 0, 0), 0
        )
    return sheet


def _prepare(window: Window, sheet: Any, page: Json) -> None:
    """Empty the sheet and lay it out, which takes far longer once it has values and charts."""
    document = window.document
    charts.remove(sheet, page["old"]["charts"])
    for area in page["old"]["cells"] + page["blocks"]:
        if (cells := cells_at(sheet, area)).getIsMerged():
            cells.merge(False)
    if emptied := page["old"]["cells"] + page["erased"]:
        cells = cells_in(document, sheet, emptied)
        cells.clearContents(CONTENTS)
        styles.clear(cells)
    document.IsAdjustHeightEnabled = True
    layout.fit_rows(sheet, page["rows"])
    document.IsAdjustHeightEnabled = False
    layout.set_sizes(sheet, page)
    layout.set_view(window, sheet, page)
    layout.set_paper(document, sheet, page)


def _fill(document: Any, sheet: Any, page: Json) -> None:
    # A formula that is entered in a cell with no format takes that of the cells which it reads.
    styles.apply_formats(document, sheet, page["styles"])
    _write_cells(sheet, page["pieces"])
    styles.apply(document, sheet, page["styles"])
    for area in page["merges"]:
        cells_at(sheet, area).merge(True)
    layout.set_rules(document, sheet, page)


def _write_cells(sheet: Any, pieces: list[Json]) -> None:
    """Writing many cells at once wipes their comments, so a row that has one goes cell by cell."""
    commented = {note.Position.Row for note in items(sheet.Annotations)}
    for piece in pieces:
        top, left, bottom, right = piece["area"]
        rows = tuple(zip(*map(_unpacked, piece["columns"])))  # noqa: B905
        cuts = {edge for row in commented if top <= row <= bottom for edge in (row, row + 1)}
        edges = sorted({top, bottom + 1, *cuts})
        for first, end in zip(edges, edges[1:]):  # noqa: B905, RUF007
            cells = cells_at(sheet, (first, left, end - 1, right))
            run = rows[first - top : end - top]
            if first in commented:
                _write_one_by_one(cells, run, piece["are_formulas"])
            elif piece["are_formulas"]:
                cells.setFormulaArray(run)
            else:
                cells.setDataArray(run)  # This keeps "=1+1" and "007" as texts.


def _unpacked(column: Any) -> Any:
    """A column of numbers comes as their bytes, in base 64."""
    return array("d", b64decode(column)) if isinstance(column, str) else column


def _write_one_by_one(cells: Any, rows: Any, are_formulas: bool) -> None:
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            way = "Formula" if are_formulas else "String" if isinstance(value, str) else "Value"
            setattr(cells.getCellByPosition(column, row), way, value)
