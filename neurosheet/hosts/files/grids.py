"""Building a grid from rows of values, a batch at a time, so that empty cells take no memory."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, islice
from typing import Any

import numpy as np
from python_calamine import CellError

from neurosheet.core import limits
from neurosheet.core.arrays import Integers, Mask, Objects
from neurosheet.core.cells import Cell, ErrorValue, Grid
from neurosheet.core.errors import NeurosheetError

BATCH_ROWS = 500


def check_cell_count(place: str, cells: int) -> None:
    if cells > limits.CELLS:
        raise NeurosheetError(
            f"{place} has more than {limits.CELLS:,} cells, which is the limit. "
            "Delete the rows and columns that are not needed, or save a part as a new file."
        )


def grid_of_rows(place: str, sheet: str, rows: Iterable[list[Any]], left: int = 0) -> Grid:
    """The grid of rows that start in row 1 and column `left`. They may differ in length."""
    return overlay(place, sheet, list(_batches(sheet, iter(rows), left)))


def grid_of_value(sheet: str, value: Cell, rows: Sequence[int], columns: Sequence[int]) -> Grid:
    """One value in every cell where these rows and columns cross."""
    cells = np.broadcast_to(np.array(value, object), (len(rows), len(columns)))
    return Grid(sheet, cells, np.array(rows, int), np.array(columns, int))


def overlay(place: str, sheet: str, grids: Sequence[Grid]) -> Grid:
    """Several grids as one. Where they overlap, the later one counts."""
    rows = _union(grid.rows for grid in grids)
    columns = _union(grid.columns for grid in grids)
    check_cell_count(place, len(rows) * len(columns))
    cells = np.empty((len(rows), len(columns)), object)
    for grid in grids:
        cells[np.ix_(rows.searchsorted(grid.rows), columns.searchsorted(grid.columns))] = grid.cells
    return Grid(sheet, cells, rows, columns)


def moved_back(grid: Grid, rows: Sequence[int], columns: Sequence[int]) -> Grid:
    """The grid of a sheet whose gaps were closed, given where each row and column came from."""
    return replace(
        grid, rows=np.array(rows, int)[grid.rows], columns=np.array(columns, int)[grid.columns]
    )


def is_mostly_gaps(rectangle: int, needed: int) -> bool:
    """Whether a sheet's gaps should be closed first: calamine allocates the whole rectangle."""
    return rectangle > min(max(1_000_000, 2 * needed), limits.CELLS)


def _union(numbers: Iterable[Integers]) -> Integers:
    return np.flatnonzero(np.bincount(np.concatenate([np.zeros(0, int), *numbers])))


def _batches(sheet: str, rows: Iterator[list[Any]], left: int) -> Iterator[Grid]:
    for top in count(0, BATCH_ROWS):
        if not (batch := list(islice(rows, BATCH_ROWS))):
            return
        width = max(map(len, batch))
        padded = (row if len(row) == width else row + [None] * (width - len(row)) for row in batch)
        cells, filled = _as_cells(list(chain.from_iterable(padded)), (len(batch), width))
        used_rows, used_columns = (np.flatnonzero(filled.any(axis)) for axis in (1, 0))
        if not filled.all():
            cells = cells[np.ix_(used_rows, used_columns)]
        yield Grid(sheet, cells, used_rows + top, used_columns + left)


def _as_cells(values: list[Any], shape: tuple[int, int]) -> tuple[Objects, Mask]:
    """The cells, and which are filled. A full batch of numbers, or of texts, needs no changes."""
    types = set(map(type, values))
    is_full = types == {float} or (types == {str} and all(map(str.strip, values)))
    if str in types and not is_full:
        values = [None if type(value) is str and not value.strip() else value for value in values]
    if CellError in types:
        values = [ErrorValue(v.value) if type(v) is CellError else v for v in values]
    cells = np.fromiter(values, object, len(values)).reshape(shape)
    return cells, np.ones(shape, bool) if is_full else np.not_equal(cells, np.array(None))
