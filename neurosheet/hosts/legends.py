"""The names in a legend are kept in cells, out of sight behind their chart.

Calc takes a name that is in the chart itself for cell A1 of the first sheet. As soon as that cell
moves, because a sheet, row or column is inserted, every series is named after it for good.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import count

from neurosheet.core.cells import Area
from neurosheet.core.page import Block, Page, Style
from neurosheet.hosts.chart_rules import SOFT_INK
from neurosheet.hosts.marks.areas import touches

_FAINT = Style(size=9, color=SOFT_INK)


def with_name_cells(page: Page, users_cells: Callable[[], Iterable[tuple[int, int]]]) -> Page:
    """`users_cells` gives the (row, column) of what the user has typed on the sheet."""
    if all(len(chart.series) < 2 for chart in page.charts):
        return page
    blocks, charts, typed = list(page.blocks), list(page.charts), set(users_cells())
    for n, chart in enumerate(page.charts):
        if len(chart.series) < 2:  # It has no legend.
            continue
        taken, left = [block.area for block in blocks], chart.left
        rows = (row for row in count(chart.top + 1) if (row, left) not in typed)
        cells = (Area(row, left, row, left) for row in rows)
        free = (cell for cell in cells if not touches(cell, taken))
        named = list(zip(chart.series, free, strict=False))
        blocks += [Block(cell.top, left, [[each.name]], [_FAINT]) for each, cell in named]
        charts[n] = replace(chart, series=[replace(each, name_cell=cell) for each, cell in named])
    return replace(page, blocks=blocks, charts=charts)
