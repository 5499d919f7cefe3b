"""Which rows are cases, and which column holds what, around the cells that the user has filled."""

from collections.abc import Sequence
from itertools import count

from neurosheet.core.words import match_key
from neurosheet.data.reading.cell import cell_text
from neurosheet.sheets.calculator.typed import FIRST_ROWS, Typed


class Layout:
    """A column keeps its place for as long as it keeps its header. The working comes last."""

    def __init__(
        self,
        typed: Typed,
        before: Sequence[str],
        inputs: Sequence[str],
        after: Sequence[str],
        working: int,
    ) -> None:
        theirs = {_key(cell): column for column, cell in sorted(typed.headers.items())[::-1]}
        old_inputs = [theirs.get(_key(name)) for name in inputs]
        self.rows = _case_rows(typed, old_inputs)
        drawn_in = {typed.header_row, *self.rows}
        taken = {column for row, column in typed.cells if row in drawn_in}
        taken -= typed.our_headers.keys()
        ours = {} if typed.is_untouched else {v: k for k, v in typed.our_headers.items()}
        wanted = [ours.pop(header, None) for header in (*before, *after)]
        start = len(before)
        wanted[start:start] = old_inputs
        in_use = {*taken, *wanted}
        free = (column for column in count() if column not in in_use)
        columns = [next(free) if column is None else column for column in wanted]
        end = start + len(inputs)
        self.answers, self.inputs = columns[:start] + columns[end:], columns[start:end]
        self.working = max(columns) + 2
        for column in sorted(taken):
            if self.working - 1 <= column < self.working + working:
                self.working = column + 2


def _key(header: object) -> str:
    return match_key(cell_text(header))


def _case_rows(typed: Typed, inputs: Sequence[int | None]) -> list[int]:
    """Rows with our formulas, and rows with inputs where nothing stands in the formulas' way."""
    first = typed.header_row + 1
    added = {row for row, column in typed.cells if row >= first and column in inputs}
    blocked = {row for row, column in typed.cells if column in typed.our_headers}
    ready = range(first, first + FIRST_ROWS) if typed.is_untouched or not typed.rows else ()
    return sorted({*typed.rows, *({*added, *ready} - blocked)})
