"""The top of a table: its titles, header rows and units, and where the cases begin."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from neurosheet.core.words import match_key
from neurosheet.data.reading.cell import Sort, cell_key
from neurosheet.data.reading.number_headers import has_number_headers
from neurosheet.data.reading.rows import Row, Rows

_DEPTH = 200  # how many rows may stand above the header
_FEW_ROWS = 4  # too few to show which words a column usually holds
_TYPE_NAME = re.compile(
    r"(?:int|float)\d*|integer|double|real|decimal|numeric|number|str|string|text|bool(?:ean)?"
    r"|continuous|discrete|categorical|nominal|ordinal|binary|factor|date|datetime"
)


@dataclass(frozen=True)
class Head:
    """Rows of the grid. Those between the header and the first case are units or notes."""

    first_case: int
    header: int | None = None
    upper_header: int | None = None
    may_be_case: bool = False  # whether nothing tells the header from the cases


def find_head(rows: Rows) -> Head:
    headings = _headings(rows)
    header = _header_among(rows, headings)
    if header is None:
        return _head_without_headings(rows)
    below = header.index + 1
    if (
        below < len(rows)
        and not header.names_every_column
        and has_number_headers(rows, rows[below])
    ):
        header = rows[below]
    return _head_at(rows, header)


def find_known_head(rows: Rows, known: Sequence[str]) -> tuple[Head, int]:
    """The head whose header has most of the known names, and how many it has."""
    keys = set(map(match_key, known))
    matches = [len(keys & set(map(cell_key, cells))) for cells in rows.grid.cells[:_DEPTH]]
    header = int(np.argmax(matches))
    below = header + 1
    has_notes = (
        below + 1 < len(rows)
        and rows[below].is_heading
        and (rows[below].is_units or _describes(rows[below], rows[header]))
    )
    return Head(below + has_notes, header, _upper_header(rows, rows[header])), matches[header]


def _head_at(rows: Rows, header: Row) -> Head:
    first_case = header.index + 1
    while first_case < min(len(rows), _DEPTH) and _is_annotation(rows, rows[first_case], header):
        first_case += 1
    return Head(first_case, header.index, _upper_header(rows, header), _is_unsure(rows, header))


def _is_unsure(rows: Rows, header: Row) -> bool:
    """Among words alone, only words that no case has can show that a row is the header."""
    if rows.is_measured.any():
        return False
    if header.familiar:
        return not (header.familiar == header.width and _is_repeated_header(rows, header))
    return len(rows) <= (_FEW_ROWS if header.novel else 2 * _FEW_ROWS)


def _is_annotation(rows: Rows, row: Row, header: Row) -> bool:
    """Whether a row under the header says more about the columns, and is no case."""
    is_unlike_cases = row.novel + row.misfits == row.width > 1
    if is_unlike_cases and _describes(row, header):
        return True
    return _is_units_or_remark(row) or _numbers_the_columns(rows, row)


def _describes(lower: Row, upper: Row) -> bool:
    """Whether the lower row holds phrases or data types, under the names in the upper."""
    if not upper.names_every_column or lower.index != upper.index + 1 or not lower.words:
        return False
    long, short = (np.median([len(text.split()) for text in row.words]) for row in (lower, upper))
    are_types = all(_TYPE_NAME.fullmatch(word.casefold()) for word in lower.words)
    return are_types or bool(long >= max(3, 2 * short))


def _numbers_the_columns(rows: Rows, row: Row) -> bool:
    """As in official tables: (1), (2), (3), or the same without brackets."""
    counting = [str(number) for number in range(1, row.width + 1)]
    if row.width < 3 or [word.strip("()[]") for word in row.words] != counting:
        return False
    return row.words != counting or (row.width > 3 and has_number_headers(rows, row))


def _headings(rows: Rows) -> list[Row]:
    """The rows with words where numbers belong, down to where the cases clearly begin."""
    headings: list[Row] = []
    cases = 0
    for index in range(min(len(rows), _DEPTH)):
        row = rows[index]
        if row.is_heading and (not cases or _starts_afresh(rows, row, headings)):
            headings = [row] if cases else [*headings, row]
            cases = 0
        elif _is_case(rows, row):
            cases += 1
            if cases > 8:
                break
    return headings


def _is_case(rows: Rows, row: Row) -> bool:
    """Not a line such as `Sampled: 12`, above the table."""
    is_full = row.width >= 0.75 * rows.usual_width
    return is_full and row.fitting > row.misfits and not row.words[0].endswith(":")


def _starts_afresh(rows: Rows, row: Row, headings: Sequence[Row]) -> bool:
    """Whether this is the real header, although a few rows above it look like cases."""
    if (
        row.fitting
        or not row.names_every_column
        or any(row.texts == other.texts for other in headings)
    ):
        return False
    if any(other.width >= row.width for other in headings):
        return rows.follows_blank(row.index) and row.width == 2 and not row.familiar
    return row.misfits >= 2 or rows.follows_blank(row.index)


def _header_among(rows: Rows, headings: Sequence[Row]) -> Row | None:
    header = None
    for row in headings:
        # A lone cell at the left is a title, unless the table has no more columns.
        is_wide = row.width >= max(rows.usual_width / 2, 2) or (
            rows.usual_width <= 2 and row.texts[-1]
        )
        if is_wide:
            is_better = header is None or _is_better_header(rows, row, header)
        else:
            is_better = header is not None and _completes(row, header) and not row.is_units
        if is_better:
            header = row
    return header


def _is_better_header(rows: Rows, lower: Row, upper: Row) -> bool:
    if lower.texts == upper.texts or _describes(lower, upper):
        return False
    if lower.is_units and lower.width <= upper.width + 1 and lower.unit_share >= upper.unit_share:
        return lower.width > upper.width and rows.follows_blank(lower.index)
    if not upper.names_every_column:
        return lower.width >= upper.width or _completes(lower, upper)
    if rows.follows_blank(lower.index) and not lower.familiar:
        return lower.width >= upper.width
    has_dashes = lower.scan.holds(Sort.GAP_WORD).any()  # for columns that have no unit
    return lower.names_every_column and not has_dashes and not lower.may_be_mistyped_case


def _completes(lower: Row, upper: Row) -> bool:
    """Whether the lower row names the columns under a header that spans several."""
    return lower.index == upper.index + 1 and bool((lower.filled & ~upper.filled)[1:].any())


def _is_units_or_remark(row: Row) -> bool:
    """Units, a line of dashes, or a remark between the header and the cases."""
    if row.is_heading:
        return (row.is_units and not row.familiar) or not row.may_be_mistyped_case
    is_rule = all(re.fullmatch(r"[-=_]{3,}", word) for word in row.words)
    in_brackets = all(re.fullmatch(r"[(\[]\D*[)\]]", word) for word in row.words)
    return is_rule or (in_brackets and not row.familiar and not row.fitting)


def _upper_header(rows: Rows, header: Row) -> int | None:
    """The row right above the header, unless it is a title that starts at the left."""
    if header.index == 0 or rows.follows_blank(header.index):
        return None
    above = rows[header.index - 1]
    is_title = not above.filled[1:].any() and len(set(header.words)) == header.width
    return None if is_title or above.fitting or not above.width else above.index


def _head_without_headings(rows: Rows) -> Head:
    """The table is all words, or its headers are numbers, or it has no header."""
    first = rows[int(np.argmax(rows.widths >= 0.75 * rows.usual_width))]
    above = _upper_header(rows, first)
    if _is_header(rows, first):
        return _head_at(rows, first)
    if above is not None and not rows.is_measured.any() and not rows[above].familiar:
        return Head(first.index, above)
    start = first.index
    while start and not rows.follows_blank(start) and _is_sparse_case(rows[start - 1]):
        start -= 1
    return Head(start)


def _is_sparse_case(row: Row) -> bool:
    return not row.misfits and not row.novel and row.fitting + row.familiar > 0


def _is_header(rows: Rows, row: Row) -> bool:
    if not rows.is_measured.any():
        return row.familiar <= row.width / 2 or _is_repeated_header(rows, row)
    return row.fitting == 0 == row.familiar or has_number_headers(rows, row)


def _is_repeated_header(rows: Rows, row: Row) -> bool:
    """Whether the row's words never occur apart, as is so for a header that is repeated."""
    same = rows.sample == rows.grid.cells[row.index, rows.columns]
    return bool((same.any(axis=1) == same.all(axis=1)).all() and same.mean() < 0.25)
