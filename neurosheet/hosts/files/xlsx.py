"""Reading a sheet of an .xlsx or .xlsm file: values from calamine, the rest from the XML."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from neurosheet.core.cells import UNCALCULATED, Fills, Grid, column_letters
from neurosheet.hosts.files import grids
from neurosheet.hosts.files.fills import fills_of, xlsx_areas
from neurosheet.hosts.files.sheet_xml import (
    CELL_ADDRESS,
    EMPTY_CELL,
    SheetXml,
    Survey,
    column_at,
)
from neurosheet.hosts.files.values import grid_of_sheet, open_book, with_part
from neurosheet.hosts.package import DamagedPackage, Package, part_key

SCRIPT_CALCULATION_ID = "124519"  # XlsxWriter and openpyxl pass for Excel 2007.
BYTES_PER_CELL = 30  # of XML, for a cell with a short number


class XlsxReader:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._parts = package.sheet_parts()
        self.book = open_book(package.content)

    def read(self, place: str, sheet: str) -> Grid:
        if sheet not in self._parts:
            raise DamagedPackage(f"{sheet} is missing")
        xml = SheetXml(self._package, self._parts[sheet])
        survey = self._survey(place, xml)
        grid = self._read_values(place, sheet, xml, survey)
        formulas = [
            grids.grid_of_value(sheet, UNCALCULATED, rows, [column])
            for rows, column in survey.uncalculated()
        ]
        if formulas:
            grid = grids.overlay(place, sheet, [grid, *formulas])
        hidden_rows = grid.rows[np.isin(grid.rows, survey.hidden_rows)]
        return replace(grid, merged=tuple(survey.merged), hidden_rows=hidden_rows)

    def fills(self, sheet: str) -> Fills:
        xml = SheetXml(self._package, self._parts[sheet])
        return fills_of(sheet, xlsx_areas(self._package, xml))

    def _was_never_calculated(self) -> bool:
        """Scripts leave calculating to the next program, which drops this request when it saves."""
        settings = self._package.xml(self._package.workbook_part).find("{*}calcPr")
        if settings is None or settings.get("calcId") != SCRIPT_CALCULATION_ID:
            return False
        return settings.get("fullCalcOnLoad") == "1" or settings.get("calcOnSave") == "0"

    def _survey(self, place: str, xml: SheetXml) -> Survey:
        """This must end before calamine starts, which aborts the program if memory runs out."""
        # One stray cell can make the declared extent huge, but not the XML as well.
        grids.check_cell_count(place, min(xml.declared_cells(), xml.size // BYTES_PER_CELL))
        survey = Survey(self._was_never_calculated())
        for piece in xml:
            survey.add(piece)
            grids.check_cell_count(place, survey.filled)
        return survey

    def _read_values(self, place: str, sheet: str, xml: SheetXml, survey: Survey) -> Grid:
        if not grids.is_mostly_gaps(survey.rectangle, survey.filled):
            return grid_of_sheet(place, self.book, sheet)
        rows, columns = _used_rows(xml), sorted(map(column_at, survey.letters))
        grids.check_cell_count(place, len(rows) * len(columns))
        if not grids.is_mostly_gaps(survey.rectangle, len(rows) * len(columns)):
            return grid_of_sheet(place, self.book, sheet)  # The gaps are not whole rows or columns.
        keep = self._package.entries.keys() - map(part_key, self._parts.values())
        copy = with_part(self._package, self._parts[sheet], _closed_up(xml, rows, columns), keep)
        return grids.moved_back(grid_of_sheet(place, open_book(copy), sheet), rows, columns)


def _used_rows(xml: SheetXml) -> list[int]:
    found: set[bytes] = set()
    for piece in xml:
        found.update(re.findall(rb'<c r="[A-Z]{1,3}(\d{1,7})"[^>]*+(?<!/)>', piece))
    return sorted({int(row) - 1 for row in found})


def _closed_up(xml: SheetXml, rows: list[int], columns: list[int]) -> Iterator[bytes]:
    """The sheet's XML with its used rows and columns moved next to each other."""
    new_rows = {row + 1: b'%d"' % number for number, row in enumerate(rows, 1)}
    new_columns = {
        column_letters(column).encode(): b'<c r="' + column_letters(number).encode()
        for number, column in enumerate(columns)
    }
    for piece in xml:
        # Splitting gives text, letters, digits, text, letters, digits, and so on.
        parts = CELL_ADDRESS.split(EMPTY_CELL.sub(b"", piece))
        parts[1::3] = map(new_columns.__getitem__, parts[1::3])
        parts[2::3] = map(new_rows.__getitem__, map(int, parts[2::3]))
        yield b"".join(parts)
