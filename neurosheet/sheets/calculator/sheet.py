"""Putting cells on the sheet: a few lines of help, then a row for each case."""

from collections.abc import Sequence
from dataclasses import replace

from neurosheet.core.cells import UNCALCULATED, Area, Cell
from neurosheet.core.page import Block, Content, DropDown, Formula, Page, Style
from neurosheet.core.stretches import stretches
from neurosheet.data.encoding import Field
from neurosheet.sheets import style
from neurosheet.sheets.calculator.columns import Column
from neurosheet.sheets.calculator.examples import (
    example,
    hint,
    input_style,
    never_completed,
    short_choices,
)
from neurosheet.sheets.calculator.syntax import ROW
from neurosheet.sheets.calculator.typed import GIVEN, LINES_ABOVE, WARNING, At, Typed
from neurosheet.sheets.calculator.watch import STATES
from neurosheet.sheets.flow import Flow

_PAPER_COLUMNS, _MOST_FROZEN = 16, 4
_TEXT_WIDTH, _ONE_LINE = 100, 20  # characters
_HINT = Style(size=10, color=style.GREY, align="right", valign="bottom", wrap=True)
_STAGE = Style(size=10, bold=True, color=style.GREY, valign="bottom", wrap=True)


class Sheet:
    def __init__(self, name: str, typed: Typed, rows: list[int]) -> None:
        self.flow = Flow(name, [])
        self.offered: dict[At, Cell] = {}
        self._page, self._typed, self._rows = self.flow.page, typed, rows
        self._top = typed.header_row
        self._is_untouched = typed.is_untouched
        self._frozen = 1  # columns
        self._inputs: dict[int, Field] = {}
        self._uncalculated: set[int] = set()  # rows with an input whose value is not in the file

    def add_input(self, column: int, field: Field) -> list[Cell]:
        """Returns what each case has there."""
        new = dict.fromkeys(self._rows[:1], example(field)) if self._is_untouched else {}
        header = never_completed(field, field.name)
        self.offered |= {(row, column): cell for row, cell in {self._top: header, **new}.items()}
        look = input_style(field)
        longest = max((len(str(level)) for level in field.levels), default=0)
        self._page.widths[column] = _width(field.name, least=max(11, min(longest + 2, 24)))
        self._headers(column, [header], [style.header_over(look)], offered=True)
        self._above(column, hint(field), _HINT)
        for run in stretches(self._rows):
            values = [new.get(row) for row in run]
            self._page.blocks.append(Block(run.start, column, [values], [look], offered=True))
        cells = [self._typed.cells.get((row, column), new.get(row)) for row in self._rows]
        self._inputs[column] = field
        pairs = zip(self._rows, cells, strict=True)
        self._uncalculated |= {row for row, cell in pairs if cell == UNCALCULATED}
        return cells

    def add_answers(self, places: list[int], headers: list[str], columns: list[Column]) -> None:
        for place, header, column in zip(places, headers, columns, strict=True):
            # A header that only just fits on one line would run into the one before it.
            least = max(14, len(header) + 2) if len(header) <= _ONE_LINE else 14
            self._page.widths[place] = max(min(_width(header, least), 22), column.room)
            self._headers(place, [header], [style.header_over(column.style)])
            self._formulas(place, [column])
            self._above(place, column.unit, _HINT)
            if header == WARNING and place < _MOST_FROZEN:
                self._frozen = place + 1
                self._above(place, "Trained on:" * (place + 1 in self._inputs), _HINT)

    def add_working(self, left: int, headers: list[tuple[str, str]], columns: list[Column]) -> None:
        self._page.widths |= {left - 1: 4} | dict.fromkeys(range(left, left + len(columns)), 14)
        look = replace(style.HEADER, fill=style.GREY, align="right", size=10, bold=False)
        self._headers(left, [header for _, header in headers], [look] * len(headers))
        for n, (stage, _) in enumerate(headers):
            if stage and (n == 0 or stage != headers[n - 1][0]):
                self._above(left + n, stage, _STAGE)
        self._formulas(left, columns)

    def add_hidden(self, left: int, cells: Sequence[Content]) -> None:
        self._page.blocks.append(
            Block(self._top, left, [[c] for c in cells], [style.HIDDEN] * len(cells))
        )

    def add_drop_down(self, column: int, choices: Area) -> None:
        for run in stretches(self._rows):
            self._page.drop_downs.append(DropDown(Area(run[0], column, run[-1], column), choices))

    def finish(self, width: int, lines: Sequence[tuple[Content, Style]]) -> Page:
        """`width` is the number of columns before the working. The `lines` go above the hints."""
        for column, header in self._typed.headers.items():
            if column in self._typed.hinted and column not in self._inputs:
                self._above(column, "not an input", _HINT)
                self._page.widths[column] = _width(str(header), least=11)
        # The edge of a frozen pane would cut a line in two.
        columns = self._frozen if self._rows and self._frozen > 1 else width
        for row, (line, look) in enumerate(lines, self._top - 1 - len(lines)):
            if line:
                self._line(row, line, look, columns)
        for column, field in self._inputs.items():
            if column >= columns:
                self._hide_above(column, short_choices(field))
        if self._top and self._rows:
            self._page.heights[self._top - 1] = 29
        bottom = max([self._top, *self._rows, *(row for row, _ in self._typed.cells)])
        return replace(
            self._page,
            # An empty cell of the user's is no reason to withhold a header or an example.
            erased={*self._typed.spent, *(self.offered.keys() - self._typed.cells.keys())},
            frozen=(self._top + 1, self._frozen)
            if self._rows and self._top <= 2 * LINES_ABOVE
            else (0, 0),
            print_area=Area(0, 0, bottom, width - 1),
            landscape=True,
            fit_width=width <= _PAPER_COLUMNS,
        )

    def _line(self, row: int, line: Content, look: Style, width: int) -> None:
        """Running text, in as many columns as a screen shows and the user has left free."""
        span, used = 0, 0.0
        while span < width and used < _TEXT_WIDTH and (row, span) not in self._typed.cells:
            span, used = span + 1, used + self._page.widths.get(span, 9)
        if row >= 0 and span:
            self._page.blocks.append(Block(row, 0, [[line]], [look], span))
            longest = max(STATES.values(), key=len) if isinstance(line, Formula) else str(line)
            self._page.heights[row] = self.flow.height_of(longest, look, 0, span) + 4

    def _above(self, column: int, words: str, look: Style) -> None:
        if words and self._top and (self._top - 1, column) not in self._typed.cells:
            self._page.blocks.append(Block(self._top - 1, column, [[words]], [look]))

    def _hide_above(self, column: int, texts: list[str]) -> None:
        """As many as there are rows for, over the hint. None may pass for a header of ours."""
        for row, words in zip(range(self._top - 2, -1, -1), texts, strict=False):
            if (row, column) not in self._typed.cells and words not in (WARNING, GIVEN):
                self._page.blocks.append(Block(row, column, [[words]], [style.HIDDEN]))

    def _headers(
        self, left: int, headers: list[str], looks: list[Style], offered: bool = False
    ) -> None:
        cells = [[header] for header in headers]
        self._page.blocks.append(Block(self._top, left, cells, looks, offered=offered))
        height = min(self.flow.height_of(max(headers, key=len), looks[0], left), 60) + 5
        self._page.heights[self._top] = max(self._page.heights.get(self._top, 35), height)

    def _formulas(self, left: int, columns: list[Column]) -> None:
        done = 0
        for run in stretches(self._rows):
            cells = [
                [
                    Formula(
                        formula.replace(ROW, str(row + 1)),
                        None if row in self._uncalculated else value,
                    )
                    for row, value in zip(run, values[done : done + len(run)], strict=True)
                ]
                for formula, values, *_ in columns
            ]
            self._page.blocks.append(Block(run.start, left, cells, [c.style for c in columns]))
            done += len(run)


def _width(header: str, least: int) -> float:
    """Room for the header in two lines, with no word broken."""
    return min(max(least, len(header) / 2 + 4, *(len(word) + 3 for word in header.split())), 30)
