"""What the user has made of the Calculator since it was drawn.

The input cells and their headers are the user's, and are never moved or rewritten. So whatever they
hold, and whatever points at them, stays right.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from neurosheet.core.cells import Cell, Grid, Moment, column_letters
from neurosheet.data.keys import digest
from neurosheet.data.reading.cell import cell_text
from neurosheet.data.reading.dates import days

At = tuple[int, int]  # a row and a column
WARNING, GIVEN = "Warning", "Inputs given"  # headers by which the table is found again
LINES_ABOVE = 4
FIRST_ROWS = 8


class Typed(NamedTuple):
    header_row: int = LINES_ABOVE
    cells: Mapping[At, Cell] = {}  # the user's
    our_headers: Mapping[int, Cell] = {}  # by column
    rows: Collection[int] = ()  # those that have our formulas
    spent: Collection[At] = ()  # copies of our formulas, and examples that nobody has changed
    hinted: Collection[int] = ()  # columns with words of ours above the header, as inputs have
    about: Cell = None  # the line over the help: in an export, how good the model is

    @property
    def headers(self) -> dict[int, Cell]:
        """The user's, by column."""
        return {at[1]: cell for at, cell in self.cells.items() if at[0] == self.header_row}

    @property
    def is_untouched(self) -> bool:
        return all(row < self.header_row for row, _ in self.cells)


def guarded(given: str, formula: str, otherwise: str = '""') -> str:
    """A formula that waits for inputs. Its opening tells a filled-down copy from the user's own."""
    return f"IF({given}=0,{otherwise},{formula})"


def examples_code(cells: Mapping[At, Cell]) -> str:
    """Kept on the sheet, to tell later whether these cells are still as they were drawn."""
    values = {at: days(cell) if isinstance(cell, Moment) else cell for at, cell in cells.items()}
    return "examples " + digest(*(f"{at}{cell_text(values[at])}" for at in sorted(values)))


def read_typed(grid: Grid, foreign: Collection[At], formulas: Mapping[At, str]) -> Typed:
    columns = grid.columns.tolist()
    ours = {
        (row, column): cell
        for row, cells in zip(grid.rows.tolist(), grid.cells.tolist(), strict=True)
        for column, cell in zip(columns, cells, strict=True)
        if cell is not None
    }
    cells = {at: ours.pop(at, None) for at in foreign}
    header_row = next((at[0] for at, cell in ours.items() if cell in (WARNING, GIVEN)), None)
    if header_row is None:  # The table was deleted. A new one goes under whatever is left.
        return Typed(max((row + 2 for row, _ in cells), default=0) + LINES_ABOVE, cells)
    headers = {column: cell for (row, column), cell in ours.items() if row == header_row}
    given = max((column for column, cell in headers.items() if cell == GIVEN), default=None)
    spent = {
        at
        for at, formula in formulas.items()
        if given is not None and at[0] > header_row and at[1] in headers
        if at[1] == given or formula.startswith(f"IF(${column_letters(given)}{at[0] + 1}=0,")
    }
    rows = {row for row, _ in (*ours, *spent) if row > header_row}
    table = {at: cell for at, cell in cells.items() if at[0] >= header_row and at not in spent}
    if examples_code(table) in headers.values() and formulas.keys().isdisjoint(table):
        spent |= {
            (row, column) for column in {at[1] for at in table} for row in (header_row, *rows)
        }
    kept = {at: cell for at, cell in cells.items() if at not in spent}
    hinted = {column for row, column in ours if row == header_row - 1}
    about = ours.get((header_row - LINES_ABOVE, 0))
    return Typed(header_row, kept, headers, rows, spent, hinted, about)
