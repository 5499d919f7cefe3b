"""Is 1,234 a thousand or just over one, and is 01/02/2024 in January or in February?

The column's other cells decide. Failing that, the rest of the table does; then, for numbers, the
size of the column's other values, and a CSV file's delimiter.
"""

from functools import cached_property
from typing import Literal

import numpy as np

from neurosheet.core.arrays import Floats, Mask
from neurosheet.data.reading.cell import Sort
from neurosheet.data.reading.scan import Scan, evenly_spaced, scan_cells
from neurosheet.data.table import RawTable

Choice = Literal["first", "second"]  # as in `Reading`


class Conventions:
    """Settles the cells of one table that can be read in two ways."""

    def __init__(self, table: RawTable) -> None:
        self._table = table
        self.is_all_text = bool(table.delimiter)

    def settle(self, scan: Scan, sort: Sort) -> tuple[Floats, Choice | None, Mask]:
        """The values, the convention that they were read by, and the cells that needed one."""
        is_sort = scan.holds(sort)
        in_doubt = is_sort & ((scan.first < scan.second) | (scan.first > scan.second))
        choice = _majority(*_votes(scan, sort))
        if in_doubt.any():
            choice = choice or self._by_table(sort)
            if sort == Sort.NUMBER:
                choice = choice or self._by_context(scan, in_doubt, is_sort & ~in_doubt)
        usual, other = (
            (scan.second, scan.first) if choice == "second" else (scan.first, scan.second)
        )
        return np.where(np.isnan(usual), other, usual), choice, in_doubt

    def _by_table(self, sort: Sort) -> Choice | None:
        choices = {
            _majority(*_votes(scan, sort)) for scan in self._samples if _is_mostly(scan, sort)
        }
        choices.discard(None)
        return choices.pop() if len(choices) == 1 else None

    def _by_context(self, scan: Scan, in_doubt: Mask, is_clear: Mask) -> Choice | None:
        has_points = (np.abs(scan.first) < np.abs(scan.second))[in_doubt].all()
        uses_points = self._table.delimiter == "," or not self._table.place.sheet
        if has_points and uses_points:
            return "first"
        if choice := _by_size(scan, in_doubt, is_clear):
            return choice
        if self._table.delimiter == ";" and not has_points:
            return "second"
        return "first" if self._table.delimiter == "," else None

    @cached_property
    def _samples(self) -> list[Scan]:
        columns, cases = self._table.columns, evenly_spaced(len(self._table.place.rows), 2000)
        return [
            scan_cells(columns[index].cells[cases]) for index in evenly_spaced(len(columns), 100)
        ]


def _votes(scan: Scan, sort: Sort) -> tuple[int, int]:
    """How many cells fit only the first convention, and how many only the second."""
    is_sort = scan.holds(sort)
    first, second = (np.count_nonzero(np.isnan(x) & is_sort) for x in (scan.second, scan.first))
    return int(first), int(second)


def _majority(first: int, second: int) -> Choice | None:
    """A slip or two does not outvote a column, but a real mixture decides nothing."""
    return "first" if first > 4 * second else "second" if second > 4 * first else None


def _is_mostly(scan: Scan, sort: Sort) -> bool:
    return bool(scan.holds(sort).sum() > scan.holds(Sort.TEXT).sum())


def _by_size(scan: Scan, in_doubt: Mask, is_clear: Mask) -> Choice | None:
    """Beside 870 and 950, the cell 1,020 is a thousand."""
    clear = np.abs(scan.likely[is_clear])
    if not clear.any():
        return None
    size = np.median(np.log10(clear[clear > 0]))
    first, second = (
        np.abs(np.log10(np.abs(reading[in_doubt])) - size).min()
        for reading in (scan.first, scan.second)
    )
    return "first" if first + 1 < second else "second" if second + 1 < first else None
