"""A sheet of the user's pictures, with each mark and colour at its own address."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, product

from neurosheet.core.cells import Cell, Grid
from neurosheet.core.page import Block, Page, Style
from neurosheet.core.stretches import stretches
from neurosheet.data.pixels import Size
from neurosheet.sheets import style


def drawn_page(name: str, grid: Grid) -> Page:
    page, fills = Page(name, gridlines=True, tab_color=style.ORANGE), grid.fills or {}
    places = product(grid.rows.tolist(), grid.columns.tolist())
    pairs = zip(places, grid.cells.ravel().tolist(), strict=True)
    cells = {at: cell for at, cell in pairs if cell is not None}
    used = sorted(cells.keys() | fills.keys())
    for row, own in groupby(used, lambda at: at[0]):
        for columns in stretches(column for _, column in own):
            values = [[cells.get((row, n))] for n in columns]
            looks = [_look(cells.get((row, n)), fills.get((row, n))) for n in columns]
            page.blocks.append(Block(row, columns.start, values, looks))
    last = max((column for _, column in used), default=0)
    page.widths = dict.fromkeys(range(min(last + 30, 1000)), style.SQUARE)
    return page


def empty_frames(size: Size, names: Sequence[str]) -> Grid:
    """Named frames to draw in, side by side."""
    header = [cell for name in names for cell in [name, *[None] * size.columns]]
    columns = [column for column in range(len(header)) if (column + 1) % (size.columns + 1)]
    frames = product(range(1, size.rows + 1), columns)
    return replace(Grid.from_rows("", [header]), fills=dict.fromkeys(frames, style.PALE))


def _look(cell: Cell, fill: str | None) -> Style:
    is_words = isinstance(cell, str) and len(cell) > 1
    is_dark = fill is not None and sum(bytes.fromhex(fill[1:])) < 3 * 128
    color = style.WHITE if is_dark else Style.color
    return Style(fill=fill, color=color, align="left" if is_words else "center")
