"""Lays out a page from top to bottom."""

import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from neurosheet.core.cells import Area
from neurosheet.core.page import Block, Chart, Content, Formula, Page, Style, Values
from neurosheet.sheets import style

_USUAL_WIDTH = 8.43  # of a column, in characters
_LINE_HEIGHT = 15  # points
ROW_PIXELS = 20  # the height of a row of one line

# Adds what belongs at the foot of a page, such as the numbers behind its charts.
Appendix = Callable[[], None]


@dataclass(frozen=True)
class TableColumn:
    header: Content
    values: Values
    style: Style = style.NUMBER


class Flow:
    def __init__(self, name: str, widths: Sequence[float], text_span: int | None = None) -> None:
        """Running text is as wide as the first `text_span` columns, or as all of `widths`."""
        self.page = Page(name, widths=dict(enumerate(widths)), tab_color=style.BLUE)
        self.row = 0
        self._span = text_span or len(widths)

    def skip(self, rows: int = 1) -> None:
        self.row += rows

    def title(self, text: str) -> None:
        self.text(text, replace(style.TITLE, wrap=True), padding=8)

    def heading(self, text: str) -> None:
        self.skip()
        self.cells([text], [style.HEADING], height=20)

    def text(self, text: Content, look: Style = style.PARAGRAPH, padding: float = 3) -> None:
        self.spread([text], [look], [self._span], padding)

    def spread(
        self,
        values: Sequence[Content],
        styles: Sequence[Style],
        spans: Sequence[int],
        padding: float = 3,
    ) -> None:
        """A row of merged cells. Spreadsheets do not fit a row to those, so its height is set."""
        left, height = 0, 0.0
        for value, look, span in zip(values, styles, spans, strict=True):
            self.page.blocks.append(Block(self.row, left, [[value]], [look], span))
            shown = value.value if isinstance(value, Formula) else value
            height = max(height, self.height_of(str(shown) if look.wrap else "", look, left, span))
            left += span
        self.page.heights[self.row] = height + padding
        self.skip()

    def cells(
        self, values: Sequence[Content], styles: Sequence[Style], height: float | None = None
    ) -> None:
        self.page.blocks.append(Block(self.row, 0, [[value] for value in values], styles))
        if height:
            self.page.heights[self.row] = height
        self.skip()

    def table(self, columns: Sequence[TableColumn]) -> list[Area]:
        """Add a header row and the values under it. Returns where each column's values are."""
        styles = [column.style for column in columns]
        height = max(
            self.height_of(str(column.header), style.HEADER, n) for n, column in enumerate(columns)
        )
        headers = [column.header for column in columns]
        self.cells(headers, [style.header_over(each) for each in styles], min(height, 75) + 5)
        top, rows = self.row, len(columns[0].values)
        if rows:
            self.page.blocks.append(Block(top, 0, [column.values for column in columns], styles))
        self.skip(rows)
        return [Area(top, n, top + rows - 1, n, self.page.name) for n in range(len(columns))]

    def wrapped_table(self, columns: Sequence[TableColumn], padding: float) -> list[Area]:
        """A table whose rows are as tall as their wrapped text needs."""
        areas = self.table(columns)
        wrapping = [(left, column) for left, column in enumerate(columns) if column.style.wrap]
        for n in range(len(columns[0].values)):
            heights = (
                self.height_of(text, column.style, left)
                for left, column in wrapping
                if isinstance(text := column.values[n], str)
            )
            self.page.heights[areas[0].top + n] = max(heights, default=_LINE_HEIGHT) + padding
        return areas

    def room_for_charts(self, count: int, height: int = 300) -> list[tuple[int, int]]:
        """Leave rows free for charts, two abreast. Returns the row and column of each."""
        rows = math.ceil(height / ROW_PIXELS) + 1
        places = [(self.row + n // 2 * rows, n % 2 * (self._span // 2)) for n in range(count)]
        self.skip(math.ceil(count / 2) * rows)
        return places

    def put(self, chart: Chart, place: tuple[int, int]) -> None:
        """Put a chart where `room_for_charts` left room, as wide as its half of the page."""
        row, column = place
        columns = range(column, column + self._span // 2)
        width = sum(round(7 * self.page.widths[each]) + 5 for each in columns) - 8
        self.page.charts.append(replace(chart, top=row, left=column, width=width))

    def end_print_area(self) -> None:
        right = max(block.area.right for block in self.page.blocks)
        self.page.print_area = Area(0, 0, self.row - 1, max(right, self._span - 1))

    def height_of(self, text: str, look: Style, left: int, span: int = 1) -> float:
        width = sum(self.page.widths.get(n, _USUAL_WIDTH) for n in range(left, left + span))
        characters = max(int(width * 11 / look.size * (1.06 if look.bold else 1.14)), 1)
        lines = len(textwrap.wrap(text, characters)) if len(text) > characters else 1
        return min(max(lines, 1) * _LINE_HEIGHT * look.size / 11, 400)
