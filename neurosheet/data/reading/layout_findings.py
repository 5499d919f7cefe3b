"""What the user is told about the rows and cells around a table, and about its headers."""

from collections.abc import Iterator, Sequence

import numpy as np

from neurosheet.core.arrays import Mask
from neurosheet.core.cells import Area, Grid, address
from neurosheet.core.findings import MOST_CELLS, Finding
from neurosheet.core.words import count, listing, quoted
from neurosheet.data.reading.body import Skipped
from neurosheet.data.reading.cell import Sort, read_cell
from neurosheet.data.reading.head import Head
from neurosheet.data.table import RawColumn

_LEFT_OUT = "Left out."
# For each kind of finding: what the rows hold, what was done, and whether that needs a look.
_ROW_FINDINGS = {
    "title": ("a title or notes above the table", _LEFT_OUT, False),
    "two-headers": ("an upper header", "The lower header names the columns.", False),
    "units": ("units or notes under the header", "Not a case. Any units label the results.", False),
    "possible-case": (
        "words that could be the header or a case",
        "Used as the header. If it is a case, put a header row above it.",
        True,
    ),
    "repeated-header": ("the header again", _LEFT_OUT, False),
    "total": ("totals or other summaries", _LEFT_OUT, False),
    "note": ("a note or a stray cell", _LEFT_OUT, False),
    "second-table": (
        "a second table, under other headers",
        "Left out. If they are cases too, delete those headers.",
        True,
    ),
    "possible-total": (
        "the label of a total, but not the numbers of one",
        "Used as a case. Delete the row if it is not one.",
        True,
    ),
    "hidden-rows": ("cases that are hidden or filtered out", "Used like all others.", False),
}


def row_findings(grid: Grid, filled: Mask, skipped: Skipped) -> Iterator[Finding]:
    for kind, indices in skipped.items():
        if indices:
            what, done, serious = _ROW_FINDINGS[kind]
            areas = []
            for index in sorted(indices)[:MOST_CELLS]:
                row, columns = int(grid.rows[index]), grid.columns[filled[index]].tolist() or [0]
                areas.append(Area(row, columns[0], row, columns[-1], grid.sheet).address())
            found = f"{count(len(indices), 'row holds', 'rows hold')} {what}."
            yield Finding(kind, found, done, tuple(areas), serious)


def stray_findings(grid: Grid, filled: Mask, is_used: Mask, head: Head) -> Iterator[Finding]:
    top = head.first_case if head.header is None else head.header
    rows, columns = np.nonzero(filled[top:, ~is_used])
    if len(rows):
        places = zip(
            grid.rows[top + rows[:MOST_CELLS]], grid.columns[~is_used][columns], strict=False
        )
        cells = tuple(address(grid.sheet, int(row), int(column)) for row, column in places)
        found = f"{count(len(rows), 'cell stands', 'cells stand')} beside the table."
        yield Finding("stray-cell", found, _LEFT_OUT, cells)


def header_findings(
    grid: Grid, head: Head, columns: Sequence[RawColumn], headers: Sequence[str]
) -> Iterator[Finding]:
    def finding(kind: str, found: str, about: Sequence[RawColumn], serious: bool) -> Finding:
        row = int(grid.rows[head.first_case if head.header is None else head.header])
        cells = tuple(address(grid.sheet, row, column.position) for column in about[:MOST_CELLS])
        done = f"Named {listing(quoted(column.name) for column in about)}."
        return Finding(kind, found, done, cells, serious)

    if unnamed := [column for column in columns if not column.has_header]:
        if head.header is None:
            found = "The table has no header row, so its first row is a case."
            yield finding("no-header", found, unnamed, True)
        else:
            found = f"{count(len(unnamed), 'column has', 'columns have')} no header."
            yield finding("blank-header", found, unnamed, False)
    if numbered := [column for column in columns if read_cell(column.name).sort == Sort.NUMBER]:
        yield finding(
            "number-header", "Numbers were read as headers, not as a case.", numbered, False
        )
    pairs = zip(columns, headers, strict=True)
    if renamed := [column for column, header in pairs if header and header != column.name]:
        found = f"{count(len(renamed), 'header repeats', 'headers repeat')} an earlier one."
        yield finding("duplicate-header", found, renamed, False)
