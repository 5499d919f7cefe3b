"""A sheet of the user's cells, brought over from another file."""

from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Mask, Objects
from neurosheet.core.cells import Cell, Grid
from neurosheet.core.page import Block, Page, Style, Values
from neurosheet.sheets import style

_PLAIN = Style(valign="bottom")


def copy_page(name: str, grid: Grid, header_row: int | None = None) -> Page:
    """Every cell at its own address, so that a finding names the same cell in both files."""
    page = Page(name, gridlines=True, fit_width=False, tab_color=style.ORANGE)
    is_header = grid.rows == header_row
    breaks = (np.diff(grid.rows) > 1) | is_header[1:] | is_header[:-1]
    for rows in _parts(breaks):
        for columns in _parts(np.diff(grid.columns) > 1):
            cells = grid.cells[rows, columns]
            look = replace(style.HEADER, align="center") if is_header[rows.start] else _PLAIN
            top, left = int(grid.rows[rows.start]), int(grid.columns[columns.start])
            page.blocks.append(
                Block(top, left, list(map(_compact, cells.T)), [look] * cells.shape[1])
            )
    for column, cells in zip(grid.columns.tolist(), grid.cells[:20].T, strict=True):
        page.widths[column] = min(max(10, *map(_width, cells)) + 2, 24)
    if header_row is not None and header_row < 4:
        page.frozen = (header_row + 1, 0)
    return page


def _parts(breaks: Mask) -> list[slice]:
    """`breaks` tells, for each pair of neighbours, whether they go in different blocks."""
    edges = [0, *(np.flatnonzero(breaks) + 1).tolist(), len(breaks) + 1]
    return list(map(slice, edges, edges[1:]))


def _compact(cells: Objects) -> Values:
    """An array of floats is written much sooner than a mixture."""
    return cells.astype(float) if set(map(type, cells)) <= {float, type(None)} else cells


def _width(cell: Cell) -> int:
    return 0 if cell is None or isinstance(cell, float) else len(str(cell))
