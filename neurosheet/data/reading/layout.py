"""Where the table is on a sheet, and what its columns are called."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Integers, Mask
from neurosheet.core.cells import Grid, column_letters
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.findings import MOST_CELLS, Finding
from neurosheet.core.words import count, match_key, quoted
from neurosheet.data.reading.body import Skipped, skip_other_rows
from neurosheet.data.reading.head import Head, find_head, find_known_head
from neurosheet.data.reading.layout_findings import header_findings, row_findings, stray_findings
from neurosheet.data.reading.names import header_texts, in_full, short_names, unique_names
from neurosheet.data.reading.rows import Rows
from neurosheet.data.reading.units import units_in
from neurosheet.data.table import Place, RawColumn, RawTable


def find_table(grid: Grid, known_headers: Sequence[str] = ()) -> RawTable:
    """The cases on a sheet. New cases come with `known_headers`, and may be few, sparse or none."""
    filled = np.not_equal(grid.cells, np.array(None))
    if not filled.any():
        if not known_headers:
            raise _no_cases(grid, "is empty")
        return RawTable(Place(grid.sheet, np.zeros(0, int), 0, 0), ())
    rows = Rows(grid, filled)
    head = _head(rows, [*known_headers, *short_names(known_headers)])
    headers = in_full(header_texts(grid, head), known_headers)
    is_used = _table_columns(grid, filled[head.first_case :], headers, known_headers)
    is_case = (filled if is_used.all() else filled[:, is_used]).any(axis=1)
    is_case[: head.first_case] = False
    skipped = _head_rows(head) | skip_other_rows(rows, head, is_case, bool(known_headers))
    cases = np.flatnonzero(is_case)
    if not len(cases) and not known_headers:
        raise _no_cases(grid, "has no cases under its header")
    skipped["hidden-rows"] = cases[np.isin(grid.rows[cases], grid.hidden_rows)].tolist()

    # A column with no header may have held nothing but the label of a total.
    is_used &= np.array(list(map(bool, headers))) | filled[cases].any(axis=0)
    used = np.flatnonzero(is_used)
    headers = [headers[index] for index in used]
    columns = _columns(grid, cases, used, headers, units_in(grid.cells[skipped.get("units", [])]))
    _refuse_split_decimals(grid, head, columns)
    ends = (columns[0].position, columns[-1].position) if columns else (0, 0)
    table = RawTable(Place(grid.sheet, grid.rows[cases], *ends), columns, (), grid.delimiter)
    findings = (
        *row_findings(grid, filled, skipped),
        *stray_findings(grid, filled, is_used, head),
        *header_findings(grid, head, columns, headers),
        *_fill_merged(grid, table),
    )
    return replace(table, findings=findings)


def _no_cases(grid: Grid, state: str) -> NeurosheetError:
    return NeurosheetError(
        f"The sheet {quoted(grid.sheet)} {state}. It needs a header row, then one case a row."
    )


def _head(rows: Rows, known: Sequence[str]) -> Head:
    head = find_head(rows)
    if not known:
        return head
    known_head, matches = find_known_head(rows, known)
    # Names that were joined from two header rows are in no single row.
    found = set(map(match_key, header_texts(rows.grid, head))) & set(map(match_key, known))
    return known_head if matches >= max(len(found), 1) else replace(head, may_be_case=False)


def _head_rows(head: Head) -> Skipped:
    if head.header is None:
        return {"title": list(range(head.first_case))}
    upper = [] if head.upper_header is None else [head.upper_header]
    return {
        "title": list(range(head.header - len(upper))),
        "two-headers": upper,
        "possible-case": [head.header] if head.may_be_case else [],
        "units": list(range(head.header + 1, head.first_case)),
    }


def _table_columns(grid: Grid, body: Mask, headers: Sequence[str], known: Sequence[str]) -> Mask:
    """All columns but those that hold stray cells, or a few notes to one side of the table."""
    has_header = np.array(list(map(bool, headers)))
    heights = body.sum(axis=0)
    is_tall = heights > heights.max() / 2
    is_used: Mask = has_header | is_tall | (heights > max(2, heights.max() / 10))
    if heights.any():
        reaches_down = body[heights.max() // 2 :].sum(axis=0) > 0
        apart = np.flatnonzero(np.diff(grid.columns) > 1) + 1
        for block in np.split(np.arange(len(headers)), apart):
            if not is_tall[block].any():
                is_used[block] &= has_header[block] & reaches_down[block]
    keys = set(map(match_key, known))
    is_used[[match_key(header) in keys for header in headers]] = True
    return is_used


def _columns(
    grid: Grid, cases: Integers, used: Integers, headers: Sequence[str], units: Sequence[str]
) -> tuple[RawColumn, ...]:
    positions = grid.columns[used].tolist()
    pairs = zip(headers, positions, strict=True)
    names = unique_names([header or f"Column {column_letters(at)}" for header, at in pairs])
    # Without a copy where the cases are one block: touching every cell is the main cost here.
    is_block = len(cases) and cases[-1] - cases[0] == len(cases) - 1
    cells = grid.cells[cases[0] : cases[-1] + 1] if is_block else grid.cells[cases]
    cells = cells.copy() if grid.merged else cells
    return tuple(
        RawColumn(name, position, cells[:, index], bool(header), units[index])
        for name, position, index, header in zip(names, positions, used, headers, strict=True)
    )


def _refuse_split_decimals(grid: Grid, head: Head, columns: Sequence[RawColumn]) -> None:
    """A comma in a title can make one column of numbers such as 1,5 pass for two columns."""
    if grid.delimiter != "," or len(columns) != 2 or not head.first_case:
        return
    wholes, decimals = (column.cells.tolist() for column in columns)
    if (
        grid.cells[head.first_case - 1, 1] is None
        and all(re.fullmatch(r"[-+]?\d+", cell or "0") for cell in wholes)
        and all(re.fullmatch(r"\d+", cell or "0") for cell in decimals)
    ):
        raise NeurosheetError(
            f"{grid.sheet}: Row {grid.rows[head.first_case - 1] + 1} has one header, so the commas "
            "under it may be decimal commas. If they are, delete the rows above it. If they part "
            "two columns, put a row of two headers right above the numbers."
        )


def _fill_merged(grid: Grid, table: RawTable) -> Iterator[Finding]:
    """A value that is merged down over several cases belongs to each of them."""
    by_position = {column.position: column for column in table.columns}
    areas = []
    for area in grid.merged:
        start, end = np.searchsorted(table.place.rows, [area.top, area.bottom + 1])
        if end - start > 1 and area.left in by_position and table.place.rows[start] == area.top:
            cells = by_position[area.left].cells
            cells[start:end] = cells[start]
            areas.append(replace(area, sheet=grid.sheet).address())
    if areas:
        found = f"The table has {count(len(areas), 'cell')} merged over several cases."
        done = "Each of those cases was given the value."
        yield Finding("merged-cells", found, done, tuple(areas[:MOST_CELLS]))
