"""Finding rows and reading cells on a Weights sheet, with errors that name the cell."""

from bisect import bisect_left

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.cells import Cell, Grid, address
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.readers import parse_number
from neurosheet.core.words import match_key, quoted
from neurosheet.model.expressions import Owner
from neurosheet.sheets.weights import format as words
from neurosheet.sheets.weights.places import Places

_MEND = "Undo the change, or train again with Start from set to random."


class Cursor:
    """Reads down the sheet. It looks only at our own cells, so the user's notes do no harm."""

    def __init__(self, grid: Grid) -> None:
        self.grid, self.rows = grid, grid.rows.tolist()
        # Our tables start in column A, unless the user has put a margin before them.
        starts = np.argwhere(grid.cells[:50] == words.VERSION)
        left = int(grid.columns[starts[0, 1]]) if len(starts) else 0
        self.columns = {int(column) - left: n for n, column in enumerate(grid.columns)}
        self.left, self.at = left, -1
        self.places = Places(grid.sheet, left)

    def note_row(self, owner: Owner) -> None:
        self.places.rows[owner] = self.rows[min(self.at, len(self.rows) - 1)]

    def go_to(self, owner: Owner) -> None:
        """Back to a row that was noted."""
        self.at = bisect_left(self.rows, self.places.rows[owner])

    def note_shape(self, *columns: int) -> None:
        for column in columns:
            self.places.note_shape(self.rows[self.at], column, self.cell(column))

    def seek(self, label: str) -> bool:
        """Go down to the next row that starts with the label, if there is one."""
        key, start = match_key(label), self.at
        while self.next_row():
            if match_key(self.cell(0)) == key:
                return True
        self.at = start
        return False

    def find(self, label: str) -> None:
        if not self.seek(label):
            raise NeurosheetError(f"{self.grid.sheet}: The row {quoted(label)} is missing. {_MEND}")

    def next_row(self) -> bool:
        self.at += 1
        return self.at < len(self.rows)

    def cell(self, column: int) -> Cell:
        if self.at >= len(self.rows) or column not in self.columns:
            return None
        cell: Cell = self.grid.cells[self.at, self.columns[column]]
        return cell

    def error(self, column: int, expected: str) -> NeurosheetError:
        row = self.rows[self.at] if self.at < len(self.rows) else self.rows[-1] + 1
        found = "is blank" if self.cell(column) is None else f"holds {quoted(self.cell(column))}"
        place = address(self.grid.sheet, row, self.left + column)
        return NeurosheetError(f"{place}: The cell {found}. Enter {expected}. Or: {_MEND.lower()}")

    def number(self, column: int) -> float:
        cell = self.cell(column)
        try:
            return cell if isinstance(cell, float) else parse_number(cell)
        except ValueError:
            raise self.error(column, "a number") from None

    def numbers(self, first: int, count: int) -> Floats:
        """A stretch of the row. A memory has millions of weights, so plain ones go in one step."""
        if self.at < len(self.rows) and (start := self.columns.get(first)) is not None:
            cells = self.grid.cells[self.at, start : start + count]
            is_unbroken = self.columns.get(first + count - 1) == start + count - 1
            if is_unbroken and set(map(type, cells.tolist())) <= {float, int}:
                return cells.astype(float)
        return np.array([self.number(column) for column in range(first, first + count)])

    def optional_number(self, column: int) -> float | None:
        return None if self.cell(column) is None else self.number(column)

    def whole_number(self, column: int, most: int) -> int:
        if not (1 <= (number := self.number(column)) <= most and number.is_integer()):
            raise self.error(column, f"a whole number from 1 to {most:,}")
        return int(number)
