"""A table at its two stages: found on a sheet but still cells, and read into typed columns."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from neurosheet.core.arrays import Floats, Integers, Mask
from neurosheet.core.cells import Area, address
from neurosheet.core.findings import MOST_CELLS, Finding
from neurosheet.data.pixels import Size

Label = str | float | bool  # a category or a class, as the user wrote it
ColumnKind = Literal["number", "date", "time", "category"]
DAY_ZERO = datetime.datetime(1899, 12, 30)  # from which spreadsheets count their dates


@dataclass(frozen=True)
class Place:
    """Where a table stands, so that a finding can name its cells.

    A table from Python has no sheet; its cells are named as if it stood at A1 under a header row.
    """

    sheet: str
    rows: Integers  # the sheet row of each case
    left: int
    right: int

    @property
    def prefix(self) -> str:
        """What a message about the whole table opens with."""
        return f"{self.sheet}: " if self.sheet else ""

    def cells(self, cases: Iterable[int], column: int) -> tuple[str, ...]:
        """The addresses of some cases in one sheet column; only the first few of a long list."""
        rows = (int(self.rows[case]) for case in islice(cases, MOST_CELLS))
        return tuple(address(self.sheet, row, column) for row in rows)

    def whole_rows(self, cases: Iterable[int]) -> tuple[str, ...]:
        """The addresses of some cases across the table; only the first few of a long list."""
        rows = (int(self.rows[case]) for case in islice(cases, MOST_CELLS))
        return tuple(Area(row, self.left, row, self.right, self.sheet).address() for row in rows)

    def whole_column(self, column: int) -> tuple[str, ...]:
        return (Area(int(self.rows[0]), column, int(self.rows[-1]), column, self.sheet).address(),)

    def take(self, cases: Mask) -> Self:
        return replace(self, rows=self.rows[cases])


@dataclass(frozen=True)
class PicturePlace(Place):
    """Where pictures stand. A column's position counts through the pixels; the names come last."""

    lefts: Integers  # with `rows`, the cell of each name
    size: Size

    def cells(self, cases: Iterable[int], column: int) -> tuple[str, ...]:
        down, across = divmod(column, self.size.columns) if column < self.right else (-1, 0)
        corners = self._corners(cases)
        return tuple(address(self.sheet, top + down, left + across) for top, left in corners)

    def whole_rows(self, cases: Iterable[int]) -> tuple[str, ...]:
        height, width = self.size
        return tuple(
            Area(top, left, top + height - 1, left + width - 1, self.sheet).address()
            for top, left in self._corners(cases)
        )

    def whole_column(self, column: int) -> tuple[str, ...]:
        return self.cells(range(len(self.rows)), column)

    def take(self, cases: Mask) -> Self:
        return replace(self, rows=self.rows[cases], lefts=self.lefts[cases])

    def _corners(self, cases: Iterable[int]) -> list[tuple[int, int]]:
        return [(int(self.rows[n]) + 1, int(self.lefts[n])) for n in islice(cases, MOST_CELLS)]


@dataclass(frozen=True)
class RawColumn:
    name: str  # never blank, and unique in its table by `match_key`
    position: int  # the sheet column
    cells: NDArray[Any]  # one `Cell` for each case; floats, with NaN for blank, when from Python
    has_header: bool = True  # False when the name was made up
    unit: str = ""  # from a row under the header


@dataclass(frozen=True)
class RawTable:
    """The cases of a sheet, without its titles, totals, repeated headers and notes."""

    place: Place
    columns: tuple[RawColumn, ...]
    findings: tuple[Finding, ...] = ()
    delimiter: str = ""  # as in `Grid`


@dataclass(frozen=True)
class Column:
    """One float for each case: finite, or NaN for a gap.

    A date is a count of days since `DAY_ZERO`, and a time is a fraction of a day.
    A category is an index into `levels`, which are sorted.
    """

    name: str
    position: int
    kind: ColumnKind
    values: Floats
    levels: tuple[Label, ...] = ()
    has_header: bool = True
    missing_codes: tuple[Label, ...] = ()  # values that were read as gaps, such as -999
    # These two matter only if the column is used.
    findings: tuple[Finding, ...] = ()
    problem: str = ""  # why it cannot be read without guessing
    is_drawn: bool = False  # a cell of pictures, or their names
    unit: str = ""
    # The sheet rows of the gaps that are not blank cells. `findings` says what those cells hold.
    unread_rows: Sequence[int] = ()


def present_values(column: Column) -> Floats:
    return column.values[~np.isnan(column.values)]


def by_level(values: Floats, for_levels: Sequence[Any], for_gap: object) -> NDArray[Any]:
    """For each case of a column of categories: the entry for its level, or the one for a gap."""
    entries = np.array([*for_levels, for_gap])
    return entries.take(np.nan_to_num(values, nan=-1).astype(int))


@dataclass(frozen=True)
class Table:
    place: Place
    columns: tuple[Column, ...]
    findings: tuple[Finding, ...] = ()

    def columns_but(self, *taken: Sequence[Column]) -> list[Column]:
        positions = {column.position for columns in taken for column in columns}
        return [column for column in self.columns if column.position not in positions]
