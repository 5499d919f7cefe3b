"""What the parts of Insights share.

A part takes the same cells whatever the weights, so its room is known before training.
"""

from collections.abc import Sequence
from dataclasses import replace

from neurosheet.core.cells import Area
from neurosheet.core.page import Chart, Content, Style
from neurosheet.sheets import style
from neurosheet.sheets.flow import ROW_PIXELS, Flow, TableColumn

COLORS = (style.BLUE, style.ORANGE, style.GREEN, style.RED, "#7B5EA7", style.GREY)
WIDTHS = (32, 16, 12, 14, 18.5, 18.5, 18.5, 18.5)
CHART_HEIGHT = 260  # pixels
FINDING = Style(color=style.NAVY, fill=style.PALE, bold=True, wrap=True, indent=1)


def table_with_room(flow: Flow, columns: Sequence[TableColumn], rows: int) -> list[Area]:
    """A table of a fixed length. The areas are those of the values, without the empty rows."""
    areas = flow.table(columns)
    if spare := rows - len(columns[0].values):
        blanks: list[list[Content]] = [[None] * spare for _ in columns]
        looks = [replace(column.style, rule=None) for column in columns]
        block = replace(flow.page.blocks[-1], top=flow.row, columns=blanks, styles=looks)
        flow.page.blocks.append(block)
        flow.skip(spare)
    return areas


def put_beside(flow: Flow, chart: Chart, top: int, least_rows: int) -> None:
    """Put a chart to the right of the table that began at `top`, and go on below both."""
    rows = max(flow.row - top, least_rows)
    flow.put(replace(chart, height=rows * ROW_PIXELS), (top, len(WIDTHS) // 2))
    flow.row = top + rows
