"""Excel as a `Program`."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import xlwings as xw

from neurosheet.core.cells import Area, Fills, Grid
from neurosheet.core.page import Page
from neurosheet.hosts.excel import cells, drawing, frame, native, reading
from neurosheet.hosts.excel.calls import optional, patiently
from neurosheet.hosts.excel.native import Term
from neurosheet.hosts.excel.panel import Panel
from neurosheet.hosts.live import Drawing, OpenSheet
from neurosheet.hosts.marks.areas import reference
from neurosheet.hosts.marks.marker import read_marker

_SECONDS_TO_REMEMBER = 0.3  # less than it takes anyone to change a sheet


class Excel:
    def __init__(self, book: xw.Book) -> None:
        self._book, self.panel = book, Panel(book)
        self.wants_stop = self.panel.wants_stop
        self.name: str = patiently(book, lambda: book.name)
        # One Excel never has two workbooks of one name. The path is no help: it may be a URL.
        self.identity = f"excel {patiently(book, lambda: book.app.pid)} {self.name}"
        self._has_told = False
        self._sheets: list[OpenSheet] = []
        self._sheets_expire = 0.0

    def path(self) -> Path | None:
        with optional(self._book):  # One in the cloud may have no copy here.
            path = Path(patiently(self._book, lambda: self._book.fullname))
            return path if path.is_absolute() else None
        return None

    @property
    def is_read_only(self) -> bool:
        return self._is(Term.READ_ONLY)

    @property
    def is_structure_protected(self) -> bool:
        return self._is(Term.STRUCTURE_IS_PROTECTED)

    def sheets(self) -> Sequence[OpenSheet]:
        """This is asked dozens of times in a row, and takes a hundred calls to answer."""
        if time.monotonic() >= self._sheets_expire:
            self._sheets = patiently(self._book, self._list_sheets)
            self._sheets_expire = time.monotonic() + _SECONDS_TO_REMEMBER
        return self._sheets

    def read(self, sheet: str) -> Grid:
        return patiently(self._book, lambda: self._read(sheet))

    def fills(self, sheet: str) -> Fills:
        return patiently(self._book, lambda: reading.read_fills(self._book.sheets(sheet)))

    def filled_outside(self, sheet: str, areas: Sequence[Area]) -> Mapping[tuple[int, int], str]:
        book = self._book
        return patiently(book, lambda: reading.filled_outside(book.sheets(sheet), areas))

    def draw(self, drawings: Sequence[Drawing], show: str | None) -> None:
        self._sheets_expire = 0.0
        drawing.draw(self._book, drawings, show)

    def set_fallback(self, drawings: Sequence[Drawing]) -> None:
        """Nothing of neurosheet stays in Excel, so nobody could draw them."""

    def refresh(self, page: Page) -> None:
        with optional(self._book):
            sheet = self._book.sheets(page.name)
            for block in page.blocks:
                cells.write_values(sheet, block, self._is(Term.COUNTS_FROM_1904))

    def enter(self, page: Page) -> None:
        patiently(self._book, lambda: self._enter(page))

    def show_status(self, text: str) -> None:
        if not self._has_told:  # There is one place for both, and a message matters more.
            self.panel.show(text)

    def tell(self, message: str, is_error: bool, cell: Area | None = None) -> None:
        self._has_told = True
        self.panel.insist(message)
        with optional(self._book):
            target = self.panel.status_cell if is_error else None
            if cell and cell.sheet in self._book.sheet_names:
                target = self._book.sheets(cell.sheet).range(reference(cell))
            if target is not None and frame.bring_forward(target.sheet):
                target.select()

    def _is(self, term: Term) -> bool:
        return bool(patiently(self._book, lambda: native.get(self._book.api, term)))

    def _enter(self, page: Page) -> None:
        sheet = self._book.sheets(page.name)
        for block in page.blocks:
            cell = sheet.range(reference(block.area))
            cell.number_format = "General"  # A cell formatted as text would keep a number as text.
            cells.write_values(sheet, block, self._is(Term.COUNTS_FROM_1904))
            cell.number_format = block.styles[0].number_format
        native.call(sheet.api, Term.CALCULATE)

    def _list_sheets(self) -> list[OpenSheet]:
        charts = [OpenSheet(name, has_cells=False) for name in native.chart_sheets(self._book)]
        return [*map(_described, self._book.sheets), *charts]

    def _read(self, name: str) -> Grid:
        if name in native.chart_sheets(self._book):
            return Grid.from_rows(name, [])
        sheet = self._book.sheets(name)
        # Merges are slow to find, and matter only where there may be cases.
        marker = read_marker(name, _marker_formulas(sheet))
        return reading.read_grid(sheet, values_only=marker is not None and not marker.stamp)


def _described(sheet: xw.Sheet) -> OpenSheet:
    names = _marker_formulas(sheet)
    is_protected = bool(native.get(sheet.api, Term.IS_PROTECTED))
    return OpenSheet(sheet.name, True, not frame.is_visible(sheet), is_protected, names)


def _marker_formulas(sheet: xw.Sheet) -> dict[str, str]:
    named = drawing.marker_names(sheet).items()
    return {name: str(each.refers_to).removeprefix("=") for name, each in named}
