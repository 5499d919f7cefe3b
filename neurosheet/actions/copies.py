"""The user's own sheets that a workbook lacks: Config, and those of a .csv, .xls or .ods."""

import datetime
import re
from dataclasses import replace

import numpy as np

from neurosheet.actions.book import Book
from neurosheet.actions.cases import drawn_predict_sheet
from neurosheet.core import limits
from neurosheet.core.cells import Cell, Grid
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.host import Host, SheetInfo
from neurosheet.core.page import Page
from neurosheet.core.setting import Settings
from neurosheet.core.words import match_key
from neurosheet.data.keys import digest
from neurosheet.data.reading import with_fills
from neurosheet.data.table import PicturePlace, Table
from neurosheet.kinds.settings import config_for
from neurosheet.sheets import names
from neurosheet.sheets.copy import copy_page
from neurosheet.sheets.drawn import drawn_page

_SHEET_NAME = re.compile(r"(?!')[^\[\]:*?/\\]{1,31}(?<!')")  # as Excel allows it
_DRAWN = "drawn"  # opens the stamp of a sheet whose colours count too


def refuse_if_too_large_to_copy(grid: Grid, file: str) -> None:
    rows, columns = (int(each.max(initial=-1)) + 1 for each in (grid.rows, grid.columns))
    if rows > limits.SHEET_ROWS or columns > limits.SHEET_COLUMNS:
        raise NeurosheetError(
            f"{file} has {rows:,} rows and {columns:,} columns, but a sheet holds only "
            f"{limits.SHEET_ROWS:,} and {limits.SHEET_COLUMNS:,}. Shorten it, or leave it "
            f'as it is: neurosheet new book.xlsx, then neurosheet train book.xlsx --data "{file}"'
        )


def data_page(name: str, grid: Grid, table: Table) -> Page:
    return copy_page(name, _with_numbers(grid, table), _header_row(grid, table))


def missing_config(book: Book, settings: Settings) -> list[Page]:
    """A Config sheet that holds these settings, unless the book has one."""
    if book.config is not None:
        return []
    is_taken = any(match_key(sheet.name) == "config" for sheet in book.host.sheets())
    name = names.second_name(names.CONFIG) if is_taken else names.CONFIG
    return [config_for(name, settings)]


def copies_of_original(book: Book, data: Grid, table: Table, settings: Settings) -> list[Page]:
    """The sheets of a .csv, .xls or .ods that its results need beside them to stand alone."""
    if book.original is None:
        return []
    own = {sheet.name for source in book.sources[:-1] for sheet in source.sheets()}
    grids = [book.config.grid] if book.config and book.config.source is not book.host else []
    sheets = (book.own_sheet(settings, setting) for setting in settings.values)
    grids += [grid for grid in sheets if grid and grid.sheet in own]
    is_drawn = isinstance(table.place, PicturePlace)
    to_predict = drawn_predict_sheet(book) if is_drawn else book.predict_sheet
    pages = [_stamped(grid.sheet, grid) for grid in grids]
    if to_predict and to_predict.sheet in own:
        pages.append(_stamped(to_predict.sheet, to_predict, is_drawn))
    name = data.sheet if _SHEET_NAME.fullmatch(data.sheet) else names.DATA
    data = _with_numbers(data, table)
    pages.insert(0, _stamped(name, data, is_drawn, _header_row(data, table)))
    _refuse_if_edited(book, pages, book.original.name)
    return pages


def _stamped(name: str, grid: Grid, is_drawn: bool = False, header_row: int | None = None) -> Page:
    page = drawn_page(name, grid) if is_drawn else copy_page(name, grid, header_row)
    return replace(page, stamp=_drawn_stamp(grid) if is_drawn else _stamp(grid))


def _is_edited(host: Host, sheet: SheetInfo) -> bool:
    grid = host.read(sheet.name)
    is_drawn = sheet.stamp.startswith(_DRAWN)
    return sheet.stamp != (_drawn_stamp(with_fills(host, grid)) if is_drawn else _stamp(grid))


def _refuse_if_edited(book: Book, pages: list[Page], original: str) -> None:
    wanted = {page.name.casefold() for page in pages}
    for sheet in book.host.sheets():
        if sheet.name.casefold() in wanted and _is_edited(book.host, sheet):
            raise NeurosheetError(
                f'The sheet "{sheet.name}" in {book.host.name} has edits of yours, which a fresh '
                f"copy from {original} would replace. Train {book.host.name} itself to use them, "
                "or name another file with --output."
            )


def _with_numbers(grid: Grid, table: Table) -> Grid:
    """Everything in a CSV file is text. In a workbook, its numbers should be numbers."""
    if not grid.delimiter or isinstance(table.place, PicturePlace):
        return grid
    cells, rows = grid.cells.copy(), np.searchsorted(grid.rows, table.place.rows)
    for column in table.columns:
        if column.kind == "number" and not column.problem:
            known = ~np.isnan(column.values)
            at = np.searchsorted(grid.columns, column.position)
            cells[rows[known], at] = column.values[known]
    return replace(grid, cells=cells, delimiter="")


def _header_row(grid: Grid, table: Table) -> int | None:
    above = grid.rows[grid.rows < table.place.rows[0]]
    return int(above[-1]) if len(above) and any(c.has_header for c in table.columns) else None


def _drawn_stamp(grid: Grid) -> str:
    return _DRAWN + digest(_stamp(grid), str(sorted((grid.fills or {}).items())))


def _stamp(grid: Grid) -> str:
    """Changes when a cell is edited, but not when the sheet is merely saved again."""
    parts: list[str | np.ndarray] = [grid.rows.astype(np.int64), grid.columns.astype(np.int64)]
    for cells in grid.cells.T:
        is_number = np.array([type(cell) in (float, int) for cell in cells], bool)
        numbers = np.where(is_number, cells, np.nan).astype(float)
        parts += [numbers, "\0".join(map(_lasting_text, cells[~is_number]))]
    return digest(*parts)


def _lasting_text(cell: Cell) -> str:
    if isinstance(cell, datetime.date):  # A date may come back as midnight of that day.
        return f"{cell:%Y-%m-%d %H:%M}"
    return " ".join(str(cell).split())
